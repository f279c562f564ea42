import random
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from analysis import Observer
from aoslab.commands.diagnose import main


def run(path, out, *options):
    assert main([str(path), "--out", str(out), *options]) == 0
    return pd.read_csv(out / "snapshots.csv")


@pytest.fixture
def pages(monkeypatch):
    """The snapshots handed to the page, for tests that need not wait for its figures."""
    drawn = []
    blank = SimpleNamespace(files=dict, verdict=[])
    monkeypatch.setattr(
        "analysis.report.logged_runs.log_page", lambda runs, *_: drawn.append(runs["1"].snapshots) or blank
    )
    return drawn


@pytest.fixture
def log():
    positions = np.random.default_rng(0).random((650, 3))
    return pd.DataFrame(positions).add_prefix("x").assign(cost=positions.sum(axis=1))


def test_a_deap_run_on_onemax_intensifies_and_then_collapses(tmp_path, capsys, pages):
    algorithms, base, tools = (
        pytest.importorskip(f"deap.{name}") for name in ("algorithms", "base", "tools")
    )

    class Fitness(base.Fitness):
        weights = (1.0,)

    class Individual(list):
        def __init__(self, genes):
            super().__init__(genes)
            self.fitness = Fitness()

    rows, toolbox = [], base.Toolbox()
    toolbox.register("evaluate", lambda genes: rows.append([*genes, sum(genes)]) or (sum(genes),))
    toolbox.register("mate", tools.cxTwoPoint)
    toolbox.register("select", tools.selTournament, tournsize=3)
    random.seed(1)
    population = [Individual(random.choices((0, 1), k=60)) for _ in range(100)]
    algorithms.eaSimple(population, toolbox, cxpb=1, mutpb=0, ngen=49, verbose=False)
    pd.DataFrame(rows, columns=[*(f"x{i}" for i in range(60)), "fitness"]).to_csv(tmp_path / "deap.csv")

    snapshots = run(tmp_path / "deap.csv", tmp_path / "out", "--maximize")
    assert set(snapshots.regime[:10]) == {"intensifying"} and set(snapshots.regime[-10:]) == {"collapsed"}
    assert snapshots.best.iloc[-1] == pages[0].best.iloc[-1] == max(row[-1] for row in rows)
    assert "Objective: 'fitness', maximised" in capsys.readouterr().out


def test_a_pymoo_run_gives_one_result_however_its_log_is_saved(tmp_path, pages):
    ga, optimize, problems = (
        pytest.importorskip(f"pymoo.{name}")
        for name in ("algorithms.soo.nonconvex.ga", "optimize", "problems")
    )
    generations = []

    def record(algorithm):
        positions, costs = algorithm.off.get("X", "F")
        generations.append(
            pd.DataFrame(positions).add_prefix("X").assign(F=costs[:, 0], n_gen=algorithm.n_gen)
        )

    problem = problems.get_problem("rastrigin", n_var=10)
    optimize.minimize(problem, ga.GA(pop_size=100), ("n_gen", 20), seed=1, callback=record)
    table = pd.concat(generations)
    table.to_csv(tmp_path / "plain.csv")
    table.to_parquet(tmp_path / "log.parquet")
    table.to_csv(tmp_path / "log.tsv", sep="\t", index=False)
    saved = "Run 1;;\r\n;;\r\n" + table.to_csv(sep=";", decimal=",", lineterminator="\r\n")
    (tmp_path / "sheet.csv").write_bytes(saved.encode("utf-8-sig"))

    plain, *others = (
        run(path, tmp_path / f"{path.name}-out")
        for path in [tmp_path / "log.parquet", *sorted(tmp_path.glob("*.[ct]sv"))]
    )
    assert len(others) == 3 and all(plain.equals(other) for other in others)
    assert (plain.regime == "intensifying").mean() > 0.9


def test_the_command_says_what_it_used_and_names_stay_text(tmp_path, capsys, log):
    name = "<b>$loss$"
    log.loc[3, "cost"] = np.nan
    log.rename(columns={"cost": name, "x0": "a b"}).to_csv(tmp_path / "café (1).csv", index_label="gen")
    snapshots = run(tmp_path / "café (1).csv", tmp_path / "out", "--objective", name, "--genes", "a b,x*")
    observer = Observer(seed=1)
    observer.observe(log.iloc[:, :3], log.cost)
    pd.testing.assert_frame_equal(snapshots.drop(columns="regime"), observer.snapshots())
    printed, page = capsys.readouterr().out, (tmp_path / "out/report.html").read_text("utf-8")
    for line in ("Genes (3): 'a b', 'x1', 'x2'", "Not used: 'gen'", "the last 50", "counted as the worst: 1"):
        assert line in printed
    assert "&lt;b&gt;$loss$" in page and name not in page


def test_a_ranking_is_pointed_out(tmp_path, capsys, log, pages):
    log.sort_values("cost").to_csv(tmp_path / "log.csv")
    run(tmp_path / "log.csv", tmp_path / "out")
    (row,) = pd.read_csv(tmp_path / "out/diagnosis.csv").itertuples()
    assert row.cause == "unknown" and "objective is sorted" in row.summary


def test_several_runs_are_diagnosed_apart_and_compared(tmp_path, capsys, log):
    closing_in = log.mul(0.99 ** np.arange(len(log)), axis=0)
    runs = {"=walk": log, "<b>": closing_in, "short": log[:30]}
    pd.concat(runs, names=["run"]).sort_index(level=1).to_csv(tmp_path / "log.csv")
    snapshots = run(tmp_path / "log.csv", tmp_path / "out")
    table = pd.read_csv(tmp_path / "out/diagnosis.csv", index_col="run")
    assert table.cause.to_dict() == {"'=walk": "unguided", "<b>": "improving", "short": "unknown"}
    assert table.best["<b>"] == pytest.approx(closing_in.cost.min())
    assert snapshots.groupby("run").size().to_dict() == {"'=walk": 6, "<b>": 6}
    assert "3 runs: 1 improving, 1 unguided, 1 unknown" in capsys.readouterr().out
    assert "<b>" not in (tmp_path / "out/report.html").read_text("utf-8")


def test_the_log_of_iohexperimenter_is_read_as_it_writes_it(tmp_path, pages):
    ioh = pytest.importorskip("ioh")
    problem, rng = ioh.get_problem(1, 1, 5), np.random.default_rng(1)
    logger = ioh.logger.Analyzer([ioh.logger.trigger.ALWAYS], root=str(tmp_path), store_positions=True)
    problem.attach_logger(logger)
    for narrowing in (1, 0.995):
        for step in range(800):
            problem(problem.optimum.x + narrowing**step * rng.uniform(-1, 1, 5))
        problem.reset()
    logger.close()
    run(next(tmp_path.glob("**/*.dat")), tmp_path / "out")
    assert pd.read_csv(tmp_path / "out/diagnosis.csv").cause.tolist() == ["unguided", "improving"]


def test_other_results_are_never_overwritten(tmp_path, log, pages):
    path = tmp_path / "log.csv"
    log.to_csv(path)
    first = run(path, tmp_path / "out")
    assert run(path, tmp_path / "out").equals(first)
    (tmp_path / "config.yaml").touch()
    for out, options in ((tmp_path / "out", ["--maximize"]), (tmp_path, [])):
        with pytest.raises(ValueError, match="holds other results"):
            run(path, out, *options)
    assert len(pages) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--period", "400"], "650 rows are too few"),
        (["--period", "0"], "period"),
        (["--decimal", "x"], "decimal"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, log, options, cause):
    log.to_csv(tmp_path / "log.csv")
    with pytest.raises(ValueError, match=cause):
        run(tmp_path / "log.csv", tmp_path / "out", *options)
    assert not (tmp_path / "out").exists()
