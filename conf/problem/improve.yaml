# Your own solution and moves. problem.setup=module.name is a function that returns the arguments of ea.improve.
_target_: aoslab.experiment.from_setup
brings: {operators: moves}
