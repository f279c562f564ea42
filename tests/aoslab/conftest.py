import shlex
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import aoslab.commands.report
from aoslab.cli import main
from aoslab.user_code import search_working_directory_last

OWN_MODULE = '''
import math
import os
import numpy as np
from ea import Brood, select

class Last:
    """Always the operator that is `back` places from the end."""
    def __init__(self, back=1):
        self.back = back
    def reset(self, n_operators):
        self.index = n_operators - self.back
    def choose(self, allowed, pending, rng):
        return self.index
    def update(self, index, credits, cost):
        pass

def flip(population, rng, rate=0.01):
    parent = select(population, rng)
    genes = population.problem.genes(population.rows[parent : parent + 1])
    return Brood(genes ^ (rng.random(genes.shape) < rate), parent)

def halfway(progress, diversity, at=0.5):
    return 0.0 if progress < at else math.pi / 2

class Sorting:
    def __init__(self, size=6):
        self.size = size
    def sample(self, n, rng):
        return np.array([rng.permutation(self.size) for _ in range(n)])
    def evaluate(self, rows):
        return (rows != np.arange(self.size)).sum(axis=1)

class Spread:
    """Forty bits, with a diversity measure."""
    def __init__(self):
        self.diversity = self
    def level(self, rows):
        return float(4 * rows.var(axis=0).mean())
    def sample(self, n, rng):
        return rng.integers(2, size=(n, 40))
    def evaluate(self, rows):
        return rows.sum(axis=1)

def copy(population, rng):
    return Brood(population.rows[[select(population, rng)]])

def renew(population, rng):
    return Brood(population.problem.sample(1, rng))

def swap(population, rng):
    row = population.rows[select(population, rng)].copy()
    a, b = rng.integers(len(row), size=2)
    row[[a, b]] = row[[b, a]]
    return Brood(row[None])

def sphere(x):
    return float(x @ x)

def nan_on_the_left(x):
    return math.nan if x[0] < 0 else float(x @ x)

def fragile(x):
    if x @ x < 0.01 and not os.path.exists("mended"):
        raise RuntimeError("too near")
    return float(x @ x)

def deadly(x):
    os._exit(9)

def interrupted(x):
    if os.path.exists("out/best/1.txt") and not os.path.exists("mended"):
        raise KeyboardInterrupt
    return float(x @ x)

def threads(x):
    from threadpoolctl import threadpool_info
    return max(pool["num_threads"] for pool in threadpool_info())
'''


class Ended(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    """A working directory with a module of the user's, mine.py."""
    monkeypatch.chdir(tmp_path)
    Path("mine.py").write_text(OWN_MODULE)
    search_working_directory_last()
    yield tmp_path
    sys.modules.pop("mine", None)


@pytest.fixture
def aos(capsys):
    def command(line):
        status = main(shlex.split(line))
        return Ended(status, *capsys.readouterr())

    return command


@pytest.fixture
def run(aos, monkeypatch):
    """`aos run` with a small budget, in this process, and without its page, which takes most of the time."""
    monkeypatch.setattr(aoslab.commands.report, "write_run_report", lambda folder: [])
    monkeypatch.setattr(aoslab.commands.report, "write_comparison", lambda *arguments: "")

    def command(line="", status=0):
        ended = aos(f"run budget=200 jobs=1 out=out {line}")
        assert ended.status == status, ended.err
        return ended

    return command


@pytest.fixture
def refusal(run):
    """The one line with which `aos run` refuses, having changed no file."""

    def command(line):
        before = {file: file.read_bytes() for file in Path().rglob("*") if _is_result(file)}
        ended = run(line, status=2)
        assert before == {file: file.read_bytes() for file in Path().rglob("*") if _is_result(file)}
        assert ended.out == "" and ended.err.count("\n") == 1
        return ended.err

    return command


@pytest.fixture
def contents():
    """All that a result folder holds, but for its pages and for `seconds`."""

    def read(folder):
        files = {}
        for file in Path(folder).rglob("*"):
            name = file.relative_to(folder)
            if _is_result(file) and not {"figures", "tables", "report.html", ".launcher"} & set(name.parts):
                files[name.as_posix()] = file.read_bytes()
                if file.name == "runs.csv":
                    rows = [line.split(",") for line in file.read_text().splitlines()]
                    files[name.as_posix()] = [row[:3] + row[4:] for row in rows]
        files.pop("sweep.yaml", None)
        return files

    return read


def _is_result(file):
    return file.is_file() and file.name not in (".lock", ".report.json") and file.suffix != ".pyc"
