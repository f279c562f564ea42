# The brood becomes the population.
_target_: ea.ReplaceAll
