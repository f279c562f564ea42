# Even levels from pi/2 to 0, an epoch each.
_target_: aos.AngleDecrease
