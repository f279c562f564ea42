"""From a configuration to the parts of a search, and from one seed's search to its files."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from aos import Controller
from aos.clock import running_time
from aos.randomness import Stream
from aoslab.configuration import STAGES, Config
from aoslab.parts import instantiate
from aoslab.pools import as_pool, check_fit
from aoslab.problems import solution
from aoslab.store import Header, SeedFiles, Store
from ea import Result, Search, Trace, evolve
from ea.evolution import run
from ea.parts import Problem

MAX_POPULATION_BYTES = 1e9


@dataclass
class Setup:
    """The parts of one run. They learn as it goes, so build a new setup for each seed."""

    problem: Problem
    controller: Controller[Any]
    observer: Any
    options: dict[str, Any]
    limits: dict[str, Any]

    def search(self, seed: int, **options: Any) -> Search:
        return Search(self.problem, self.controller, seed=seed, **(self.options | options))

    def evolve(self, seed: int, **arguments: Any) -> Result:
        """Run it. `arguments` are those of `ea.evolve`, and win over the configuration."""
        return evolve(self.problem, self.controller, seed=seed, **(self.options | self.limits | arguments))


def build(config: Config, problem: Problem | None = None, observer: Any = None) -> Setup:
    """Fresh parts for a configuration, with another `problem` or `observer` if one is given."""

    def part(group: str) -> Any:
        return instantiate(group, config[group])

    problem = part("problem") if problem is None else problem
    observer = part("observer") if observer is None else observer
    pool = as_pool(part("operators"))
    check_fit(pool, problem, config["choices"]["problem"])
    controller = Controller(pool, **{group: part(group) for group in ("selector", *STAGES, "angle")})
    options = {
        "budget": config["budget"],
        "population_size": config["population"],
        "offspring": config["offspring"],
        "replacement": part("replacement"),
        "gain": part("gain"),
        "observer": observer,
    }
    return Setup(
        problem, controller, observer, options, {key: config[key] for key in ("target", "time_limit")}
    )


def check(config: Config) -> None:
    """Refuse a configuration that could not run, without evaluating anything."""
    search = build(config).search(config["seed"])
    row_bytes = getattr(search.problem.sample(1, Stream(0)), "nbytes", 0)
    for key in ("population", "offspring"):
        if (size := config[key] * row_bytes) > MAX_POPULATION_BYTES:
            raise ValueError(
                f"{key}={config[key]:,} is too large: its rows alone would take {size / 1e9:,.1f} GB"
            )


def run_seed(store: Store, header: Header, seed: int, watch: Callable[[Search], None]) -> None:
    """Run one seed, and add its files to the folder. `watch` is shown the search before it starts."""
    setup = build(header["config"])
    with SeedFiles(store, header, seed) as files:
        search = setup.search(seed, trace=Trace(files.add_trace))
        watch(search)
        started = running_time()
        run(search, **setup.limits)
        _finish(files, setup, search, seconds=running_time() - started)


def _finish(files: SeedFiles, setup: Setup, search: Search, seconds: float) -> None:
    text, best = solution(setup.problem, search.population.best_row, search.population.best_cost)
    files.add_text("best", text)
    if search.evaluations <= search.population_size:
        files.add_trace(search.trace.table())  # no child was made, but the file has its columns
    files.add_table("operators", lambda: _history(search))
    means = dict.fromkeys(("fd", "gd", "pull"), math.nan)
    if hasattr(setup.observer, "snapshots"):
        files.add_table("snapshots", setup.observer.snapshots)
        means = setup.observer.means()
    row = {"best": best, "evaluations": search.evaluations, "seconds": round(seconds, 6), **means}
    if (optimum := getattr(setup.problem, "optimum", None)) is not None:
        row["error"] = best - optimum
    files.commit(row | {"failures": search.failures})


def _history(search: Search) -> pd.DataFrame:
    table = search.controller.history()
    steps = table["step"].to_numpy()
    # Progress is the share of the budget spent before a step. A run against the clock has only its steps.
    if search.budget < math.inf:
        spent = table["progress"].to_numpy() * search.budget + 1
    else:
        spent = steps / max(steps[-1], 1) * search.evaluations
    table.insert(
        0, "evaluation", np.where(steps < steps[-1], spent, search.evaluations).round().astype(np.int64)
    )
    return table
