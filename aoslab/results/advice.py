"""A diagnosis that knows the run's configuration, and whose advice is a command to paste."""

import math
import shlex
from dataclasses import replace
from typing import NamedTuple

import pandas as pd

from analysis.diagnosis import Diagnosis, diagnose
from analysis.diagnosis.advice import LARGER
from aos.angles.schedules import radians
from aos.parts import QUALITY
from aoslab.keys import Config, key_of
from aoslab.results.folder import ResultFolder

_STRONGEST = dict.fromkeys(("cec2005", "bbob", "function"), "portfolio")
_STRONGEST |= dict.fromkeys(("random_sat", "dimacs"), "local_search")
"""For each kind of problem, the operators of `minimize` or of `aos solve`."""
_STEERED_WITHIN = ("portfolio", "local_search", "memetic")
"""These operators follow the cost by themselves, in steps that the observer may not see."""
_LIMITS = ("problem", "budget", "time_limit", "target", "patience", "observer")
_FEWEST_GENERATIONS = 20


class Remedy(NamedTuple):
    """What to try, and all the overrides of a run that does so."""

    words: str
    overrides: list[str]


def diagnose_run(folder: ResultFolder, snapshots: pd.DataFrame, optimum: float | None) -> Diagnosis:
    config = folder.config
    diagnosis = diagnose(snapshots, optimum, is_steered=config["choices"]["operators"] in _STEERED_WITHIN)
    if diagnosis.advice is None or diagnosis.finding in ("flat", "noisy", "reversed"):
        return diagnosis
    if config["target"] is not None and snapshots["best"].iloc[-1] <= config["target"]:
        return replace(diagnosis, advice=None)
    if not (found := remedy(str(diagnosis.finding), config, folder.overrides)):
        return replace(diagnosis, advice=None)
    seeds = [f"{key}={config[key]}" for key in ("seed", "runs") if config[key] != 1]
    folders = ["--config-dir", folder.header["config_dir"]] if "config_dir" in folder.header else []
    return replace(
        diagnosis, advice=f"{found.words}: aos run {shlex.join(folders + found.overrides + seeds)}"
    )


def remedy(finding: str, config: Config, overrides: list[str]) -> Remedy | None:
    """The first change that suits the finding and is not in force. benchmarks/quality/causes tries each."""
    choices, budget, population = config["choices"], config["budget"], config["population"]

    def changed(words: str, *changes: str) -> Remedy:
        groups = {key_of(change) for change in changes}
        kept = [text for text in overrides if not groups & {key_of(text), key_of(text).partition(".")[0]}]
        return Remedy(words, [*kept, *changes])

    if finding == "improving":
        limits = [f"{key}={2 * config[key]}" for key in ("budget", "time_limit", "patience") if config[key]]
        return changed("A longer run should find better", *limits)
    if choices["operators"] in ("portfolio", "local_search"):
        return None
    if finding == "collapsed" and LARGER * population * _FEWEST_GENERATIONS <= (budget or math.inf):
        return changed("Try a larger population", f"population={LARGER * population}")
    if finding == "no selection":
        algorithm = (
            str(config["operators"].get("algorithm")) if choices["operators"] == "generational" else ""
        )
        if algorithm.endswith("-1"):
            overrides = [text for text in overrides if key_of(text) != "operators.algorithm"]
            return changed("Try tournaments among the parents", f"algorithm={algorithm[:-1]}4")
        is_for_quality = choices["angle"] == "fixed" and radians("theta", config["angle"]["theta"]) == QUALITY
        if choices["angle"] != "none" and not is_for_quality:
            return changed("Try an angle that asks for quality alone", "angle=fixed", "angle.theta=pi/2")
    if operators := _STRONGEST.get(choices["problem"]):
        # A preset may have brought the problem or the budget.
        kept = [text for text in overrides if key_of(text).partition(".")[0] in _LIMITS]
        given = {key_of(text) for text in kept}
        needed = {"problem": choices["problem"], "budget": "null" if budget is None else budget}
        kept += [f"{key}={value}" for key, value in needed.items() if key not in given]
        return Remedy(
            "Try operators that leave a local optimum by themselves", [*kept, f"operators={operators}"]
        )
    return None
