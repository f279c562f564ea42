# A child replaces its parent, unless it is worse.
_target_: ea.ReplaceParent
