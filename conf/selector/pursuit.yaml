# Adaptive pursuit.
_target_: aos.Pursuit
