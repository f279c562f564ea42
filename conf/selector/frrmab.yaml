# The bandit on ranked rewards in a sliding window.
_target_: aos.Frrmab
