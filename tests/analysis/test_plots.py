import io
import math

import matplotlib
import numpy as np
import pandas as pd
import pytest

from analysis import plots, wording
from analysis.plots import style, timeline
from analysis.plots.epochs import Moments
from analysis.report.logged_runs import log_page
from analysis.report.one_run import write_controller_page
from analysis.tables import Wanted
from analysis.tables.runs import LoggedRun
from aos import AlwaysMoving, Controller, Fixed

ODD = r"<b>$x_1 \nosuch$"


@pytest.fixture(scope="module")
def history():
    """80 steps at θ = 0, of which 60 go to "spread"; then 80 at π/2, all to the odd name."""
    controller = Controller(["spread", ODD], angle=AlwaysMoving(epochs=2), seed=1)
    for step in range(160):
        operator = controller.ask(["spread" if step < 60 else ODD], progress=step / 160)
        quality, diversity = (-1.0, 4.0) if operator == "spread" else (2.0, -1.0)
        controller.tell(operator, quality, diversity_gain=diversity)
    return controller.history()


def test_epochs_follow_the_angle_and_their_shares_are_the_calls_made(history):
    moments = Moments(history)
    epochs = moments.epochs()
    assert moments.operators == [ODD, "spread"]
    assert moments.edges(epochs).tolist() == [0, 80, 160]
    assert moments.shares(epochs).tolist() == [[0.25, 0.75], [1, 0]]


def test_the_compass_has_diversity_across_quality_up_and_the_arrow_along_theta(history):
    first, last = plots.compass(history).axes
    assert np.asarray(last.collections[0].get_offsets()).tolist() == [[-0.25, 1], [1, -0.5]]
    assert first.texts[0].xy == pytest.approx((0.8, 0)) and last.texts[0].xy == pytest.approx(
        (0, 0.8), abs=1e-6
    )


@pytest.mark.parametrize("draw", [plots.shares, plots.credit, plots.compass])
def test_a_user_can_save_a_figure_with_any_name_in_it_and_keeps_their_own_style(history, draw):
    before = dict(matplotlib.rcParams.copy())
    figure = draw(history)
    figure.savefig(io.BytesIO(), format="png")  # as mathematics, the name would not parse
    assert ODD in [text.get_text() for text in figure.findobj(matplotlib.text.Text)]
    assert dict(matplotlib.rcParams.copy()) == before


def test_a_users_own_loop_gets_a_page_also_after_its_pool_changed(tmp_path):
    controller = Controller(["old", ODD], seed=1)
    for step in range(200):
        if step == 50:
            controller.remove("old")
            controller.add("new")
        operator = controller.ask([[ODD, "new"][step % 9 > 0]] if step > 50 else None)
        controller.tell(operator, 1e300 if operator == "new" else -1.0)
    write_controller_page(tmp_path / "page.html", controller.history())
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "Of 3 operators, new was used most" in page and "<b>" not in page and page.count("<svg") == 2


@pytest.mark.parametrize(
    ("given", "cause"), [(Controller([1, 2]).history(), "empty"), (Controller([1, 2]), "history()")]
)
def test_what_is_no_history_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        plots.shares(given)


@pytest.mark.parametrize(("rows", "figures"), [(1, 0), (100, 2), (900, 2)])
def test_a_collapsed_or_short_run_still_gets_its_diagnosis_page(tmp_path, rows, figures):
    run = LoggedRun(Wanted().choose(["x0", "f"]), seed=1)
    run.observe(np.ones((rows, 3)), np.full(rows, math.nan))
    log_page({"1": run}, ODD, [ODD]).write(tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    assert page.count("<svg") == figures and "<b>" not in page


def test_each_stretch_lies_in_its_own_lane_under_the_angle():
    trace = pd.DataFrame(
        {"evaluation": [1, 900], "cost": 1, "mean_cost": 1, "best": 1, "diversity": 1, "angle": 0}
    )
    stretches = pd.DataFrame({"start": [0, 300], "end": [300, 900], "regime": ["intensifying", "collapsed"]})
    *_, angle, lanes = timeline.timeline(trace, stretches).axes
    names = [label.get_text() for label in lanes.get_yticklabels()]
    boxes = [path.get_extents() for bars in lanes.collections for path in bars.get_paths()]
    assert angle.get_ylabel() == "θ"
    assert [[box.x0, box.x1, names[round(box.y0)]] for box in boxes] == stretches.values.tolist()


def test_numbers_and_angles_read_well():
    numbers = [12345.6, 0.012345, -3.0, 1e-9, math.inf, math.nan]
    assert list(map(wording.number, numbers)) == ["12,346", "0.01235", "−3", "1e−09", "∞", "–"]
    assert [wording.angle(theta) for theta in (0, math.pi / 4, 0.3 * math.pi, 0.6)] == [
        "0",
        "π/4",
        "3π/10",
        "0.6",
    ]


@pytest.mark.parametrize("stem", ["", "current-to-pbest/1-0."])
def test_no_name_in_the_compass_covers_another_or_a_dot(stem):
    rng, controller = (
        np.random.default_rng(1),
        Controller([f"{stem}{k:04}" for k in range(20)], angle=Fixed()),
    )
    for _ in range(2000):
        operator = controller.ask()
        gains = rng.normal(size=2) / 5 + 3 * operator.endswith("0007")
        controller.tell(operator, gains[0], diversity_gain=gains[1])
    figure = plots.compass(controller.history())
    figure.draw_without_rendering()
    for axes in figure.axes:
        boxes = [text.get_window_extent() for text in axes.texts if text.get_text()]
        dots = axes.transData.transform(axes.collections[0].get_offsets())
        assert len(boxes) >= 5 and all(box.count_overlaps(boxes) == 1 for box in boxes)
        assert not any(box.count_contains(dots) for box in boxes)


def test_costs_that_reach_zero_get_no_negative_decades():
    _, (axes,) = style.panels(1, 1, 3)
    axes.plot(costs := [1e4, 1, 1e-8, 0])
    axes.get_ylim()  # which settles the limits on the linear scale
    style.cost_scale(axes, "y", costs)
    low, high = axes.get_ylim()
    assert -1e-8 < low <= 0 and high >= 1e4
