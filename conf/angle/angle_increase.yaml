# Even levels from 0 to pi/2, an epoch each.
_target_: aos.AngleIncrease
