"""`aos report`: pages from result folders."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from analysis.wording import abbreviated, count, listing
from aos.checks import number
from aoslab.results import TUNING_MARK
from aoslab.results.labels import Named, by_problem, unnamed_differences
from aoslab.results.loading import finished
from aoslab.results.publishing import check_free, publish

_PROBLEMS_WORTH_WORKERS = 6
"""Drawing the figures of so many problems takes longer than starting workers for them."""


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="aos report",
        description="Write one page that compares result folders, with figures as PDF and tables as CSV and "
        "LaTeX. One result folder alone gets the page of its run.",
    )
    parser.add_argument(
        "folders", nargs="+", type=Path, metavar="FOLDER", help="a result folder, or one that holds some"
    )
    parser.add_argument(
        "--out", type=Path, help="where to write (default: a lone FOLDER, or else comparison)"
    )
    parser.add_argument(
        "--target", type=float, help="the error that counts as success, or the cost if no optimum is known"
    )
    parser.add_argument(
        "--seed", type=int, help="the run to draw from one result folder (default: the median)"
    )
    parser.add_argument("--control", metavar="LABEL", help="the setting to test each of the others against")
    parser.add_argument(
        "--median", action="store_true", help="summarise by the median, not by the mean and deviation"
    )
    parser.add_argument("--ioh", action="store_true", help="also write the runs to ioh/, for IOHanalyzer")
    args = parser.parse_args(argv)
    target = None if args.target is None else number("--target", args.target)
    out = args.out or (args.folders[0] if len(args.folders) == 1 else Path("comparison"))
    entries = finished(args.folders)
    exports = {}
    if args.ioh:
        from aoslab.results.ioh_export import ioh_files

        exports = ioh_files(entries)
    if len(entries) == 1:
        if args.control is not None or args.median:
            raise ValueError("--control and --median are for comparing settings, and there is one here")
        sentences = _write_run(entries[0], out, ["svg", "pdf"], args.seed, target)
    elif args.seed is not None:
        raise ValueError(f"--seed picks a run of one result folder, and there are {len(entries)} here")
    else:
        sentences = _write_comparison(entries, out, target, args.control, args.median)
    if exports:
        publish(out, exports)
        sentences.append(f"For IOHanalyzer: {out / 'ioh'}")
    print(*sentences, f"Report: {out / 'report.html'}", sep="\n")
    return 0


def write_run_report(folder: Path) -> list[str]:
    """Write a result folder's report.html and figures/. Returns the diagnosis, a sentence an item."""
    return _write_run(finished([folder])[0], Path(folder), ["svg"])


def write_comparison(folders: Sequence[Path], out: Path, jobs: int | None = 1) -> str:
    """Write the page that compares result folders into `out`. Returns its verdict."""
    return "\n".join(_write_comparison(finished(folders), Path(out), jobs=jobs))


def _write_run(
    entry: Named, out: Path, formats: list[str], seed: int | None = None, target: float | None = None
) -> list[str]:
    from aoslab.results.run_page import run_page

    _check_free(out, entry.folder.path)
    page = run_page(entry, seed, target)
    publish(out, page.files(formats, tables="pdf" in formats))
    return list(page.verdict[1:])


def _write_comparison(
    entries: list[Named],
    out: Path,
    target: float | None = None,
    control: str | None = None,
    by_median: bool = False,
    jobs: int | None = None,
) -> list[str]:
    import pandas as pd

    from analysis.report.comparison import comparison_page
    from aoslab.results.aggregate import gather_by_problem, infeasible_runs

    _check_free(out)
    notes = []
    workers: Callable[..., Iterable[Any]] = map
    if control is not None:
        control = _setting_called(control, entries)
        shared = {entry.problem for entry in entries if entry.setting == control}
        if left_out := len({entry.problem for entry in entries} - shared):
            notes.append(f"This page leaves out {count(left_out, 'problem')} that the control did not run.")
        entries = [entry for entry in entries if entry.problem in shared]
    if len(problems := by_problem(entries)) >= _PROBLEMS_WORTH_WORKERS:
        from aoslab.sweep.workers import share_out

        workers = partial(share_out, jobs=jobs)
    evidence = gather_by_problem(entries, target)
    notes += _cautions(problems) + infeasible_runs(pd.concat([known.runs for known in evidence.values()]))
    page = comparison_page(evidence, notes, control, by_median)
    publish(out, page.files(["pdf"], tables=True, workers=workers))
    return list(page.verdict)


def _setting_called(name: str, entries: list[Named]) -> str:
    """A setting goes by its full name, or by the short one in the summary's table."""
    settings = list(dict.fromkeys(entry.setting for entry in entries))
    names = dict(zip(abbreviated(settings)[1], settings, strict=True)) | {own: own for own in settings}
    if name not in names:
        raise ValueError(f"--control {name} is none of the settings, which are {listing(settings, most=12)}")
    return names[name]


def _cautions(problems: dict[str, list[Named]]) -> list[str]:
    cautions = []
    if any(len({entry.folder.config.get("budget") for entry in own}) > 1 for own in problems.values()):
        cautions.append("The budgets differ, so the final results were not bought with equal effort.")
    if unnamed := unnamed_differences(problems.values()):
        cautions.append(
            f"The settings also differ in keys that their names do not show: {', '.join(unnamed)}. "
            "Give those keys too, to hold them equal."
        )
    folders = [entry.folder for own in problems.values() for entry in own]
    if any(map(_has_unlike_instances, problems.values())):
        cautions.append("The settings did not all run the same instances of a function.")
    if missing := sum(max(0, folder.config.get("runs", 0) - len(folder.seeds())) for folder in folders):
        cautions.append(f"{missing:,} of the runs that were asked for have not finished, and are left out.")
    return cautions


def _has_unlike_instances(entries: list[Named]) -> bool:
    return len(entries) < len({entry.setting for entry in entries}) * len(
        {entry.instance for entry in entries}
    )


def _check_free(out: Path, own: Path | None = None) -> None:
    if (out / TUNING_MARK).exists():
        raise ValueError(f"{out} holds a tuning with its own report: report {out / 'test'}, or give --out")
    if (out / "config.yaml").exists() and not (own and out.samefile(own)):
        raise ValueError(f"{out} holds an experiment with its own report: choose another folder with --out")
    check_free(out)
