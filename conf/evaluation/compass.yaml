# Both impacts, normalised across operators, along the angle.
_target_: aos.Compass
