"""From a node of the configuration, `{_target_: module.Name, parameter: value}`, to its object."""

import copy
import difflib
import functools
import inspect
from collections.abc import Iterable, Iterator
from typing import Any

from aoslab.user_code import import_module, refuse_clash

Node = dict[str, Any]

# These parts are called with two arguments, so a plain function can be one.
_CALLED = {"operators": "population, rng", "angle": "progress, diversity", "replacement": "population, brood"}
_NAMING_CODE = ("_target_", "objective", "constraints", "setup")


def locate(name: Any) -> Any:
    """The object called `module.name`."""
    module_name, _, attribute = str(name).rpartition(".")
    if not all(word.isidentifier() for word in (*module_name.split("."), attribute)) or attribute == "py":
        raise ValueError(f"{name!r} names no Python object: write module.name, for a name in module.py")
    module = import_module(module_name)
    if not hasattr(module, attribute):
        refuse_clash(module_name)
        names = [name for name in vars(module) if not name.startswith("_")]
        file = getattr(module, "__file__", None) or module_name
        raise ValueError(f"{file} has no {attribute}{hint(attribute, names)}")
    return getattr(module, attribute)


def parameters(group: str, name: Any) -> dict[str, inspect.Parameter]:
    """What the configuration may set in a part."""
    target = None if name is None else locate(name)
    if not _takes_parameters(target):
        return {}
    return dict(list(_signature(target).items())[2 if _is_the_part(group, target) else 0 :])


def completed(group: str, node: Node) -> Node:
    """The node with every default written out. An unknown or a missing parameter is refused."""
    given = {key: value for key, value in node.items() if key != "_target_"}
    whole = {"_target_": node["_target_"]}
    for name, parameter in parameters(group, node["_target_"]).items():
        if parameter.kind is parameter.VAR_KEYWORD:
            return whole | given
        if name in given:
            whole[name] = given.pop(name)
        elif isinstance(parameter.default, str | int | float | None):
            whole[name] = parameter.default
        elif isinstance(parameter.default, tuple) and all(
            isinstance(x, str | int | float) for x in parameter.default
        ):
            whole[name] = list(parameter.default)
        elif parameter.default is parameter.empty and parameter.kind is not parameter.VAR_POSITIONAL:
            advice = f"give it as {group}.{name}=...{_as_function(group, locate(node['_target_']))}"
            raise ValueError(f"{group}.{name} is missing: {advice}")
    if given:
        raise UnknownParameter(next(iter(given)))
    return whole


class UnknownParameter(ValueError):
    pass


def instantiate(group: str, node: Any) -> Any:
    """A fresh object, with the nodes among its parameters built first. None for a null `_target_`."""
    if isinstance(node, list):
        return [instantiate(group, item) for item in node]
    if not (isinstance(node, dict) and "_target_" in node):
        return copy.deepcopy(node)
    if node["_target_"] is None:
        return None
    target = locate(node["_target_"])
    arguments = {key: instantiate(group, value) for key, value in node.items() if key != "_target_"}
    if _is_the_part(group, target):
        return functools.update_wrapper(functools.partial(target, **arguments), target)
    try:
        return target(**arguments) if _takes_parameters(target) else copy.deepcopy(target)
    except ValueError as error:
        raise ValueError(str(error) if group in str(error) else f"{group}: {error}") from error
    except Exception as error:  # the user's class may fail in any way
        cause = f"{type(error).__name__}: {error}{_as_function(group, target)}"
        raise ValueError(f"{group}: {node['_target_']} failed: {cause}") from error


def targets(node: Any) -> Iterator[str]:
    """The name of every Python object in a node."""
    if isinstance(node, dict):
        yield from (node[key] for key in _NAMING_CODE if isinstance(node.get(key), str))
        node = list(node.values())
    for item in node if isinstance(node, list) else ():
        yield from targets(item)


def hint(word: str, known: Iterable[str], most: int = 12) -> str:
    """The end of a message on an unknown word: the near ones, or else all, if they are few."""
    words = {other.lower(): other for other in known}
    if near := difflib.get_close_matches(word.lower(), words, cutoff=0.7):
        return f"; did you mean {' or '.join(words[other] for other in near)}?"
    return f"; choose from {', '.join(words.values())}" if 0 < len(words) <= most else ""


def _as_function(group: str, target: Any) -> str:
    """The end of a message on a function that was taken to build a part, and may have been meant as one."""
    if group in _CALLED and inspect.isfunction(target):
        return f"; to be the part itself, a function takes ({_CALLED[group]})"
    return ""


def _takes_parameters(target: Any) -> bool:
    return inspect.isclass(target) or inspect.isfunction(target)


def _is_the_part(group: str, target: Any) -> bool:
    if not (group in _CALLED and inspect.isfunction(target)):
        return False
    return sum(parameter.default is parameter.empty for parameter in _signature(target).values()) >= 2


@functools.cache
def _signature(target: Any) -> dict[str, inspect.Parameter]:
    return dict(inspect.signature(target).parameters)
