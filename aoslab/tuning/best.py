"""The winner of a tuning, as a YAML file to start `aos run` from."""

from pathlib import Path
from typing import Any

from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.hydra_plugins import YamlFolder
from aoslab.configuration.overrides import value_of
from aoslab.configuration.resolution import CHOICE
from aoslab.configuration.sweeps import Setting
from aoslab.keys import BOOKKEEPING, GROUPS, KEYS, in_full, key_of
from aoslab.results.store import as_yaml

BEST = "best.yaml"


def best_yaml(setting: Setting, label: str, sources: Sources) -> str:
    """It holds what the user gave and what was found, so each part still brings what it needs."""
    defaults: list[Any] = ["config"]
    values: dict[str, Any] = {}
    for override in sorted(setting.typed, key=lambda override: key_of(override).count(".")):
        *path, last = in_full(key_of(override)).split(".")
        value, node = value_of(override), values
        if not path and last in ("preset", *GROUPS) and value in sources.options(last):
            defaults.append({f"override {last}": value})
        elif path or (last in (*GROUPS, *KEYS) and last not in BOOKKEEPING):
            for step in path:
                if not isinstance(choice := node.setdefault(step, {}), dict):
                    node[step] = {"_target_" if isinstance(choice, str) and "." in choice else CHOICE: choice}
                node = node[step]
            node[last] = value
    if sources.directory is not None:
        values["hydra"] = {"searchpath": [f"{YamlFolder.scheme()}://{Path(sources.directory).resolve()}"]}
    return as_yaml({"defaults": [*defaults, "_self_"], "label": label} | values)
