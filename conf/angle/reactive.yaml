# Quality until diversity falls below `low`, then diversity until it passes `high`.
_target_: aos.Reactive
