"""How a paper's claim gets its verdict.

A claim has parts, and each part is checked on several cases. A part holds if 80% of its cases pass, and fails
if under half do. A claim holds if every part holds, does not if every part fails, and else holds partly.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from analysis.report.page import Section
from analysis.report.table import Table
from analysis.wording import number

HOLDS, PARTLY, DOES_NOT, UNTESTED = "holds", "partly", "does not", "not tested"
RULE = (
    "A part holds if 80% of its cases pass, and fails if under half do. A claim holds if all its parts hold, "
    "and does not if they all fail. The rules were fixed before the experiments were run."
)


@dataclass(frozen=True)
class Part:
    """`passed` has an item for each case, and `values` what was measured there."""

    rule: str
    passed: ArrayLike
    measure: str
    values: ArrayLike

    @property
    def verdict(self) -> str:
        if not np.size(self.passed):
            return UNTESTED
        share = np.asarray(self.passed, dtype=bool).mean()
        return HOLDS if share >= 0.8 else PARTLY if share >= 0.5 else DOES_NOT

    @property
    def cases(self) -> str:
        return f"{np.count_nonzero(self.passed)} of {np.size(self.passed)}"

    @property
    def measured(self) -> str:
        values = pd.Series(np.ravel(self.values), dtype=float)
        ends = dict.fromkeys(number(round(value, 2)) for value in (values.min(), values.max()))
        return f"{self.measure}: {' to '.join(ends)}"


@dataclass(frozen=True)
class Claim:
    letter: str
    text: str
    parts: Sequence[Part]

    @property
    def verdict(self) -> str:
        verdicts = {part.verdict for part in self.parts} - {UNTESTED}
        return PARTLY if len(verdicts) > 1 else next(iter(verdicts), UNTESTED)


def summary(claims: Sequence[Claim]) -> list[str]:
    """The count of each verdict, and then each claim's."""
    counts = Counter(claim.verdict for claim in claims)
    words = {HOLDS: "reproduced", PARTLY: "partly reproduced", DOES_NOT: "not reproduced", UNTESTED: UNTESTED}
    outcomes = [f"{counts[verdict]} {word}" for verdict, word in words.items() if counts[verdict]]
    tally = f"Of the paper's {len(claims)} claims: {', '.join(outcomes)}."
    return [tally, *(f"({claim.letter}) {claim.text}: {claim.verdict}." for claim in claims)]


def verdict_section(claims: Sequence[Claim]) -> Section:
    verdicts = pd.DataFrame(
        [(f"({claim.letter})", claim.text, claim.verdict) for claim in claims],
        columns=["claim", "says", "verdict"],
    )
    parts = pd.DataFrame(
        [
            (f"({claim.letter})", part.rule, part.cases, part.measured, part.verdict)
            for claim in claims
            for part in claim.parts
        ],
        columns=["claim", "part", "passed", "measured", "verdict"],
    )
    return Section(
        "Evidence",
        [
            RULE,
            Table("parts", parts, "Each part of each claim"),
            Table("verdicts", verdicts, "The claims", folded=True),
        ],
    )
