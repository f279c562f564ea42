"""The claims of di Tollo, Lardeux, Maturana and Saubion (2011), each with the rule that decides it."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from aoslab.studies.claims import Claim, Part

BINS, EPOCHS = 60, 6
SELECTORS = {"pm": "probability matching", "dmab": "the bandit"}
IMPACTS = ("mean", "max")
ALTERNATING = ("always_moving from 0", "always_moving from pi/2")
LINEAR = ("linear_increase", "linear_decrease")


class Cell(NamedTuple):
    formula: str
    selector: str
    impact: str
    schedule: str


@dataclass(frozen=True)
class Runs:
    """One cell's runs. The curves are runs × BINS; `shares` has each operator's mean by epoch."""

    entropy: np.ndarray
    cost: np.ndarray
    angle: np.ndarray
    shares: Mapping[str, np.ndarray]


@dataclass(frozen=True)
class Results:
    cells: Mapping[Cell, Runs]

    @property
    def formulas(self) -> list[str]:
        return list(dict.fromkeys(cell.formula for cell in self.cells))

    def where(self, selector: str, *schedules: str, impact: str | None = None) -> list[Cell]:
        impacts = [impact] if impact else IMPACTS
        return [Cell(*key) for key in product(self.formulas, [selector], impacts, schedules)]

    def position(self, cell: Cell) -> np.ndarray:
        """Entropy rescaled: 0 is where the same controller settles at θ = π/2, and 1 where it does at 0."""
        low, high = (_settled(self.cells[cell._replace(schedule=end)].entropy) for end in ("pi/2", "0"))
        return (self.cells[cell].entropy - low) / max(high - low, 1e-9)

    def by_rising_angle(self, cell: Cell) -> np.ndarray:
        return self.position(cell)[:, :: -1 if cell.schedule == "linear_decrease" else 1]

    def thresholds(self, cell: Cell) -> np.ndarray:
        """For each run, the lowest θ at which entropy is below halfway; π/2 if it never is."""
        below = self.by_rising_angle(cell) < 0.5
        return np.where(below.any(axis=1), below.argmax(axis=1), BINS) * math.pi / 2 / BINS

    def transition(self, cell: Cell) -> float:
        """The median part of a run that is spent between the levels; 1 for a run that does not visit both.

        The first tenth is left out, as every run starts from a random population.
        """
        position = self.position(cell)[:, BINS // 10 :]
        high, low = position > 0.8, position < 0.2
        return float(np.median(np.where(high.any(axis=1) & low.any(axis=1), (~high & ~low).mean(axis=1), 1)))

    def swing(self, cell: Cell) -> float:
        """The median over runs of the mean change in entropy from one epoch's end to the next, as θ asks."""
        runs = self.cells[cell]
        entropy, angle = (
            x.reshape(len(x), EPOCHS, -1)[:, :, -4:-1].mean(axis=2) for x in (runs.entropy, runs.angle)
        )
        return float(np.median((-np.sign(np.diff(angle)) * np.diff(entropy)).mean(axis=1)))

    def use(self, cell: Cell, operator: str, epochs: slice = slice(None)) -> tuple[float, bool]:
        """An operator's share, and whether it was found: among the three most used, with 10% or more."""
        shares = {name: float(share[epochs].mean()) for name, share in self.cells[cell].shares.items()}
        share = shares.get(operator, 0.0)
        return share, share >= 0.1 and sum(other > share for other in shares.values()) < 3


def _settled(entropy: np.ndarray) -> float:
    return float(np.median(entropy[:, BINS // 2 :].mean(axis=1)))


def claims(results: Results) -> list[Claim]:
    last = slice(-1, None)
    return [
        Claim("a", "π/4 is no general compromise", [_no_compromise(results)]),
        Claim("b", "Behaviour flips at a threshold angle", [_flips(results, name) for name in SELECTORS]),
        Claim(
            "c", "The threshold depends on the formula and on the direction of change", _thresholds(results)
        ),
        Claim(
            "d",
            "The bandit follows ALWAYSMOVING, with mean and with max",
            [_follows(results, "dmab", impact) for impact in IMPACTS],
        ),
        Claim(
            "e",
            "Both selectors find 6011 at θ = 0",
            [_finds(results, name, "0", "6011") for name in SELECTORS],
        ),
        Claim(
            "f",
            "Both find 1111 at θ = π/2, the bandit more strongly",
            [*(_finds(results, name, "pi/2", "1111") for name in SELECTORS), _stronger(results)],
        ),
        Claim(
            "g",
            "Under ANGLEDECREASE probability matching misses 6011, and the bandit finds it",
            [_finds(results, name, "angle_decrease", "6011", last, name == "dmab") for name in SELECTORS],
        ),
        Claim(
            "h",
            "Probability matching follows ALWAYSMOVING with max, but not with mean",
            [_follows(results, "pm", impact, expected=impact == "max") for impact in IMPACTS],
        ),
    ]


def _no_compromise(results: Results) -> Part:
    controllers = [results.where(name, "pi/4", impact=impact) for name, impact in product(SELECTORS, IMPACTS)]
    positions = np.array([[_settled(results.position(cell)) for cell in cells] for cells in controllers])
    rule = "On some formula, a controller's entropy at π/4 settles outside the middle half of its range"
    return Part(rule, (abs(positions - 0.5) > 0.25).any(axis=1), "place in the range", positions)


def _flips(results: Results, selector: str) -> Part:
    widths = np.array([results.transition(cell) for cell in results.where(selector, *LINEAR)])
    rule = f"On a ramp, {SELECTORS[selector]} crosses the middle 60% of its range in a fifth of the run"
    return Part(rule, widths <= 0.2, "part of the run", widths)


def _thresholds(results: Results) -> list[Part]:
    def differ(rule: str, key: Callable[[Cell], tuple]) -> Part:
        from scipy.stats import kruskal

        groups: dict[tuple, list[np.ndarray]] = {}
        for cell in results.where("dmab", *LINEAR):
            groups.setdefault(key(cell), []).append(results.thresholds(cell))
        cases = [samples for samples in groups.values() if len(samples) > 1]
        gaps = [np.ptp(np.median(samples, axis=1)) for samples in cases]
        passed = [
            gap >= math.pi / 20 and kruskal(*case).pvalue < 0.05
            for gap, case in zip(gaps, cases, strict=True)
        ]
        return Part(f"The bandit's threshold differs {rule} by π/20, with p < 0.05", passed, "radians", gaps)

    return [
        differ("between formulas", lambda cell: (cell.impact, cell.schedule)),
        differ("between directions", lambda cell: (cell.impact, cell.formula)),
    ]


def _follows(results: Results, selector: str, impact: str, expected: bool = True) -> Part:
    swings = np.array([results.swing(cell) for cell in results.where(selector, *ALTERNATING, impact=impact)])
    amount = "0.25 or more" if expected else "less than 0.25"
    rule = f"Under {SELECTORS[selector]} with {impact}, entropy swings with the epochs by {amount}"
    return Part(rule, (swings >= 0.25) == expected, "swing", swings)


def _finds(
    results: Results,
    selector: str,
    schedule: str,
    operator: str,
    epochs: slice = slice(None),
    expected: bool = True,
) -> Part:
    shares, found = np.array(
        [results.use(cell, operator, epochs) for cell in results.where(selector, schedule)]
    ).T
    when = "" if epochs == slice(None) else " in the last epoch"
    verb = "is" if expected else "is not"
    rule = f"Under {SELECTORS[selector]}, {operator} {verb} among the top three with 10% or more{when}"
    return Part(rule, found == expected, "share", shares)


def _stronger(results: Results) -> Part:
    matching, bandit = (
        np.array([results.use(cell, "1111")[0] for cell in results.where(name, "pi/2")]) for name in SELECTORS
    )
    return Part("The bandit gives 1111 the larger share", bandit > matching, "difference", bandit - matching)
