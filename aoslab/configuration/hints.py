"""Messages on a key or a choice that does not exist, with what the user may have meant."""

from typing import Any

from aoslab.configuration.hydra_loader import Sources
from aoslab.experiment.nodes import Node, hint, parameters
from aoslab.keys import GROUPS, KEYS

_ELSEWHERE_CALLED = {"seeds": "runs", "workers": "jobs", "evaluations": "budget", "generations": "budget"}


def no_such_key(key: str, sources: Sources) -> str:
    if key == "suite":
        return "suite makes a sweep: give it on the command line, or under hydra.sweeper.params"
    if key in _ELSEWHERE_CALLED:
        advice = f"; did you mean {_ELSEWHERE_CALLED[key]}?"
    elif keys := [f"{group}.{key}" for group in GROUPS if _choices_with(group, key, sources)]:
        advice = f"; did you mean {' or '.join(keys)}?"
    else:
        advice = hint(key, [*KEYS, *GROUPS, "preset", "algorithm", "suite"])
    return f"there is no key {key}" + (advice or "; a part's key is written group.key: see --help")


def no_such_choice(group: str, name: Any, sources: Sources) -> str:
    advice = hint(str(name), sources.options(group))
    if group != "preset" and not advice.endswith("?"):
        advice += ", or name your own as module.Name"
    if group == "angle" and str(name).startswith(("pi", *"0123456789")):
        advice = f"; write angle=fixed angle.theta={name}"
    return f"there is no {group} {name!r}{advice}"


def no_such_parameter(choice: str, node: Node, name: str, sources: Sources) -> str:
    """`choice` is written `group=name`."""
    group = choice.partition("=")[0]
    if others := _choices_with(group, name, sources):
        return f"{choice} has no key {group}.{name}; it is a key of {' and '.join(others)}"
    keys = ", ".join(f"{group}.{key}" for key in parameters(group, node["_target_"]))
    return f"{choice} has no key {group}.{name}; it has {keys or 'none'}"


def _choices_with(group: str, parameter: str, sources: Sources) -> list[str]:
    return [
        f"{group}={name}"
        for name in sources.options(group)
        if parameter in parameters(group, sources.choice(group, name).get("_target_"))
    ]
