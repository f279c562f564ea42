"""What `aos run` prints: the configuration on request, and at the end the results and where they are."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from omegaconf import OmegaConf
from rich.console import Console
from rich.table import Table

from aoslab.configuration.composition import for_hydra
from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.overrides import expand
from aoslab.results import ResultFolder, labels
from aoslab.results.store import Store, as_yaml
from aoslab.sweep.plan import Plan, make_plan
from aoslab.sweep.running import Tally

if TYPE_CHECKING:
    import pandas as pd

_MOST_ROWS = 12


def show_config(part: str, overrides: list[str], sources: Sources, multirun: bool) -> None:
    if part == "hydra":
        first = expand(overrides, sources)[0][0]
        print(OmegaConf.to_yaml({"hydra": sources.with_hydra(for_hydra(first, sources)).hydra}), end="")
        return
    plan = make_plan(overrides, sources, multirun)
    print("---\n".join(as_yaml(each.config | {"out": str(each.folder)}) for each in plan.experiments), end="")


def close(plan: Plan, tally: Tally) -> None:
    """Write the page, and print a short table, what the page found, and where it is."""
    from aoslab.commands.report import write_comparison, write_run_report

    console = Console(markup=False, highlight=False, emoji=False)
    folders = [folder for folder in map(ResultFolder, plan.folders) if folder.seeds()]
    counts = {"finished": tally.finished, "found from before": tally.found, "failed": tally.failed}
    summary = f"Runs: {', '.join(f'{count:,} {what}' for what, count in counts.items() if count)}."
    if not folders:
        console.print(summary)
        return
    console.print(_settings_table(folders) if plan.is_sweep else _seeds_table(folders[0].runs()))
    with Store(plan.out).lock():
        if plan.is_sweep:
            findings = [write_comparison([folder.path for folder in folders], plan.out)]
        else:
            findings = write_run_report(plan.out)
    for line in ("", *findings, summary, f"Results: {plan.out}", f"Report:  {plan.out / 'report.html'}"):
        console.print(line, soft_wrap=True)


def _seeds_table(runs: "pd.DataFrame") -> Table:
    runs = runs.dropna(axis="columns", how="all")
    if "failures" in runs and not runs["failures"].any():
        runs = runs.drop(columns="failures")
    runs = runs.rename(columns={"failures": "NaN or inf"})
    if "error" in runs:
        runs = runs.assign(best=runs["error"]).drop(columns="error").rename(columns={"best": "error"})
    if len(runs) <= _MOST_ROWS:
        return _table(list(runs.columns), [(str(row[0]), *row[1:]) for row in runs.itertuples(index=False)])
    measures = runs.drop(columns="seed").agg(["min", "median", "max"])
    return _table([f"{len(runs):,} seeds", *measures.columns], list(measures.itertuples()))


def _settings_table(folders: list[ResultFolder]) -> Table:
    rows: list[tuple[object, ...]] = []
    entries = labels.name(folders)
    is_one_problem = len({entry.problem for entry in entries}) == 1
    tables = [entry.folder.runs() for entry in entries[: 2 * _MOST_ROWS]]
    measure = "error" if all("error" in runs for runs in tables) else "best"
    for entry, runs in zip(entries, tables, strict=False):
        name = entry.setting if is_one_problem else f"{entry.problem} {entry.setting}"
        rows.append((name, len(runs), runs[measure].median(), runs[measure].min()))
    if len(folders) > len(rows):
        rows.append((f"and {len(folders) - len(rows):,} more", "", "", ""))
    return _table(["setting", "runs", f"median {measure}", "lowest"], rows)


def _table(names: list[str], rows: Sequence[Sequence[object]]) -> Table:
    table = Table(box=None, pad_edge=False)
    for place, name in enumerate(names):
        table.add_column(name, justify="right" if place else "left", overflow="fold", no_wrap=place > 0)
    for row in rows:
        table.add_row(*map(_cell, row, names))
    return table


def _cell(value: object, name: str) -> str:
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer() and abs(value) < 1e15):
        return f"{int(value):,}"
    if not isinstance(value, float):
        return str(value)
    if math.isnan(value):
        return ""
    return f"{value:.2f}" if name in ("seconds", "fd", "gd", "pull") else f"{value:.7g}"
