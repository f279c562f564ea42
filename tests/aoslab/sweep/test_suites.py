"""Sweeps over unlike choices, labels, suites, and what they export."""

import gzip
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aoslab
from analysis import plots
from aoslab.results.aggregate import gather
from aoslab.results.ioh_export import ioh_files
from aoslab.results.loading import finished
from aoslab.results.publishing import publish
from aoslab.sweep import short_runs, workers
from ea.real import bbob

QUICK = "observer=none keep=[] problem.variables=30"


def settings(folder="out"):
    return sorted(set(aoslab.load(folder)["setting"]))


def test_a_parameter_goes_to_the_choices_that_have_it_and_the_others_run_once(run):
    assert (
        "3 finished" in run(f"-m angle=always_moving,track angle.target=0.4,0.6 angle.epochs=4 {QUICK}").out
    )
    assert settings() == [
        "angle=always_moving",
        "angle=track angle.target=0.4",
        "angle=track angle.target=0.6",
    ]
    (moving,) = finished(["out/angle=always_moving"])
    assert moving.folder.config["angle"]["epochs"] == 4 and "angle.target=0.4" not in moving.folder.overrides
    assert "3 found" in run(f"-m angle=always_moving,track angle.target=0.4,0.6 angle.epochs=4 {QUICK}").out


def test_a_parameter_in_a_users_file_goes_to_the_choice_that_has_it_too(run):
    Path("mine.yaml").write_text("defaults: [config, _self_]\nangle: {target: 0.4}")
    run(f"-m -cd . -cn mine angle=always_moving,track {QUICK}")
    assert aoslab.load("out")["angle.target"].dropna().tolist() == [0.4]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("-m angle=always_moving,fixed angle.target=0.4,0.6", "it is a key of angle=track"),
        ("-m angle=always_moving,track angle.taget=0.4", "has no key angle.taget"),
        ("-m selector=pm,dmab,uniform label=A,B", "2 names, and the sweep has 3 settings"),
        ("label=", "label must be a name"),
        ("suite=bob", "there is no suite 'bob'"),
        ("suite=.", "holds no .cnf"),
        ("suite=bbob problem=cec2005", "leave problem=cec2005 out"),
    ],
)
def test_what_cannot_be_meant_is_refused(refusal, line, cause):
    assert cause in refusal(line)


def test_labels_name_settings_and_a_new_label_runs_nothing_again(run):
    sweep = f"-m selector=pm,dmab problem.seed=1,2 {QUICK}"
    run(f"{sweep} 'label=PM (ours), 2024_01'")
    assert aoslab.load("out").groupby("setting")["selector"].agg(set).to_dict() == {
        "PM (ours)": {"pm"},
        "2024_01": {"dmab"},
    }
    assert "Runs: 4 found" in run(f"{sweep} label=Ours").out
    assert settings() == ["Ours selector=dmab", "Ours selector=pm"]
    run(f"{sweep} 'label=${{choices.selector}}'")
    assert settings() == ["dmab", "pm"]


def test_a_folder_of_sweeps_is_read_as_one_and_a_label_hides_its_keys(run):
    run(f"-m selector=pm,dmab {QUICK} out=all/first")
    run(f"-m problem.seed=0,1 selector=dmab selector.c=2 population=9 label=Ours {QUICK} out=all/more/second")
    Path("all/more/circle").symlink_to(Path("all").resolve())
    assert settings("all") == ["Ours", "selector=dmab", "selector=pm"] and len(aoslab.load("all")) == 4


@pytest.mark.parametrize(("suite", "size"), [("bbob", 24), ("cec2005", 25), ("bbob,cec2005", 49)])
def test_a_suite_is_a_sweep_over_its_functions(run, suite, size):
    assert run(f"suite={suite} --cfg job").out.count("choices:") == size


def test_a_folder_of_formulas_is_a_suite_in_natural_order(run):
    Path("my formulas").mkdir()
    for name in ("f10.cnf", "a,b.cnf", "f2.cnf.gz", "notes.txt", "._f2.cnf"):
        text = f"c {name}\np cnf 2 1\n1 2 0\n".encode()
        Path("my formulas", name).write_bytes(gzip.compress(text) if name.endswith("gz") else text)
    run("'suite=my formulas' keep=[]")
    assert list(aoslab.load("out")["problem"]) == ["a,b.cnf", "f2.cnf.gz", "f10.cnf"]


BBOB = "suite=bbob problem.function=2,10 problem.instance=1,2 problem.dimension=2 selector=pm,uniform runs=2"


def test_instances_pool_under_their_function_each_with_its_own_optimum(run):
    run(f"{BBOB} observer=none")
    runs = aoslab.load("out")
    assert list(runs["problem"].unique()) == ["bbob function=2", "bbob function=10"]
    assert settings() == ["selector=pm", "selector=uniform"]
    known = gather(finished(["out"])[:4])
    optima = [bbob(2, 2, instance).optimum for instance in runs["problem.instance"][:8]]
    assert known.runs["cost"].tolist() == pytest.approx((runs["best"][:8] - optima).tolist())
    traces = aoslab.load("out", table="traces")
    first = traces.query("folder == @runs.folder[0] and seed == 1")
    expected = [first["evaluation"][first["error"] <= target].min() for target in np.logspace(2, -8, 51)]
    np.testing.assert_array_equal(known.hits[0], expected)
    assert [axes.get_title("left") for axes in plots.convergence(traces).axes] == list(
        runs["problem"].unique()
    )


def test_a_report_against_a_control_has_the_papers_files_named_after_their_problems(aos):
    sweep = "suite=bbob problem.dimension=2 budget=100 runs=2 jobs=1 observer=none keep=[traces]"
    assert aos(f"run {sweep} problem.function=2,10 selector=pm,uniform,dmab out=out").status == 0
    assert aos("report out --control uniform").status == 0
    files = {file.name for file in Path("out").glob("*/*.*")}
    assert files >= {"summary.tex", "critical-difference.pdf", "anytime.pdf", "bbob-function-10-curves.pdf"}
    findings = pd.read_csv("out/tables/summary.csv").set_index("setting")["against the control"].dropna()
    assert set(findings.index) == {"selector=pm", "selector=dmab"} and set(findings) == {"too few runs"}
    assert "which are selector=dmab; selector=pm and selector=uniform" in aos("report out --control x").err


def test_iohs_own_reader_finds_every_run_and_its_improvements(run):
    inspector = pytest.importorskip("iohinspector")
    run(f"{BBOB} observer=none")
    publish(Path("export"), ioh_files(finished(["out"])))
    manager = inspector.DataManager()
    manager.add_folder("export/ioh")
    read = pd.DataFrame(manager.load(True, True).to_dicts())
    traces = aoslab.load("out", table="traces")
    ours = traces.groupby(["setting", "problem.function", "problem.instance", "seed"])
    theirs = read.groupby(["algorithm_name", "function_id", "instance", "run_id"])
    assert len(ours) == len(theirs) == 16 and set(read["dimension"]) == {2}
    for (name, own), (found, rows) in zip(ours, theirs, strict=True):
        improvements = own.drop_duplicates("best")[1:]
        assert name[:3] == found[:3]
        at = rows.set_index("evaluations")["raw_y"]
        assert at[improvements["evaluation"]].tolist() == pytest.approx(improvements["error"].tolist())


@pytest.mark.parametrize("problem", ["problem=cec2005", "preset=compass target=null", "problem=mine.Sorting"])
def test_the_kept_individuals_are_all_that_were_evaluated_and_can_be_diagnosed(
    run, aos, problem, monkeypatch
):
    monkeypatch.setattr("aoslab.experiment.individuals._CHUNK_BROODS", 7)
    operators = "operators=[mine.swap]" * ("mine" in problem)
    run(f"{problem} {operators} budget=600 keep=[individuals,traces]")
    kept, trace = (aoslab.load("out", table=table) for table in ("individuals", "traces"))
    assert kept["evaluation"].tolist() == list(range(1, 601))
    assert kept.set_index("evaluation")["cost"][trace["evaluation"]].tolist() == trace["cost"].tolist()
    if "mine" in problem:
        assert [(row != np.arange(6)).sum() for row in kept["x"]] == kept["cost"].tolist()
    assert aos("diagnose out/individuals/1.parquet --out diagnosis").status == 0


@pytest.mark.parametrize(
    ("start", "more", "in_workers"),
    [(60, "", 0), (-60, "", 4), (60, "jobs=2", 4), (60, "selector=mine.Last", 4)],
)
def test_by_default_workers_start_only_if_they_would_pay(run, monkeypatch, start, more, in_workers):
    handed = []

    def record(tasks, jobs, meanwhile):
        handed.extend(tasks)
        return workers.locally(tasks, 1)

    monkeypatch.setattr(workers, "_in_workers", record)
    monkeypatch.setattr("joblib.cpu_count", lambda: 2)
    monkeypatch.setattr(short_runs, "WORKERS_START", start)
    monkeypatch.setattr(short_runs, "_ENOUGH_TO_JUDGE", 0)
    assert "4 finished" in run(f"runs=4 jobs=null target=null {more}").out
    assert len(handed) == in_workers and not list(Path("out").glob(".*.partial"))
