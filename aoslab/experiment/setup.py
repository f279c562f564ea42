"""From a configuration to the parts of a search."""

from dataclasses import dataclass
from typing import Any

from aos import Controller
from aos.checks import as_list
from aos.randomness import Stream
from aoslab.experiment.individuals import genes_of
from aoslab.experiment.nodes import instantiate
from aoslab.experiment.own_solution import OwnMoves, OwnSolution, check_single_solution
from aoslab.experiment.pools import check_fit
from aoslab.keys import STAGES, Config
from ea import Result, Search, evolve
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
        """A `Search` over these parts, which you drive yourself. `options` win over the configuration."""
        return Search(self.problem, self.controller, seed=seed, **(self.options | options))

    def evolve(self, seed: int, **arguments: Any) -> Result:
        """Run the search. `arguments` are those of `ea.evolve`, and win over the configuration."""
        return evolve(self.problem, self.controller, seed=seed, **(self.options | self.limits | arguments))


def build(config: Config, problem: Problem | None = None, observer: Any = None) -> Setup:
    """Make fresh parts for one run of a configuration.

    Parameters
    ----------
    config
        What `compose` returns.
    problem
        A problem to use in place of the one that the configuration names.
    observer
        An observer to use likewise.
    """

    def part(group: str) -> Any:
        return instantiate(group, config[group])

    problem = part("problem") if problem is None else problem
    observer = part("observer") if observer is None else observer
    stages = {group: part(group) for group in ("selector", *STAGES, "angle")}
    if isinstance(problem, OwnSolution):
        check_single_solution(config)
    given = part("operators")
    pool = (
        given.operators(problem, stages["selector"], config)
        if isinstance(given, OwnMoves)
        else as_list(given)
    )
    check_fit(pool, problem, config["choices"]["problem"])
    controller = Controller(pool, **stages)
    options = {
        "budget": config["budget"],
        "population_size": config["population"],
        "offspring": config["offspring"],
        "replacement": part("replacement"),
        "gain": part("gain"),
        "observer": observer,
    }
    return Setup(
        problem,
        controller,
        observer,
        options,
        {key: config[key] for key in ("target", "patience", "time_limit")},
    )


def check(config: Config) -> None:
    """Refuse a configuration that could not run, without evaluating anything."""
    search = build(config).search(config["seed"])
    rows = search.problem.sample(1, Stream(0))
    if "individuals" in config["keep"]:
        genes_of(search.problem, rows)
    row_bytes = getattr(rows, "nbytes", 0)
    for key in ("population", "offspring"):
        if (size := config[key] * row_bytes) > MAX_POPULATION_BYTES:
            raise ValueError(
                f"{key}={config[key]:,} is too large: its rows alone would take {size / 1e9:,.1f} GB"
            )
