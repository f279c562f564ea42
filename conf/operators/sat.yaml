# The twenty SAT crossovers of di Tollo et al.
_target_: sat.crossovers.crossovers
