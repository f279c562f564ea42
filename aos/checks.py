"""Checks of parameters, each of which raises a one-line `ValueError` that names the parameter."""

import importlib
import math
from numbers import Real
from types import ModuleType
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")


def number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> float:
    """A finite number from `low` to `high`, both included."""
    if isinstance(value, bool) or not isinstance(value, Real) or not _is_finite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if not low <= float(value) <= high:
        limits = f"at least {low:,}" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {limits}, not {value!r}")
    return float(value)


def _is_finite(value: Real) -> bool:
    try:
        return math.isfinite(value)
    except OverflowError:  # a whole number beyond any float
        return False


def positive(name: str, value: Any, high: float = math.inf) -> float:
    if number(name, value) <= 0:
        raise ValueError(f"{name} must be above 0, not {value!r}")
    return number(name, value, 0, high)


def whole(name: str, value: Any, low: float = 1, high: float = 10**15) -> int:
    """A whole number from `low` to `high`. A float such as 1e5 passes."""
    if not number(name, value, low, high).is_integer():
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    return int(value)


def flag(name: str, value: Any) -> bool:
    """True or false. A word such as "no" would otherwise count as true."""
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{name} must be true or false, not {value!r}")
    return bool(value)


def as_list(values: Any) -> list[Any]:
    """A parameter that takes a list, or a single value in place of one."""
    return list(values) if isinstance(values, list | tuple) else [values]


def has_methods(name: str, part: T, *methods: str) -> T:
    """An object that fits the Protocol with these methods."""
    if isinstance(part, type):
        raise ValueError(f"{name} must be an instance, not a class: write {part.__name__}()")
    if missing := [method for method in methods if not callable(getattr(part, method, None))]:
        shown = type(part).__name__ if " at 0x" in repr(part) else repr(part)
        raise ValueError(f"{shown} cannot be the {name}: it has no {' or '.join(missing)} method")
    return part


class MissingExtra(ImportError, ValueError):
    """An optional dependency is not installed."""


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        package = module.partition(".")[0]
        raise MissingExtra(f"{package} is not installed: run pip install 'aoslab[{extra}]'") from error
