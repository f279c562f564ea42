"""The `aos` command as a user waits for it, by the wall clock.

python -m benchmarks.speed.command [--slow]

--slow adds a first run, which compiles, and a sweep of a minute or more on one worker and on two.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial

from benchmarks.timing import Row, compare

LIBRARIES = (  # Numba loads scipy.linalg with its first kernel
    "import filelock, hydra, jinja2, matplotlib.backends.backend_svg, matplotlib.figure, numba, numpy, "
    "pandas, pyarrow.parquet, rich.progress, scipy.linalg, threadpoolctl, xopen"
)
SWEEP = "-m preset=compass selector=pm,dmab impact=mean,max angle=always_moving,linear_increase"

by_the_wall = partial(compare, clock=time.perf_counter)


def python(*arguments: str, cold: bool = False) -> Callable[[], float]:
    """Runs Python in an empty folder; if `cold`, with an empty cache of kernels."""

    def run() -> float:
        with tempfile.TemporaryDirectory() as folder:
            cache = {"NUMBA_CACHE_DIR": os.path.join(folder, "cache")} if cold else {}
            command = [sys.executable, *arguments]
            subprocess.run(command, cwd=folder, env=os.environ | cache, check=True, capture_output=True)
        return 1

    return run


def aos(line: str, cold: bool = False) -> Callable[[], float]:
    return python("-m", "aoslab", *line.split(), cold=cold)


def rows() -> Iterator[Row]:
    yield by_the_wall("`aos --help`", aos("--help"), "`import hydra`", python("-c", "import hydra"), 0.5)
    work = "`aos run budget=2000`, report included"
    yield by_the_wall(work, aos("run budget=2000"), "importing its libraries", python("-c", LIBRARIES), 0.5)
    short = "run -m selector=pm,dmab runs=5 budget=500"
    yield by_the_wall(
        "A sweep of 10 short runs, by default", aos(short), "`jobs=1`", aos(f"{short} jobs=1"), 1
    )


def slow_rows() -> Iterator[Row]:
    first, warm = aos("run budget=2000", cold=True), aos("run budget=2000")
    yield by_the_wall("A first `aos run budget=2000`", first, "a warm one", warm, 0.2, rounds=3)
    aos(f"run {SWEEP} budget=500 jobs=1")()
    seconds = {}
    for jobs in (1, 2):
        started = time.perf_counter()
        aos(f"run {SWEEP} runs=30 budget=12000 target=null jobs={jobs}")()
        seconds[jobs] = [time.perf_counter() - started]
    yield Row("A sweep of 240 runs on two workers, with its page", "one worker", seconds[2], seconds[1], 1.7)


if __name__ == "__main__":
    for row in (*rows(), *(slow_rows() if "--slow" in sys.argv else ())):
        print(row)
