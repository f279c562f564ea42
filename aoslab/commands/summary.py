"""What `aos run` prints: the configuration on request, and at the end the results and where they are."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from omegaconf import OmegaConf
from rich.console import Console
from rich.table import Table

from aoslab.configuration.composition import for_hydra
from aoslab.configuration.hydra_loader import Sources
from aoslab.configuration.sweeps import expand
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
    summary = tally.sentence()
    if not folders:
        console.print(summary)
        return
    console.print(_settings_table(folders) if plan.is_sweep else _seeds_table(folders[0].runs()))
    with Store(plan.out).lock():
        if plan.is_sweep:
            findings = [write_comparison([folder.path for folder in folders], plan.out, plan.jobs)]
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
    import pandas as pd

    cells: dict[tuple[str, str], list[ResultFolder]] = {}
    for entry in labels.name(folders):
        cells.setdefault((entry.problem, entry.setting), []).append(entry.folder)
    is_one_problem = len({problem for problem, _ in cells}) == 1
    shown = list(cells)[: _MOST_ROWS * (2 if len(cells) <= 2 * _MOST_ROWS or is_one_problem else 1)]
    tables = [pd.concat(folder.runs() for folder in cells[cell]) for cell in shown]
    measure = "error" if all("error" in runs for runs in tables) else "best"
    rows: list[tuple[object, ...]] = []
    for (problem, setting), runs in zip(shown, tables, strict=True):
        name = setting if is_one_problem else f"{problem} {setting}"
        rows.append((name, len(runs), runs[measure].median(), runs[measure].min()))
    if len(cells) > len(rows):
        rows.append((f"and {len(cells) - len(rows):,} more", "", "", ""))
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
