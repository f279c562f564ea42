import shlex

import pytest

from aoslab.cli import main
from aoslab.configuration import compose
from aoslab.results.advice import remedy


@pytest.mark.parametrize("finding", ["improving", "collapsed", "stuck", "no selection"])
@pytest.mark.parametrize(
    "setting",
    [
        "",
        "budget=null time_limit=1 angle=track angle.target=0.5",
        "operators=local_search",
        "preset=compass problem=cec2005 problem.function=10 angle=always_moving angle.epochs=4",
        "problem=cec2005 angle.theta=pi/2 population=500",
        "preset=generational algorithm=BLX-0.5-0-1",
    ],
)
def test_a_remedy_runs_on_the_same_problem_and_is_not_what_was_done(finding, setting):
    config = compose(setting.split())
    if found := remedy(finding, config, setting.split()):
        advised = compose(found.overrides)
        assert advised != config and advised["problem"] == config["problem"]
        assert (advised["budget"] == config["budget"]) or finding == "improving"
    else:
        assert setting == "operators=local_search"


def test_the_advised_command_can_be_pasted_and_finds_better(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my conf/angle").mkdir(parents=True)
    (tmp_path / "my conf/angle/greedy.yaml").write_text("_target_: aos.Fixed\ntheta: pi/2\n")
    setting = ["preset=compass", "problem=cec2005", "angle=greedy", "population=10", "seed=3"]
    errors = []
    for _ in range(2):
        assert main(["run", *setting, *([] if errors else ["--config-dir", "my conf"])]) == 0
        printed = capsys.readouterr().out
        assert "error" in printed.splitlines()[0] and "−3" not in printed
        errors.append(float(printed.splitlines()[1].split()[1]))
        setting = shlex.split(printed.partition(": aos run ")[2].splitlines()[0])
    assert errors[1] < errors[0] and "seed=3" in setting
