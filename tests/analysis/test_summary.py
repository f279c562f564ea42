import io
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from analysis.comparison import compare
from analysis.report.significance import tests_table as table_of_tests
from analysis.report.summary import summary_table
from analysis.report.table import Table
from analysis.wording import abbreviated, file_names


def runs(**problems):
    rows = [(p, s, cost) for p, own in problems.items() for s, costs in own.items() for cost in costs]
    return pd.DataFrame(rows, columns=["problem", "setting", "cost"])


SIX = np.arange(6.0)
EXAMPLE = runs(
    p={"a": SIX + 10, "b": SIX, "c": SIX + 10.5},
    q={"a": SIX * 1e-7, "b": SIX + 3342, "c": SIX[:2]},
)


def test_a_summary_by_hand():
    table = summary_table(compare(EXAMPLE, control="a"), "error")
    cells = table.frame.set_index("problem").map(lambda cell: cell.replace("\xa0", " "))
    assert cells.to_dict("index") == {
        "p": {"a": "12.5±1.9", "b": "2.50±1.9 +", "c": "13.0±1.9 ="},
        "q": {"a": "2.50e-7±1.9e-7", "b": "3344±1.9 −", "c": "0.500±0.71 ?"},
        "+/=/−/?": {"a": "control", "b": "1/0/1/0", "c": "0/1/0/1"},
        "mean rank": {"a": "1.50", "b": "2.00", "c": "2.50"},
    }
    assert table.bold == {(0, 2), (1, 1)} and r"\textbf{2.50$\pm$1.9~+}" in table.latex()
    stored = pd.read_csv(io.StringIO(table.csv())).set_index(["problem", "setting"])
    assert stored.loc[("q", "b"), ["mean", "against the control"]].tolist() == [3344.5, "worse"]


def test_a_summary_of_medians_shows_how_large_costs_differ_and_where_a_setting_did_not_run():
    table = runs(p={"a": [1234567, 1234568, 9e9], "b": [1234571] * 3}, q={"a": [np.inf] * 3})
    assert summary_table(compare(table), "cost", by_median=True).frame.values.tolist() == [
        ["p", "1234568", "1234571"],
        ["q", "∞", "–"],
    ]


@pytest.mark.parametrize(
    ("names", "heading", "short"),
    [
        (["bbob function=1", "bbob function=2"], "bbob function", ["1", "2"]),
        (["selector=pm", "selector=dmab selector.c=2"], "", ["pm", "dmab c=2"]),
        (["Ours", "selector=pm", "selector=dmab"], "", ["Ours", "pm", "dmab"]),
        (["a=x population=5", "a=y population=9"], "", ["x population=5", "y population=9"]),
        (["pm", "selector=pm", "selector=dmab"], "", ["pm", "selector=pm", "selector=dmab"]),
        (["f.cnf", "g.cnf"], "", ["f.cnf", "g.cnf"]),
    ],
)
def test_names_lose_what_they_share_and_stay_apart(names, heading, short):
    assert abbreviated(names) == (heading, short)


def test_files_have_plain_names_of_their_own():
    assert list(file_names(["A b", "a/b", "a_b", "a-b-2", "..", "A b"]).values()) == [
        "a-b",
        "a-b-2",
        "a-b-3",
        "a-b-2-2",
        "unnamed",
    ]


def wide_tables():
    rng = np.random.default_rng(0)
    long_names = [
        f"operators=[rand/1-0.5-0.9,best/1-0.{k}-0.1] selector=dmab selector.c=0.{k}_W" for k in range(8)
    ]
    for names in (long_names, [f"λ & μ {k} 100% #$" for k in range(8)]):
        costs = {f"bbob function={p}": {s: rng.lognormal(-20, 3, 6) for s in names} for p in range(24)}
        comparison = compare(runs(**costs), control=names[0])
        yield summary_table(comparison, "error")
        yield table_of_tests("tests", comparison.pairs, "", False)
        yield Table("ranks", comparison.ranks.reset_index(), "")
        yield Table("all", comparison.summary, "")


def test_a_long_and_wide_table_is_cut_up_and_loses_no_cell():
    frame = pd.DataFrame(10_000 + np.arange(3000).reshape(150, 20)).map("n{}".format)
    latex = Table("t", frame, "").latex()
    assert set(re.findall(r"n\d+", latex)) == set(frame.values.ravel())
    assert max(piece.count(r"\\") for piece in latex.split(r"\toprule")) < 64


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_wide_tables_compile_and_fit_an_articles_page(tmp_path):
    body = "\\clearpage\n".join(table.latex() for table in wide_tables())
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "a.tex").write_text(document, "utf-8")
    ended = subprocess.run(["pdflatex", "-halt-on-error", "a.tex"], cwd=tmp_path, capture_output=True)
    assert ended.returncode == 0 and not re.findall(rb"Overfull.*", ended.stdout)
