# The dynamic bandit, with Page-Hinkley resets.
_target_: aos.DynamicBandit
