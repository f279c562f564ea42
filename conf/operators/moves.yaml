# The moves of problem=improve, with the search that ea.improve runs. operators.without=[name] leaves some out.
_target_: aoslab.experiment.OwnMoves
brings:
  selector: payoff
  angle: none
  gain: ea.iterated.AcceptedMovement
  replacement: ea.iterated.Annealing
  observer: none
  population: 1
  keep: [best, traces, operators, moves]
