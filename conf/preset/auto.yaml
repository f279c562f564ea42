# The default: the best that we have found for each kind of problem. docs/method.md says why.
# An angle is `moving` unless it is fixed or none, and then it is `steady`.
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
  sat moving:
    population: 30  # a walk has no diversity to steer
    replacement=by_angle: {merit: both}
    replacement=takeover: {merit: both}
  real:
    impact=mean: {window: 30}
  real steady:
    recipe: ea.real.ADAPTIVE_DE
    operators: de
    offspring: ${population}
    operators=real: {in_turn: true, tournament: 8}
    replacement.restart: false  # a mutation may well leave a point
  real steady de:
    replacement=parent: {restart: true}
  real moving:  # replacing parents cannot widen a population again, and neither can DE alone
    selector: pm
    gain: child
    replacement: by_angle
