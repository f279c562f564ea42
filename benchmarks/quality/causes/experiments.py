"""Faulty settings of `aos run`, and the result of the command that their diagnosis advises."""

import collections

import numpy as np

from analysis import diagnose
from aoslab.configuration import compose
from aoslab.experiment import build
from aoslab.results.advice import remedy

SETTINGS = [
    "preset=compass angle.theta=pi/2",
    "preset=compass angle=always_moving",
    "preset=compass angle.theta=0",
    "angle=track angle.target=0.8",
]
FOR_VECTORS = [
    "population=5",
    *(f"preset=generational algorithm={name}" for name in ("BLX-0.5-0-1", "Arth-0.4-0-2")),
]


def experiments(is_design):
    functions, clauses = ((9, 10), [1500]) if is_design else ((6, 12, 16), [1400, 1800])
    real = [f"problem=cec2005 problem.function={function} budget=10000" for function in functions]
    sat = [f"problem.variables=300 problem.clauses={count} budget=5000" for count in clauses]
    return [
        f"{problem} {setting}".split()
        for problem in real + sat
        for setting in SETTINGS + FOR_VECTORS * (problem in real)
    ]


def _runs(overrides, seeds):
    config, results, findings = compose(overrides), [], []
    for seed in seeds:
        setup = build(config)
        results.append(setup.evolve(seed).fun)
        if setup.observer:
            findings.append(
                diagnose(setup.observer.snapshots(), getattr(setup.problem, "optimum", None)).finding
            )
    return config, np.median(results), findings


def follow_advice(overrides, seeds):
    """The commonest finding, and whether its remedy helps on other seeds. None if the run is not faulty."""
    config, _, findings = _runs(overrides, seeds[:3])
    finding = collections.Counter(findings).most_common(1)[0][0]
    if finding not in ("collapsed", "stuck", "no selection") or not (
        found := remedy(finding, config, overrides)
    ):
        return None
    before, after = (_runs([*one, "observer=none"], seeds[3:])[1] for one in (overrides, found.overrides))
    return finding, bool(after < before)
