# What is `null` in this list, or `auto` below it, is brought by another choice: see `brings` in their files.
defaults:
  - _self_
  - preset: auto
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

budget: auto      # evaluations in a run, the first population included
time_limit: auto  # seconds for a run
target: auto      # a cost that ends a run
population: auto
offspring: auto   # children made before any is evaluated: 1 is a steady state

seed: 1           # the first
runs: 1           # how many seeds
jobs: null        # processes; by default one for each core
out: null         # by default a folder in results/, named after the settings
keep: [best, traces, operators, snapshots]  # files for each seed, beside its row in runs.csv

brings:
  problem: random_sat
  selector: payoff
  angle: fixed
  gain: population_change
  replacement: oldest
  observer: kmeans
  budget: 10000
  time_limit: null
  target: null
  population: 30
  offspring: 1

hydra:
  output_subdir: null
  job:
    name: aos
    chdir: false
  sweep:
    subdir: ""
