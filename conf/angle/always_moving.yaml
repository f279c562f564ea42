# 0 and pi/2 in turn, an epoch each.
_target_: aos.AlwaysMoving
