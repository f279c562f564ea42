import math
from itertools import product

import numpy as np
import pandas as pd
import pytest

from aoslab.cli import main
from aoslab.studies import control_claims, dependency, dependency_claims, dependency_figures, dynamic_control
from aoslab.studies.claims import Claim, Part
from aoslab.studies.control_claims import BINS, Cell, Runs

RAMP, STEPS = (np.arange(BINS) + 0.5) / BINS, np.arange(BINS) // 10
ANGLES = {
    **{"0": 0 * RAMP, "pi/4": 0 * RAMP + 0.5, "pi/2": 0 * RAMP + 1},
    **{"always_moving from 0": STEPS % 2, "always_moving from pi/2": 1 - STEPS % 2},
    **{"angle_increase": STEPS / 5, "angle_decrease": 1 - STEPS / 5},
    **{"linear_increase": RAMP, "linear_decrease": 1 - RAMP},
}


def verdicts(claims):
    return {claim.letter: claim.verdict for claim in claims}


@pytest.mark.parametrize(
    ("passes", "verdict"),
    [
        ([8], "holds"),
        ([7], "partly"),
        ([5], "partly"),
        ([4], "does not"),
        ([10, 0], "partly"),
        ([4, 0], "does not"),
    ],
)
def test_a_verdict_follows_from_the_cases_that_pass(passes, verdict):
    assert Claim("a", "", [Part("", np.arange(10) < passed, "", 0) for passed in passes]).verdict == verdict


def world(behave):
    """Invented results, in which `behave` gives entropy and one favourite operator from θ / (π/2)."""
    cells = {}
    for cell in map(Cell._make, product("FG", ["pm", "dmab"], ["mean", "max"], ANGLES)):
        entropy, favourite, share = behave(cell, ANGLES[cell.schedule])
        shares = {"0011": np.full(6, 1 - share), favourite: np.full(6, share)}
        curves = [
            np.tile(curve, (10, 1)) for curve in (entropy, entropy, ANGLES[cell.schedule] * math.pi / 2)
        ]
        cells[cell] = Runs(*curves, shares)
    return control_claims.Results(cells)


def as_the_paper_says(cell, theta):
    threshold = {"F": 0.3, "G": 0.7}[cell.formula] + 0.15 * (cell.schedule == "linear_increase")
    stuck = cell[1:3] == ("pm", "mean") and "moving" in cell.schedule
    misses = (cell.selector, cell.schedule) == ("pm", "angle_decrease")
    favourite = "1111" if theta[-1] > 0.5 or misses else "6011"
    return (theta < threshold) * (1.0 - stuck), favourite, 0.9 if cell.selector == "dmab" else 0.4


def test_every_rule_of_the_first_study_passes_in_a_world_that_is_as_the_paper_says():
    assert set(verdicts(control_claims.claims(world(as_the_paper_says))).values()) == {"holds"}


def test_the_rules_fail_where_entropy_follows_the_angle_smoothly_and_no_operator_is_found():
    found = verdicts(control_claims.claims(world(lambda cell, theta: (1 - theta, "2455", 0.5))))
    assert found == dict.fromkeys("abcef", "does not") | {"d": "holds", "g": "partly", "h": "partly"}


def test_entropy_that_moves_against_the_angle_does_not_follow_it():
    assert verdicts(control_claims.claims(world(lambda cell, theta: (theta, "6011", 0.5))))["d"] == "does not"


def invented_means(as_claimed):
    rng, rows = np.random.default_rng(0), {}
    for function, names in dependency.ALGORITHMS.items():
        for name in names:
            kind, value, rate, _ = name.split("-")
            lift = 4 * float(rate) + 0.05 * float(value) + 0.03 * (kind == "Arth") + function / 50
            fd, gd = lift + rng.normal(0, 0.001, 2) + [0.1 if function == 9 else -0.1, 0]
            rows[function, name] = (fd, gd, 5 * fd) if as_claimed else rng.random(3)
    means = pd.DataFrame(rows, index=["fd", "gd", "log_error"]).T.sort_index()
    noise = rng.normal(2, 0.01 if as_claimed else 1, 20)
    entropies = pd.DataFrame(
        {"evaluation": [100, 200] * 10, "fitness_entropy": noise, "distance_entropy": noise}
    )
    return dependency_claims.Results(means, entropies)


def test_every_rule_of_the_second_study_passes_as_the_paper_says_and_its_six_figures_are_drawn():
    results = invented_means(as_claimed=True)
    assert set(verdicts(dependency_claims.claims(results)).values()) == {"holds"}
    blocks = [block for section in dependency_figures.sections(results) for block in section.blocks]
    assert sum(hasattr(block, "figure") for block in blocks) == 6


def test_noise_has_no_niches_and_no_landscape(monkeypatch):
    monkeypatch.setattr(dependency_claims, "forest", lambda known, values, wanted: 0)  # no verdict uses it
    found = verdicts(dependency_claims.claims(invented_means(as_claimed=False)))
    assert [found[letter] for letter in "afgh"] == ["does not"] * 4


def test_the_second_study_has_the_papers_336_algorithms_on_f4_and_f18():
    assert len(set(dependency.ALGORITHMS[4])) == len(set(dependency.ALGORITHMS[18])) == 336


def test_the_first_study_runs_from_a_file_to_its_verdicts(tmp_path, capsys, monkeypatch):
    clauses = np.random.default_rng(0).integers(1, 21, (90, 3)) * np.random.default_rng(1).choice(
        [-1, 1], (90, 3)
    )
    file = tmp_path / "a (1).cnf"
    file.write_text("p cnf 20 90\n" + "".join(f"{a} {b} {c} 0\n" for a, b, c in clauses))
    monkeypatch.setattr(dynamic_control.control_figures, "sections", lambda results: [])
    assert (
        main(["study", "dynamic-control", str(file), "runs=1", "budget=600", "jobs=1", f"out={tmp_path}"])
        == 0
    )
    assert capsys.readouterr().out.startswith("Of the paper's 8 claims")
    assert pd.read_csv(tmp_path / "tables/verdicts.csv")["verdict"][4] != "does not"  # 6011 at θ = 0


@pytest.mark.parametrize(
    ("word", "cause"),
    [
        ("scale=big", "quick or paper"),
        ("run=3", "no key run"),
        ("runs=0", "runs must"),
        ("runs=x", "whole"),
        ("f.cnf", "no files"),
    ],
)
def test_bad_input_gets_one_line_before_any_work(tmp_path, capsys, word, cause):
    assert main(["study", "dependency", word, f"out={tmp_path / 'out'}"]) == 2
    assert cause in capsys.readouterr().err and not (tmp_path / "out").exists()
