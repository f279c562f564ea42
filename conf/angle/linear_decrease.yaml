# From pi/2 to 0 at a steady rate.
_target_: aos.LinearDecrease
