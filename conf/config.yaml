# This file sets no key of a run, so your own file wins wherever it puts `_self_`.
defaults:
  - _self_
  - preset: null
  - problem: null
  - operators: null
  - selector: null
  - impact: null
  - evaluation: null
  - credit: null
  - angle: null
  - gain: null
  - replacement: null
  - observer: null
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

# What holds unless you, a part or the preset say otherwise.
fallbacks:
  brings:
    preset: auto
    problem: random_sat
    selector: payoff
    angle: fixed
    gain: population_change
    replacement: oldest
    observer: kmeans
    budget: 10000     # evaluations in a run, the first population included
    time_limit: null  # seconds for a run
    target: null      # a cost that ends a run
    patience: null    # evaluations without a new best that end a run
    population: 30
    offspring: 1      # children made before any is evaluated: 1 is a steady state
    seed: 1           # the first
    runs: 1           # how many seeds
    jobs: null        # processes; by default one for each core
    out: null         # by default a folder in results/, named after the settings
    label: null       # the setting's name in reports; by default the keys that tell it from the others
    keep: [best, traces, operators, snapshots]  # files for each seed, beside its row in runs.csv
  brings_for:
    moving: {selector: pm}  # payoff follows a change of angle too slowly
    de: {replacement: parent}
