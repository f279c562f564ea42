"""Run one seed of an experiment, and turn its search into files."""

import math
from collections.abc import Callable, Sequence

from aos.compiled.clock import running_time
from aoslab.experiment import Setup, build
from aoslab.experiment.individuals import Individuals
from aoslab.experiment.own_solution import OwnSolution
from aoslab.experiment.problems import solution
from aoslab.results.store import Header, SeedFiles, Store
from aoslab.user_code import watching_imports
from ea import Search, Trace
from ea.evolution import operator_history, run
from ea.feasibility import outcome_of
from ea.stop import Stop, limits


def run_seed(
    store: Store, header: Header, seed: int, watch: Callable[[Search], None], stops: Sequence[Stop] = ()
) -> None:
    """Run one seed, and add its files to the folder. `watch` is shown the search before it starts."""
    with SeedFiles(store, header, seed) as files:
        with watching_imports(header["inputs"].keys() - {"problem"}):
            setup = build(header["config"])
            search = setup.search(seed, trace=Trace(files.add_trace))
            watch(search)
            individuals = Individuals(search, files.add_individuals)
            finish_step = individuals.finish_step if "individuals" in header["config"]["keep"] else None
            started = running_time()
            run(search, [*limits(**setup.limits), *stops], finish_step)
            individuals.flush()
        _finish(files, setup, search, seconds=running_time() - started)


def _finish(files: SeedFiles, setup: Setup, search: Search, seconds: float) -> None:
    text, best = solution(setup.problem, search.population.best_row, search.population.best_cost)
    files.add_text("best", text)
    if search.evaluations <= search.population_size:
        files.add_trace(search.trace.table())  # no child was made, but the file has its columns
    files.add_table("operators", lambda: operator_history(search))
    failures = search.failures
    if isinstance(problem := setup.problem, OwnSolution):
        files.add_table("moves", lambda: problem.pool.table().reset_index())
        failures = problem.failures  # the search does not see the values that a descent discards
    means = dict.fromkeys(("fd", "gd", "pull"), math.nan)
    if hasattr(setup.observer, "snapshots"):
        files.add_table("snapshots", setup.observer.snapshots)
        means = setup.observer.means()
    row = {"best": best, "evaluations": search.evaluations, "seconds": round(seconds, 6), **means}
    if (optimum := getattr(setup.problem, "optimum", None)) is not None:
        row["error"] = best - optimum
    row["failures"] = failures
    if getattr(setup.problem, "is_constrained", False):
        row["maxcv"] = outcome_of(setup.problem, search.population.best_row, search.population.best_cost)[1]
    files.commit(row)
