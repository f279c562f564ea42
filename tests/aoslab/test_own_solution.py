import sys
from pathlib import Path

import pytest

from aoslab.cli import main
from aoslab.results import ResultFolder
from ea import improve

MODULE = """
import numpy as np

class Plan:
    def __init__(self, bits):
        self.bits = bits

def flip(plan, rng, intensity):
    return Plan(plan.bits ^ (rng.random(len(plan.bits)) < intensity / 50))

def mend(plan, rng):
    return Plan(plan.bits | (np.arange(len(plan.bits)) == rng.integers(len(plan.bits))))

def clear(plan, rng):
    return Plan(plan.bits & False)

def setup(path=None):
    start = Plan(np.zeros(int(open(path).read()) if path else 1200, bool))
    return dict(start=start, objective=lambda plan: plan.bits.sum(), perturbations=[flip, clear],
                local_searches=[mend], maximize=True)

def misspelt():
    return setup() | {"local_search": []}

def incomplete():
    return {"start": 0}
"""
RUN = ["run", "problem=improve", "problem.setup=plans.setup", "budget=200", "jobs=1", "out=out"]


@pytest.fixture(autouse=True)
def module():
    Path("plans.py").write_text(MODULE)
    yield
    sys.modules.pop("plans", None)


def test_a_seed_on_the_command_line_is_the_same_run_as_in_python():
    assert main([*RUN, "seed=4", "problem.optimum=1200"]) == 0
    import plans

    result, folder = improve(**plans.setup(), budget=200, seed=4), ResultFolder("out")
    assert list(folder.table("traces", 4)["best"]) == list(-result.trace["best"])
    assert folder.table("moves", 4).set_index("move").equals(result.operators)
    assert folder.runs()["error"][0] == 1200 - result.fun
    stored = folder.file("best", 4).read_text()
    assert (stored.count("True"), stored.count("False")) == (result.fun, 1200 - result.fun)
    assert "What each move earned" in Path("out/report.html").read_text("utf-8")


def test_a_sweep_over_files_and_moves():
    Path("a.txt").write_text("20")
    Path("b.txt").write_text("30")
    assert main([*RUN, "-m", "problem.path=*.txt", "operators.without=[],[clear]"]) == 0
    folders = map(
        ResultFolder, sorted(path for path in Path("out").glob("*/") if (path / "runs.csv").exists())
    )
    found = [(len(one.table("moves", 1)), one.file("best", 1).read_text().count("e")) for one in folders]
    assert sorted(found) == [(2, 20), (2, 30), (3, 20), (3, 30)]


def test_an_edited_module_does_not_join_the_old_runs(capsys):
    assert main(RUN) == 0
    Path("plans.py").write_text(MODULE.replace("/ 50", "/ 5"))
    assert main([*RUN, "runs=2"]) == 2
    assert "the code of plans has changed" in capsys.readouterr().err


@pytest.mark.parametrize(
    "overrides, message",
    [
        ("problem.setup=plans.misspelt", "did you mean local_searches"),
        ("problem.setup=plans.incomplete", "must return a dict with start, objective, perturbations"),
        ("problem.path=absent.txt", "No such file"),
        ("problem.path=plans.py", "plans.setup failed: ValueError"),
        ("operators.without=[claer]", "did you mean clear"),
        ("population=5", "cannot take population=5"),
        ("observer=kmeans", "cannot take observer=kmeans"),
        ("replacement=worst", "cannot take replacement=worst"),
        ("angle=track", "no angle can steer"),
        ("budget=null patience=5", "needs a budget or a time_limit"),
    ],
)
def test_a_mistake_is_refused_before_any_run(overrides, message, capsys):
    assert main([*RUN, *overrides.split()]) == 2
    assert message in capsys.readouterr().err
    assert not Path("out").exists()
