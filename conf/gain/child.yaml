# What each child is worth beside the population as it stands.
_target_: ea.ChildGain
