# 1 for a brood that beats the best so far, otherwise 0.
_target_: ea.NewRecord
