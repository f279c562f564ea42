site_name: aoslab
theme:
  name: readthedocs
  highlightjs: false
markdown_extensions:
  - tables
  - pymdownx.superfences
  - toc: {permalink: true}
extra_css: [tables.css]
validation:
  anchors: warn
  omitted_files: warn
nav:
  - index.md
  - tutorial.md
  - Using it:
      - controller.md
      - steering.md
      - minimize.md
      - solving.md
      - observer.md
  - Experiments:
      - configuration.md
      - sweeps.md
      - comparing.md
      - results.md
      - studies.md
  - Reference:
      - method.md
      - api.md
      - extending.md
      - benchmarks.md
      - architecture.md
