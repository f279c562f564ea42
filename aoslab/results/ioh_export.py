"""Result folders in the format that IOHanalyzer and IOHinspector read."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from analysis.wording import file_names
from aoslab.results.folder import PACKAGE_VERSION
from aoslab.results.labels import Named, by_problem

_FORMAT = "0.3.22"
"""The release of IOHexperimenter whose files these follow."""
_SUITES = {"bbob": "BBOB", "cec2005": "CEC2005"}


def ioh_files(entries: Sequence[Named]) -> dict[str, bytes]:
    """A folder for each setting, with a JSON file and a file of improvements for each problem."""
    folders = file_names(entry.setting for entry in entries)
    problems = by_problem(entries)
    stems, files = file_names(problems), {}
    for problem, (number, name, suite) in _identities(problems).items():
        by_setting = defaultdict(list)
        for entry in problems[problem]:
            by_setting[entry.setting].append(entry)
        for setting, own in by_setting.items():
            dimension = _dimension(own[0])
            path = f"data_{stems[problem]}/IOHprofiler_f{number}_DIM{dimension}.dat"
            runs, blocks = zip(*(run for entry in own for run in _runs(entry)), strict=True)
            description = {
                "version": _FORMAT,
                "suite": suite,
                "function_id": number,
                "function_name": name,
                "maximization": False,
                "algorithm": {"name": setting, "info": f"aoslab {PACKAGE_VERSION}"},
                "attributes": ["evaluations", "raw_y"],
                "scenarios": [{"dimension": dimension, "path": path, "runs": runs}],
            }
            folder = f"ioh/{folders[setting]}"
            files[f"{folder}/IOHprofiler_f{number}_{stems[problem]}.json"] = json.dumps(description).encode()
            files[f"{folder}/{path}"] = "".join(blocks).encode()
    return files


def _identities(problems: dict[str, list[Named]]) -> dict[str, tuple[int, str, str]]:
    """Each problem's number, name and suite. A suite's functions keep their numbers if none clash."""
    configs = {name: own[0].folder.config for name, own in problems.items()}
    kind, *others = {config["choices"]["problem"] for config in configs.values()}
    places = {
        (config["problem"].get("function"), config["problem"].get("dimension")) for config in configs.values()
    }
    if others or kind not in _SUITES or len(places) < len(problems):
        return {name: (number, name, "aoslab") for number, name in enumerate(problems, 1)}
    numbers = {name: config["problem"]["function"] for name, config in configs.items()}
    return {name: (number, f"f{number}", _SUITES[kind]) for name, number in numbers.items()}


def _dimension(entry: Named) -> int:
    """1 where neither the configuration nor a stored solution tells."""
    problem, best = entry.folder.config["problem"], entry.folder.file("best", entry.folder.seeds()[0])
    is_row = best.exists() and entry.folder.config["choices"]["problem"] != "improve"
    return (
        problem.get("dimension")
        or problem.get("variables")
        or (len(best.read_bytes().split()) if is_row else 1)
    )


def _runs(entry: Named) -> list[tuple[dict[str, Any], str]]:
    """Each run's description, and its lines. As in IOHexperimenter, a value is the error if that is known."""
    runs = []
    for run in entry.folder.runs().to_dict("records"):
        trace = entry.folder.table("traces", run["seed"], ["evaluation", "cost", "best"])
        if trace is None:
            raise ValueError(f"{entry.folder.path} has no traces, which --ioh needs: it did not keep them")
        # The reader knows a new run by evaluation 1, which a trace lacks. The worst cost stands in for it.
        worst = trace["cost"][np.isfinite(trace["cost"])].to_numpy().max(initial=run["best"])
        times = np.concatenate([[1], trace["evaluation"], [run["evaluations"]]]).astype(int)
        values = np.concatenate([[worst], trace["best"], [run["best"]]])
        if np.isfinite(run.get("error", np.nan)):
            values = values - run["best"] + run["error"]
        values = np.minimum.accumulate(np.nan_to_num(values))  # JSON has no infinity
        new_bests = np.flatnonzero(np.append(True, values[1:] < values[:-1]))
        lines = {int(times[row]): float(values[row]) for row in (*new_bests, -1)}
        best = {"evals": int(times[new_bests[-1]]), "y": float(values[-1]), "x": []}
        text = "evaluations raw_y\n" + "".join(f"{time} {value!r}\n" for time, value in lines.items())
        runs.append(({"instance": entry.instance or 1, "evals": int(times[-1]), "best": best}, text))
    return runs
