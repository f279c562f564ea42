"""`ask` with `tell`, and the adapters. Run: python -m benchmarks.speed.controller"""

import random
from collections.abc import Iterator
from functools import partial

import numpy as np
from alns import ALNS
from alns.accept import HillClimbing
from alns.Outcome import Outcome
from alns.select import AlphaUCB, RandomSelect
from alns.stop import MaxIterations
from deap import algorithms, base, creator, tools
from pymoo.algorithms.soo.nonconvex.ga import GA
from pymoo.operators.mutation.pm import PM
from pymoo.optimize import minimize
from pymoo.problems import get_problem

import aos
from aos.adapters.alns import AdaptiveScheme
from aos.adapters.deap import AdaptiveOperator
from aos.adapters.pymoo import AdaptiveMutation
from benchmarks.timing import Row, compare

N_OPERATORS = 20
GAINS = np.random.default_rng(0).normal(-1.3, 1.0, 20_000).tolist()  # one in ten is a success


class State:
    def __init__(self, value):
        self.value = value

    def objective(self):
        return self.value


CURRENT = State(0.0)
RESULTS = [(State(-gain), Outcome.BETTER if gain > 0 else Outcome.REJECT) for gain in GAINS]


def ask_and_tell(selector, n_operators=N_OPERATORS):
    controller = aos.Controller(range(n_operators), selector=selector, seed=1)
    for gain in GAINS:
        controller.tell(controller.ask(), gain)
    return len(GAINS)


def select_and_update(new_scheme):
    scheme, rng = new_scheme(N_OPERATORS // 4, 4), np.random.default_rng(1)
    for candidate, outcome in RESULTS:
        destroy, repair = scheme(rng, CURRENT, CURRENT)
        scheme.update(candidate, destroy, repair, outcome)
    return len(RESULTS)


def alns_run(new_scheme):
    search, gains = ALNS(np.random.default_rng(1)), iter(GAINS)
    for k in range(N_OPERATORS // 4):
        search.add_destroy_operator(lambda state, rng: state, f"destroy {k}")
    for k in range(4):
        search.add_repair_operator(lambda state, rng: State(state.value - next(gains)), f"repair {k}")
    search.iterate(CURRENT, new_scheme(N_OPERATORS // 4, 4), HillClimbing(), MaxIterations(5_000))
    return 5_000


def pymoo_run(new_mutation):
    algorithm = GA(pop_size=100, mutation=new_mutation())
    return minimize(get_problem("sphere"), algorithm, ("n_gen", 50), seed=1).algorithm.evaluator.n_eval


def deap_run(loop, new_mutation):
    random.seed(1)
    toolbox = base.Toolbox()
    toolbox.register("evaluate", lambda genes: (sum(gene**2 for gene in genes),))
    toolbox.register("select", tools.selTournament, tournsize=3)
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("mutate", new_mutation())
    population = [creator.Genes(random.random() for _ in range(10)) for _ in range(100)]
    loop(population, toolbox, ngen=60, verbose=False)
    return 6_000


def rows() -> Iterator[Row]:
    alpha_ucb = partial(select_and_update, partial(AlphaUCB, [5, 2, 1, 0.5], 0.05))
    peer = "ALNS's AlphaUCB"
    yield compare(
        "`ask` with `tell`, 20 operators, `payoff`", partial(ask_and_tell, None), peer, alpha_ucb, 5
    )
    for name, selector in {
        "`uniform`": aos.Uniform(),
        "`pursuit`": aos.Pursuit(),
        "`frrmab`": aos.Frrmab(),
        "`thompson`": aos.Thompson(),
        "`pm` in the paper's pipeline": aos.ProbabilityMatching(),
        "`dmab` in the paper's pipeline": aos.DynamicBandit(),
    }.items():
        yield compare(f"The same, {name}", partial(ask_and_tell, selector), peer, alpha_ucb, 3)
    yield compare("ALNS adapter, 20 pairs", partial(select_and_update, AdaptiveScheme), peer, alpha_ucb, 3)

    yield from adapter_rows()


def adapter_rows() -> Iterator[Row]:
    """Against the same run without adapting, an adapter may add 10%."""
    target = 0.91
    ours, theirs = partial(alns_run, AdaptiveScheme), partial(alns_run, RandomSelect)
    yield compare("ALNS with the adapter, an iteration", ours, "`RandomSelect`", theirs, target)
    ours = partial(pymoo_run, lambda: AdaptiveMutation([PM(eta=eta) for eta in (5, 20, 80, 320)]))
    yield compare(
        "pymoo's GA with the adapter, a child", ours, "one mutation", partial(pymoo_run, PM), target
    )
    creator.create("Lowest", base.Fitness, weights=(-1.0,))
    creator.create("Genes", list, fitness=creator.Lowest)
    steps = [partial(tools.mutGaussian, mu=0, sigma=10.0**-k, indpb=0.3) for k in range(4)]
    loops = {
        "`eaSimple`": partial(algorithms.eaSimple, cxpb=0.5, mutpb=0.2),
        "(μ + λ) with mutation alone": partial(
            algorithms.eaMuPlusLambda, mu=100, lambda_=100, cxpb=0, mutpb=1
        ),
    }
    for name, loop in loops.items():
        ours, theirs = (
            partial(deap_run, loop, new) for new in (lambda: AdaptiveOperator(steps), lambda: steps[1])
        )
        yield compare(f"DEAP's {name}, with the adapter, a child", ours, "one mutation", theirs, target)


if __name__ == "__main__":
    for row in rows():
        print(row, flush=True)
