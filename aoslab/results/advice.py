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
    budget, population = config["budget"], config["population"]
    if finding == "improving":
        limits = [f"{key}={2 * config[key]}" for key in ("budget", "time_limit", "patience") if config[key]]
        return Remedy("A longer run should find better", _changed(overrides, *limits))
    if config["choices"]["operators"] in _STRONGEST.values():
        return None
    if finding == "collapsed" and LARGER * population * _FEWEST_GENERATIONS <= (budget or math.inf):
        return Remedy("Try a larger population", _changed(overrides, f"population={LARGER * population}"))
    if finding == "no selection" and (found := _more_selection(config, overrides)):
        return found
    return _strongest_operators(config, overrides)


def _more_selection(config: Config, overrides: list[str]) -> Remedy | None:
    choices = config["choices"]
    algorithm = str(config["operators"].get("algorithm"))
    if choices["operators"] == "generational" and algorithm.endswith("-1"):
        others = [text for text in overrides if key_of(text) != "operators.algorithm"]
        return Remedy("Try tournaments among the parents", _changed(others, f"algorithm={algorithm[:-1]}4"))
    is_for_quality = choices["angle"] == "fixed" and radians("theta", config["angle"]["theta"]) == QUALITY
    if choices["angle"] == "none" or is_for_quality:
        return None
    changed = _changed(overrides, "angle=fixed", "angle.theta=pi/2")
    return Remedy("Try an angle that asks for quality alone", changed)


def _strongest_operators(config: Config, overrides: list[str]) -> Remedy | None:
    problem, budget = config["choices"]["problem"], config["budget"]
    if problem not in _STRONGEST:
        return None
    kept = [text for text in overrides if key_of(text).partition(".")[0] in _LIMITS]
    # A preset may have brought the problem or the budget.
    given, needed = (
        set(map(key_of, kept)),
        {"problem": problem, "budget": "null" if budget is None else budget},
    )
    kept += [f"{key}={value}" for key, value in needed.items() if key not in given]
    kept.append(f"operators={_STRONGEST[problem]}")
    return Remedy("Try operators that leave a local optimum by themselves", kept)


def _changed(overrides: list[str], *changes: str) -> list[str]:
    """A new choice also drops the parameters of the old one."""
    keys = set(map(key_of, changes))
    return [text for text in overrides if not keys & {key_of(text), key_of(text).partition(".")[0]}] + list(
        changes
    )
