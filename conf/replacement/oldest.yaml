# A child replaces the oldest individual.
_target_: ea.ReplaceOldest
