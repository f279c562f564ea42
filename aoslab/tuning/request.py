"""What a command asks to have tuned: the ranges, the starting setting, and the two sets of problems."""

import itertools
import math
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from aos.angles.schedules import radians
from aos.checks import whole
from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.overrides import parse, text_of, value_of
from aoslab.configuration.sweeps import Setting, expand, fitted, settings_of, with_sweep_in_files
from aoslab.experiment import check
from aoslab.keys import GROUPS, KEYS, flattened, in_full, is_about_problem, key_of
from aoslab.sweep.plan import default_out
from aoslab.tuning.race import Values
from aoslab.tuning.ranges import Choices, Numbers, Range, range_of

TRIALS = 60
_TRAINING_RUNS, _TEST_RUNS = 18, 30
"""By default, a setting gets about so many runs on all the problems together."""
_FEWEST_TEST_RUNS = 10
_MOST_CHECKED = 64
_OF_THE_COMMAND = ("trials", "out", "jobs")
_OF_THE_TEST = ("seed", "runs", "budget", "time_limit", "target", "patience", "keep")
_NAMING_A_PROBLEM = ("suite", "problem", "problem.function", "problem.path")


class Request:
    """Everything is checked here, before the first run."""

    def __init__(self, overrides: Sequence[str], for_test: Sequence[str], sources: Sources) -> None:
        self.sources = sources
        for text in (*overrides, *for_test):
            text_of(text)
            if key_of(text).startswith("hydra"):
                raise ValueError(f"aos tune runs on this machine's cores, and takes no {key_of(text)}")
        own = {key_of(text): text for text in (*overrides, *for_test) if key_of(text) in _OF_THE_COMMAND}
        self.trials = whole("trials", value_of(own.pop("trials", f"trials={TRIALS}")), high=10_000)
        given = [text for text in overrides if key_of(text) not in _OF_THE_COMMAND]
        self.overrides = with_sweep_in_files(given, sources, multirun=True)[0]
        about_problems = list(filter(is_about_problem, self.overrides))
        self.problems = expand(about_problems, sources)[0]
        found = {text: range_of(text, sources) for text in self.overrides if not is_about_problem(text)}
        self.fixed = [text for text, searched in found.items() if searched is None]
        self.ranges = self._checked(list({one.key: one for one in found.values() if one}.values()))

        start = self.setting({}, [*self.problems[0], *own.values()])
        check(start.config)
        self.jobs, self.seed = start.config["jobs"], start.config["seed"]
        has_runs = any(key_of(text) == "runs" for text in start.typed)
        self.runs = start.config["runs"] if has_runs else math.ceil(_TRAINING_RUNS / len(self.problems))
        named = [*([sources.name] * (sources.name != "config")), *self.overrides]
        self.out = Path(start.config["out"] or default_out("tuning", [one.key for one in self.ranges], named))
        self.tests = self._tests([text for text in for_test if key_of(text) not in _OF_THE_COMMAND])

    def setting(self, values: Values, others: Sequence[str]) -> Setting:
        """The setting with these values of the searched keys, on the problem that `others` give."""
        return fitted([*self.fixed, *as_overrides(values), *others], self.sources)[0]

    def start(self) -> Values:
        """The values that the searched keys have at the start, where its choices have them."""
        config = self.setting({}, self.problems[0]).config
        keys = flattened(config) | config["choices"]
        values = {}
        for one in self.ranges:
            if (key := in_full(one.key)) in keys:
                values[one.key] = _as_in_range(keys[key], one)
        return values

    def suggest(self, trial: Any) -> Values:
        """Choices of parts come first, since they decide which parameters there are."""
        values = {one.key: one.suggest(trial) for one in self.ranges if _is_a_part(one)}
        return values | {one.key: one.suggest(trial) for one in self._parameters(values, self.ranges)}

    def _parameters(self, parts: Values, ranges: Sequence[Range]) -> list[Range]:
        examples = {one.key: one.extremes[0] for one in ranges if not _is_a_part(one)}
        kept = set(map(key_of, self.setting(parts | examples, self.problems[0]).overrides))
        return [one for one in ranges if one.key in examples and one.key in kept]

    def _checked(self, ranges: list[Range]) -> list[Range]:
        """Refuse a range with an end that cannot run, and find those that take only whole numbers."""
        if not ranges:
            raise ValueError(
                "give a key to search, as in selector.power=range(1,9) or angle.theta=interval(0,pi/2)"
            )
        for one in ranges:
            if one.key in _OF_THE_TEST:
                raise ValueError(f"{one.key} cannot be tuned: every setting must have the same")
        ranges = [one.as_whole() if isinstance(one, Numbers) and one.key in KEYS else one for one in ranges]
        parts = [[(one.key, text) for text in one.extremes] for one in ranges if _is_a_part(one)]
        combinations = list(map(dict, itertools.product(*parts)))
        examples = {one.key: one.extremes[0] for one in ranges}
        settings_of(
            [[*self.fixed, *as_overrides(examples | own), *self.problems[0]] for own in combinations],
            self.sources,
        )
        for chosen in combinations[:_MOST_CHECKED]:
            for one in self._parameters(chosen, ranges):
                ranges[ranges.index(one)] = self._with_ends_checked(one, chosen)
            check(self.setting(chosen, self.problems[0]).config)
        return ranges

    def _with_ends_checked(self, one: Range, parts: Values) -> Range:
        def try_out(value: Any) -> None:
            check(self.setting(parts | {one.key: value}, self.problems[0]).config)

        for value in one.extremes[:_MOST_CHECKED]:
            try_out(value)
        if isinstance(one, Numbers) and not one.step and all(end == int(end) for end in one.extremes):
            try:
                try_out(one.low + 0.5)
            except ValueError:
                return one.as_whole()
        return one

    def _tests(self, given: list[str]) -> list[list[str]]:
        """The overrides of each test problem, with seeds that training does not use."""
        for text in given:
            if not (is_about_problem(text) or key_of(text) in _OF_THE_TEST):
                raise ValueError(
                    f"--test gives {key_of(text)}, but takes only problems, and {', '.join(_OF_THE_TEST)}"
                )
            if not is_about_problem(text):
                value_of(text)
        is_renamed = any(key_of(text) in ("suite", "problem") for text in given)
        inherited = [
            text
            for text in filter(is_about_problem, self.overrides)
            if not (is_renamed and key_of(text) in _NAMING_A_PROBLEM)
        ]
        unfit = fitted([*self.fixed, *expand([*inherited, *given], self.sources)[0][0]], self.sources)[1]
        problems = expand([*(text for text in inherited if key_of(text) not in unfit), *given], self.sources)[
            0
        ]
        start = [text for text in self.setting({}, self.problems[0]).overrides if not is_about_problem(text)]
        settings_of([[*start, *own] for own in problems], self.sources)
        runs = max(_FEWEST_TEST_RUNS, math.ceil(_TEST_RUNS / len(problems)))
        tests = [[f"seed={self.seed + self.runs}", f"runs={runs}", *own] for own in problems]
        config = self.setting({}, tests[0]).config
        if config["seed"] < self.seed + self.runs and self.seed < config["seed"] + config["runs"]:
            raise ValueError(
                f"--test needs seeds that training does not use: give seed={self.seed + self.runs} or more"
            )
        return tests


def as_overrides(values: Values) -> list[str]:
    return [f"{key}={value}" for key, value in values.items()]


def _is_a_part(one: Range) -> bool:
    return one.key in ("preset", *GROUPS)


def _as_in_range(value: Any, one: Range) -> Any:
    if isinstance(one, Choices):
        for text in one.texts:
            if (parsed := parse(f"{one.key}={text}")) and value in (text, parsed.value()):
                return text
        return str(value)
    if isinstance(value, str):
        with suppress(ValueError):
            return radians(one.key, value)
    return value
