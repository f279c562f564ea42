# From 0 to pi/2 at a steady rate.
_target_: aos.LinearIncrease
