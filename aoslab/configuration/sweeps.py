"""From the overrides of a sweep to its settings."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from aoslab.configuration.composition import Unfit, compose_what_fits, for_hydra, typed
from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.overrides import MAX_SETTINGS, swept_texts, text_of
from aoslab.configuration.suites import problems_of
from aoslab.keys import BOOKKEEPING, Config, in_full, is_about_problem, key_of


class Setting(NamedTuple):
    """`overrides` lacks the parameters that its choices do not have. `typed` adds the user's YAML files."""

    overrides: list[str]
    typed: list[str]
    config: Config


def with_sweep_in_files(overrides: Sequence[str], sources: Sources, multirun: bool) -> tuple[list[str], bool]:
    """The overrides, after those of `hydra.sweeper.params`, and whether they are a sweep."""
    hydras = [text for text in overrides if key_of(text).startswith(("hydra.", "hydra/"))]
    groups = [text for text in overrides if "." not in key_of(text) and sources.is_group(key_of(text))]
    multirun = multirun or any(key_of(text) == "suite" for text in overrides)
    first = expand([*hydras, *groups], sources)[0][0] if multirun else overrides
    hydra = sources.with_hydra(for_hydra(first, sources)).hydra
    mode = "MULTIRUN" if multirun else getattr(hydra.mode, "name", None)
    if hydra.sweeper.params and not mode:
        raise ValueError(
            "hydra.sweeper.params holds a sweep: add -m, or set hydra.mode to MULTIRUN or to RUN"
        )
    if mode != "MULTIRUN":
        return list(overrides), False
    return [*(f"{key}={value}" for key, value in (hydra.sweeper.params or {}).items()), *overrides], True


def expand(overrides: Sequence[str], sources: Sources) -> tuple[list[list[str]], list[str]]:
    """The overrides of each combination in a sweep, and the keys that it sweeps over."""
    latest = {key_of(override): override for override in overrides}
    axes: list[list[list[str]]] = []
    swept: list[str] = []
    for key, override in latest.items():
        if key == "suite":
            problems = _narrowed(problems_of(text_of(override)), latest)
            axes.append(problems)
            swept += {key_of(text) for own in problems for text in own if text not in problems[0][:1]}
        elif (texts := swept_texts(override, sources)) is None:
            axes.append([[override]])
        elif not texts:
            raise ValueError(f"{override} gives no value to sweep over")
        else:
            axes.append([[f"{override.partition('=')[0]}={text}"] for text in texts])
            swept.append(key)
    combinations = list(itertools.islice(itertools.product(*axes), MAX_SETTINGS + 1))
    if len(combinations) > MAX_SETTINGS:
        raise ValueError(f"a sweep may have {MAX_SETTINGS:,} settings at most")
    return [list(itertools.chain(*combination)) for combination in combinations], sorted(swept)


def settings_of(combinations: Sequence[Sequence[str]], sources: Sources) -> list[Setting]:
    """A parameter goes to the choices that have it, and the others run once. One that none has is refused."""
    settings: dict[tuple[str, ...], Setting] = {}
    unused: Unfit | None = None
    for overrides in combinations:
        setting, unfit = fitted(overrides, sources)
        settings.setdefault(tuple(setting.overrides), setting)
        unused = unfit if unused is None else {key: error for key, error in unused.items() if key in unfit}
    for error in filter(None, (unused or {}).values()):
        raise error
    return list(settings.values())


def fitted(overrides: Sequence[str], sources: Sources) -> tuple[Setting, Unfit]:
    """One setting, and why each parameter that it leaves out does not fit."""
    config, unfit = compose_what_fits(overrides, sources)

    def fits(override: str) -> bool:
        return ".".join(in_full(key_of(override)).split(".")[:2]) not in unfit

    kept = list(filter(fits, overrides))
    return Setting(kept, list(filter(fits, typed(kept, sources))), config), unfit


def labelled(settings: list[Setting], labels: Sequence[str]) -> list[Setting]:
    """Give the labels to the settings in their order. A setting has the same label on every problem."""
    kinds = [
        tuple(
            text for text in own.overrides if not is_about_problem(text) and key_of(text) not in BOOKKEEPING
        )
        for own in settings
    ]
    if len(labels) != len(set(kinds)):
        raise ValueError(
            f"label gives {len(labels)} names, and the sweep has {len(set(kinds))} settings: "
            "give one name for each, in their order, or one for all"
        )
    names = dict(zip(dict.fromkeys(kinds), labels, strict=True))
    return [
        own._replace(config=own.config | {"label": names[kind]})
        for own, kind in zip(settings, kinds, strict=True)
    ]


def _narrowed(problems: list[list[str]], given: dict[str, str]) -> list[list[str]]:
    """The functions or files that the user lists take the place of the suite's."""
    if "problem" in given and any(choice != given["problem"] for choice, _ in problems):
        raise ValueError(f"{given['suite']} chooses the problems: leave {given['problem']} out")
    kept = (tuple(text for text in own if key_of(text) not in given) for own in problems)
    return list(map(list, dict.fromkeys(kept)))
