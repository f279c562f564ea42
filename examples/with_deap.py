"""The controller as a DEAP toolbox's mutation. Needs: pip install 'aoslab[deap]'"""

import random

from deap import algorithms, base, creator, tools

from aos.adapters.deap import AdaptiveOperator

random.seed(1)
creator.create("Fitness", base.Fitness, weights=(-1.0,))
creator.create("Individual", list, fitness=creator.Fitness)

toolbox = base.Toolbox()
toolbox.register("evaluate", lambda genes: (sum(gene**2 for gene in genes),))
toolbox.register("select", tools.selBest)
toolbox.register("mate", tools.cxUniform, indpb=0.5)
for name, sigma in {"large": 1.0, "medium": 0.1, "small": 0.01, "tiny": 0.001}.items():
    toolbox.register(name, tools.mutGaussian, mu=0.0, sigma=sigma, indpb=0.3)

mutation = AdaptiveOperator([toolbox.large, toolbox.medium, toolbox.small, toolbox.tiny])
toolbox.register("mutate", mutation)

population = [creator.Individual(random.uniform(-5, 5) for _ in range(10)) for _ in range(5)]
algorithms.eaMuPlusLambda(population, toolbox, mu=5, lambda_=20, cxpb=0.2, mutpb=0.8, ngen=100, verbose=False)

print(f"Best: {population[0].fitness.values[0]:.2g}")
print(mutation.summary())
