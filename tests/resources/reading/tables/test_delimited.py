"""Tables as people save and type them."""

import csv
import gzip
import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import Cancelled, watched
from centroidlab.resources.reading import Pasted, ReadOptions, preview, read
from centroidlab.resources.reading.notices import NOTICES
from centroidlab.resources.reading.tables.cells import is_missing, number
from centroidlab.resources.reading.tables.delimited import regular_block
from centroidlab.resources.reading.tables.grid import Block, Row

INPUTS = Path(__file__).parents[1] / "inputs"
VALUES = [[1.5, 2000], [-3, 4.25], [5, 6]]
CLEAN = "a,b\n1.5,2000\n-3,4.25\n5,6\n"
ROWS = CLEAN.partition("\n")[2]


def typed(text, **options):
    return read(Pasted(text), ReadOptions(**options))


def told(dataset):
    return " ".join(NOTICES[notice.code].format(**notice.values) for notice in dataset.notices)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n\r\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", "\t").replace("5\t6", "5\t\t6"),
        "a;b\n1,5;2.000\n-3;4,25\n5;6",
        "a b\n1,5 2000\n-3 4,25\n5 6",
        '"a","b"\n"1.5","2,000"\n(3),４.２５\n$5,6%',
        "sep=|\n" + CLEAN.replace(",", "|"),
        "| a | b |\n|---|---|\n| 1.5 | 2000 |\n| −3 | 4.25 |\n| 5 | 6 |",
        "```csv\n" + CLEAN + "```",
        "Survey of 2024, spring\n\n" + CLEAN + "\n,\nSource: ours",
        "Rows,3\nYear,2020\n\n" + CLEAN,
        "size,\n" + CLEAN,
        "LA01,LA02\n" + CLEAN,
        "a,b\ncm,(kg)\n" + ROWS,
        "# made by hand\n# a,b\n" + ROWS,
        CLEAN + "Total,2010.25",
        CLEAN.replace("5,6", "a,b\n5,6"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(text):
    dataset = typed(text)
    assert (dataset.names, dataset.values.tolist()) == (("a", "b"), VALUES)
    assert dataset.values.flags.c_contiguous
    assert not dataset.values.flags.writeable


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Tië Lâlö-Ruçtômô", "utf-8"), ("身長", "utf-16"), ("身長", "cp932"), ("Größe", "cp1252")],
)
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_the_usual_encodings_need_no_option(tmp_path, name, encoding, pack):
    path = tmp_path / "t.csv"
    path.write_bytes(pack(f"{name},b\n{ROWS * 100}".encode(encoding)))
    assert read(path).names == (name, "b")


def test_any_other_encoding_can_be_named(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text(f"рост,b\n{ROWS}", encoding="cp1251")
    assert "--encoding" in told(read(path))
    assert read(path, ReadOptions(encoding="cp1251")).names == ("рост", "b")
    with pytest.raises(InputError, match="--encoding"):
        read(path, ReadOptions(encoding="utf-8"))


@pytest.mark.parametrize(
    ("text", "names", "clustered", "label", "row_names"),
    [
        ("(2,10)\n(2,5)", "x y", "x y", None, None),
        ("x,y\n1,1\n2,1\n3,3\n4,4", "x y", "x y", None, None),
        ("land,2019,2020\nA,1,2\nB,3,1", "land 2019 2020", "2019 2020", None, "land"),
        (",0,1\n0,1.5,2\n1,3,4.5", "x0 0 1", "0 1", None, None),
        ('"a" "b"\n"r1" 1 2\n"r2" 3 4', "name a b", "a b", None, "name"),
        ("city      a\nNew York  8\nRome      3", "city a", "a", None, "city"),
        ("CustomerID,NO,day\n7,0.5,20240131\n9,2,20240201", "CustomerID NO day", "NO", None, None),
        ("zip,a,a\n01234,1,2\n12345,2,3", "zip a a_2", "a a_2", None, "zip"),
        ("a,target\n1,0\n2,1", "a target", "a", "target", None),
        ("a,target\n1,0.5\n2,1.5", "a target", "a target", None, None),
        ("a,sex\n1,f\n2,m\n3,f", "a sex", "a", "sex", None),
        ("a,sex,hand\n1,f,l\n2,m,l\n3,f,r", "a sex hand", "a", None, None),
        ("ink,a,none\n#f00,1,\n#0f0,2,", "ink a none", "a", None, "ink"),
    ],
)
def test_columns_get_their_roles(text, names, clustered, label, row_names):
    dataset = typed(text)
    assert [name.replace(" ", "_") for name in dataset.names] == names.split()
    assert [name.replace(" ", "_") for name in dataset.clustered] == clustered.split()
    assert (dataset.label, dataset.row_names) == (label, row_names)


def test_given_roles_win():
    roles = (("id", "cluster"), ("1", "name"), ("B", "label"), ("class", "ignore"))
    dataset = typed("id,a,b,class\n1,07,3,x\n2,08,4,y", roles=roles)
    assert (dataset.clustered, dataset.label, dataset.row_names) == (("id",), "b", "a")
    assert dataset.texts["a"].levels == ("07", "08")


@pytest.mark.parametrize(
    ("text", "flag", "options", "values"),
    [
        ("a;b\n1.234;2", "--decimal", {"decimal": ","}, [[1234, 2]]),
        ("a\tb\n1,234\t2", "--decimal", {"decimal": ","}, [[1.234, 2]]),
        ("v\n1,5\n2,5", "--separator", {"separator": ";"}, [[1.5], [2.5]]),
        ("a,b\n1,5,2,5\n3,5,4,5", "--header", {"header": 0}, [[1, 5, 2, 5], [3, 5, 4, 5]]),
    ],
)
def test_an_ambiguous_table_names_the_option_that_settles_it(text, flag, options, values):
    for reader in (read, preview):
        with pytest.raises(InputError, match=flag):
            reader(Pasted(text))
    assert typed(text, **options).values.tolist() == values


def test_a_stray_word_is_reported_with_its_row():
    dataset = typed("a,b\n1,2\n\nabout 3,4\n5,6")
    assert_array_equal(dataset.values, [[1, 2], [np.nan, 4], [5, 6]])
    assert "“about 3” in row 2 (line 4) of “a”" in told(dataset)


def test_a_column_is_judged_by_all_its_rows():
    dataset = typed("a,late,early\n" + "1,?,7\n" * 300 + "1,2,word\n" * 900)
    assert dataset.columns == ("a", "late")
    assert dataset.texts["early"].levels == ("7", "word")


def test_classes_that_look_alike_are_merged_or_pointed_out():
    dataset = typed("a,class\n1,é\n2, e\u0301\n3,É\n4,?")
    assert dataset.texts["class"].codes.tolist() == [1, 1, 0, -1]
    assert "“É” and “é”" in told(dataset)


@pytest.mark.parametrize("cell", ["1_000", "1,23", "0x10", "18.00.00", "2024-01-02", "--1", "3 kg"])
def test_what_only_resembles_a_number_is_a_word(cell):
    assert number(cell, ".") is None


@pytest.mark.parametrize("cell", ["", " ", "NA", "n/a", "?", "-", "#DIV/0!", "null"])
def test_the_usual_marks_mean_missing(cell):
    assert is_missing(cell)


seeded = settings(derandomize=True, deadline=None, database=None, max_examples=300)
CELLS = st.lists(st.sampled_from([*'" ,\né1', '"1"', '"a,b"', "12"]), max_size=2).map("".join)


@seeded
@given(st.lists(st.lists(CELLS, min_size=2, max_size=2).map(",".join), min_size=1, max_size=3))
def test_lines_that_are_split_at_once_give_the_csv_modules_cells(lines):
    text = "\n".join(lines) + "\n"
    if block := regular_block(text, ","):
        expected = csv.reader(io.StringIO(text), skipinitialspace=True)
        found = [[cell.strip() for cell in row.cells] for row in block.rows()]
        assert found == [[cell.strip() for cell in row] for row in expected]


@seeded
@given(
    st.lists(st.text("0019.,-+eEx []", max_size=6) | st.floats().map(repr), min_size=1, max_size=3)
)
@pytest.mark.parametrize("decimal", [".", ",", ""])
def test_numbers_that_are_read_at_once_have_each_cells_own_value(decimal, cells):
    block = Block.of([Row(1, cells)])
    values, unusual = block.plain_numbers(list(range(len(cells))), decimal)
    for place, cell in enumerate(cells):
        if cell and place not in unusual:
            assert values[0, place] == number(cell, decimal)


@pytest.mark.parametrize(("separator", "decimal"), [(",", "."), (";", ","), (" ", ".")])
@pytest.mark.parametrize("count", [12, 30_000])
def test_odd_cells_read_the_same_in_a_small_file_and_a_large_one(separator, decimal, count):
    values = np.random.default_rng(0).normal(size=count).tolist()
    rows = [[f"r{i}", "7", repr(v).replace(".", decimal)] for i, v in enumerate(values)]
    rows[-8][1], rows[-7][1], rows[-6][0], rows[-5][0] = "NA", "0x1F", '"two\nlines"', '"quoted"'
    dataset = typed("\n".join(map(separator.join, [["name", "a", "b"], *rows])))
    assert dataset.values[:, 1].tolist() == values
    assert np.flatnonzero(np.isnan(dataset.values[:, 0])).tolist() == [count - 8, count - 7]
    assert [dataset.texts["name"].at(count - back) for back in (6, 5)] == ["two lines", "quoted"]
    assert f"“0x1F” in row {count - 6:,} (line {count - 5:,})" in told(dataset)


def test_a_quoted_value_may_run_from_one_piece_of_a_file_into_the_next():
    dataset = typed("a,note\n" + ('1,"x\n' + "2,y\n" * 5000 + '"\n') * 40 + "oops,z\n3,z")
    assert len(dataset.values) == 42
    assert f"(line {40 * 5002 + 2:,})" in told(dataset)


def test_a_decimal_comma_may_first_appear_far_down():
    dataset = typed("a;b\n" + "1;2\n" * 100_000 + "1,5;2\n" + "1;2\n" * 5000)
    assert dataset.values[100_000].tolist() == [1.5, 2]


def test_names_are_tidied_wherever_the_space_is():
    for name in ("b ", "\u3000b", "b\xa0"):
        assert typed(f"name,v\na c,1\n{name},2\nd,3").texts["name"].levels == ("a c", "b", "d")


def test_a_long_read_reports_progress_and_can_be_cancelled():
    def watcher(fraction):
        if fraction:
            raise Cancelled

    with watched(watcher), pytest.raises(Cancelled):
        typed(CLEAN)


def test_a_preview_shows_how_the_table_was_understood():
    shown = preview(Pasted("Title\n\nId;a;class\n" + "1;1,5;x\n2;;y\n" * 40))
    assert shown.options == ReadOptions(separator=";", decimal=",", header=3)
    assert (shown.roles, shown.numeric) == (("ignore", "cluster", "label"), (True, True, False))
    assert shown.rows[:2] == (("1", "1.5", "x"), ("2", "", "y"))
    assert (len(shown.rows), shown.lines[0]) == (50, "Title")
    assert preview(Pasted("a,b\nx,y")).numeric == (False, False)
    assert preview(INPUTS / "sideways.jpg") is None


@pytest.mark.parametrize("name", ["decimal-comma.csv", "title-row.csv", "sheets.xlsx"])
def test_a_previews_options_read_the_same_table(name):
    path = INPUTS / name
    assert_array_equal(read(path, preview(path).options).values, read(path).values)


def test_a_workbook_opens_at_its_first_sheet_of_numbers():
    path = INPUTS / "sheets.xlsx"
    assert preview(path).sheets == ("Notes", "Data", "Other")
    assert preview(path).options == ReadOptions(decimal=",", header=3, sheet="Data")
    assert read(path).values.tolist() == [[1.125, 2.5], [2.5, 3.5]]
    for sheet in ("other", 2, "2"):
        assert read(path, ReadOptions(sheet=sheet)).values.tolist() == [[7], [8]]
    with pytest.raises(InputError, match="Notes, Data, Other"):
        read(path, ReadOptions(sheet="nope"))


def test_arff_may_be_dense_or_sparse():
    dataset = typed(
        "% A note\n@RELATION r\n@attribute 'a b' real\n@attribute c numeric\n"
        "@attribute kind {0,'x, y'}\n@data\n1.5, ?, 'x, y' % why\n{1 4}\n% End\n2,3,0\n"
    )
    assert_array_equal(dataset.values, [[1.5, np.nan], [0, 4], [2, 3]])
    assert (dataset.names, dataset.label) == (("a b", "c", "kind"), "kind")
    assert [dataset.texts["kind"].at(row) for row in range(3)] == ["x, y", "0", "0"]
