# The default. What `brings_for` gives a kind of problem wins over `brings`.
brings:
  selector: dmab
  angle: fixed
  gain: population_change
  replacement: oldest
  population: 30
brings_for:
  sat: {}
  real: {}
