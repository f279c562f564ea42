"""No command overwrites what it did not write, and an upgrade breaks no command."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import aoslab
from analysis.report.table import Table
from aoslab.results.publishing import publish
from aoslab.sweep.running import run_sweep

VERSION_1 = Path(__file__).with_name("version-1")
LIKE_VERSION_1 = (
    "preset=compass problem.variables=30 problem.clauses=160 operators=[0035,1111] angle=always_moving "
    "impact.window=10 budget=300 runs=2"
)


def files_of(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def as_if_from_the_first_release(folder):
    page = Path(folder, "report.html")
    page.write_text(re.sub('<meta name="generator".*', "", page.read_text("utf-8")), "utf-8")
    Path(folder, ".report.json").unlink()


@pytest.mark.parametrize("name", ["report.html", "figures/curves.pdf", "tables/runs.tex"])
def test_a_report_leaves_a_folder_with_a_users_file_of_the_same_name_alone(aos, name):
    Path("paper", name).parent.mkdir(parents=True)
    Path("paper", name).write_text("mine")
    ended = aos(f"report {VERSION_1} --out paper")
    assert ended.status == 2 and f"{Path(name)} was not written by aos" in ended.err
    assert files_of("paper") == {Path("paper", name): b"mine"}


def test_a_study_is_refused_before_its_runs_if_its_page_could_not_be_written(aos):
    Path("report.html").write_text("mine")
    assert "was not written by aos" in aos("study dependency out=.").err and not list(Path().glob("runs*"))


def test_our_own_files_are_replaced_until_someone_edits_one(here):
    Path("notes.txt").write_text("mine")
    for content in b"one", b"two":
        publish(here, {"tables/a.tex": content, "report.html": content})
    assert Path("tables/a.tex").read_text() == "two"
    Path("tables/a.tex").write_text("two, with a caption")
    with pytest.raises(ValueError, match="has been edited"):
        publish(here, {"report.html": b"three", "tables/a.tex": b"three"})
    assert Path("report.html").read_text() == "two"


def test_the_first_releases_page_is_kept_beside_the_new_one(aos):
    shutil.copytree(VERSION_1, "old")
    aos("report old")
    as_if_from_the_first_release("old")
    Path("old/figures/curves.pdf").write_text("perhaps mine")
    assert aos("report old").status == 0
    assert Path("old/report-0.1.0/figures/curves.pdf").read_text() == "perhaps mine"
    assert Path("old/figures/curves.pdf").read_bytes().startswith(b"%PDF")


def test_a_diagnosis_by_the_first_release_does_not_block_the_same_command(aos):
    pd.DataFrame(np.random.default_rng(0).random((300, 2)), columns=["x0", "cost"]).to_csv("log.csv")
    aos("diagnose log.csv --seed 2")
    as_if_from_the_first_release("log-diagnosis")
    before = files_of("log-diagnosis")
    assert aos("diagnose log.csv").status == 0 and files_of("log-diagnosis") == before


def test_the_default_folder_differs_by_release(aos, monkeypatch):
    now = aos("run --cfg job").out
    monkeypatch.setattr("aoslab.sweep.plan.PACKAGE_VERSION", "0.1.0")
    assert aos("run --cfg job").out != now


def test_the_first_releases_fd_and_gd_are_marked_and_drawn_apart(aos):
    run_sweep([[*LIKE_VERSION_1.split(), "out=new"]], jobs=1)
    runs = aoslab.load(VERSION_1, "new")
    assert runs["kmeans_start"].tolist() == ["k-means++"] * 2 + ["random"] * 2
    assert runs["setting"].iloc[0] == "(aoslab 0.1.0)" != runs["setting"].iloc[2]
    assert runs["fd"].iloc[0] == 0.529362557843723
    assert "kmeans_start" in aoslab.load(VERSION_1, table="snapshots")
    assert "kmeans_start" not in aoslab.load("new")
    aos(f"report {VERSION_1} new")
    assert {"behaviour", "behaviour-0.1.0"} <= {file.stem for file in Path("comparison/figures").iterdir()}
    assert "cannot be compared" in aos(f"report {VERSION_1} --out alone").out


def test_a_file_named_like_a_formula_stays_text_in_the_exported_tables(aos):
    for name in "=1+1.cnf", "b.cnf":
        Path(name).write_text(f"c {name}\np cnf 1 1\n1 0\n")
    aos("run -m problem=dimacs problem.path=*.cnf selector=pm,dmab budget=9 keep=[] jobs=1 out=out")
    tables = [pd.read_csv(file, header=None, dtype=str) for file in Path("out/tables").glob("*.csv")]
    cells = {cell for table in tables for cell in table.stack().dropna()}
    assert "'=1+1.cnf" in cells and not any(cell.startswith("=") for cell in cells)


def test_only_text_that_a_spreadsheet_would_run_is_changed():
    frame = pd.DataFrame({"@a": ["+b", "-c", " =d", "e;=f", "-5", "0035", "g=h"], "x": -0.1 / 3})
    rows = [line.split(",") for line in Table("", frame, "").csv().splitlines()]
    assert [row[0] for row in rows] == ["'@a", "'+b", "'-c", "' =d", "e;'=f", "-5", "0035", "g=h"]
    assert float(rows[1][1]) == -0.1 / 3


def test_a_seeds_files_and_their_names_reach_the_disk_before_its_row(run, monkeypatch):
    forced, fsync = set(), os.fsync

    def spy(descriptor):
        if not Path("out/runs.csv").exists():
            forced.add(os.fstat(descriptor).st_ino)
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", spy)
    run()
    needed = [path for path in Path("out").rglob("*") if path.name != ".lock"]
    assert len(needed) == 10 and {path.stat().st_ino for path in needed} <= forced
