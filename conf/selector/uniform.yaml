# Every operator has the same chance: the baseline.
_target_: aos.Uniform
