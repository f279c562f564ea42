import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aoslab
from analysis.comparison import compare
from analysis.comparison.effects import effects
from analysis.report.tuning import Trials, gain, tuning_page
from aoslab.configuration.composition import compose
from aoslab.configuration.hydra_loader import Sources, own_sources
from aoslab.results.store import identity
from aoslab.tuning.best import best_yaml
from aoslab.tuning.race import Race, Run
from aoslab.tuning.ranges import Choices, Numbers
from aoslab.tuning.request import Request

PLANTED = """
from ea import Brood

def step(population, rng, size=1e-4, back=False):
    row = population.best_row
    return Brood((row + size * (row if back else rng.normal(size=len(row))))[None])
"""
SMALL = "problem=bbob problem.dimension=2 budget=60 population=5 jobs=1 runs=1"


def request(line, test="", sources=None):
    return Request(line.split(), test.split(), sources or own_sources())


class Bowl:
    ranges = (Numbers("x", 0.0, 1.0), Numbers("idle", 1, 9), Choices("kind", ("a", "b", "c")))

    def suggest(self, trial):
        return {one.key: one.suggest(trial) for one in self.ranges}


def race_in_a_bowl(seed, trials=48):
    def run(trials, cases):
        for trial in trials:
            for case in cases:
                cost = (
                    abs(trial.values["x"] - 0.7) + 0.3 * (trial.values["kind"] != "b") + rng.normal(0, 0.05)
                )
                trial.runs[case] = Run(1000**case.problem * cost - 50 * case.problem)

    rng, race = np.random.default_rng(seed), Race(Bowl(), run, problems=3, seeds=6, seed=seed)
    race.go({"x": -1.0, "idle": 1, "kind": "a"}, trials)
    return race


@pytest.mark.parametrize("seed", range(3))
def test_a_race_finds_a_planted_best_with_under_half_of_its_trials_runs(seed):
    race = race_in_a_bowl(seed)
    assert race.winner.values["kind"] == "b" and race.winner.values["x"] == pytest.approx(0.7, abs=0.06)
    assert race.is_complete(race.winner) and len(race.runs()) < 49 * 18 / 2


def test_a_score_is_a_runs_place_on_its_problem_and_the_sooner_solution_wins():
    race = race_in_a_bowl(0, trials=3)
    for trial, runs in zip(race.trials, [(5, 9e9), (1, 8e9), (0, 1e9), (0, 1e9)], strict=True):
        trial.runs = {
            (problem, 0): Run(cost, math.nan if cost else 9 - trial.number)
            for problem, cost in enumerate(runs)
        }
    assert (4 * race.scores()).tolist() == [3.5, 2.5, 1.25, 0.75]


def test_effects_tell_a_key_that_matters_from_one_that_only_moved_with_it():
    rng = np.random.default_rng(0)
    x = rng.random(200)
    values = pd.DataFrame(
        {"x": x, "follower": x + rng.normal(0, 0.2, 200), "rare": np.where(x > 0.5, 1.0, np.nan)}
    )
    curves = effects(values, x)
    assert np.ptp(curves["x"]) > 0.85 and np.ptp(curves["follower"]) < 0.05 and np.ptp(curves["rare"]) == 0


@pytest.mark.parametrize(
    ("weight", "finding"), [(1, "predicts a trial's score well"), (0, "does not predict")]
)
def test_the_page_says_whether_the_plane_predicts_the_score(weight, finding):
    fd, gd, noise = np.random.default_rng(0).random((3, 50))
    results = pd.DataFrame(
        {"runs": 1, "score": weight * fd + 0.1 * noise, "fd": fd, "gd": gd, "outcome": "dropped"}
    )
    page = tuning_page(Trials(results, pd.DataFrame({"key": noise}), []), {}, "start", "tuned", [], [])
    assert page.verdict[0].startswith("No gain") and finding in page.verdict[-1]


def test_a_gain_is_called_where_there_is_none_no_more_often_than_the_level():
    rng = np.random.default_rng(1)
    table = pd.DataFrame({"problem": np.repeat(["p", "q", "r"], 20), "setting": ["start", "tuned"] * 30})
    headlines = [gain(compare(table.assign(cost=rng.random(60)), "start"), "tuned")[0] for _ in range(200)]
    assert 1 <= sum(not headline.startswith("No clear gain") for headline in headlines) <= 10


def test_ranges_are_read_as_hydra_writes_them_and_know_which_keys_are_whole():
    asked = request(
        "selector=pm,dmab selector.power=interval(1,8) selector.c=tag(log,interval(0.01,2)) selector.power=3 "
        "angle.theta=interval(0,pi/2) population=range(10,41,10) selector.exploration=interval(0,1)"
    )
    assert asked.ranges == [
        Choices("selector", ("pm", "dmab")),
        Numbers("selector.power", 1, 8),
        Numbers("selector.c", 0.01, 2, is_log=True),
        Numbers("angle.theta", 0, math.pi / 2),
        Numbers("population", 10, 40, 10),
        Numbers("selector.exploration", 0, 1),
    ]
    assert [type(one.low) for one in asked.ranges[1:]] == [int, float, float, int, float]
    start = asked.start()
    assert start["selector.power"] == 3 and start["angle.theta"] == math.pi / 2 and "selector.c" not in start


def test_the_test_keeps_what_fits_of_the_training_problems_and_gets_other_seeds():
    asked = request(
        "suite=bbob problem.dimension=2 problem.instance=3 population=5,9 runs=2", "suite=cec2005"
    )
    configs = [asked.setting({}, overrides).config for overrides in asked.tests]
    assert [config["problem"]["function"] for config in configs] == list(range(1, 26))
    assert {(c["problem"]["dimension"], c["seed"], c["runs"]) for c in configs} == {(2, 3, 10)}


@pytest.mark.parametrize(
    "line",
    [
        "preset=compass selector=mine.Last selector.back=1,2 operators=[0035,1111] angle.theta=pi/4",
        "preset=generational algorithm=BLX-0.5-0.025-2 time_limit=3 population=50,90",
        "problem=bbob operators=de operators.F=[0.5] selector=bold selector.power=2,3",
    ],
)
def test_best_yaml_gives_the_very_setting(line):
    for folder in ("conf/selector", "out"):
        Path(folder).mkdir(parents=True)
    Path("conf/selector/bold.yaml").write_text("_target_: aos.ProbabilityMatching\nbrings: {impact: max}")
    asked = request(line, sources=Sources("conf"))
    setting = asked.setting({one.key: one.extremes[-1] for one in asked.ranges}, asked.problems[0])
    Path("out/best.yaml").write_text(best_yaml(setting, "tuned", asked.sources))
    assert identity(compose([], Sources("out", "best"))) == identity(setting.config)


def test_another_choice_drops_the_parameters_in_best_yaml_that_it_lacks():
    asked = request("problem=bbob selector=dmab selector.c=1,2")
    Path("best.yaml").write_text(
        best_yaml(
            asked.setting({"selector.c": 2}, ["problem=bbob", "problem.instance=3"]), "tuned", asked.sources
        )
    )
    config = compose(["selector=pm", "problem=cec2005"], Sources(".", "best"))
    assert "c" not in config["selector"] and "instance" not in config["problem"]
    with pytest.raises(ValueError, match="has no key selector.c"):
        compose(["selector=pm", "selector.c=1"], Sources(".", "best"))


def test_a_tuning_finds_a_planted_step_tests_it_on_new_problems_and_resumes(aos):
    Path("planted.py").write_text(PLANTED)
    line = (
        f"tune {SMALL} problem.function=1 problem.instance=1,2,3 operators=planted.step replacement=worst "
        "operators.size=tag(log,interval(1e-5,1e3)) operators.back=true,false "
        "--test problem.instance=4,5 runs=6"
    )
    first = aos(f"{line} trials=16 out=out")
    assert first.status == 0 and first.out.startswith("Tuning gained"), first
    found = compose([], Sources("out", "best"))["operators"]
    assert 0.05 < found["size"] < 5 and found["back"] is False
    tested = aoslab.load("out")
    assert set(tested["setting"]) == {"start", "tuned"} and set(tested["problem.instance"]) == {4, 5}
    assert set(tested["seed"]) == set(range(2, 8)) and "training used too" not in first.out
    trials = pd.read_csv("out/tables/trials.csv")
    assert len(trials) == 17 and set(trials["outcome"]) >= {"winner", "dropped"}

    again = aos(f"{line} trials=16 out=out")
    assert "finished" not in again.out and again.out.splitlines()[:3] == first.out.splitlines()[:3]
    assert "found from before" in aos(f"{line} trials=18 out=out").out
    assert aos(f"{line} budget=80 trials=18 out=out").out.count("Tuning gained") == 1
    assert "holds another tuning" in aos(f"{line.replace('1e3', '1e2')} out=out").err
    assert "holds a tuning" in aos("report out").err


def test_without_test_problems_the_verdict_says_so_and_a_failing_trial_stops_no_other(aos):
    Path("failing.py").write_text(PLANTED.replace("    row =", "    assert not back\n    row ="))
    searched = "operators=failing.step operators.size=0.0001,0.5 operators.back=true,false"
    ended = aos(f"tune {SMALL} problem.function=1 replacement=worst {searched} trials=12 out=out")
    assert (
        ended.status == 1 and "1 problem that training used too" in ended.out and "runs failed" in ended.out
    )
    assert "The tuned setting is operators.size=0.5 operators.back=False" in ended.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("selector=pm", "give a key to search"),
        ("budget=100,200", "budget cannot be tuned"),
        ("selector=pm selector.c=1,2", "it is a key of selector=dmab"),
        ("'selector.exploration=interval(0,2)'", "selector.exploration"),
        ("'selector.exploration=interval(1,0)'", "from a lower number"),
        ("'selector.exploration=tag(log,interval(0,1))'", "both above 0"),
        ("'selector.exploration=interval(0,'", "cannot read"),
        ("population=5,9 --test selector=pm", "takes only problems"),
        ("population=5,9 --test problem.functon=2", "has no key problem.functon"),
        ("population=5,9 --test problem.function=30", "function"),
        ("population=5,9 --test seed=1", "seeds that training does not use"),
        ("population=5,9 trials=0", "trials"),
        ("population=5,9 --trials 3", "no option --trials"),
        ("population=5,9 out=.", "is not empty"),
    ],
)
def test_a_mistake_gets_one_line_before_any_run(aos, line, cause):
    ended = aos(f"tune problem=bbob out=out {line}")
    assert ended.status == 2 and cause in ended.err and ended.err.count("\n") == 1, ended.err
    assert not Path("out").exists()
