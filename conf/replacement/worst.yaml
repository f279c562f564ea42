# A child replaces the worst individual, unless it is worse still.
_target_: ea.ReplaceWorst
