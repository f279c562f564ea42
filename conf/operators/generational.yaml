# One of Turkey and Poli's algorithms: a whole generation as a single operator.
_target_: ea.real.Generation
brings:
  gain: population_change
  replacement: all
  population: 100
  offspring: 1
  selector: uniform
  angle: none
  observer=kmeans: {distance: euclidean}  # as in the paper
