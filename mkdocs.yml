site_name: aoslab
theme:
  name: readthedocs
  highlightjs: false
markdown_extensions:
  - tables
  - pymdownx.superfences
  - toc: {permalink: true}
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            docstring_options: {warn_missing_types: false}
            docstring_section_style: list
            heading_level: 3
            show_root_heading: true
            show_source: false
            show_bases: false
            merge_init_into_class: true
            members_order: source
            separate_signature: true
            filters: ["!^_"]
extra_css: [tables.css]
validation:
  anchors: warn
  omitted_files: warn
nav:
  - index.md
  - tutorial.md
  - Using it:
      - controller.md
      - adapters.md
      - improve.md
      - steering.md
      - vectors.md
      - minimize.md
      - solving.md
      - observer.md
  - Experiments:
      - configuration.md
      - sweeps.md
      - comparing.md
      - tuning.md
      - results.md
      - studies.md
  - Reference:
      - method.md
      - extending.md
      - benchmarks.md
      - architecture.md
      - bibliography.md
  - API:
      - api.md
      - api/aos.md
      - api/ea.md
      - api/real.md
      - api/sat.md
      - api/analysis.md
