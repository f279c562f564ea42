"""The table that a paper prints: a row for each problem, and a column for each setting."""

import math

import numpy as np
import pandas as pd

from analysis.comparison import Comparison
from analysis.comparison.statistics import LEVEL
from analysis.report.table import Table
from analysis.wording import abbreviated

BETTER, ALIKE, WORSE, UNTOLD = "+", "=", "−", "?"
_OUTCOMES = {BETTER: "better", ALIKE: "no clear difference", WORSE: "worse", UNTOLD: "too few runs"}
_FEWEST_DIGITS, _MOST_DIGITS = 3, 12
_SPACE = "\xa0"


def summary_table(comparison: Comparison, measure: str, by_median: bool = False) -> Table:
    control, statistic = comparison.control, "median" if by_median else "mean"
    settings = sorted(comparison.settings, key=lambda setting: setting != control)
    data = comparison.summary[["problem", "setting", "runs", "mean", "deviation", "median", "rank"]]
    if control is not None:
        data = data.merge(_signs(comparison), how="left", on=["problem", "setting"])
    heading, problems = abbreviated(comparison.problems)
    rows, bold = [], set()
    for row, (_, own) in enumerate(data.groupby("problem", sort=False)):
        digits, cells = _digits(own[statistic].to_numpy()), dict.fromkeys(settings, "–")
        for entry in own.to_dict("records"):
            cells[entry["setting"]] = _cell(entry, statistic, digits)
        best = own.loc[own[statistic] == own[statistic].min(), "setting"]
        bold |= {
            (row, 1 + settings.index(setting)) for setting in best if math.isfinite(own[statistic].min())
        }
        rows.append([problems[row], *cells.values()])
    footers = _footers(comparison, data, settings)
    frame = pd.DataFrame(rows + footers, columns=[heading or "problem", *abbreviated(settings)[1]])
    if control is not None:
        data = data.assign(sign=data["sign"].map(_OUTCOMES)).rename(columns={"sign": "against the control"})
    caption = _caption(comparison, measure, by_median)
    return Table("summary", frame, caption, False, data, bold, len(footers), holds_results=True)


def _signs(comparison: Comparison) -> pd.DataFrame:
    pairs = comparison.pairs
    has_lost = pairs["better"] == comparison.control
    cases = [pairs["runs_needed"] > 0, ~pairs["clear"], has_lost]
    return pd.DataFrame(
        {
            "problem": pairs["problem"],
            "setting": pairs["better"].mask(has_lost, pairs["worse"]),
            "sign": np.select(cases, [UNTOLD, ALIKE, WORSE], BETTER),
            "corrected p": pairs["corrected_p"],
        }
    )


def _digits(values: np.ndarray) -> int:
    """Costs with a large part in common need more digits to show how they differ."""
    values = values[np.isfinite(values)] / 2  # halves, whose range is finite
    if not len(values) or not np.ptp(values):
        return _FEWEST_DIGITS
    return int(
        np.clip(math.ceil(math.log10(abs(values).max() / np.ptp(values))) + 1, _FEWEST_DIGITS, _MOST_DIGITS)
    )


def _cell(entry: dict, statistic: str, digits: int) -> str:
    text = _compact(entry[statistic], digits)
    if statistic == "mean" and math.isfinite(entry["deviation"]):
        text += f"±{_compact(entry['deviation'], 2)}"
    return f"{text}{_SPACE}{sign}" if isinstance(sign := entry.get("sign"), str) else text


def _compact(value: float, digits: int) -> str:
    """Such as 0, 35.2, 3342 and 1.25e-7."""
    if not math.isfinite(value):
        return "−∞" if value < 0 else "∞"
    sign, size = "−" * (value < 0), float(f"{abs(value):.{digits}g}")
    if size and not 0.01 <= size < 10 ** (digits + 2):
        mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
        return f"{sign}{mantissa}e{int(exponent)}"
    decimals = max(0, digits - 1 - math.floor(math.log10(size))) if size else 0
    return f"{sign}{abs(value):.{decimals}f}"


def _footers(comparison: Comparison, data: pd.DataFrame, settings: list[str]) -> list[list[str]]:
    footers = []
    if comparison.control is not None:
        shown = [BETTER, ALIKE, WORSE, *[UNTOLD] * bool(comparison.pairs["runs_needed"].any())]
        counts = data.value_counts(["setting", "sign"])
        cells = ["/".join(str(counts.get((setting, sign), 0)) for sign in shown) for setting in settings[1:]]
        footers.append(["/".join(shown), "control", *cells])
    if len(comparison.ranks.columns) > 1:
        means = comparison.ranks.mean(axis="columns")
        footers.append(["mean rank", *(f"{means[setting]:.2f}" for setting in settings)])
    return footers


def _caption(comparison: Comparison, measure: str, by_median: bool) -> str:
    fewest, most = comparison.summary["runs"].agg(["min", "max"])
    runs = f"{fewest:,}" if fewest == most else f"{fewest:,} to {most:,}"
    statistic = "Median" if by_median else "Mean ± standard deviation"
    sentences = [f"{statistic} of the final {measure} over {runs} run{'s' * (most > 1)}, the lowest in bold."]
    if comparison.control is not None:
        sentences.append(
            f"A setting is clearly better than {comparison.control} ({BETTER}), not clearly different "
            f"({ALIKE}) or clearly worse ({WORSE}), by the two-sided Mann-Whitney test at {LEVEL:.0%}, with "
            "Holm's correction within each problem."
        )
        if needed := max(comparison.pairs["runs_needed"], default=0):
            sentences.append(f"{UNTOLD} marks too few runs for the test to succeed: {needed} would do.")
    if comparison.summary["solved"].any():
        sentences.append("In ranks and tests, the sooner of two runs that solved a problem is the better.")
    return " ".join(sentences)
