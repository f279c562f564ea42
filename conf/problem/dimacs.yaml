# A CNF or WCNF file, compressed or not.
_target_: aoslab.problems.dimacs
kind: sat
brings: {operators: sat, target: 0}
