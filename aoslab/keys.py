"""The names in a configuration."""

import re
from typing import Any

Config = dict[str, Any]

STAGES = ("impact", "evaluation", "credit")
"""The parts between a gain and the selector, by their keywords in `Controller`."""
GROUPS = ("problem", "operators", "selector", *STAGES, "angle", "gain", "replacement", "observer")
"""Each names a part, which is chosen as `group=choice`."""
KEYS = (
    "budget",
    "time_limit",
    "target",
    "patience",
    "population",
    "offspring",
    "seed",
    "runs",
    "jobs",
    "out",
    "keep",
    "label",
)
"""Each holds a plain value."""
ABOUT_THE_FILE = ("kind", "brings", "brings_for")
"""In a choice's file, these keys are no parameters of its part."""
BOOKKEEPING = ("seed", "runs", "jobs", "out", "label")
"""Two commands that differ only in these keys share their results."""


def flattened(tree: Config, prefix: str = "") -> Config:
    """The values of nested mappings, by dotted key."""
    flat: Config = {}
    for key, value in tree.items():
        flat |= flattened(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value}
    return flat


def key_of(override: str) -> str:
    return override.partition("=")[0].strip().lstrip("+~")


def in_full(key: str) -> str:
    return "operators.algorithm" if key == "algorithm" else key


def is_about_problem(override: str) -> bool:
    return key_of(override).partition(".")[0] in ("problem", "suite")


def natural_order(name: str) -> list[Any]:
    """A key for sorting, by which f2 comes before f10."""
    return [int(piece) if place % 2 else piece for place, piece in enumerate(re.split("([0-9]+)", name))]
