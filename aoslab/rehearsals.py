"""Toy jobs that compile a command's later kernels on a spare core. See `aos.rehearsal`."""

import numpy as np


def rehearse_run() -> None:
    """All but the problem and its operators, on which the command itself begins."""
    from analysis import Observer
    from aos import Controller, Fixed
    from ea import Brood, ChildGain, ReplaceByAngle, evolve
    from ea.real import Objective

    def observe(kind: type) -> None:
        Observer().observe(np.ones((200, 1), kind), np.ones(200))

    observe(np.uint8)
    controller = Controller([lambda population, _: Brood(population.rows[:1])], angle=Fixed())
    controller.tell(controller.ask(), 0.0)
    observe(np.float64)
    evolve(Objective(sum, [(0, 1)]), controller, budget=40, gain=ChildGain(), replacement=ReplaceByAngle())


def rehearse_solve() -> None:
    """The controller and then the local searches, while the command reads its formula."""
    from aos import Controller
    from sat import Formula, solve
    from sat.pools import local_searches

    controller = Controller([None])
    controller.tell(controller.ask(), 0.0)
    unsatisfiable = Formula.from_clauses([[1, 2], [1, -2], [-1, 2], [-1, -2]])
    for method in ("weighting", "unit_walk", "probsat"):
        solve(unsatisfiable, budget=5, controller=Controller(local_searches([method])))
