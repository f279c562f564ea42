"""`aos tune` against a random search, and how often a difference is called where there is none.

Run: python -m benchmarks.quality.tuning [--repeats 10] [--false-calls]
"""

import argparse

import numpy as np
import optuna
import pandas as pd
from joblib import Parallel, delayed

from analysis.comparison import compare
from analysis.report.tuning import gain
from aoslab.configuration.hydra_loader import own_sources
from aoslab.experiment import build
from aoslab.tuning.race import Case, Race, Run, Trial
from aoslab.tuning.request import TRIALS, Request
from benchmarks.quality.bootstrap import paired_difference

TASKS = {
    "DE on BBOB, log₁₀ error": (
        "suite=bbob problem.function=range(1,25,2) problem.dimension=5 budget=1500 observer=none "
        "operators=de selector=uniform population=150 angle.theta=0 "
        "selector=uniform,pm,dmab,payoff selector.power=range(1,9) angle.theta=interval(0,pi/2) "
        "population=tag(log,interval(5,200)) gain=movement,improvement,child",
        "problem.function=range(2,25,2)",
    ),
    "Compass on 3-SAT, false clauses": (
        "preset=compass problem.variables=150 problem.seed=1,2,3 budget=1500 observer=none "
        "population=150 angle.theta=0 selector.c=5 "
        "selector.c=tag(log,interval(0.01,10)) angle.theta=interval(0,pi/2) impact=mean,max "
        "impact.window=tag(log,interval(1,200)) population=tag(log,interval(3,200)) replacement=oldest,worst",
        "problem.seed=range(4,16)",
    ),
}
TEST_SEEDS = 3
MULTIPLES = (1, 2, 4)


def final_cost(request, values, problem, seed):
    setup = build(request.setting(values, problem).config)
    best, optimum = setup.evolve(seed).fun, getattr(setup.problem, "optimum", None)
    return best if optimum is None else np.log10(max(best - optimum, 1e-8))


def new_race(request, repeat):
    def run(trials, cases):
        for trial in trials:
            for case in cases:
                seed = 1000 * (repeat + 1) + case.seed
                trial.runs[case] = Run(
                    final_cost(request, trial.values, request.problems[case.problem], seed)
                )

    return Race(request, run, len(request.problems), request.runs, repeat)


def random_winners(request, repeat, budgets, runs_each):
    """The best of random settings after each number of runs, by the score that `aos tune` uses."""
    race, winners = new_race(request, repeat), []
    study = optuna.create_study(sampler=optuna.samplers.RandomSampler(repeat))
    cases = [Case(problem, seed) for seed in range(request.runs) for problem in range(race.problems)]
    for budget in budgets:
        while len(race.trials) * runs_each < budget:
            race.trials.append(Trial(len(race.trials), request.suggest(study.ask())))
            race.run(race.trials[-1:], cases[:runs_each])
        winners.append(race.trials[race.scores().argmin()].values)
    return winners


def one_repeat(task, repeat):
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    request = Request(*map(str.split, TASKS[task]), own_sources())
    race = new_race(request, repeat)
    race.go(request.start(), TRIALS)
    spent, all_runs = len(race.runs()), race.problems * race.seeds
    winners = {"start": request.start(), "tuned": race.winner.values}
    for runs_each in (all_runs, all_runs // 3):
        found = random_winners(request, repeat, [multiple * spent for multiple in MULTIPLES], runs_each)
        winners |= {
            f"{runs_each} runs each, {m}×": values for m, values in zip(MULTIPLES, found, strict=True)
        }
    return {"runs": spent} | {
        name: np.mean(
            [final_cost(request, values, test, s) for test in request.tests for s in range(TEST_SEEDS)]
        )
        for name, values in winners.items()
    }


def against_random_search(repeats):
    for task in TASKS:
        table = pd.DataFrame(Parallel(-1)(delayed(one_repeat)(task, repeat) for repeat in range(repeats)))
        runs, start, tuned = table[["runs", "start", "tuned"]].mean()
        print(f"{task}: {runs:.0f} runs, from {start:.2f} to {tuned:.2f}")
        for name in table.columns[3:]:
            print(f"  random search, {name}: {paired_difference(table[name] - table['tuned'])}", flush=True)


def false_calls(trials=200):
    """All the settings draw their results from the real runs of one, which have many ties."""
    request = Request(
        ["preset=compass", "budget=200", "problem.variables=100", "observer=none", "population=20,30"],
        [],
        own_sources(),
    )
    pools = [[final_cost(request, {}, [f"problem.seed={p}"], s) for s in range(1000)] for p in range(3)]
    rng = np.random.default_rng(0)

    def comparison(problems, settings):
        rows = [(p, s, cost) for p in range(problems) for s in settings for cost in rng.choice(pools[p], 10)]
        return compare(
            pd.DataFrame(rows, columns=["problem", "setting", "cost"]).astype({"problem": str}), settings[0]
        )

    counts = {
        "8 settings, one problem": sum(comparison(1, "abcdefgh").pairs["clear"].any() for _ in range(trials)),
        "8 settings, over three": sum(
            comparison(3, "abcdefgh").overall["clear"].any() for _ in range(trials)
        ),
        "a tuning's gain or loss": sum(
            gain(comparison(3, "st"), "t")[0].startswith("Tuning") for _ in range(trials)
        ),
    }
    print(*(f"{name}: {count} of {trials}" for name, count in counts.items()), sep="\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--false-calls", action="store_true")
    options = parser.parse_args()
    false_calls() if options.false_calls else against_random_search(options.repeats)
