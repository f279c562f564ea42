# Probability matching.
_target_: aos.ProbabilityMatching
