import errno
import math
import shutil
import threading
from pathlib import Path

import pandas as pd
import pytest
import yaml

import aoslab.sweep.workers
from aoslab.results import ResultFolder, find
from aoslab.results.store import Store
from aoslab.sweep.one_seed import run_seed

FUNCTION = "problem=function problem.bounds=[-1,1] problem.dimension=2 problem.objective=mine."
VERSION_1 = Path(__file__).with_name("version-1")


@pytest.fixture
def seeds_run(monkeypatch):
    seeds = []

    def counted(store, header, seed, *others):
        seeds.append(seed)
        run_seed(store, header, seed, *others)

    monkeypatch.setattr(aoslab.sweep.workers, "run_seed", counted)
    return seeds


def test_raising_runs_adds_only_the_missing_seeds(run, contents, seeds_run):
    run("seed=2")
    assert "2 finished, 1 found from before" in run("runs=3").out
    assert seeds_run == [2, 1, 3]
    run("runs=3 out=whole")
    assert contents("out") == contents("whole")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("selector=pm", "selector=dmab, not pm"),
        ("selector=dmab selector.c=1", "selector.c=0.2, not 1"),
        ("selector=dmab budget=300", "budget=200, not 300"),
        ("-m selector=pm,dmab", "holds no sweep"),
    ],
)
def test_other_settings_never_enter_a_folder(run, refusal, line, words):
    run("selector=dmab")
    assert words in refusal(line)


def test_a_changed_input_file_never_enters_a_folder(run, refusal):
    Path("a.cnf").write_text("p cnf 2 1\n1 2 0\n")
    run("problem=dimacs problem.path=a.cnf")
    Path("a.cnf").write_text("p cnf 2 1\n2 1 0\n")
    assert "a.cnf has changed" in refusal("problem=dimacs problem.path=a.cnf runs=2")


def test_changed_code_of_the_users_never_enters_a_folder(run, refusal):
    run(f"{FUNCTION}sphere")
    Path("mine.py").write_text("def sphere(x): return 0")
    assert "the code of mine has changed" in refusal(f"{FUNCTION}sphere runs=2")


def test_a_folder_of_failures_alone_takes_the_mended_experiment_and_no_late_seed_of_the_old(run):
    run(f"{FUNCTION}Last", status=1)
    old = yaml.safe_load(Path("out/config.yaml").read_text())
    old["config"]["problem"]["objective"] = "math.fsum"
    run(f"{FUNCTION}sphere")
    with pytest.raises(ValueError, match="holds another experiment"):
        run_seed(Store(Path("out")), old, 2, lambda search: None)
    assert ResultFolder("out").seeds() == [1] and not Path("out/failures").exists()


def test_ctrl_c_keeps_finished_seeds_and_leaves_nothing_else(run, contents):
    assert "the same command runs the rest" in run(f"{FUNCTION}interrupted runs=2", status=130).err
    kept = contents("out")
    assert not [name for name in kept if "2" in name or name.startswith(".")]
    Path("mended").touch()
    run(f"{FUNCTION}interrupted runs=2")
    assert ResultFolder("out").seeds() == [1, 2] and contents("out")["best/1.txt"] == kept["best/1.txt"]


def test_a_full_disk_at_any_write_leaves_finished_seeds_whole(run, contents, monkeypatch):
    run("runs=2 out=whole")
    real_open, writes_left = Path.open, None

    def open_until_full(path, mode="r", *arguments, **keywords):
        nonlocal writes_left
        stream = real_open(path, mode, *arguments, **keywords)
        if "w" in mode and writes_left is not None and (writes_left := writes_left - 1) < 0:
            stream.close()  # the file is there, and empty
            raise OSError(errno.ENOSPC, "No space left on device")
        return stream

    monkeypatch.setattr(Path, "open", open_until_full)
    for writes in range(5):  # config.yaml, best, operators, snapshots, runs.csv
        run(f"out={writes}")
        writes_left = writes
        assert "No space left" in run(f"runs=2 out={writes}", status=1).err
        writes_left = None
        assert ResultFolder(str(writes)).seeds() == [1]
        run(f"runs=2 out={writes}")
        assert contents(str(writes)) == contents("whole")


def test_two_writers_on_one_folder_lose_no_seed_and_double_none(run, contents):
    run("runs=6 budget=40 out=whole")
    Path("out").mkdir()
    shutil.copy("whole/config.yaml", "out")
    header = yaml.safe_load(Path("whole/config.yaml").read_text())

    def write(seeds):
        for seed in seeds:
            run_seed(Store(Path("out")), header, seed, lambda search: None)

    writers = [threading.Thread(target=write, args=(seeds,)) for seeds in ([1, 2, 3, 4], [6, 5, 3, 4])]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert contents("out") == contents("whole")


def test_a_folder_of_format_version_1_still_opens():
    (folder,) = find([VERSION_1])
    assert folder.config["choices"]["selector"] == "dmab" and folder.seeds() == [1, 2]
    for row in folder.runs().itertuples():
        assert folder.table("traces", row.seed)["best"].iloc[-1] == row.best
        assert set(folder.table("operators", row.seed)["operator"]) == {"0035", "1111"}
        assert folder.table("snapshots", row.seed)["fd"].mean() == pytest.approx(row.fd)


def test_a_folder_of_format_version_1_still_gives_its_page(aos):
    shutil.copytree(VERSION_1, "old")
    assert aos("report old").status == 0
    assert "0035" in Path("old/report.html").read_text()


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        ("config.yaml", "format_version: 2", "format_version: 3", "upgrade"),
        ("config.yaml", "format_version: 2", "", "aos did not write"),
        ("config.yaml", "config:", "config: [", "is damaged"),
        ("config.yaml", "package_version: ", "package_version: 0.", "run by aoslab 0."),
        ("runs.csv", "\n1,", "\n1,about ", "not as aos wrote it"),
        ("runs.csv", ",", ";", "not as aos wrote it"),
        ("runs.csv", ",failures", ",failures,note", "not as aos wrote it"),
    ],
)
def test_a_newer_or_damaged_folder_is_refused(run, refusal, file, old, new, words):
    run()
    Path("out", file).write_text(Path("out", file).read_text().replace(old, new))
    assert words in refusal("runs=2")


def test_a_table_with_windows_line_ends_and_a_byte_order_mark_reads_the_same(run):
    run()
    before = ResultFolder("out").runs()
    Path("out/runs.csv").write_text(Path("out/runs.csv").read_text(), "utf-8-sig", newline="\r\n")
    pd.testing.assert_frame_equal(ResultFolder("out").runs(), before)


def test_runs_are_read_to_the_last_digit_also_as_a_spreadsheet_saves_them(run):
    run("keep=[] observer=none")
    costs = [math.sqrt(seed) * 100 for seed in range(1, 60)]
    header = Path("out/runs.csv").read_text().splitlines()[0]
    rows = [f"{seed},{cost!r},200,0.1,,,,0" for seed, cost in enumerate(costs, 1)]
    Path("out/runs.csv").write_bytes("\r\n".join([header, *rows, "", ""]).encode("utf-8-sig"))
    runs = ResultFolder("out").runs()
    assert runs["best"].tolist() == costs and runs["seed"].tolist() == list(range(1, 60))
