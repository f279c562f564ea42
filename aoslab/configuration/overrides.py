"""Overrides as people type them: Hydra's grammar, except that paths and other text need no quotes."""

import glob
import itertools
import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override
from hydra.errors import HydraException

from aoslab.configuration.hydra_loader import Sources
from aoslab.keys import key_of

MAX_SETTINGS = 100_000


def text_of(override: str) -> str:
    key, equals, text = override.partition("=")
    if not (equals and key_of(key)):
        advice = how_to_give(override) or "write key=value, with no spaces"
        raise ValueError(f"{override!r} is no override: {advice}")
    return text


def how_to_give(file: str) -> str:
    """Advice for one who names a file where none is expected. Nothing if there is no such file."""
    if not os.path.isfile(file) or file.endswith(".py"):
        return ""
    if file.endswith(".yaml"):
        return f"write --config-dir {Path(file).parent} --config-name {Path(file).stem}"
    return f"for a formula, write problem=dimacs problem.path={file}"


def value_of(override: str) -> Any:
    parsed = parse(override)
    if parsed is None:
        return text_of(override)
    if re.fullmatch(r"\d{1,3}(,000)+", text_of(override)):
        raise ValueError(f"{override} gives several values: write {override.replace(',', '')}")
    if parsed.is_sweep_override():
        raise ValueError(
            f"{override} gives several values: add -m to sweep over them, or write a list as [a,b]"
        )
    return parsed.value()


def swept_texts(override: str, sources: Sources) -> list[str] | None:
    """The values that an override lists, or None if it has one alone."""
    if override.startswith("~") or key_of(override) in ("out", "label"):
        return None
    text, parsed = text_of(override), parse(override)
    if parsed is None:
        if os.path.exists(text) or not ("," in text or "*" in text):
            return None
        paths = (
            sorted(glob.glob(piece)) or [piece] if "*" in piece else [piece] for piece in text.split(",")
        )
        return list(dict.fromkeys(itertools.chain.from_iterable(paths)))
    if not parsed.is_sweep_override():
        return None
    if not parsed.is_discrete_sweep():
        raise ValueError(
            f"{override} has no end of values: list them, use range(start,stop,step), or use aos tune"
        )
    parsed.config_loader = sources.loader  # for glob(*)
    return list(dict.fromkeys(itertools.islice(parsed.sweep_string_iterator(), MAX_SETTINGS + 1)))


@cache
def parse(override: str) -> Override | None:
    """None for plain text, such as `café (1).cnf`, or `2024_01` where a path or a name is due."""
    text, key = text_of(override), key_of(override)
    is_text = key == "out" or key.endswith("path") or (key == "label" and text != "null")
    if is_text and not text.startswith(("'", '"', "${")):
        return None
    try:
        return OverridesParser.create().parse_override(override)
    except HydraException as error:
        if text.startswith(("[", "{", "'", '"', "range(", "choice(", "glob(")):
            raise ValueError(f"cannot read {override}: {str(error).splitlines()[0]}") from error
        return None
