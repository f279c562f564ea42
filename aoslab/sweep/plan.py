"""Experiments: which settings there are, what they read, and where the results of each go."""

import copy
import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from omegaconf import DictConfig, OmegaConf

from aoslab import user_code
from aoslab.configuration.composition import compose, for_hydra
from aoslab.configuration.hydra_keys import launcher_of
from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.overrides import text_of
from aoslab.configuration.sweeps import expand, labelled, settings_of, with_sweep_in_files
from aoslab.experiment import check
from aoslab.experiment.nodes import locate, targets
from aoslab.keys import BOOKKEEPING, Config, is_about_problem, key_of
from aoslab.results import FORMAT_VERSION, PACKAGE_VERSION, SWEEP_MARK
from aoslab.results.durable import write_whole
from aoslab.results.store import Header, Store, as_yaml, identity, is_taken, make_folder


@dataclass
class Experiment:
    """The seeds of one setting, and their folder."""

    config: Config
    folder: Path
    overrides: list[str]
    """What the user gave, as it was typed."""
    config_dir: str | None = None

    @property
    def seeds(self) -> range:
        return range(self.config["seed"], self.config["seed"] + self.config["runs"])

    @cached_property
    def header(self) -> Header:
        return {
            "format_version": FORMAT_VERSION,
            "package_version": PACKAGE_VERSION,
            "inputs": inputs(self.config),
            "loaded": {},
            "overrides": [text for text in self.overrides if key_of(text) not in BOOKKEEPING],
            **({"config_dir": str(self.config_dir)} if self.config_dir else {}),
            "config": {key: value for key, value in self.config.items() if key not in ("jobs", "out")},
        }


@dataclass
class Plan:
    """What one command is to run. A sweep's `out` holds a folder for each setting."""

    experiments: list[Experiment]
    out: Path
    overrides: list[str]
    sources: Sources
    hydra_config: DictConfig

    @property
    def jobs(self) -> int | None:
        return self.experiments[0].config["jobs"]

    @property
    def folders(self) -> list[Path]:
        return list(dict.fromkeys(experiment.folder for experiment in self.experiments))

    @property
    def is_sweep(self) -> bool:
        return self.folders != [self.out]

    @property
    def launcher(self) -> str:
        """One of `hydra_keys.LAUNCHERS`."""
        return launcher_of(self.hydra_config.hydra.launcher._target_)

    def launcher_keys(self, logs: Path) -> dict[str, Any]:
        config = copy.deepcopy(self.hydra_config)
        config.hydra.sweep.dir = str(logs)
        keys: Any = OmegaConf.to_container(config.hydra.launcher, resolve=True)
        return {key: value for key, value in keys.items() if key != "_target_"}

    def prepare(self) -> None:
        is_marked = (self.out / SWEEP_MARK).exists()
        if self.is_sweep and not is_marked and is_taken(self.out):
            raise ValueError(f"{self.out} is not empty, and holds no sweep: choose another out")
        check_all(self.experiments)
        if self.is_sweep:
            make_folder(self.out)
            with Store(self.out).lock():
                overrides = [text for text in self.overrides if key_of(text) not in ("jobs", "out")]
                write_whole(self.out / SWEEP_MARK, as_yaml({"overrides": overrides}))


def make_plan(overrides: Sequence[str], sources: Sources, multirun: bool) -> Plan:
    overrides, multirun = with_sweep_in_files(overrides, sources, multirun)
    combinations, swept = expand(overrides, sources) if multirun else ([overrides], [])
    for key in swept:
        if key.startswith("hydra") or key == "jobs":
            raise ValueError(f"a sweep cannot vary {key}")
    settings = settings_of(combinations, sources)
    first, swept = settings[0], sorted(set(swept) - set(BOOKKEEPING))
    if not all(map(is_about_problem, swept)) and "," in (labels := first.config["label"] or ""):
        settings = labelled(settings, [label.strip() for label in labels.split(",")])
    named = [] if sources.name == "config" else [sources.name]
    if (out := first.config["out"]) is None:
        shown = overrides if swept else _effective(first.overrides, sources, first.config)
        out = _default_out([*named, *shown], swept, first.config)
    experiments = [
        Experiment(
            setting.config,
            Path(out, folder_name([text for text in setting.overrides if key_of(text) in swept])),
            setting.typed,
            sources.directory,
        )
        for setting in settings
    ]
    hydra_config = sources.with_hydra(for_hydra(first.overrides, sources))
    return Plan(experiments, Path(out), overrides, sources, hydra_config)


def check_all(experiments: list[Experiment]) -> None:
    """Refuse any setting that could not run, and any folder that holds other results."""
    for experiment in by_problem(experiments):
        check(experiment.config)
        Store(experiment.folder).check(experiment.header)


def by_problem(experiments: list[Experiment]) -> list[Experiment]:
    """In this order a process reads each formula once."""
    return sorted(experiments, key=lambda experiment: str(experiment.config["problem"]))


def inputs(config: Config) -> dict[str, str]:
    """The SHA-256 of the problem's file, of each module that is named, and of the user's that they import."""
    files = user_code.digests(
        {name.rpartition(".")[0] for name in targets(config) if locate(name) is not None}
    )
    if os.path.isfile(path := os.path.expanduser(str(config["problem"].get("path", "")))):
        files["problem"] = user_code.sha256(path)
    return files


def _effective(overrides: Sequence[str], sources: Sources, config: Config) -> list[str]:
    """The overrides, less those that only name what would be in force without them."""
    kept = list(overrides)
    for override in overrides:
        others = [other for other in kept if other != override]
        with suppress(ValueError):
            if key_of(override) not in BOOKKEEPING and identity(compose(others, sources)) == identity(config):
                kept = others
    return kept


def default_out(kind: str, varied: list[str], overrides: Sequence[str]) -> Path:
    """For a sweep or a tuning. The same command finds its folder again, and any other gets a new one."""
    groups = ",".join(sorted({key.partition(".")[0] for key in varied}))
    return Path("results", f"{kind}-{_plain(groups)}-{digest([varied, sorted(overrides), PACKAGE_VERSION])}")


def _default_out(overrides: Sequence[str], swept: list[str], first: Config) -> Path:
    shown = [
        text for text in overrides if key_of(text) not in BOOKKEEPING and not key_of(text).startswith("hydra")
    ]
    if swept:
        return default_out("sweep", swept, [text for text in shown if key_of(text) not in swept])
    name = _plain(",".join(map(_short, sorted(shown)))) or "default"
    return Path("results", f"{name}-{digest([identity(first), inputs(first), PACKAGE_VERSION])}")


def folder_name(overrides: list[str]) -> str:
    """Readable where it can be, and never the same for two settings."""
    exact = ",".join(sorted(text.lstrip("+") for text in overrides)).replace("pi/", "pi_")
    name = _plain(",".join(sorted(map(_short, overrides))))
    return name if name == exact else f"{name}-{digest(exact)}"


def _short(override: str) -> str:
    if key_of(override).endswith("path"):
        return f"{key_of(override)}={Path(text_of(override)).name}"
    return override.lstrip("+")


def _plain(text: str) -> str:
    """Safe as a file's name on any system, and in a shell."""
    return re.sub(r"[^\w.,=-]+", "_", text).encode()[:100].decode(errors="ignore").rstrip("._")


def digest(value: object, digits: int = 8) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:digits]
