"""Settle every part and value of a configuration.

What the user gives always wins. Next come the settings that a chosen part's file `brings`. The preset, and
failing that the problem and the `fallbacks` of config.yaml, supply the rest.
"""

import inspect
from numbers import Real
from typing import Any

from aos import Controller
from aoslab.configuration.hints import no_such_choice, no_such_key, no_such_parameter
from aoslab.configuration.hydra_loader import Sources, own_sources
from aoslab.configuration.overrides import how_to_give
from aoslab.configuration.pool_lists import pool_node
from aoslab.experiment.nodes import Node, UnknownParameter, completed, instantiate, locate
from aoslab.keys import ABOUT_THE_FILE, GROUPS, KEYS, STAGES, Config

CHOICE = "_choice_"
"""Under this key, a group's given values hold the name of its choice."""

_WEAKEST_FIRST = ("problem", "preset", *GROUPS[1:])
_ANY = "*"  # stands for the choice of a file that brings a parameter and names no choice for it


class Resolution:
    """`given` has the user's values, with a mapping for each group. `files` has what Hydra has read."""

    def __init__(
        self, sources: Sources, given: Config, fallbacks: Config, files: dict[tuple[str, str], Node]
    ) -> None:
        self._sources, self._given, self._fallbacks, self._files = sources, given, fallbacks, files
        self._choices: Config = {}
        self.unfit: dict[str, ValueError] = {}
        """The refusal of each parameter that the user gave, and that its part does not have."""

    def config(self) -> Config:
        self._choose()
        self._refuse_idle_angle()
        brought = self._brought()
        config: Config = {"choices": {"preset": _name(self._choices["preset"])}}
        for group in GROUPS:
            if group not in self._choices:
                self._choices[group] = self._needed_by_selector(group, config)
            config["choices"][group] = _name(self._choices[group])
            config[group] = self._part(group, brought)
        if self._given.get("time_limit") is not None:
            brought["budget"] = None
        return config | {key: self._given.get(key, brought[key]) for key in KEYS}

    def _choose(self) -> None:
        """A choice may bring others, and those yet others, so go round until nothing changes."""
        for _ in _WEAKEST_FIRST:
            brought, before = self._brought(), self._choices
            self._choices = {group: brought[group] for group in _WEAKEST_FIRST if group in brought}
            self._choices |= {
                group: self._given[group][CHOICE] for group in _WEAKEST_FIRST if CHOICE in self._given[group]
            }
            if self._choices == before:
                return
        raise ValueError("the `brings` of the chosen files contradict each other")

    def _brought(self) -> Config:
        """What the choices bring, together. The parameters for one choice are under `group=choice`."""
        files = {group: self._file(group) for group in _WEAKEST_FIRST if group in self._choices}
        is_steady = self._choices.get("angle") in ("fixed", "none", None)
        kinds = " ".join(files.get(group, {}).get("kind", "") for group in ("problem", "operators"))
        case = {*kinds.split(), "steady" if is_steady else "moving"}
        brought: Config = {}
        for file in (self._fallbacks, *files.values()):
            sections = [
                more for words, more in file.get("brings_for", {}).items() if set(words.split()) <= case
            ]
            named: Config = {}
            for section in map(self._expanded, [file.get("brings", {}), *sections]):
                named |= section
                for key, value in section.items():
                    self._bring(brought, key, value, named)
        return brought

    def _bring(self, brought: Config, key: str, value: Any, named: Config) -> None:
        """`named` is all that the same file brings. It says which choice a parameter or a stage is for."""
        group, dot, parameter = key.partition(".")
        if group.partition("=")[0] not in (*_WEAKEST_FIRST, *KEYS) or (dot and group not in GROUPS):
            raise ValueError(f"a file brings {key}, but {no_such_key(key, self._sources)}")
        if dot:
            key, value = f"{group}={_name(named.get(group, _ANY))}", {parameter: value}
        if "=" in key:
            brought[key] = brought.get(key, {}) | value
        elif key not in STAGES or named.get("selector") in (None, self._choices.get("selector")):
            brought[key] = value

    def _refuse_idle_angle(self) -> None:
        is_given = self._choices["angle"] not in ("none", None) or self._given["angle"].keys() - {CHOICE}
        if is_given and self._file("operators").get("brings", {}).get("angle") == "none":
            raise ValueError(
                f"no angle can steer operators={_name(self._choices['operators'])}: leave the angle out"
            )

    def _part(self, group: str, brought: Config) -> Node:
        choice = f"{group}={_name(self._choices[group])}"
        node = self._file(group)
        if group == "operators" and isinstance(self._choices[group], list):
            node = pool_node(self._choices[group], self._sources, brought)
        node = node | brought.get(choice, {}) | brought.get(f"{group}={_ANY}", {}) | self._given[group]
        node = {key: value for key, value in node.items() if key not in (CHOICE, *ABOUT_THE_FILE)}
        if "_target_" not in node:
            raise ValueError(f"the file of {choice} must name a class or a function as its _target_")
        try:
            return completed(group, node)
        except UnknownParameter as error:
            refusal = ValueError(no_such_parameter(choice, node, name := str(error), self._sources))
        if name not in self._given[group]:
            raise refusal
        self.unfit[f"{group}.{name}"] = refusal
        del self._given[group][name]
        return self._part(group, brought)

    def _needed_by_selector(self, group: str, config: Config) -> str:
        controller = Controller([None], selector=instantiate("selector", config["selector"]))
        return self._choice_of(group, getattr(controller, group))

    def _choice_of(self, group: str, part: object) -> str:
        """The name of the file that makes parts of this class, or else the class's own name."""
        kind = type(part)
        targets = {
            name: own_sources().choice(group, name)["_target_"] for name in own_sources().options(group)
        }
        ours = (name for name, target in targets.items() if target and locate(target) is kind)
        return next(ours, f"{kind.__module__}.{kind.__qualname__}")

    def _expanded(self, values: Config) -> Config:
        """A `brings`, with the parts of its `recipe` written out as choices and parameters."""
        if "recipe" not in values:
            return dict(values)
        recipe = locate(values["recipe"])
        parts = {"population": recipe.population_size, "offspring": recipe.offspring}
        for group in ("selector", "impact", "angle", "gain", "replacement"):
            if (part := getattr(recipe, group)) is not None:
                parts[group] = self._choice_of(group, part)
                given = {name: getattr(part, name) for name in inspect.signature(type(part)).parameters}
                parts |= {
                    f"{group}.{name}": value for name, value in given.items() if isinstance(value, str | Real)
                }
        return parts | {key: value for key, value in values.items() if key != "recipe"}

    def _file(self, group: str) -> Node:
        """The content of a choice's file, or the like of it for a choice that has none."""
        if group not in self._choices:
            problem = _name(self._choices["problem"])
            raise ValueError(f"give the {group} for problem={problem}, as {group}=module.name")
        key = group, _name(self._choices[group])
        if key not in self._files:
            self._files[key] = self._read(group, self._choices[group])
        return self._files[key]

    def _read(self, group: str, name: Any) -> Node:
        if _name(name) in self._sources.options(group):
            return self._sources.choice(group, _name(name))
        if group == "operators":
            return pool_node(name, self._sources)
        if group == "problem" and (advice := how_to_give(str(name))):
            raise ValueError(f"{name} is a file: {advice}")
        if group != "preset" and isinstance(name, str) and "." in name:
            return {"_target_": name}
        raise ValueError(no_such_choice(group, name, self._sources))


def _name(choice: Any) -> str:
    if isinstance(choice, list):
        return f"[{','.join(map(str, choice))}]"
    return "none" if choice is None else str(choice)
