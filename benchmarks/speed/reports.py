"""Reading a table for `aos diagnose`; and a report, whose time for each run must not grow."""

import os
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from analysis.tables import Wanted, read_log
from aoslab.commands.report import write_comparison
from aoslab.results import ResultFolder
from aoslab.sweep.running import run_sweep
from benchmarks.processes import write_log
from benchmarks.timing import Row, compare

SETTINGS = 10


def multiplied(source: ResultFolder, out: Path, runs: int) -> Path:
    """A sweep of `runs` runs, whose tables are links to those of one real run."""
    rng, seeds = np.random.default_rng(0), range(1, runs // SETTINGS + 1)
    config, row = (source.path / "config.yaml").read_text(), source.runs()
    for setting in range(SETTINGS):
        folder = out / str(setting)
        for kind in ("traces", "operators"):
            (folder / kind).mkdir(parents=True)
            for seed in seeds:
                os.link(source.file(kind, 1), folder / kind / f"{seed}.parquet")
        (folder / "config.yaml").write_text(re.sub("window: .*", f"window: {setting + 1}", config))
        table = row.loc[[0] * len(seeds)].assign(seed=seeds, best=rng.poisson(20 + setting, len(seeds)))
        table.to_csv(folder / "runs.csv", index=False)
    return out


class RowCounter:
    def __init__(self, columns):
        self.rows = 0

    def observe(self, positions, costs):
        self.rows += len(costs)


def table_row(path: Path) -> Row:
    write_log(path, 200_000)
    return compare(
        "Reading a CSV table of 200,000 individuals, a row",
        lambda: read_log(path, RowCounter, Wanted()).runs["1"].rows,
        "pandas, exact to the last digit",
        lambda: len(pd.read_csv(path, float_precision="round_trip")),
        2,
    )


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        yield table_row(scratch / "log.csv")
        source = ResultFolder(*run_sweep([["preset=compass", "budget=1000", f"out={scratch / 'one'}"]]))
        sweeps = {runs: multiplied(source, scratch / str(runs), runs) for runs in (1_000, 10_000)}

        def report(runs: int) -> int:
            write_comparison([sweeps[runs]], sweeps[runs])
            return runs

        work = "`aos report` over 10,000 runs, for each run"
        yield compare(work, lambda: report(10_000), "over 1,000 runs", lambda: report(1_000), 1, rounds=1)


if __name__ == "__main__":
    print(*rows(), sep="\n")
