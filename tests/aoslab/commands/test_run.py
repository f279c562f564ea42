import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import ea.trace
from aos import Controller, DynamicBandit, MeanImpact
from aoslab.results import ResultFolder
from ea import evolve
from ea.real.cec2005 import cec2005
from sat import random_formula
from sat.crossovers import crossovers
from sat.problem import SatProblem

FUNCTION = "problem=function problem.bounds=[-1,1] problem.dimension=2 problem.objective=mine."


def test_help_names_each_command_and_loads_no_library():
    code = "import sys; from aoslab.cli import main; main(['--help']); print(*sys.modules)"
    words = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout.split()
    assert {"run", "report", "diagnose", "study", "solve"} <= set(words)
    assert not {"numpy", "hydra", "rich"} & set(words)


def test_an_unknown_command_gets_one_line(aos):
    assert aos("runn") == (
        2,
        "",
        "aos: there is no command 'runn': choose from run, report, tune, diagnose, study, solve\n",
    )


def test_runs_help_lists_the_choices(aos):
    assert "always_moving" in aos("run --help").out


def test_a_plain_run_writes_the_whole_folder_and_says_where(aos):
    ended = aos("run budget=400")
    (folder,) = Path("results").iterdir()
    assert ended.status == 0 and str(folder / "report.html") in ended.out
    names = {file.relative_to(folder).as_posix() for file in folder.rglob("*")}
    assert names >= {"config.yaml", "runs.csv", "best/1.txt", "report.html", "figures"}
    assert names >= {f"{kind}/1.parquet" for kind in ("traces", "operators", "snapshots")}
    runs = pd.read_csv(folder / "runs.csv")
    assert list(runs)[:7] == ["seed", "best", "evaluations", "seconds", "fd", "gd", "pull"]
    snapshots = pd.read_parquet(folder / "snapshots/1.parquet")
    assert runs.loc[0, "fd"] == pytest.approx(snapshots["fd"].mean()) and len(snapshots) == 4


def test_the_default_folder_is_found_again_and_never_shared(run):
    for line in ("selector=pm", "selector=pm runs=2", "selector=dmab"):
        run(f"{line} out='${{oc.select:absent,null}}'")
    assert sorted(len(ResultFolder(folder).seeds()) for folder in Path("results").iterdir()) == [1, 2]


def test_the_command_runs_what_the_library_runs_with_or_without_the_observer(run):
    problem = SatProblem(random_formula(500, 2125, seed=0))
    controller = Controller(crossovers(), selector=DynamicBandit(), impact=MeanImpact(30))
    expected = evolve(problem, controller, budget=200, seed=7).trace
    for observer in ("kmeans", "none"):
        run(f"preset=compass seed=7 observer={observer} out={observer}")
        stored = ResultFolder(observer).table("traces", 7)
        pd.testing.assert_frame_equal(stored, expected.astype({"operator": stored["operator"].dtype}))
    assert ResultFolder("none").table("snapshots", 7) is None


def test_a_seed_repeats_exactly_wherever_it_comes(run, contents):
    run("problem=cec2005 problem.function=4 runs=3 out=a")
    run("problem=cec2005 problem.function=4 seed=3 out=b")
    first, second = contents("a"), contents("b")
    assert all(first[name] == second[name] for name in second if "/" in name)
    assert first["runs.csv"][3] == second["runs.csv"][1] and first["best/2.txt"] != first["best/3.txt"]


def test_a_stored_assignment_counted_again_has_the_stored_cost(run):
    rng = np.random.default_rng(1)
    # Variable 1 and 22 occur nowhere, and a float could not hold the sum of these weights.
    clauses = [
        (2**55 + int(rng.integers(99)), rng.integers(2, 22, 2) * rng.choice([-1, 1], 2)) for _ in range(99)
    ]
    Path("a.wcnf").write_text("p wcnf 22 99\n" + "".join(f"{w} {a} {b} 0\n" for w, (a, b) in clauses))
    run("problem=dimacs problem.path=a.wcnf")
    true = [int(word) for word in Path("out/best/1.txt").read_text().split()]
    assert [abs(literal) for literal in true] == list(range(1, 23))
    cost = sum(weight for weight, literals in clauses if not set(literals) & set(true))
    assert cost > 0 and Path("out/runs.csv").read_text().splitlines()[1].split(",")[1] == str(cost)


def test_a_stored_point_has_the_stored_cost_and_error(run):
    run("preset=generational problem.function=9 budget=500")
    row = ResultFolder("out").runs().iloc[0]
    assert cec2005(9, 10)(np.loadtxt("out/best/1.txt")) == pytest.approx(row["best"], rel=1e-13)
    assert row["error"] == row["best"] + 330


def test_a_formula_ends_its_run_at_cost_zero_unless_told_to_go_on(run):
    for name, line in {"stops": "", "stays": "target=null"}.items():
        run(f"preset=compass problem.variables=20 problem.clauses=10 {line} out={name}")
    assert [ResultFolder(name).runs()["evaluations"][0] for name in ("stops", "stays")] == [30, 200]
    assert list(ResultFolder("stops").table("traces", 1)) == list(ResultFolder("stays").table("traces", 1))


def test_the_controllers_moments_line_up_with_the_trace(run):
    run("preset=compass")
    folder = ResultFolder("out")
    trace = folder.table("traces", 1)
    for evaluation, moment in folder.table("operators", 1).groupby("evaluation"):
        calls = trace[trace["evaluation"] <= evaluation]["operator"].value_counts().to_dict()
        assert calls == {row.operator: row.calls for row in moment.itertuples() if row.calls}


def test_the_trace_is_written_as_the_run_goes(run, monkeypatch):
    monkeypatch.setattr(ea.trace, "CHUNK_ROWS", 50)
    run("preset=compass")
    assert pq.ParquetFile("out/traces/1.parquet").num_row_groups == 4
    assert ResultFolder("out").table("traces", 1)["evaluation"].tolist() == list(range(31, 201))


def test_an_experiment_can_keep_its_table_alone(run, contents):
    run("keep=[] runs=2")
    assert contents("out").keys() == {"config.yaml", "runs.csv"}


def test_a_users_selector_operator_and_angle_plug_in(run):
    run("selector=mine.Last selector.back=2 operators=[1111,mine.flip,6011] angle=mine.halfway angle.at=0.25")
    trace = ResultFolder("out").table("traces", 1)
    assert set(trace["operator"]) == {"flip"}
    assert trace[trace["angle"] == 0]["evaluation"].max() == 50


def test_a_users_own_representation_plugs_in(run):
    run("problem=mine.Sorting problem.size=5 operators=mine.swap budget=2000 target=0")
    assert Path("out/best/1.txt").read_text() == "0 1 2 3 4\n"


def test_values_that_are_not_numbers_are_counted_and_shown(run):
    assert "NaN or inf" in run(f"{FUNCTION}nan_on_the_left").out
    row = ResultFolder("out").runs().iloc[0]
    assert row["failures"] > 0 and np.isfinite(row["best"])


def test_an_error_of_the_objective_is_told_with_its_point_and_the_best_is_kept(run):
    ended = run(f"{FUNCTION}fragile budget=5000 population=4", status=1)
    assert "RuntimeError: too near" in ended.err and "x = [" in ended.err and "Traceback" not in ended.err
    details = Path("out/failures/1.txt").read_text()
    x = np.array(details.splitlines()[-1].split(), float)
    assert "mine.py" in details and f"cost {x @ x}" in details
    Path("mended").touch()
    run(f"{FUNCTION}fragile budget=5000 population=4")
    assert not Path("out/failures").exists()


@pytest.mark.parametrize("name", ["random-500.cnf", "3bitadd_31.cnf", "par16-1-c.cnf"])
def test_the_angle_steers_entropy_on_public_formulas(run, data, name):
    line = f"preset=compass problem=dimacs problem.path={data / 'sat' / name} selector=dmab observer=none"
    run(f"-m {line} angle.theta=0,pi/2 budget=3000")
    spread, narrow = (ResultFolder(f"out/angle.theta={end}").table("traces", 1) for end in ("0", "pi_2"))
    assert (spread["operator"] == "6011").mean() > 0.8 and spread["diversity"][500:].min() > 0.9
    assert narrow["diversity"].iloc[-1] < 0.15
