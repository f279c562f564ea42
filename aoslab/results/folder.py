"""Read a result folder."""

import os
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import yaml

from aoslab.keys import natural_order

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 2
PACKAGE_VERSION = version("aoslab")
SUFFIXES = {
    "best": ".txt",
    "traces": ".parquet",
    "operators": ".parquet",
    "snapshots": ".parquet",
    "moves": ".parquet",
    "individuals": ".parquet",
}
SWEEP_MARK = "sweep.yaml"
TUNING_MARK = "tuning.yaml"
_NUMBERS = re.compile(r"(?:[-+.,0-9eE]|inf|nan)*")
_RUNS_HEADER = re.compile("seed,best,evaluations,seconds,fd,gd,pull(,error)?(,failures)?(,maxcv)?")


class ResultFolder:
    """The stored results of one setting, of any release.

    Parameters
    ----------
    path
        The folder.

    Attributes
    ----------
    config : dict
        Every part with all its parameters, and under `choices` the name of each.
    overrides : list of str
        What the user gave. It is empty in a folder of format 1.
    inputs : dict
        The SHA-256 of the problem's file, and of the user's modules.
    package_version : str
        The release that ran it.
    """

    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)
        self.header = header = _read_header(self.path / "config.yaml")
        self.format_version: int = header["format_version"]
        self.package_version: str = header.get("package_version", "")
        self.config: dict[str, Any] = header["config"]
        self.inputs: dict[str, str] = header.get("inputs", {})
        self.loaded: dict[str, str] = header.get("loaded", {})
        self.overrides: list[str] = header.get("overrides", [])

    def __repr__(self) -> str:
        return f"ResultFolder({str(self.path)!r})"

    @property
    def kmeans_start(self) -> str | None:
        """How the observer began its k-means, if it did. fd and gd of different starts cannot be compared."""
        observer = self.config.get("observer", {})
        if observer.get("_target_") != "analysis.Observer" or observer.get("clustering"):
            return None
        return "k-means++" if self.format_version == 1 else "random"

    def seeds(self) -> list[int]:
        """The seeds that have finished."""
        return list(run_lines(self.path))

    def runs(self) -> "pd.DataFrame":
        """A row for each finished seed, in order."""
        import pandas as pd

        if not self.seeds():
            return pd.DataFrame(columns=["seed", "best", "evaluations", "seconds", "fd", "gd", "pull"])
        return pd.read_csv(self.path / "runs.csv", engine="pyarrow")  # pandas 2's own misreads last digits

    def file(self, kind: str, seed: int) -> Path:
        """Where a seed's file is, if it was kept. `kind` is one of the names in `keep`, such as `best`."""
        return seed_file(self.path, kind, seed)

    def table(self, kind: str, seed: int, columns: list[str] | None = None) -> "pd.DataFrame | None":
        """A seed's `traces`, `operators`, `snapshots`, `moves` or `individuals`. None if not kept."""
        import pandas as pd

        file = self.file(kind, seed)
        if not file.exists():
            return None
        with file.open("rb") as stream:
            try:
                return pd.read_parquet(stream, columns=columns)
            except ValueError as error:
                raise ValueError(f"{file} is damaged: {error}") from error


def find(paths: Iterable[str | Path]) -> list[ResultFolder]:
    """The result folders among `paths`, once each. Any other folder stands for those that it holds."""
    found: dict[Path, Path] = {}
    for path in map(Path, paths):
        found |= {folder.resolve(): folder for folder in list(_result_folders(path, set())) or [path]}
    return [ResultFolder(folder) for folder in found.values()]


def _result_folders(path: Path, seen: set[Path]) -> Iterator[Path]:
    if (path / "config.yaml").exists():
        yield path
    elif path.is_dir() and path.resolve() not in seen:  # links may form a circle
        seen.add(path.resolve())
        for name in sorted(os.listdir(path), key=natural_order):
            if not name.startswith("."):
                yield from _result_folders(path / name, seen)


def seed_file(folder: Path, kind: str, seed: int) -> Path:
    return folder / kind / f"{seed}{SUFFIXES[kind]}"


def run_lines(folder: Path) -> dict[int, str]:
    """Each finished seed's line of runs.csv."""
    file = folder / "runs.csv"
    try:
        header, *lines = file.read_text("utf-8-sig").splitlines()
        if not _RUNS_HEADER.fullmatch(header) or not all(map(_NUMBERS.fullmatch, lines)):
            raise ValueError(header)
        return {int(line.partition(",")[0]): line for line in lines if line}
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise ValueError(
            f"{file} is not as aos wrote it: restore it, or delete it to run its seeds again"
        ) from error


def _read_header(file: Path) -> dict[str, Any]:
    if not file.is_file():
        cause = "it has no config.yaml" if file.parent.exists() else "it does not exist"
        raise ValueError(f"{file.parent} is not a result folder: {cause}")
    try:
        header = yaml.load(file.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise ValueError(f"{file} is damaged: {' '.join(str(error).split())}") from error
    version = header.get("format_version") if isinstance(header, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ValueError(
            f"{file.parent} has format version {version}, and this release reads up to {FORMAT_VERSION}: "
            "upgrade aoslab"
        )
    if version not in range(1, FORMAT_VERSION + 1) or not isinstance(header.get("config"), dict):
        raise ValueError(f"{file.parent} is not a result folder: aos did not write its config.yaml")
    return header
