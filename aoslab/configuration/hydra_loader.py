"""The YAML files of a configuration, ours and the user's, as Hydra composes them."""

import copy
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from aoslab.configuration.hydra_keys import refuse_unused_keys
from aoslab.configuration.hydra_plugins import CHOSEN, config_loader
from aoslab.keys import ABOUT_THE_FILE, GROUPS


class Composed(NamedTuple):
    """What Hydra makes of the files and of the overrides that choose files."""

    values: dict[str, Any]
    """The keys that the user's own files set, and our `fallbacks`."""
    names: dict[str, str | None]
    """The file that was chosen in each group of the defaults list."""
    files: dict[str, dict[str, Any]]
    """The content of each of those files."""


class Sources:
    """Composes the file `name` from our groups and those in `directory`."""

    def __init__(self, directory: str | None = None, name: str = "config") -> None:
        folders = [Path(str(files("aoslab.conf")))]
        if directory is not None:
            if not Path(directory).is_dir():
                raise ValueError(f"--config-dir {directory} is not a folder")
            _refuse_hidden_files(folders[0], Path(directory), name)
            folders.append(Path(directory).resolve())
        self.directory, self.name = directory, name
        self.loader = config_loader(folders)
        if not any(source.is_config(name) for source in self.loader.get_sources()):
            raise ValueError(f"--config-name {name} is no YAML file in a folder given with --config-dir")
        self.options = cache(self.loader.get_group_options)
        # Composing is slower than a short run, and a sweep's settings share few choices.
        self._compose, self._load = cache(self._compose_afresh), cache(self._load_afresh)

    def is_group(self, name: str) -> bool:
        return any(source.is_group(name) for source in self.loader.get_sources())

    def with_hydra(self, overrides: Sequence[str]) -> DictConfig:
        """All that the files give, Hydra's own settings included. Do not change it."""
        return self._compose(tuple(overrides))[0]

    def compose(self, overrides: Sequence[str]) -> Composed:
        return copy.deepcopy(self._compose(tuple(overrides))[1])

    def choice(self, group: str, name: str) -> dict[str, Any]:
        """The content of one file of a group."""
        return copy.deepcopy(self._load(group, name))

    def _compose_afresh(self, overrides: tuple[str, ...]) -> tuple[DictConfig, Composed]:
        if any(override.startswith("hydra/launcher=submitit") for override in overrides):
            from aos.checks import import_extra  # `aos run --help` should not wait for Numba

            import_extra("submitit", "slurm")
        with one_line_errors():
            whole = self.loader.load_configuration(self.name, list(overrides), RunMode.RUN)
        values: Any = OmegaConf.to_container(whole)
        hydra = values.pop("hydra")
        if "fallbacks" not in values:
            raise ValueError(f"{self.name}.yaml must build on ours: put `config` first in its defaults list")
        if self is not own_sources() or any(
            override.lstrip("+~").startswith("hydra") for override in overrides
        ):
            refuse_unused_keys(hydra, OmegaConf.to_container(own_sources().with_hydra([]).hydra))
        names, chosen = hydra["runtime"]["choices"], values.pop(CHOSEN, {})
        for group in {"preset", *GROUPS} - chosen.keys():
            # Hydra's own reader, which hydra.searchpath uses, puts a choice's file among the user's values.
            if names.get(group) and isinstance(own := values.get(group), dict):
                chosen[group] = {key: own.pop(key) for key in ("_target_", *ABOUT_THE_FILE) if key in own}
        return whole, Composed(values, names, chosen)

    def _load_afresh(self, group: str, name: str) -> Any:
        path = f"{group}/{name}"
        content = next(s for s in self.loader.get_sources() if s.is_config(path)).load_config(path).config
        if "defaults" in content:  # a file that builds on another
            with one_line_errors():
                content = self.loader.load_configuration(None, [f"+{group}={name}"], RunMode.RUN)[CHOSEN][
                    group
                ]
        return OmegaConf.to_container(content)


def _refuse_hidden_files(ours: Path, directory: Path, name: str) -> None:
    """Hydra would read our file of the same name, and say nothing."""
    # Under another name, a config.yaml of the user's is some other program's.
    for file in [*ours.glob("*/*.yaml"), *ours.glob(f"{Path(name).stem}.yaml")]:
        theirs = directory / file.relative_to(ours)
        if theirs.is_file() and theirs.read_bytes() != file.read_bytes():
            advice = ", and start from it with --config-name" if file.parent == ours else ""
            raise ValueError(f"{theirs} has the name of one of aos's own files: rename it{advice}")


@cache
def own_sources() -> Sources:
    """Our files alone, which do not change while a process runs."""
    return Sources()


def sources_of(directory: str | None, name: str) -> Sources:
    """For the options --config-dir and --config-name."""
    return own_sources() if (directory, name) == (None, "config") else Sources(directory, name)


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        text = re.split(
            r"Config search path:|Search path:|See https:|full_key:", str(error) or str(error.__cause__)
        )
        raise ValueError(" ".join(text[0].split())) from error
