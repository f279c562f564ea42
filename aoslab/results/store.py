"""Write a result folder so that no crash, full disk or second process can spoil a finished seed.

Every file is written under a hidden name, forced to disk and renamed. A seed's row in runs.csv comes last.
"""

import os
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import yaml
from filelock import FileLock

from aoslab import user_code
from aoslab.keys import BOOKKEEPING
from aoslab.results.durable import force_to_disk, write_whole
from aoslab.results.folder import FORMAT_VERSION, SWEEP_MARK, ResultFolder, run_lines, seed_file

Header = dict[str, Any]


class Store:
    """A folder that holds the results of the experiment that `header` describes, and of no other."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def lock(self) -> FileLock:
        return FileLock(self.path / ".lock")

    def check(self, header: Header) -> None:
        """Refuse a folder that holds anything but this experiment."""
        if (self.path / SWEEP_MARK).exists():
            raise ValueError(f"{self.path} holds a sweep: give this experiment another out")
        if not is_taken(self.path):
            return
        if not (self.path / "config.yaml").exists():
            raise ValueError(f"{self.path} is not empty, and is no result folder: choose another out")
        # If every try has failed, there is nothing to protect, and the user has likely mended something.
        if run_lines(self.path) or not self.failures():
            self.require(header)

    def require(self, header: Header) -> None:
        if difference := _difference(ResultFolder(self.path), header):
            raise ValueError(f"{self.path} holds another experiment ({difference}): choose another out")

    def claim(self, header: Header) -> None:
        make_folder(self.path)
        with self.lock():
            self.check(header)
            loaded = ResultFolder(self.path).loaded if run_lines(self.path) else {}
            write_whole(self.path / "config.yaml", as_yaml(header | {"loaded": loaded}))

    def watch(self, loaded: dict[str, str]) -> None:
        """Add to the files that must not change. Only under the lock."""
        if loaded and loaded.keys() - (header := ResultFolder(self.path).header)["loaded"].keys():
            write_whole(self.path / "config.yaml", as_yaml(header | {"loaded": header["loaded"] | loaded}))

    def missing(self, seeds: range) -> list[int]:
        done = run_lines(self.path)
        return [seed for seed in seeds if seed not in done]

    def record_failure(self, seed: int, cause: str, *details: str) -> str:
        self.failure_file(seed).parent.mkdir(exist_ok=True)
        with self.lock():
            write_whole(self.failure_file(seed), "\n\n".join([cause, *details]))
        return cause

    def failures(self) -> dict[int, str]:
        """The cause of each failed seed."""
        files = self.path.glob("failures/[0-9]*.txt")
        return {int(file.stem): file.read_text("utf-8").partition("\n")[0] for file in files}

    def failure_file(self, seed: int) -> Path:
        return self.path / "failures" / f"{seed}.txt"

    def tidy(self) -> None:
        """Remove what earlier tries left of the seeds that have since finished."""
        with self.lock():
            for file in (*self.path.glob(".runs.csv.*.new"), *self.path.glob(".config.yaml.*.new")):
                file.unlink()
        done = set(map(str, run_lines(self.path)))
        for file in (*self.path.glob(".*.partial"), *self.path.glob("failures/*.txt")):
            if file.name.lstrip(".").partition(".")[0] in done:
                file.unlink(missing_ok=True)
        with suppress(OSError):
            (self.path / "failures").rmdir()


class SeedFiles:
    """One seed's files, of the kinds that the experiment keeps. They stay hidden until `commit`."""

    def __init__(self, store: Store, header: Header, seed: int) -> None:
        self._store, self._header, self._seed = store, header, seed
        self._keep = header["config"]["keep"]
        self._partial: dict[str, Path] = {}
        self._writers: dict[str, Any] = {}

    def __enter__(self) -> "SeedFiles":
        return self

    def __exit__(self, *error: object) -> None:
        with suppress(OSError):
            self._close_writers()
        for file in self._partial.values():
            file.unlink(missing_ok=True)

    def add_text(self, kind: str, text: str) -> None:
        if kind in self._keep:
            self._hidden(kind).write_text(text, "utf-8")

    def add_table(self, kind: str, table: Callable[[], pd.DataFrame]) -> None:
        if kind in self._keep:
            with self._hidden(kind).open("wb") as stream:
                table().to_parquet(stream, index=False, compression="zstd")

    def add_trace(self, chunk: pd.DataFrame) -> None:
        """Append rows to the trace, which is never in memory as a whole."""
        if "traces" not in self._keep:
            return
        columns = {name: pa.array(column, from_pandas=False) for name, column in chunk.items()}
        table = pa.table(columns | {"operator": columns["operator"].cast(pa.string())})
        self._append("traces", table, dictionary=["operator"])

    def add_individuals(self, chunk: pa.Table) -> None:
        self._append("individuals", chunk, dictionary=[])

    def _append(self, kind: str, table: pa.Table, dictionary: list[str]) -> None:
        if kind not in self._writers:
            self._writers[kind] = pq.ParquetWriter(
                pa.OSFile(str(self._hidden(kind)), "wb"),
                table.schema,
                compression="zstd",
                use_dictionary=dictionary,
                column_encoding={"evaluation": "DELTA_BINARY_PACKED"},
            )
        self._writers[kind].write_table(table.cast(self._writers[kind].schema))

    def commit(self, row: dict[str, float]) -> None:
        self._close_writers()
        folder = self._store.path
        for file in self._partial.values():
            force_to_disk(file)
        with self._store.lock():
            self._store.require(self._header)
            lines = run_lines(folder)
            if self._seed in lines:  # another process was quicker
                return
            self._store.watch(user_code.loaded_by_name(self._header["inputs"]))
            for kind, file in self._partial.items():
                (folder / kind).mkdir(exist_ok=True)
                file.replace(seed_file(folder, kind, self._seed))
                force_to_disk(folder / kind)
            force_to_disk(folder)
            cells = (str(value) if value == value else "" for value in row.values())
            lines[self._seed] = ",".join([str(self._seed), *cells])
            ordered = [",".join(["seed", *row]), *(lines[seed] for seed in sorted(lines))]
            write_whole(folder / "runs.csv", "\n".join(ordered) + "\n")

    def _hidden(self, kind: str) -> Path:
        self._partial[kind] = self._store.path / f".{self._seed}.{uuid.uuid4().hex}.partial"
        return self._partial[kind]

    def _close_writers(self) -> None:
        while self._writers:
            _, writer = self._writers.popitem()
            writer.close()
            writer.where.close()


def as_yaml(values: Any) -> str:
    return yaml.dump(
        values, Dumper=getattr(yaml, "CSafeDumper", yaml.SafeDumper), sort_keys=False, allow_unicode=True
    )


def make_folder(path: Path) -> None:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ValueError(f"cannot create the folder {path}: {error.strerror}") from error


def is_taken(path: Path) -> bool:
    """Whether there is a folder with anything in it but hidden files."""
    if os.path.isfile(path):
        raise ValueError(f"{path} is a file, and out must be a folder")
    return os.path.isdir(path) and any(not entry.name.startswith(".") for entry in path.iterdir())


def identity(config: dict[str, Any]) -> dict[str, Any]:
    """The values, by dotted key, that two commands must share for their seeds to go in one folder."""
    values: dict[str, Any] = {}
    for key, value in config.items():
        if key not in ("choices", *BOOKKEEPING):
            values |= {f"{key}.{k}": v for k, v in value.items()} if isinstance(value, dict) else {key: value}
    return values


def _difference(folder: ResultFolder, header: Header) -> str:
    if (folder.format_version, folder.package_version) != (FORMAT_VERSION, header["package_version"]):
        return f"it was run by aoslab {folder.package_version}"
    there, here = identity(folder.config), identity(header["config"])
    for key in here | there:
        if there.get(key) != here.get(key):
            if (group := key.removesuffix("._target_")) != key:
                return f"{group}={folder.config['choices'][group]}, not {header['config']['choices'][group]}"
            return f"{key}={there.get(key)}, not {here.get(key)}"
    for name, digest in header["inputs"].items():
        if folder.inputs.get(name) != digest:
            return f"{here['problem.path'] if name == 'problem' else f'the code of {name}'} has changed since"
    for path, digest in folder.loaded.items():
        if not os.path.isfile(path) or user_code.sha256(path) != digest:
            return f"the code of {path} has changed since"
    return ""
