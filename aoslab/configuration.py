"""From overrides to a configuration in which every part and every value is written out.

What the user gives always wins. The rest is brought by the choices, through the `brings` of their files.
"""

import os
from collections.abc import Sequence
from typing import Any

from omegaconf import OmegaConf

from aos import Controller
from aos.checks import number, positive, whole
from aos.parts import STAGES
from aoslab.overrides import how_to_give, key_of, value_of
from aoslab.parts import Node, UnknownParameter, completed, hint, instantiate, locate, parameters
from aoslab.pools import pool_node
from aoslab.results import SUFFIXES
from aoslab.sources import Sources, one_line_errors, own_sources

Config = dict[str, Any]

GROUPS = ("problem", "operators", "selector", *STAGES, "angle", "gain", "replacement", "observer")
KEYS = ("budget", "time_limit", "target", "population", "offspring", "seed", "runs", "jobs", "out", "keep")
_ELSEWHERE_CALLED = {"seeds": "runs", "workers": "jobs", "evaluations": "budget", "generations": "budget"}
_WEAKEST_FIRST = ("base", "problem", "preset", "operators", "selector")


def compose(overrides: Sequence[str], sources: Sources | None = None, defaults: Sequence[str] = ()) -> Config:
    """The configuration of one experiment. A key in `defaults` holds unless `overrides` has it too."""
    sources = sources or own_sources()
    latest = list({key_of(override): override for override in (*defaults, *overrides)}.values())
    composed = for_hydra(latest, sources)
    given, choices = sources.compose(composed)
    own = [override for override in latest if override not in composed]
    for override in sorted(own, key=lambda override: key_of(override).count(".")):
        _assign(given, key_of(override), value_of(override))
    config = _Resolution(sources, given, choices).resolve()
    if "${" in repr(config):
        with one_line_errors():
            config = OmegaConf.to_container(OmegaConf.create(config), resolve=True)  # type: ignore[assignment]
    return _checked(config)


def for_hydra(overrides: Sequence[str], sources: Sources) -> list[str]:
    """The overrides that choose files, or set Hydra itself. The others are plain values."""

    def is_hydras(override: str) -> bool:
        key = key_of(override)
        if key.startswith(("hydra.", "hydra/")):
            return True
        if override.startswith("~") and key.partition(".")[0] in (*GROUPS, *KEYS, "preset"):
            raise ValueError(f"{key} cannot be removed: give it another value, as in observer=none")
        if key in (*GROUPS, "preset"):
            return not override.startswith("+") and value_of(override) in sources.options(key)
        return key not in KEYS and "." not in key and sources.is_group(key.partition("@")[0])

    return [override for override in overrides if is_hydras(override)]


def _assign(values: Config, key: str, value: Any) -> None:
    *path, last = ("operators.algorithm" if key == "algorithm" else key).split(".")
    if path and path[0] not in GROUPS:
        raise ValueError(f"there is no key {key}{hint(key, [f'{group}.{last}' for group in GROUPS], most=0)}")
    for step in path:
        if not isinstance(values.get(step), dict):
            values[step] = {"_choice_": values[step]} if step in values else {}
        values = values[step]
    values[last] = value


class _Resolution:
    def __init__(self, sources: Sources, given: Config, choices: dict[str, str]) -> None:
        self.sources, self.given, self.files = sources, given, choices
        self.brought: dict[str, Config] = {name: {} for name in _WEAKEST_FIRST}
        self.choices: dict[str, str] = {}
        self.kind: str | None = None
        self.config: Config = {"choices": self.choices}

    def resolve(self) -> Config:
        if "algorithm" in self.given:
            _assign(self.given, "algorithm", self.given.pop("algorithm"))
        known = [*KEYS, *GROUPS, "preset", "algorithm"]
        for key in self.given.keys() - {*known, "brings"}:
            advice = (
                self._whose(key) or hint(str(key), known) or "; a part's key is written group.key: see --help"
            )
            raise ValueError(f"there is no key {key}{advice}")
        if "brings" not in self.given or "preset" not in self.given:
            raise ValueError(
                f"{self.sources.name}.yaml must build on ours: put `config` first in its defaults list"
            )
        self.brought["base"] = self.given["brings"]
        self.preset = self.given["preset"]
        self.choices["preset"] = self.files.get("preset", "")
        if not isinstance(self.preset, dict):
            self.choices["preset"] = self._known("preset", self.preset)
            self.preset = self.sources.choice("preset", self.preset)
        self.brought["preset"] = self.preset.get("brings", {})
        for group in GROUPS:
            self.config[group] = self._part(group)
        if self.given.get("time_limit") not in ("auto", None) and self.given.get("budget") == "auto":
            self.given["budget"] = None
        for key in KEYS:
            value = self.given.get(key, "auto")
            self.config[key] = self._bringer(key).get(key, value) if value == "auto" else value
        return self.config

    def _bringer(self, key: str) -> Config:
        return next((layer for layer in reversed(self.brought.values()) if key in layer), {})

    def _part(self, group: str) -> Node:
        given = self.given.get(group, {})
        given = dict(given) if isinstance(given, dict) else {"_choice_": given}
        is_unsteerable = self.brought["operators"].get("angle") == "none"
        if group == "angle" and is_unsteerable and given and given.get("_target_", True):
            raise ValueError(f"no angle can steer operators={self.choices['operators']}: leave the angle out")
        if "_target_" in given:
            self.choices[group], node = self.files.get(group) or str(given["_target_"]), {}
        elif "_choice_" in given:
            node = self._chosen(group, given.pop("_choice_"))
        else:
            node = self._brought(group)
        node |= self._tuned(group) | given
        self.brought[group] = self._take_brings(node)
        if (kind := node.pop("kind", None)) and group == "problem":
            self.kind = kind
            self.brought["preset"] = self._take_brings(dict(self.preset))
        try:
            return completed(group, node)
        except UnknownParameter as error:
            raise ValueError(self._no_such_parameter(group, node, str(error))) from None

    def _take_brings(self, node: Node) -> Config:
        """What a choice brings to this kind of problem."""
        return node.pop("brings", {}) | node.pop("brings_for", {}).get(self.kind, {})

    def _brought(self, group: str) -> Node:
        layer = self._bringer(group)
        # Stages that came with one selector must not feed another.
        if group in STAGES and (not layer or layer.get("selector") not in (None, self.choices["selector"])):
            return self._needed_by_selector(group)
        if not layer:
            raise ValueError(
                f"give the {group} for problem={self.choices['problem']}, as {group}=module.name"
            )
        return self._chosen(group, layer[group])

    def _tuned(self, group: str) -> Node:
        """The parameters that were brought for this very choice, so that none leaks into another.

        They are written `impact.window: 30` beside `impact: mean`, or alone as `impact=mean: {window: 30}`.
        """
        node: Node = {}
        for layer in self.brought.values():
            node |= layer.get(f"{group}={self.choices[group]}", {})
            if layer.get(group) == self.choices[group]:
                prefix = f"{group}."
                node |= {key.removeprefix(prefix): layer[key] for key in layer if key.startswith(prefix)}
        return node

    def _needed_by_selector(self, group: str) -> Node:
        controller = Controller([None], selector=instantiate("selector", self.config["selector"]))
        for name in self.sources.options(group):
            if locate(self.sources.choice(group, name)["_target_"]) is type(getattr(controller, group)):
                return self._chosen(group, name)
        raise AssertionError(f"conf/{group} lacks a file for the controller's default")

    def _chosen(self, group: str, name: Any) -> Node:
        if name is None and "none" in self.sources.options(group):
            name = "none"
        self.choices[group] = f"[{','.join(map(str, name))}]" if isinstance(name, list) else str(name)
        if name not in self.sources.options(group):
            if group == "operators":
                return pool_node(name, self.sources)
            if group == "problem" and (advice := how_to_give(str(name))):
                raise ValueError(f"{name} is a file: {advice}")
            if isinstance(name, str) and "." in name:
                return {"_target_": name}
        return self.sources.choice(group, self._known(group, name))

    def _known(self, group: str, name: Any) -> str:
        if name not in self.sources.options(group):
            advice = hint(str(name), self.sources.options(group))
            if group != "preset" and not advice.endswith("?"):
                advice += ", or name your own as module.Name"
            if group == "angle" and str(name).startswith(("pi", *"0123456789")):
                advice = f"; write angle=fixed angle.theta={name}"
            raise ValueError(f"there is no {group} {name!r}{advice}")
        return name

    def _choices_with(self, group: str, parameter: str) -> list[str]:
        return [
            f"{group}={name}"
            for name in self.sources.options(group)
            if parameter in parameters(group, self.sources.choice(group, name).get("_target_"))
        ]

    def _whose(self, key: str) -> str:
        """The end of a message on a key that lacks its group, or that other programs use."""
        if key in _ELSEWHERE_CALLED:
            return f"; did you mean {_ELSEWHERE_CALLED[key]}?"
        keys = [f"{group}.{key}" for group in GROUPS if self._choices_with(group, key)]
        return f"; did you mean {' or '.join(keys)}?" if keys else ""

    def _no_such_parameter(self, group: str, node: Node, name: str) -> str:
        keys = [f"{group}.{key}" for key in parameters(group, node["_target_"])]
        others = self._choices_with(group, name)
        advice = (
            f"; it is a key of {' and '.join(others)}" if others else f"; it has {', '.join(keys) or 'none'}"
        )
        return f"{group}={self.choices[group]} has no key {group}.{name}{advice}"


def _checked(config: Config) -> Config:
    checks: Config = {"budget": whole, "time_limit": positive, "target": number}
    for key, check in checks.items():
        config[key] = None if config[key] is None else check(key, config[key])
    if config["budget"] is None and config["time_limit"] is None:
        raise ValueError("budget=null needs a time_limit, or a run might never end")
    for key in ("population", "offspring", "runs"):
        config[key] = whole(key, config[key], high=1_000_000)
    config["seed"] = whole("seed", config["seed"], low=0)
    config["jobs"] = None if config["jobs"] in (None, -1) else whole("jobs", config["jobs"], high=1024)
    if config["out"] is not None:
        if not str(config["out"]).strip():
            raise ValueError("out must name a folder")
        config["out"] = os.path.expanduser(str(config["out"]))
    keep = config["keep"] if isinstance(config["keep"], list) else [config["keep"]]
    for kind in map(str, keep):
        if kind not in SUFFIXES:
            raise ValueError(f"keep lists {kind!r}, which is no kind of file{hint(kind, SUFFIXES)}")
    config["keep"] = [kind for kind in SUFFIXES if kind in keep]
    return config
