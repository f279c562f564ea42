"""`aos diagnose`: any algorithm's behaviour, from a table of the individuals that it created."""

import argparse
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from analysis.tables import Log
    from analysis.tables.runs import LoggedRun

DISTANCES = {
    "scaled": "Euclid's, with every gene stretched to the same range",
    "euclidean": "Euclid's, in the units given",
    "permutation": "the neighbouring pairs that two permutations do not share",
    "categories": "the number of genes that differ",
}


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="aos diagnose",
        description="Say why a search ended as it did, from a table with a row for each individual that it "
        "created, in order of creation. Writes diagnosis.csv, snapshots.csv and report.html.",
    )
    add = parser.add_argument
    add("file", type=Path, help="a CSV, TSV or Parquet file, or - for a pipe")
    add(
        "--out", type=Path, metavar="FOLDER", help="where to write (default: the file's name with -diagnosis)"
    )
    add("--genes", nargs="+", default=[], metavar="NAME", help="as a,b,c or 'w*' or 0-9 (default: x0, x1, …)")
    add("--objective", metavar="NAME", help="default: the column named cost, f, y, objective or fitness")
    sense = parser.add_mutually_exclusive_group()
    sense.add_argument("--maximize", action="store_const", const=True, help="higher values are better")
    sense.add_argument(
        "--minimize", action="store_const", const=False, dest="maximize", help="lower values are better"
    )
    add("--optimum", type=float, metavar="VALUE", help="the best value that there is, if you know it")
    add("--run", nargs="+", metavar="NAME", help="the columns that mark runs, or none (default: run, seed)")
    add(
        "--categories", nargs="+", default=[], metavar="NAME", help="genes whose numbers stand for categories"
    )
    add("--distance", choices=list(DISTANCES), help="default: permutation if the rows are, or else scaled")
    add("--period", type=int, default=100, metavar="N", help="individuals in a snapshot (default: 100)")
    add("--decimal", metavar="MARK", help="the decimal mark, . or , where the numbers leave it in doubt")
    add("--seed", type=int, default=1, help="of the clustering (default: 1)")
    return parser


def main(argv: list[str]) -> int:
    options = parser().parse_args(argv)

    from analysis.report.logged_runs import cause_table, log_page
    from aoslab.results import PACKAGE_VERSION
    from aoslab.results.publishing import is_from_another_release, publish

    log = _read(options)
    notes = _notes(log, options.period)
    print(*notes, sep="\n", flush=True)
    csv, name = _snapshots_csv(log), "piped" if str(options.file) == "-" else options.file.name
    out = options.out or Path(f"{Path(name).stem}-diagnosis")
    try:
        if not options.out and is_from_another_release(out):
            out = Path(f"{out}-{PACKAGE_VERSION}")
        if _holds_other_results(out, csv):
            raise ValueError(f"{out} holds other results: remove it, or choose another --out")
        page = log_page(log.runs, name, notes)
        tables = {"snapshots.csv": csv, "diagnosis.csv": cause_table(log.runs).csv().encode()}
        publish(out, tables | page.files())
    except OSError as error:
        raise ValueError(f"{out}: cannot write there ({error.strerror})") from error
    print("", *page.verdict, "", f"Wrote {out / 'report.html'}, with {' and '.join(tables)}", sep="\n")
    return 0


def _read(options: argparse.Namespace) -> "Log[LoggedRun]":
    from analysis.observer import Observer
    from analysis.tables import Wanted, read_log
    from analysis.tables.runs import LoggedRun
    from aos.checks import number

    period = Observer(options.period, options.seed).period  # bad options are refused before any reading
    optimum = None if options.optimum is None else number("--optimum", options.optimum)
    marks = None if options.run is None else [] if options.run == ["none"] else _split(options.run)
    wanted = Wanted(
        _split(options.genes), options.objective, options.maximize, marks, _split(options.categories)
    )
    new_run = partial(LoggedRun, optimum=optimum, period=period, seed=options.seed, distance=options.distance)
    log = read_log(options.file, new_run, wanted, options.decimal)
    if (longest := max(log.runs.values(), key=lambda run: run.rows)).rows < 2 * period:
        rows, cure = f"{longest.rows:,} rows", f"give a longer log, or a --period below {period:,}"
        if len(log.runs) > 1:
            rows, cure = f"in the longest of {len(log.runs):,} runs, {rows}", f"{cure}, or --run none"
        if longest.is_sorted:
            cure = "they hold only the new bests, so log every evaluation"
        raise ValueError(f"{options.file}: {rows} are too few for two snapshots: {cure}")
    return log


def _split(given: list[str]) -> list[str]:
    return [name for names in given for name in names.split(",") if name.strip()]


def _snapshots_csv(log: "Log[LoggedRun]") -> bytes:
    import pandas as pd

    from analysis.report.table import as_text

    tables = {
        as_text(name): run.snapshots.assign(regime=run.diagnosis.labels) for name, run in log.runs.items()
    }
    table = pd.concat(tables, names=["run"]).droplevel(1)
    return table.to_csv(index=len(tables) > 1).encode()


def _holds_other_results(out: Path, csv: bytes) -> bool:
    path = out / "snapshots.csv"
    if path.exists():
        return path.read_bytes() != csv
    return any((out / name).exists() for name in ("report.html", "config.yaml"))


def _notes(log: "Log[LoggedRun]", period: int) -> list[str]:
    """How the table was read."""
    from analysis.tables.columns import listing

    columns, runs = log.columns, log.runs.values()
    left_over = sum(run.rows % period for run in runs)
    leftovers = "the last" if len(runs) == 1 else "at the runs' ends,"
    distances = dict.fromkeys(DISTANCES[run.observer.distance] for run in runs if run.observer.distance)
    marks = listing([columns.header[place] for place in columns.runs]) if columns.runs else "repeated headers"
    sense = "maximised" if columns.maximize else "minimised"
    notes = {
        f"Genes ({len(columns.gene_names):,})": listing(columns.gene_names),
        "Categories": columns.categories and listing([columns.header[k] for k in sorted(columns.categories)]),
        "Objective": f"{listing([columns.objective_name])}, {sense}",
        "Not used": columns.unused and listing([name or "unnamed" for name in columns.unused]),
        "Runs": len(runs) > 1 and f"{len(runs):,}, by {marks}",
        "Distance": "; ".join(distances),
        "Individuals": f"{sum(run.rows for run in runs):,}, in snapshots of {period:,}"
        + f"; {leftovers} {left_over:,} are too few for one, and count only for the best" * bool(left_over),
        "Rows that lack a gene, and are skipped": log.skipped,
        "Without a finite objective value, and counted as the worst": sum(run.failures for run in runs),
    }
    return [f"{name}: {note:{',' * isinstance(note, int)}}" for name, note in notes.items() if note]
