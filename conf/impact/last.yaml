# Each gain as it came.
_target_: aos.LastImpact
