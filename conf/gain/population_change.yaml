# The change in the population's mean cost and diversity.
_target_: ea.PopulationChange
