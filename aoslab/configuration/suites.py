"""`suite=`: the problems of a benchmark suite, or of a folder of formulas, as overrides."""

import re
from pathlib import Path

from aoslab.keys import natural_order

_FUNCTIONS = {"bbob": 24, "cec2005": 25}
_FORMULA = re.compile(r"[^.].*\.w?cnf(\.(gz|bz2|xz))?", re.IGNORECASE)


def problems_of(suite: str) -> list[list[str]]:
    """The overrides of each problem. Several suites are separated by commas."""
    if suite in _FUNCTIONS:
        return [[f"problem={suite}", f"problem.function={k + 1}"] for k in range(_FUNCTIONS[suite])]
    if suite and (folder := Path(suite).expanduser()).is_dir():
        files = [str(file) for file in folder.iterdir() if _FORMULA.fullmatch(file.name) and file.is_file()]
        if not files:
            raise ValueError(f"suite={suite} holds no .cnf or .wcnf file")
        return [["problem=dimacs", f"problem.path={file}"] for file in sorted(files, key=natural_order)]
    if "," in suite:
        return [problem for name in suite.split(",") for problem in problems_of(name)]
    raise ValueError(f"there is no suite {suite!r}: give {', '.join(_FUNCTIONS)} or a folder of formulas")
