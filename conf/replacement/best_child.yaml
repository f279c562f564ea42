# A brood's best child replaces the worst individual, unless it is worse still.
_target_: ea.real.KeepBestChild
