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
from aoslab.configuration.composition import compose, for_hydra, typed
from aoslab.configuration.hydra_keys import launcher_of
from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.overrides import expand, text_of
from aoslab.experiment import check
from aoslab.experiment.nodes import locate, targets
from aoslab.keys import Config, key_of
from aoslab.results import FORMAT_VERSION, PACKAGE_VERSION, SWEEP_MARK
from aoslab.results.durable import write_whole
from aoslab.results.store import Header, Store, as_yaml, identity, is_taken, make_folder

_BOOKKEEPING = ("seed", "runs", "jobs", "out")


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
            "overrides": [text for text in self.overrides if key_of(text) not in _BOOKKEEPING],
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
    settings, swept = expand(overrides, sources) if multirun else ([list(overrides)], [])
    # A user's YAML file may hold the sweep.
    hydra_config = sources.with_hydra(for_hydra(settings[0], sources))
    hydra = hydra_config.hydra
    mode = "MULTIRUN" if multirun else getattr(hydra.mode, "name", None)
    if hydra.sweeper.params and not mode:
        raise ValueError(
            "hydra.sweeper.params holds a sweep: add -m, or set hydra.mode to MULTIRUN or to RUN"
        )
    if mode == "MULTIRUN":
        overrides = [*(f"{key}={value}" for key, value in (hydra.sweeper.params or {}).items()), *overrides]
        settings, swept = expand(overrides, sources)
    for key in swept:
        if key.startswith("hydra") or key == "jobs":
            raise ValueError(f"a sweep cannot vary {key}")
    configs = [compose(setting, sources) for setting in settings]
    swept = sorted(set(swept) - set(_BOOKKEEPING))
    named = [] if sources.name == "config" else [sources.name]
    if (out := configs[0]["out"]) is None:
        shown = overrides if swept else _effective(settings[0], sources, configs[0])
        out = _default_out([*named, *shown], swept, configs[0])
    out = Path(out)
    folders = [out / _folder_name([o for o in setting if key_of(o) in swept]) for setting in settings]
    experiments = [
        Experiment(config, folder, typed(setting, sources), sources.directory)
        for config, folder, setting in zip(configs, folders, settings, strict=True)
    ]
    return Plan(experiments, out, list(overrides), sources, hydra_config)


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
            if key_of(override) not in _BOOKKEEPING and identity(compose(others, sources)) == identity(
                config
            ):
                kept = others
    return kept


def _default_out(overrides: Sequence[str], swept: list[str], first: Config) -> Path:
    """The same command finds its folder again, and any other gets a new one."""
    varied = {key.partition(".")[0] for key in swept}
    shown = [
        text
        for text in overrides
        if key_of(text) not in _BOOKKEEPING and not key_of(text).startswith("hydra")
    ]
    if swept:
        shared = sorted(text for text in shown if key_of(text) not in swept)
        return Path(
            "results",
            f"sweep-{_plain(','.join(sorted(varied)))}-{_digest([swept, shared, PACKAGE_VERSION])}",
        )
    name = _plain(",".join(map(_short, sorted(shown)))) or "default"
    return Path("results", f"{name}-{_digest([identity(first), inputs(first), PACKAGE_VERSION])}")


def _folder_name(overrides: list[str]) -> str:
    """Readable where it can be, and never the same for two settings."""
    exact = ",".join(sorted(text.lstrip("+") for text in overrides)).replace("pi/", "pi_")
    name = _plain(",".join(sorted(map(_short, overrides))))
    return name if name == exact else f"{name}-{_digest(exact)}"


def _short(override: str) -> str:
    if key_of(override).endswith("path"):
        return f"{key_of(override)}={Path(text_of(override)).name}"
    return override.lstrip("+")


def _plain(text: str) -> str:
    """Safe as a file's name on any system, and in a shell."""
    return re.sub(r"[^\w.,=-]+", "_", text).encode()[:100].decode(errors="ignore").rstrip("._")


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:8]
