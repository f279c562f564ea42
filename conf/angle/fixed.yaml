# The same angle throughout: 0 asks for diversity, pi/2 for quality.
_target_: aos.Fixed
theta: pi/4
