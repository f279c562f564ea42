"""Whole programs, as a user waits for them: the wall clock and the peak of memory. Linux only."""

import os
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

MEMORY_CAP = 4 * 2**30
# VmHWM, unlike ru_maxrss, is not inherited from the parent.
PRELUDE = f"""
import atexit, resource, sys
resource.setrlimit(resource.RLIMIT_AS, ({MEMORY_CAP}, {MEMORY_CAP}))
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def measure(code: str, folder: str | Path, cold: bool = False) -> Cost:
    """Run Python `code` in `folder`, under the cap. If `cold`, its cache of kernels is in there too."""
    environment = os.environ | ({"NUMBA_CACHE_DIR": os.path.join(folder, "cache")} if cold else {})
    command, started = [sys.executable, "-c", PRELUDE + code], time.perf_counter()
    output = subprocess.check_output(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
    return Cost(time.perf_counter() - started, int(output.split()[-1]) * 1024 / 1e6)


def aos(line: str) -> str:
    """The code of a command."""
    return f"from aoslab.cli import main; sys.argv[1:] = {line.split()}; assert main() not in (1, 2)"


def minimize(budget: int, dimension: int = 10) -> str:
    problem = f"lambda x: abs(x - 1).sum(), [(-5, 5)] * {dimension}"
    return f"from ea import minimize; minimize({problem}, budget={budget}, seed=1)"


def write_log(path: Path, rows: int) -> Path:
    """A table for `aos diagnose`, of ten genes and a cost."""
    values = np.random.default_rng(0).normal(size=(rows, 11))
    pd.DataFrame(values, columns=[*(f"x{k}" for k in range(10)), "cost"]).to_csv(path, index=False)
    return path
