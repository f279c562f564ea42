# The pool of `minimize`: CMA-ES, differential evolution and BFGS, each with its own state and restarts.
_target_: ea.real.default_operators
brings:
  selector: payoff
  gain: milestones
  replacement: best_child
  population: 20
  angle: none
