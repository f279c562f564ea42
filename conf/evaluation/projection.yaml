# The applied operator's signed impact along the angle.
_target_: aos.Projection
