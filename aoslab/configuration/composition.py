"""From overrides to a configuration in which every part and every value is written out."""

import os
from collections.abc import Sequence
from typing import Any

from omegaconf import OmegaConf

from aos.checks import number, positive, whole
from aoslab.configuration.hints import no_such_key
from aoslab.configuration.hydra_loader import Composed, Sources, one_line_errors, own_sources
from aoslab.configuration.overrides import value_of
from aoslab.configuration.resolution import CHOICE, Resolution
from aoslab.experiment.nodes import hint
from aoslab.keys import GROUPS, KEYS, Config, flattened, in_full, key_of
from aoslab.results import SUFFIXES

_CHOOSABLE = ("preset", *GROUPS)

Unfit = dict[str, ValueError | None]
"""Parameters that were left out, each with its refusal. One that came with a replaced choice has none."""


def compose(overrides: Sequence[str], sources: Sources | None = None, defaults: Sequence[str] = ()) -> Config:
    """Work out the configuration of one experiment, with every part and every value written out.

    Parameters
    ----------
    overrides
        Text such as `"selector=pm"`, as `aos run` takes it.
    sources
        The YAML files to choose from. By default, ours.
    defaults
        Overrides that hold unless `overrides` has the same key.

    Examples
    --------
    >>> compose(["preset=compass", "budget=500"])["choices"]["selector"]
    'dmab'
    """
    config, unfit = compose_what_fits([*defaults, *overrides], sources or own_sources())
    for error in filter(None, unfit.values()):
        raise error
    return config


def compose_what_fits(overrides: Sequence[str], sources: Sources) -> tuple[Config, Unfit]:
    """As `compose`, but a parameter that its part lacks is left out, and returned with its refusal."""
    latest = list({key_of(override): override for override in overrides}.values())
    composed = sources.compose(for_hydra(latest, sources))
    fallbacks = composed.values.pop("fallbacks")
    given = _given(composed, latest, sources)
    files = {(group, str(composed.names.get(group))): file for group, file in composed.files.items()}
    resolution = Resolution(sources, given, fallbacks, files)
    config = resolution.config()
    if "${" in repr(config):
        with one_line_errors():
            config = OmegaConf.to_container(OmegaConf.create(config), resolve=True)  # type: ignore[assignment]
    unfit: Unfit = dict(resolution.unfit)
    for key in unfit.keys() - {in_full(key_of(override)) for override in latest}:
        group = key.partition(".")[0]
        if sources.compose([]).names.get(group) not in (None, config["choices"][group]):
            unfit[key] = None
    return _checked(config), unfit


def typed(overrides: Sequence[str], sources: Sources) -> list[str]:
    """All that the user gave, as overrides: first what their YAML files set, and then what they typed."""
    composed = sources.compose(for_hydra(overrides, sources))
    del composed.values["fallbacks"]
    in_files = {group: name for group in _CHOOSABLE if (name := composed.names.get(group))} | flattened(
        composed.values
    )
    in_files = {key: "null" if value is None else value for key, value in in_files.items()}
    texts = [*(f"{key.removesuffix('._target_')}={value}" for key, value in in_files.items()), *overrides]
    return [
        text for key, text in {key_of(text): text for text in texts}.items() if not key.startswith("hydra")
    ]


def for_hydra(overrides: Sequence[str], sources: Sources) -> list[str]:
    """The overrides that choose files, or set Hydra itself. The others are plain values."""

    def is_hydras(override: str) -> bool:
        key = key_of(override)
        if key.startswith(("hydra.", "hydra/")):
            return True
        if override.startswith("~") and key.partition(".")[0] in (*_CHOOSABLE, *KEYS):
            raise ValueError(f"{key} cannot be removed: give it another value, as in observer=none")
        if key in _CHOOSABLE:
            return not override.startswith("+") and value_of(override) in sources.options(key)
        return key not in KEYS and "." not in key and sources.is_group(key.partition("@")[0])

    return [override for override in overrides if is_hydras(override)]


def _given(composed: Composed, overrides: Sequence[str], sources: Sources) -> Config:
    """All that the user's files and overrides set, with a mapping for each group."""
    given: Config = {
        group: {CHOICE: name} if (name := composed.names.get(group)) else {} for group in _CHOOSABLE
    }
    for key, value in composed.values.items():
        if key in _CHOOSABLE and isinstance(value, dict):
            given[key] |= value
        else:
            _assign(given, str(key), value, sources)
    files_chosen = for_hydra(overrides, sources)
    for override in sorted(overrides, key=lambda override: key_of(override).count(".")):
        key = key_of(override)
        if override not in files_chosen:
            _assign(given, key, value_of(override), sources)
        elif key in _CHOOSABLE:  # it keeps the parameters in the user's file, unless they are another class's
            kept = {} if "_target_" in given[key] else given[key]
            given[key] = kept | {CHOICE: composed.names[key]}
    for group in GROUPS:
        if "_target_" in given[group]:
            given[group][CHOICE] = given[group].pop("_target_")
    for key in given["preset"].keys() - {CHOICE}:
        raise ValueError(f"there is no key preset.{key}: give a preset of your own a file in preset/")
    return given


def _assign(given: Config, key: str, value: Any, sources: Sources) -> None:
    *path, last = in_full(key).split(".")
    if path and path[0] not in GROUPS:
        raise ValueError(f"there is no key {key}{hint(key, [f'{group}.{last}' for group in GROUPS], most=0)}")
    if not path and last in _CHOOSABLE and not isinstance(value, dict):
        value = {CHOICE: value}
    elif not path and last not in (*KEYS, *GROUPS):
        raise ValueError(no_such_key(last, sources))
    for step in path:
        if not isinstance(given.get(step), dict):
            given[step] = {}
        given = given[step]
    given[last] = value


def _checked(config: Config) -> Config:
    checks: Config = {"budget": whole, "time_limit": positive, "target": number, "patience": whole}
    for key, check in checks.items():
        config[key] = None if config[key] is None else check(key, config[key])
    if config["budget"] is None and config["time_limit"] is None and config["patience"] is None:
        raise ValueError("budget=null needs a time_limit or patience, or a run might never end")
    for key in ("population", "offspring", "runs"):
        config[key] = whole(key, config[key], high=1_000_000)
    config["seed"] = whole("seed", config["seed"], low=0)
    config["jobs"] = None if config["jobs"] in (None, -1) else whole("jobs", config["jobs"], high=1024)
    if config["out"] is not None:
        if not str(config["out"]).strip():
            raise ValueError("out must name a folder")
        config["out"] = os.path.expanduser(str(config["out"]))
    if (label := config["label"]) is not None:
        if isinstance(label, dict | list) or not str(label).strip():
            raise ValueError("label must be a name, such as label=Ours or 'label=${choices.selector}'")
        config["label"] = " ".join(str(label).split())
    keep = config["keep"] if isinstance(config["keep"], list) else [config["keep"]]
    for kind in map(str, keep):
        if kind not in SUFFIXES:
            raise ValueError(f"keep lists {kind!r}, which is no kind of file{hint(kind, SUFFIXES)}")
    config["keep"] = [kind for kind in SUFFIXES if kind in keep]
    return config
