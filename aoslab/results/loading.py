"""Result folders as one tidy table."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from aoslab.results.folder import find
from aoslab.results.labels import Named, name

if TYPE_CHECKING:
    import pandas as pd

TABLES = ("runs", "traces", "operators", "snapshots", "moves", "individuals")


def load(*folders: str | Path, table: str = "runs") -> "pd.DataFrame":
    """Read result folders and sweeps into one table.

    Each row starts with its `problem`, its `setting`, and a column for each key that differs among the
    folders: `angle.choice` in a table that has an `angle` of its own. If some were written by release 0.1.0,
    whose fd and gd cannot be compared with later ones, a column `kmeans_start` marks their rows.

    Parameters
    ----------
    *folders
        Result folders, sweeps, or folders that hold those.
    table
        `"runs"` gives a row for each run. A kind of table in `keep`, such as `"traces"`, gives all the rows
        of those files. Traces also get the `error` of their best, if the optimum is known.
    """
    import pandas as pd

    if table not in TABLES:
        raise ValueError(f"table must be one of {', '.join(TABLES)}, not {table!r}")
    frames = []
    entries = finished(folders)
    is_marked = any(entry.folder.kmeans_start == "k-means++" for entry in entries)
    for entry in entries:
        rows = entry.folder.runs() if table == "runs" else _seed_tables(entry, table)
        keys = {f"{key}.choice" if key in rows else key: value for key, value in entry.keys.items()}
        labels = {"problem": entry.problem, "setting": entry.setting, **keys}
        labels |= {"kmeans_start": entry.folder.kmeans_start} if is_marked else {}
        frames.append(pd.DataFrame({**labels, **rows, "folder": str(entry.folder.path)}, index=rows.index))
    return pd.concat(frames, ignore_index=True)


def finished(paths: Iterable[str | Path]) -> list[Named]:
    """The result folders among `paths` that hold a finished run, with their names."""
    paths = list(paths)
    if not paths or not all(isinstance(path, str | Path) for path in paths):
        raise ValueError("give one or more result folders, each as an argument of its own")
    folders = [folder for folder in find(paths) if folder.seeds()]
    if not folders:
        raise ValueError(f"no run has finished in {', '.join(map(str, paths))}")
    return name(folders)


def _seed_tables(entry: Named, kind: str) -> "pd.DataFrame":
    import pandas as pd

    from aoslab.results.scale import Scale

    tables = {seed: entry.folder.table(kind, seed) for seed in entry.folder.seeds()}
    if all(table is None for table in tables.values()):
        raise ValueError(f"{entry.folder.path} has no {kind}: its experiment did not keep them")
    rows = pd.concat(tables, names=["seed"]).reset_index("seed").reset_index(drop=True)
    if kind == "traces" and (scale := Scale.of(entry.folder.runs())).measure == "error":
        rows["error"] = scale.costs(rows["best"].to_numpy())
    return rows
