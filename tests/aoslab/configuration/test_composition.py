import re
import sys
from pathlib import Path

import pytest
import yaml

from aoslab.configuration.composition import compose
from aoslab.configuration.hydra_loader import Sources, own_sources
from aoslab.experiment import build, check
from aoslab.experiment.nodes import locate, parameters
from aoslab.keys import GROUPS, KEYS
from aoslab.results import ResultFolder

CHOICES = [(group, name) for group in GROUPS for name in own_sources().options(group)]
FUNCTION = "problem=function problem.objective=math.fsum problem.bounds=[0,1] problem.dimension=2"


def composed(line, sources=None):
    return compose(line.split(), sources)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def test_the_compass_preset_is_the_papers_controller():
    setup = build(composed("preset=compass"))
    controller = setup.controller
    parts = [controller.selector, controller.impact, controller.evaluation, controller.credit]
    parts += [setup.options["gain"], setup.options["replacement"]]
    assert [type(part).__name__ for part in parts] == [
        *("DynamicBandit", "MeanImpact", "Compass", "NormalisedCredit", "PopulationChange", "ReplaceOldest")
    ]
    assert controller.angle.theta == pytest.approx(0.785398)
    assert (setup.options["population_size"], len(controller.operators)) == (30, 20)


def test_the_generational_preset_brings_all_that_it_needs():
    config = composed("preset=generational algorithm=Heur-0.2-0.05-4")
    assert [operator.label for operator in build(config).controller.operators] == ["Heur-0.2-0.05-4"]
    assert (config["choices"]["replacement"], config["population"], config["budget"]) == ("all", 100, 100_000)


def test_the_command_line_wins_over_operators_and_they_over_the_preset():
    line = "preset=compass problem=cec2005 operators=generational"
    assert composed(line)["population"] == 100
    assert composed(f"{line} population=7")["population"] == 7
    assert composed(f"{line} replacement=worst")["choices"]["replacement"] == "worst"


@pytest.mark.parametrize(("problem", "label"), [("random_sat", "6011"), ("cec2005", "Reset-1")])
def test_a_problem_brings_operators_that_an_angle_can_steer(problem, label):
    pool = build(composed(f"problem={problem} angle=always_moving")).controller.operators
    assert label in [operator.label for operator in pool]


@pytest.mark.parametrize(
    ("selector", "stages"),
    [("dmab", ["mean", "compass", "normalised"]), ("payoff", ["last", "projection", "raw"])],
)
def test_a_selector_brings_its_stages_and_the_configuration_shows_them(selector, stages):
    choices = composed(f"selector={selector}")["choices"]
    assert [choices["impact"], choices["evaluation"], choices["credit"]] == stages


def test_a_key_of_a_part_that_was_brought_can_be_set():
    assert build(composed("selector=dmab impact.window=5")).controller.impact.window == 5


def test_a_problem_tunes_a_part_however_that_was_chosen():
    lines = ["", "impact=mean", "impact=max", "problem=cec2005", "impact=mean impact.window=4"]
    assert [composed(f"preset=compass {line}")["impact"]["window"] for line in lines] == [30, 30, 10, 10, 4]


def test_what_a_preset_tunes_does_not_leak_into_another_choice():
    write(
        "conf/preset/tuned.yaml",
        "brings: {selector: dmab, selector.c: 0.7, impact: max, population: 10}\n"
        "brings_for: {real: {population: 20}}",
    )
    sources = Sources("conf")
    tuned, other = composed("preset=tuned", sources), composed("preset=tuned selector=pm", sources)
    assert (tuned["selector"]["c"], tuned["choices"]["impact"], tuned["population"]) == (0.7, "max", 10)
    assert composed("preset=tuned selector=dmab", sources) == tuned
    assert "c" not in other["selector"] and other["choices"]["impact"] == "mean"
    assert composed("preset=tuned problem=cec2005", sources)["population"] == 20


@pytest.mark.parametrize(("group", "name"), CHOICES)
def test_every_file_names_a_part_with_the_parameters_that_it_gives(group, name):
    node = own_sources().choice(group, name)
    given = node.keys() - {"_target_", "brings", "brings_for", "kind"}
    assert given <= parameters(group, node["_target_"]).keys()
    for key, value in node.get("brings", {}).items():
        assert re.split("[.=]", key)[0] in (*GROUPS, *KEYS, "recipe")
        assert key not in GROUPS or value in own_sources().options(key) or locate(value)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("selector=dmba", "did you mean dmab?"),
        ("selecter=dmab", "did you mean selector?"),
        ("budjet=5", "did you mean budget?"),
        ("preset=compas", "did you mean compass?"),
        ("angle=pi/4", "angle.theta=pi/4"),
        ("selector=mine.np", "mine.np failed"),
        ("angle=up", "always_moving"),
        ("selector=dmab selector.C=1", "it has selector.c, selector.delta"),
        ("problem.path=a.cnf", "it is a key of problem=dimacs"),
        ("problem=dimacs", "problem.path is missing"),
        ("problem=dimacs problem.path=absent.cnf", "absent.cnf"),
        ("angle=fixed angle.theta=45", "degrees"),
        ("preset=generational angle=always_moving", "no angle can steer"),
        ("preset=generational angle.theta=0", "no angle can steer"),
        ("preset=generational algorithm=BLX-0.5", "is no algorithm"),
        ("algorithm=BLX-0.5-0.025-2", "generational"),
        ("problem=cec2005 operators=[0035]", "0035 needs a SAT problem"),
        ("operators=real", "needs a problem over real vectors"),
        ("operators=[35]", "'35' is no crossover code"),
        ("operators=[]", "empty"),
        ("operators=[0035", "cannot read"),
        ("selector=mine.Lost", "did you mean Last?"),
        ("selector=mine.Sorting", "it has no reset"),
        ("selector=absent.Last", "cannot import absent"),
        ("problem=mine.Sorting", "give the operators"),
        ("selector=pm,dmab", "add -m"),
        ("-m angle.theta=interval(0,1)", "no end of values"),
        ("-m jobs=1,2", "cannot vary jobs"),
        ("-m selector=dmab selector.c=0.1,-1", "selector.c must be at least 0"),
        ("budget", "key=value"),
        ("angle=guided observer=none", "reads the observer"),
        ("problem=cec2005 operators=[rand/3-0.5-0.9]", "write strategy-F-CR"),
        ("problem=cec2005 operators.CR=[0.5,2]", "CR must be from 0 to 1"),
        ("operators=de", "needs a problem over real vectors"),
        ("budget=null", "time_limit"),
        ("~observer", "observer=none"),
        ("population=1000000", "too large"),
        ("hydra/launcher=slurm", "submitit_slurm"),
        ("--config-dir absent", "not a folder"),
        ("--config-name absent", "given with --config-dir"),
        ("--runs 5", "there is no option --runs"),
        ("theta=0", "did you mean angle.theta?"),
        ("seeds=5", "did you mean runs?"),
        ("budget=10,000", "write budget=10000"),
        ("selector=Last", "module.Name"),
        ("angle=mine.sphere", "takes (progress, diversity)"),
        ("operators=[mine.sphere]", "takes (population, rng)"),
        ("out=mine.py", "is a file"),
        ("out=mine.py/below", "cannot create"),
        ("out=.", "is not empty"),
    ],
)
def test_a_mistake_gets_one_line_before_any_work(refusal, line, words):
    assert words in refusal(line)


@pytest.mark.parametrize(
    ("file", "line", "words"),
    [
        ("a.cnf", "a.cnf", "problem=dimacs problem.path=a.cnf"),
        ("a.cnf", "problem=a.cnf", "problem=dimacs problem.path=a.cnf"),
        ("conf/a.yaml", "conf/a.yaml", "--config-dir conf --config-name a"),
        ("conf/config.yaml", "--config-dir conf", "rename it, and start from it with --config-name"),
        ("conf/selector/pm.yaml", "--config-dir conf selector=pm", "pm.yaml has the name of one of"),
        ("analysis.py", "selector=analysis.Mine", "your analysis.py is hidden"),
    ],
)
def test_a_file_that_would_not_be_read_as_meant_is_refused(refusal, file, line, words):
    write(file, "budget: 5")
    assert words in refusal(line)


def test_another_programs_config_yaml_may_lie_beside_a_file_that_is_named():
    write("conf/config.yaml", "database: none")
    write("conf/short.yaml", "defaults: [config, _self_]\nbudget: 50")
    assert composed("", Sources("conf", "short"))["budget"] == 50


def context_of(group, name):
    """Overrides under which a choice can run."""
    if name in ("improve", "moves"):
        Path("walk.py").write_text(
            "def setup(path=None):\n"
            "    return dict(start=0, objective=abs, perturbations=[lambda x, rng: x + 1])\n"
        )
        sys.modules.pop("walk", None)
        return "problem=improve problem.setup=walk.setup"
    if group == "operators":
        is_sat = own_sources().choice(group, name)["_target_"].startswith("sat.")
        return "problem.variables=20" if is_sat else "problem=cec2005"
    Path("a.cnf").write_text("p cnf 2 1\n1 2 0\n")
    small = {"function": FUNCTION, "dimacs": "problem.path=a.cnf", "cec2005": "", "bbob": ""}
    return "preset=compass " + small.get(name, "problem.variables=20")


@pytest.mark.parametrize(("group", "name"), [*CHOICES, ("preset", "compass")])
def test_no_key_takes_a_wrong_type_and_no_value_gives_a_traceback(group, name):
    line = f"{context_of(group, name)} {group}={name}"
    config = composed(line)
    check(config)
    keys = set(KEYS) - {"out", "label"} if group == "preset" else {f"{group}.{key}" for key in config[group]}
    for key in keys - {f"{group}._target_", "problem.args"}:
        for value in ("word", "[[word]]", "nan", "0", "-1", "1e30"):
            try:
                check(composed(f"{line} {key}={value}"))
            except ValueError as error:
                assert "\n" not in str(error) and "Error" not in str(error), (key, value)
            else:
                assert value in ("0", "-1", "1e30"), f"{key}={value} was accepted"


@pytest.mark.parametrize("key", ["budget", "time_limit", "population", "offspring", "runs", "jobs"])
@pytest.mark.parametrize("value", ["0", "-2", "true", "1e400"])
def test_a_count_must_be_above_zero_and_finite(key, value):
    with pytest.raises(ValueError, match=f"^{key} must be"):
        composed(f"{key}={value}")


@pytest.mark.parametrize(("text", "theta"), [("pi/4", 0.785398163), ("1.5708", 1.570796327), ("0", 0)])
def test_theta_takes_radians_or_a_fraction_of_pi(text, theta):
    angle = build(composed(f"angle=fixed angle.theta={text}")).controller.angle
    assert angle(0.5, 0.5) == pytest.approx(theta, abs=1e-9)


def test_a_time_limit_alone_lifts_the_budget():
    assert composed("time_limit=2")["budget"] is None
    assert composed("time_limit=2 budget=1e5")["budget"] == 100_000


@pytest.mark.parametrize("line", ["operators=[0035,1111]", "--config-dir conf +experiment=codes"])
def test_a_code_stays_that_code_in_overrides_yaml_and_tables(run, line):
    write("conf/experiment/codes.yaml", "# @package _global_\noperators: [0035, 1111]\n")
    run(f"{line} selector=uniform")
    folder = ResultFolder("out")
    assert folder.config["operators"]["members"] == ["0035", "1111"]
    assert set(folder.table("traces", 1)["operator"]) == set(folder.table("operators", 1)["operator"])
    assert set(folder.table("traces", 1)["operator"]) == {"0035", "1111"}


def test_paths_need_no_quotes_and_stay_as_typed(run):
    write("café (1), b.cnf", "p cnf 2 1\n1 2 0\n")
    run("problem=dimacs 'problem.path=café (1), b.cnf' out=2024_01")
    assert ResultFolder("2024_01").config["problem"]["path"] == "café (1), b.cnf"


def test_a_users_file_chooses_and_the_command_line_still_wins():
    write(
        "conf/mine.yaml",
        "\ufeffdefaults: [config, override selector: dmab, _self_]\r\n"
        "selector: {gamma: 5}\r\nbudget: 1e3\r\npopulation: ${runs}\r\n",
    )
    config = composed("runs=8 selector.c=0.5", Sources("conf", "mine"))
    assert (config["selector"]["gamma"], config["selector"]["c"]) == (5, 0.5)
    assert (config["budget"], config["population"]) == (1000, 8)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("budget: [1", "mine.yaml is not YAML"),
        ("- budget", "must hold keys"),
        ("budget: 5", "put `config` first"),
        ("defaults: [config, _self_]\nbudjet: 5", "did you mean budget?"),
    ],
)
def test_a_broken_file_of_the_users_is_refused(refusal, text, words):
    write("conf/mine.yaml", text)
    assert words in refusal("--config-dir conf --config-name mine")


def test_cfg_job_prints_every_value_and_runs_nothing(run):
    config = yaml.safe_load(run("selector=dmab --cfg job").out)
    assert config["selector"]["gamma"] == 3 and config["choices"]["impact"] == "mean"
    assert not Path("out").exists()


def test_a_choice_on_hydras_search_path_brings_its_settings(here):
    (here / "far/selector").mkdir(parents=True)
    (here / "far/selector/bold.yaml").write_text("_target_: aos.DynamicBandit\nc: 3\nbrings: {population: 7}")
    (here / "mine.yaml").write_text(
        f"defaults: [config, override selector: bold, _self_]\nhydra: {{searchpath: ['file://{here}/far']}}"
    )
    config = compose([], Sources(".", "mine"))
    assert (config["choices"]["selector"], config["selector"]["c"], config["population"]) == ("bold", 3, 7)
