"""What a notebook shows of each kind of object."""

import numpy as np
import pandas as pd
import pytest

from analysis import Observer, plots
from analysis.comparison import compare
from aos import Controller
from ea import evolve, improve, minimize
from ea.real import cec2005, paper_operators


def test_a_controller_shows_its_most_used_operators_with_their_names_as_text():
    controller = Controller([*map(str, range(30)), "<script>"], seed=1)
    assert "31 operators, 0 calls" in controller._repr_html_()
    for _ in range(1000):
        operator = controller.ask()
        controller.tell(operator, float(operator == "<script>"))
    shown = controller._repr_html_()
    assert "<script>" not in shown and shown.split("<tbody>")[1].split("<th>")[1].startswith("&lt;script&gt;")
    assert "The first 12 of 31 rows" in shown


def test_a_search_shows_its_best_and_an_observer_its_diagnosis():
    observer = Observer()
    assert "no snapshot yet" in observer._repr_html_()
    result = evolve(cec2005(1, 10), paper_operators(), budget=2000, seed=1, observer=observer)
    assert f"{result.fun:.10g}, after 2,000 evaluations" in result._repr_html_()
    assert "BLX" in result._repr_html_() and "<th>fd</th>" in observer._repr_html_()


def test_the_other_results_show_why_they_ended():
    def lengthen(text, rng):
        return text + "<"

    for result in (
        improve("<b>" * 500, len, [lengthen], budget=20, seed=1),
        minimize(lambda x: x @ x, [(-1, 1)] * 2, budget=50, seed=1),
    ):
        shown = result._repr_html_()
        assert result.message in shown and "<b>" not in shown and len(shown) < 4000


def test_a_comparison_shows_its_verdict():
    table = pd.DataFrame(
        {"problem": "p", "setting": ["old", "new"] * 5, "cost": [9, 4, 8, 5, 7, 3, 9, 6, 8, 4]}
    )
    assert "new is best" in compare(table)._repr_html_()


def test_convergence_curves_are_medians_and_a_run_that_has_ended_keeps_its_best():
    def trace(*bests):
        return pd.DataFrame({"evaluation": 1 + np.arange(len(bests)), "best": bests})

    figure = plots.convergence({"a": [trace(9, 7, 1), trace(8, 2), trace(5, 5, 5)], "b": trace(9, 9, 9)})
    assert [line.get_ydata().tolist() for line in figure.axes[0].lines] == [[8, 5, 2], [9, 9, 9]]
    assert plots.convergence(trace(3, 1)).axes[0].lines[0].get_ydata().tolist() == [3, 1]
    with pytest.raises(ValueError, match="a trace is a table"):
        plots.convergence([1, 2])
