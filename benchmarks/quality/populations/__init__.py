"""The adapters in real runs of pymoo and DEAP."""
