# Each operator's Pareto front. The angle plays no part.
_target_: aos.ParetoRank
