"""Two plugins through which Hydra reads our YAML files and the user's."""

import re
from pathlib import Path
from typing import Any

import hydra
import yaml
from hydra.core.config_loader import ConfigLoader
from hydra.core.config_search_path import ConfigSearchPath
from hydra.core.global_hydra import GlobalHydra
from hydra.core.object_type import ObjectType
from hydra.core.plugins import Plugins
from hydra.plugins.config_source import ConfigResult, ConfigSource
from hydra.plugins.search_path_plugin import SearchPathPlugin
from omegaconf import DictConfig, OmegaConf

from aoslab.keys import GROUPS

CHOSEN = "_chosen_"
"""Hydra puts a chosen file's content under this key, apart from what the user sets in the same group."""

_PACKAGE_HEADER = re.compile(r"(?:\s*#\s*@.*\n)*?\s*#\s*@package\s+(\S+)")


def config_loader(folders: list[Path]) -> ConfigLoader:
    """A loader that searches `folders` in order. A Hydra application that calls us keeps its own."""
    for plugin in (YamlFolder, YamlFolders):
        Plugins.instance().register(plugin)
    callers = GlobalHydra.instance()
    GlobalHydra.set_instance(GlobalHydra.__new__(GlobalHydra))
    GlobalHydra.instance().clear()
    YamlFolders.folders = folders
    try:
        # Hydra 1.4 has no `version_base`.
        base: dict[str, Any] = {"version_base": "1.3"} if hydra.__version__.startswith("1.3") else {}
        hydra.initialize(config_path=None, job_name="aos", **base)
        return GlobalHydra.instance().config_loader()
    finally:
        YamlFolders.folders = []
        GlobalHydra.set_instance(callers)


class YamlFolders(SearchPathPlugin):
    folders: list[Path] = []

    def manipulate_search_path(self, search_path: ConfigSearchPath) -> None:
        for folder in self.folders:
            search_path.append("aoslab", f"{YamlFolder.scheme()}://{folder}")


class YamlFolder(ConfigSource):
    """Like Hydra's own source of files, but 0035 stays that code, and a choice's file goes under `CHOSEN`."""

    @staticmethod
    def scheme() -> str:
        return "aos"

    def available(self) -> bool:
        return self.is_group("")

    def is_group(self, config_path: str) -> bool:
        return Path(self.path, config_path).is_dir()

    def is_config(self, config_path: str) -> bool:
        return self._file(config_path).is_file()

    def list(self, config_path: str, results_filter: ObjectType | None) -> list[str]:
        entries = [*Path(self.path, config_path).iterdir()]
        groups = [entry.name for entry in entries if entry.is_dir() and entry.name != "__pycache__"]
        configs = [entry.stem for entry in entries if entry.suffix == ".yaml"]
        kinds = {ObjectType.GROUP: groups, ObjectType.CONFIG: configs, None: groups + configs}
        return sorted(set(kinds[results_filter]))

    def load_config(self, config_path: str) -> ConfigResult:
        file, group = self._file(config_path), config_path.partition("/")[0]
        try:
            text = file.read_text("utf-8-sig")
            is_mapping = isinstance(yaml.compose(text), yaml.MappingNode | None)
            content = OmegaConf.create(_with_quoted_codes(text)) if is_mapping else None
        except (yaml.YAMLError, UnicodeError) as error:
            raise ValueError(f"{file} is not YAML in UTF-8: {' '.join(str(error).split())}") from error
        if not isinstance(content, DictConfig):
            raise ValueError(f"{file} must hold keys and their values")
        package = header[1] if (header := _PACKAGE_HEADER.match(text)) else None
        if group in (*GROUPS, "preset") and package in (None, group, "_group_"):
            package = f"{CHOSEN}.{group}"
        return ConfigResult(self.provider, self.full_path(), content, {"package": package})

    def _file(self, config_path: str) -> Path:
        return Path(self.path, config_path.removesuffix(".yaml") + ".yaml")


def _with_quoted_codes(text: str) -> str:
    """Unquoted, YAML would read the code 0035 as the octal number 29."""
    for token in reversed([*yaml.scan(text)]):
        if isinstance(token, yaml.ScalarToken) and token.plain and re.fullmatch(r"0\d+", token.value):
            text = f"{text[: token.start_mark.index]}'{token.value}'{text[token.end_mark.index :]}"
    return text
