# The default: the best that we have found for the papers' operators. docs/method.md says why.
# What `brings_for` gives a kind of problem wins over `brings`.
brings: {}
brings_for:
  sat:
    selector: pm
    selector.exploration: 0.001
    selector.warm_up: 40
    angle: fixed
    angle.theta: pi/2
    gain: repairs
    replacement: takeover
    population: 4
  real:
    selector: pm
    impact=mean: {window: 30}
    angle: fixed
    angle.theta: 1.11  # where the replacement weighs cost and spacing alike
    gain: child
    replacement: by_angle
    population: 30
