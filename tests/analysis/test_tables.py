import csv
import gzip
import math
import os
import threading
from unittest import mock

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.tables import Wanted, read_log
from analysis.tables.parts import Untidy

PLAIN = "x0,x1,cost\n0.5,-2,1234.5\n1e-3,4,7\n"
POSITIONS, VALUES = [[0.5, -2], [0.001, 4]], [1234.5, 7]


class Collected:
    def __init__(self, columns):
        self.positions, self.costs = np.empty((0, len(columns.gene_names))), np.empty(0)

    def observe(self, positions, costs):
        self.positions, self.costs = np.vstack([self.positions, positions]), np.append(self.costs, costs)


def read_table(path, decimal=None, **wanted):
    """The log's first run, with the `log` itself."""
    log = read_log(path, Collected, Wanted(**wanted), decimal)
    run = next(iter(log.runs.values()))
    run.values, run.log = -run.costs if log.columns.maximize else run.costs, log
    run.genes, run.objective = log.columns.gene_names, log.columns.objective_name
    return run


@pytest.fixture
def read(tmp_path):
    def read(content, name="log.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


SAME_TABLE = {
    "plain": PLAIN,
    "tabs": PLAIN.replace(",", "\t"),
    "semicolons": PLAIN.replace(",", ";"),
    "decimal commas": PLAIN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": 'x0,x1,cost\n"0,5",-2,"1234,5"\n1e-3,4,7\n',
    "thousands": 'x0,x1,cost\n0.5,-2,"1,234.5"\n1e-3,4,7\n',
    "thousands and decimal commas": "x0;x1;cost\n0,5;−2;1.234,5\n1,00E-03;4;7\n",
    "byte-order mark and CRLF": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "CR and no last newline": PLAIN.replace("\n", "\r").strip(),
    "empty rows": "\n,,\n" + PLAIN.replace("\n", "\n,,\n\n"),
    "title": 'Run 3, the "cost of x0; and more\nsep=,\ncost,12\n\n' + PLAIN,
    "title in Latin-1": "Résultats\n".encode("latin-1") + PLAIN.encode(),
    "case and spaces": " X 0 , X1, Cost \n 0.5, -2 ,1234.5\n1e-3,4,7\n",
    "from x1, out of order": "y,x2,x1\n1234.5,-2,0.5\n7,4,1e-3\n",
    "index and generation": ",gen,x0,x1,f\n0,1,0.5,-2,1234.5\n1,1,1e-3,4,7\n",
    "notes over two lines": 'x0,x1,objective,note\n0.5,-2,1234.5,"a,\nb"\n1e-3,4,7,\n',
    "empty last columns": PLAIN.replace("\n", ",,\n"),
    "numpy.savetxt": "# x0 x1 cost\n  0.5  -2 1234.5 \n# half way\n1e-3 4 7\n",
    "quotes after spaces": 'x0, "x1", note, cost\n0.5, "-2", "a, b", 1234.5\n1e-3, 4, "", 7\n',
    "quotes within notes": 'x0,x1,cost,note\n0.5,-2,1234.5,5" disk\n\n1e-3,4,7,"fast" mode\n',
    "a note that looks like rows": 'x0,x1,cost,note\n0.5,-2,1234.5,"""a"",\n\n9,9,9,\n# b"\n1e-3,4,7,\n',
    "a note in Latin-1": "x0,x1,cost,note\n0.5,-2,1234.5,é\n1e-3,4,7,\n".encode("latin-1"),
    "empty last cells in some rows": 'x0,x1,cost\n0.5,-2,1234.5, ,""\n1e-3,4,7\n',
    "a comment as wide as a row": "id,x0,x1,cost\na,0.5,-2,1234.5\n# b,9,9,9\nc,1e-3,4,7\n",
    "compressed": gzip.compress(PLAIN.encode()),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_a_table_reads_alike_however_it_was_saved(read, form):
    table = read(SAME_TABLE[form], "log")
    assert (table.positions.tolist(), table.values.tolist()) == (POSITIONS, VALUES)


@given(
    st.lists(st.tuples(st.floats(allow_nan=False, allow_infinity=False), st.floats()), max_size=5),
    st.sampled_from([",.", ",,", ";,", ";.", "\t.", "\t,"]),
)
def test_any_floats_come_back_exactly(tmp_path_factory, rows, marks):
    frame = pd.DataFrame([*rows, (0.5, 1.0)], columns=["x0", "cost"])
    path = tmp_path_factory.mktemp("table") / "log.csv"
    frame.to_csv(path, sep=marks[0], decimal=marks[1])
    table = read_table(path)
    np.testing.assert_array_equal(np.column_stack([table.positions, table.values]), frame)


CELLS = [
    "1",
    "-2.5",
    "3,5",
    " 4 ",
    "1e400",
    "nan",
    "NA",
    "",
    '"7"',
    '"a',
    'b"',
    "# c",
    "Total",
    "1.234",
    "0x1",
    "1_0",
    "nan(1)",
    '"1"2',
]


@settings(max_examples=300)
@given(
    st.sampled_from(["", "\n\n", "\ufeffA title\n\n"]),
    st.permutations(["x0", "cost", "note"]),
    st.lists(
        st.lists(st.sampled_from(["5", "6"]) | st.sampled_from(CELLS), min_size=3, max_size=3), max_size=3
    ),
    st.sampled_from(",;\t "),
    st.sampled_from(["\n", "\r\n", "\r", "\n\n"]),
)
def test_tidying_a_tidy_table_changes_no_result_and_no_refusal(
    tmp_path_factory, title, header, rows, delimiter, end
):
    path = tmp_path_factory.mktemp("table") / "log.csv"
    path.write_bytes((title + "\n".join(map(delimiter.join, [header, *rows]))).replace("\n", end).encode())

    def outcome():
        try:
            table = read_table(path)
        except ValueError as error:
            return str(error)
        return str([table.positions.tolist(), table.values.tolist(), table.log.skipped])

    with mock.patch("analysis.tables.delimited.Delimited.parts", side_effect=Untidy):
        tidied = outcome()
    assert outcome() == tidied


def test_a_tidy_table_is_not_tidied_whatever_stands_above_it(read):
    with mock.patch("analysis.tables.delimited.Delimited.tidied_parts", side_effect=AssertionError):
        table = read('A title\n\n"","x0","x1","cost"\n"1",0.5,-2,1234.5\n"2",1e-3,4,7\n')
    assert (table.positions.tolist(), table.values.tolist()) == (POSITIONS, VALUES)


@given(st.lists(st.text(' \n\r",;#1é', max_size=6), min_size=1, max_size=6), st.sampled_from(",;\t| "))
def test_no_note_that_pandas_writes_hides_or_adds_a_row(tmp_path_factory, notes, delimiter):
    frame = pd.DataFrame({"x0": range(len(notes)), "note": notes, "cost": 0.5})
    path = tmp_path_factory.mktemp("table") / "log.csv"
    frame.to_csv(path, sep=delimiter, index=False, quoting=csv.QUOTE_NONNUMERIC)
    table = read_table(path)
    assert table.positions.ravel().tolist() == list(range(len(notes))) and set(table.values) == {0.5}


def test_order_lines_and_the_decimal_mark_carry_from_batch_to_batch(read, monkeypatch):
    monkeypatch.setattr("analysis.tables.delimited.CELLS_IN_BATCH", 6)
    text = "x0;cost;note\n" + "".join(f'{row};1.234;"a\nb"\n\n' for row in range(10))
    table = read(text + "10;0,5;\n")
    assert table.positions.ravel().tolist() == list(range(11))
    assert table.values.tolist() == [1234] * 10 + [0.5]
    with pytest.raises(ValueError, match="line 33, column 'cost': 'none yet' is not a number"):
        read(text + "10;0,5;\n11;none yet;\n")


def test_parquet_reads_numbers_truth_values_and_gaps(read):
    frame = pd.DataFrame({"x1": [True, False], "x0": [3, 4], "cost": [1.5, None]}, index=[7, 5])
    table = read(frame.to_parquet())
    assert table.positions.tolist() == [[3, 1], [4, 0]]
    np.testing.assert_array_equal(table.values, [1.5, math.nan])


def test_truth_values_are_bits_and_a_missing_objective_is_a_failure(read):
    table = read("x0,cost\nTrue,\nFALSE,#N/A\n1,inf\n0,2\n")
    assert table.positions.ravel().tolist() == [1, 0, 1, 0]
    np.testing.assert_array_equal(table.values, [math.nan, math.nan, math.inf, 2])


@pytest.mark.parametrize(
    ("header", "options", "genes", "objective"),
    [
        ("a,Wing Span,c,loss", {"genes": ["wingspan", "A"], "objective": "LOSS"}, ["Wing Span", "a"], "loss"),
        ("index,generation,w,cost", {"genes": ["*"]}, ["w"], "cost"),
        (",w[0],w[1],cost", {"genes": ["w[*]"]}, ["w[0]", "w[1]"], "cost"),
        ("x,y,z,f", {"genes": ["x", "y", "z"]}, ["x", "y", "z"], "f"),
        ("x0,x1,x2,f", {"objective": "x2"}, ["x0", "x1"], "x2"),
    ],
)
def test_columns_are_chosen_by_name(read, header, options, genes, objective):
    table = read(f"{header}\n1,2,3,4\n", **options)
    assert (table.genes, table.objective) == (genes, objective)


def test_fitness_needs_a_direction(read):
    text = "x0,Fitness\n1,2\n"
    with pytest.raises(ValueError, match="--maximize or --minimize"):
        read(text)
    assert [read(text, maximize=maximize).costs[0] for maximize in (True, False)] == [-2, 2]


def test_the_decimal_mark_can_be_given_where_it_is_in_doubt(read):
    text = "x0;cost\n1;1.234\n"
    with pytest.raises(ValueError, match="line 2: '1.234' may have decimals or thousands"):
        read(text)
    assert [read(text, decimal=mark).values[0] for mark in ".,"] == [1.234, 1234]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "found no header"),
        ("x0,cost\n", "no rows"),
        ("1,2,3\n4,5,6\n", "no header: .* --genes 0-1 --objective 2"),
        ("a b loss\n4 5 6\n", "no column is named cost.*'a', 'b', 'loss'"),
        ("evaluations raw_y\n1 2\n", "store_positions"),
        ('{"loss": 1, "x": [1, 2]}\n', "it is JSON"),
        (b"\x93NUMPY\x01\0", "NumPy's .npy"),
        ('x0,cost\n"[1, 2]",3\n', "only from Parquet"),
        ("x0,cost\n0110100101,3\n", "string of bits"),
        ("x0,cost\nnp.float64(1),3\n", "is not a number"),
        ("x0,cost\n1,3\noops,3\n", "line 3, column 'x0': 'oops' is not a number"),
        ("a,b,cost\n1,2,3\n", "--genes .*'a', 'b', 'cost'"),
        ("x0,f,cost\n1,2,3\n", "any of 'f', 'cost'"),
        ("x0,x2,cost\n1,2,3\n", "x2 but no x1"),
        ("x0,X0,cost\n1,2,3\n", "two columns are named x0"),
        ("x0,cost\n1,2\n\n3\n", "line 4 has 1"),
        ("x0,cost\n0,5,1,5\n", "line 2 has 4"),
        ("gen,x0,cost\n1,2,3\nTotal,2,3\n", "line 3 is a 'Total' row"),
        ("x0,x1,cost\n1,,2\n1,,2\n1,2,3\n", "'x1' has no value in 2 of 3 rows"),
        ("x0,cost\ninf,2\n", "line 2, column 'x0': 'inf' is not a finite"),
        ("x0;cost\n0,5;1.5\n", "line 2, column 'cost': '1.5' is not a number with the decimal mark ','"),
        ("x0,cost\n1,1_0\n", "'1_0' is not a number"),
        ("x0,cost\n1,nan\n", "'cost' holds no finite number"),
        ('x0,cost,note\n1,2,"open\n3,4,\n', "line 2 is not valid CSV"),
        ('x0,cost,note\n1,2,"open\n3,4,"again\n5,6,\n', "line 2 is not valid CSV"),
        ('x0,cost\n"1"2,3\n', "line 2, column 'x0': '\"1\"2' is not a number"),
        ("x0,cost\n1,2\n3,nan(1)\n", r"line 3, column 'cost': 'nan\(1\)' is not a number"),
        ("x0,cost\n0x1,2\n", "line 2, column 'x0': '0x1' is not a number"),
        ("x0 cost x1\n1  2\n", "line 2 has 2"),
        ("x0,cost\n,\n# none\n", "no rows"),
        (PLAIN.encode("utf-16"), "not UTF-8 text"),
        (b"PK\x03\x04\0\0", "save it as CSV"),
        (gzip.compress(PLAIN.encode())[:-9], "ended before"),
        (gzip.compress(PLAIN.encode())[:10] + b"\xff" * 30, "cannot be read"),
        (b"PAR1 cut short", "not a whole Parquet file"),
        (pd.DataFrame({"x0": [{"a": 1}], "f": [1]}).to_parquet(), "'x0' holds struct"),
        (pd.DataFrame({"x": [[1, 2], [1]], "f": [1, 2]}).to_parquet(), "row 2, column 'x': it has 1 genes"),
        (pd.DataFrame({"x0": [1, math.inf], "f": [1, 2]}).to_parquet(), "row 2: a gene must be"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_broken_table_gets_one_line_with_the_file_the_place_and_the_cause(read, content, cause):
    with pytest.raises(ValueError, match=f"log: .*{cause}") as refusal:
        read(content, "log")
    assert "\n" not in str(refusal.value)


def test_a_missing_file_or_column_is_named(read, tmp_path):
    with pytest.raises(ValueError, match="absent.csv: No such file"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(ValueError, match="no column is named 'w'"):
        read(PLAIN, genes=["x0", "w"])
    with pytest.raises(ValueError, match="both a gene and the objective"):
        read(PLAIN, genes=["x0", "cost"], objective="cost")


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("0.5 -2 1234.5\n1e-3 4 7\n", {"genes": ["0-1"], "objective": "-1"}),
        ("# made by me, today\n0.5 -2 1234.5\n1e-3 4 7\n", {"genes": ["0", "1"], "objective": "2"}),
        ("1234,5;0,5;-2\n7;1e-3;4\n", {"genes": ["1-2"], "objective": "0"}),
        ("a b c\n0.5 -2 1234.5\n1e-3 4 7\n", {"genes": ["0-1"], "objective": "2"}),
        (",0,1,2\n0,0.5,-2,1234.5\n1,1e-3,4,7\n", {"genes": ["0-1"], "objective": "2"}),
        ("0,1,cost\n0.5,-2,1234.5\n1e-3,4,7\n", {"genes": ["0-1"]}),
        ("evaluations raw_y x0 x1\n1 1234.5 0.5 -2\n2 7 1e-3 4\n", {}),
        (",number,value,params_a,params_b,state\n0,0,1234.5,0.5,-2,COMPLETE\n1,1,7,1e-3,4,COMPLETE\n", {}),
        (pd.DataFrame({"position": POSITIONS, "cost": VALUES}).to_parquet(), {}),
        (
            gzip.compress(pd.DataFrame({"a": POSITIONS, "b": POSITIONS, "f": VALUES}).to_parquet()),
            {"genes": ["b"]},
        ),
    ],
    ids=range(10),
)
def test_other_programs_layouts_are_read(read, text, options):
    table = read(text, **options)
    assert (table.positions.tolist(), table.values.tolist()) == (POSITIONS, VALUES)


@pytest.mark.parametrize(
    "content",
    [
        "x0,x1,cost\n1,2,\n3,,5\n6,7,8\n",
        "x0;x1;cost\n1,0;2;\n\n;;\nNaN;#N/A;5\n6;7;8\n",
        pd.DataFrame({"x": [[1, 2], None, [6, 7]], "f": [None, 5, 8]}).to_parquet(),
    ],
    ids=["tidy", "untidy", "parquet"],
)
def test_a_row_without_genes_is_skipped_and_one_without_a_value_is_kept(read, content):
    table = read(content)
    assert (table.positions.tolist(), table.log.skipped) == ([[1, 2], [6, 7]], 1)
    np.testing.assert_array_equal(table.values, [math.nan, 8])


@pytest.mark.parametrize("chunk", [20, 2**22])
@pytest.mark.parametrize(
    ("content", "options", "runs"),
    [
        ("x0,f\n0,1\n0,2\nx0,f\n0,3\nx0,f\n", {}, {"1": [1, 2], "2": [3]}),
        ("\ufeffMine\nx0;f\n0;1\n\ufeffMine\nx0;f\n0;3\n", {}, {"1": [1], "2": [3]}),
        ("x0,f\n0,1\nx0,f\n0,3\n", {"runs": []}, {"1": [1, 3]}),
        ("Seed,x0,f\n7,0,1\n5,0,2\n7,0,3\n", {}, {"7": [1, 3], "5": [2]}),
        ("run,x0,f\n7,0,1\nrun,x0,f\n7,0,3\n", {}, {"7 (1)": [1], "7 (2)": [3]}),
        ('by,run,x0,f\n"a",1,0,1\nb,1,0,2\n', {"runs": ["by", "run"]}, {"a 1": [1], "b 1": [2]}),
        (pd.DataFrame({"run": [2, 1, 2], "x0": 0, "f": [1, 2, 3]}).to_parquet(), {}, {"2": [1, 3], "1": [2]}),
    ],
    ids=range(7),
)
def test_runs_are_kept_apart(read, monkeypatch, chunk, content, options, runs):
    monkeypatch.setattr("analysis.tables.delimited.CHUNK_BYTES", chunk)
    assert {name: run.costs.tolist() for name, run in read(content, **options).log.runs.items()} == runs


@pytest.mark.parametrize("save", ["to_csv", "to_parquet"])
def test_names_and_named_columns_are_categories(read, save):
    frame = pd.DataFrame({"x0": ["adam", "none", "adam"], "x1": [0.5, 2, 3], "x2": [1, 1, 2], "f": 1})
    table = read(getattr(frame, save)(), categories=["x2"])
    assert table.log.columns.category_genes == [0, 2] and table.positions[:, 1].tolist() == [0.5, 2, 3]
    assert (table.positions[0] == table.positions[1:]).tolist() == [
        [False, False, True],
        [True, False, False],
    ]


def test_an_empty_category_is_one_of_its_own_unless_the_trial_failed(read):
    table = read("value,params_kind\n1,sqrt\n2,\n3,log2\n,\n")
    assert table.values.tolist() == [1, 2, 3] and len(set(table.positions[:, 0])) == 3


def test_a_pipe_is_read(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[gzip.compress(SAME_TABLE["empty rows"].encode())]).start()
    assert read_table(pipe).values.tolist() == VALUES


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: gzip.compress(b"x0,f\n") + gzip.compress(b"0,1\n" * 10**6) * 500, "20,000,000 rows"),
        (lambda: gzip.compress(b"x0,f\n") + gzip.compress(b"0" * 10**6) * 500, "one line"),
        (lambda: "seed,x0,f\n" + "".join(f"{seed},0,1\n" for seed in range(1001)), "--run none"),
    ],
)
def test_a_table_past_a_limit_is_refused(read, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(content())
