"""The YAML files of a configuration, ours and the user's, as Hydra composes them."""

import copy
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import hydra.version
import yaml
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.core_plugins.file_config_source import FileConfigSource
from hydra._internal.utils import create_config_search_path
from hydra.core.plugins import Plugins
from hydra.core.utils import setup_globals
from hydra.errors import HydraException
from hydra.plugins.config_source import ConfigResult
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf._utils import get_yaml_loader
from omegaconf.errors import OmegaConfBaseException


class _Loader(get_yaml_loader()):  # type: ignore[misc]
    """Reads 0035 as that code, where YAML would make it the octal number 29."""

    def construct_yaml_int(self, node: yaml.ScalarNode) -> int | str:
        return node.value if re.fullmatch(r"0\d+", node.value) else super().construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_yaml_int)


class CodeKeepingSource(FileConfigSource):
    @staticmethod
    def scheme() -> str:
        return "aos"

    def load_config(self, config_path: str) -> ConfigResult:
        file = Path(self.path, self._normalize_file_name(config_path))
        try:
            text = file.read_text("utf-8-sig")
            content = yaml.load(text, _Loader) or {}
        except (yaml.YAMLError, UnicodeError) as error:
            raise ValueError(f"{file} is not YAML in UTF-8: {' '.join(str(error).split())}") from error
        if not isinstance(content, dict):
            raise ValueError(f"{file} must hold keys and their values")
        return ConfigResult(
            self.provider, self.full_path(), OmegaConf.create(content), self._get_header_dict(text)
        )


class Sources:
    """Composes the file `name` from our groups and those in `directory`. It has no global state."""

    def __init__(self, directory: str | None = None, name: str = "config") -> None:
        hydra.version.setbase("1.3")
        setup_globals()
        Plugins.instance().register(CodeKeepingSource)
        search_path = create_config_search_path(f"aos://{files('aoslab.conf')}")
        if directory is not None:
            if not Path(directory).is_dir():
                raise ValueError(f"--config-dir {directory} is not a folder")
            _refuse_hidden_files(Path(directory), name)
            search_path.append("command-line", f"aos://{Path(directory).resolve()}", anchor=None)
            path = search_path.get_path()
            path[-2:] = reversed(path[-2:])  # Hydra wants its schemas last
        self.name = name
        self.loader = ConfigLoaderImpl(search_path)
        if not self.loader.repository.config_exists(name):
            raise ValueError(f"--config-name {name} is no YAML file in a folder given with --config-dir")
        self.options = cache(self.loader.get_group_options)
        self.is_group = cache(self.loader.repository.group_exists)
        # Composing is slower than a short run, and a sweep's settings share few choices.
        self._compose, self._load = cache(self._compose_afresh), cache(self._load_afresh)

    def with_hydra(self, overrides: Sequence[str]) -> DictConfig:
        """All that the files give, Hydra's own settings included. Do not change it."""
        return self._compose(tuple(overrides))[0]

    def compose(self, overrides: Sequence[str]) -> tuple[dict[str, Any], dict[str, str]]:
        """The values that the files give, and the name chosen in each group that has one."""
        return copy.deepcopy(self._compose(tuple(overrides))[1:])

    def choice(self, group: str, name: str) -> dict[str, Any]:
        return copy.deepcopy(self._load(group, name))

    def _compose_afresh(self, overrides: tuple[str, ...]) -> tuple[DictConfig, Any, dict[str, str]]:
        if any(override.startswith("hydra/launcher=submitit") for override in overrides):
            from aos.checks import import_extra  # `aos run --help` should not wait for Numba

            import_extra("submitit", "slurm")
        with one_line_errors():
            whole = self.loader.load_configuration(self.name, list(overrides), RunMode.RUN)
        values: Any = OmegaConf.to_container(whole)
        choices = values.pop("hydra")["runtime"]["choices"]
        return whole, values, {group: name for group, name in choices.items() if name}

    def _load_afresh(self, group: str, name: str) -> Any:
        result = self.loader.repository.load_config(f"{group}/{name}")
        assert result is not None
        return OmegaConf.to_container(result.config)


def _refuse_hidden_files(directory: Path, name: str) -> None:
    """Hydra would read our file of the same name, and say nothing."""
    folder = Path(str(files("aoslab.conf")))
    # Under another name, a config.yaml of the user's is some other program's.
    for ours in [*folder.glob("*/*.yaml"), *folder.glob(f"{Path(name).stem}.yaml")]:
        theirs = directory / ours.relative_to(folder)
        if theirs.is_file() and theirs.read_bytes() != ours.read_bytes():
            advice = ", and start from it with --config-name" if ours.parent == folder else ""
            raise ValueError(f"{theirs} has the name of one of aos's own files: rename it{advice}")


@cache
def own_sources() -> Sources:
    """Our files alone, which do not change while a process runs."""
    return Sources()


@contextmanager
def one_line_errors() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException) as error:
        text = re.split(
            r"Config search path:|Search path:|See https:|full_key:", str(error) or str(error.__cause__)
        )
        raise ValueError(" ".join(text[0].split())) from error
