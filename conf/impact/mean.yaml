# The mean of each operator's last gains.
_target_: aos.MeanImpact
