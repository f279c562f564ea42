# The largest of each operator's last gains.
_target_: aos.MaxImpact
