# Improvement per unit of cost, optimistic by its own dispersion.
_target_: aos.Payoff
