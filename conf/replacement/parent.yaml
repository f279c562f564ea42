# A child replaces its parent, unless it is worse. With `restart`, a population that is one point is drawn anew.
_target_: ea.ReplaceParent
