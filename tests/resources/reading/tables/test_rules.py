"""The rules by which a table is understood, in the order of `docs/files.md`."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from centroidlab.algorithms import InputError
from centroidlab.resources.reading import Pasted, ReadOptions, read
from centroidlab.resources.reading.notices import NOTICES

A = np.random.default_rng(0).normal(10, 3, 40).round(2).tolist()
B = np.random.default_rng(1).normal(50, 9, 40).round(2).tolist()
SHUFFLED = np.random.default_rng(2).permutation(40)
USUAL = "Name,a,b\nP,1.5,2.5\nQ,2.5,3.5\nR,10.5,20.5\nS,11.5,21.5\n"


def pasted(text, **options):
    return read(Pasted(text), ReadOptions(**options))


def table(names, *columns, separator=",", **options):
    rows = [separator.join(map(str, row)) for row in zip(*columns, strict=False)]
    return pasted("\n".join([names, *rows]), **options)


def told(dataset):
    return " ".join(NOTICES[notice.code].format(**notice.values) for notice in dataset.notices)


def test_a_clean_table_has_no_notices():
    assert table("a,b", A, B).notices == ()


def test_every_column_that_is_not_clustered_is_named_with_its_reason():
    dataset = pasted(
        "id,who,when,mass,note,grade,cluster,bonus,a,species\n"
        "7,Ann,1:30,2 kg,fine,1,0,,1.5,x\n9,Bo,2:30,3 kg,fine,B,1,,2.5,x\n"
        "8,Cy,3:10,500 g,odd,C,1,4,3.5,y\n5,Di,4:00,800 g,odd,D,0,,,y"
    )
    assert dataset.clustered == ("a",)
    for sentence in (
        *("ids or dates: id.", "“who” names the rows", "times, not numbers: when."),
        *("different units: mass.", "hold text: note, grade.", "earlier run: cluster."),
        *("are missing: bonus.", "“species” is the true class", "lack a value in a: 4."),
    ):
        assert sentence in told(dataset)


@pytest.mark.parametrize(
    "text",
    ["1 2\n1.5 1.8\n5 8", "1,2,3\n1.5,1.8,2.5\n5.5,8.1,2.2", "0,1\n1.5,1.8\n5.5,8.1",
     "10,20,30,40,50\n11.5,19.2,33.1,41.5,52.5\n9.5,21.5,28.5,39.5,47.5",
     "A,1,2\nB,1.5,1.8\nC,5.5,8.5", "A,100,200,300\nB,150.5,180.5,310\nC,90.5,210,290",
     "1990,1995\n1985,1999\n2001,2003"],
)  # fmt: skip
def test_a_first_row_of_whole_numbers_is_data(text):
    assert len(pasted(text).values) == 3


@pytest.mark.parametrize(
    "names",
    ["Land,1990,2000,2010", "Land,2023,2022,2021", "Wine,400,450,500", "Sample,1,2,3", ",0,1,2",
     "Wine,400.5,401.5,402.5", "Runner,100m,400m,1500m", "県,2020年,2021年,2022年"],
)  # fmt: skip
@pytest.mark.parametrize("above", ["", "Table 3\n", "Source,Us\n\nUpdated,2026-03-01\n\n"])
def test_years_and_wavelengths_are_names_below_any_titles(above, names):
    dataset = pasted(f"{above}{names}\nP,,0.5,3\nQ,1.5,2.5,4\nR,2.5,1.5,6")
    assert (dataset.columns, len(dataset.values)) == (tuple(names.split(",")[1:]), 3)


def test_one_year_beside_a_text_name_is_a_name():
    assert pasted("Land,2021\nA,1.5\nB,2.5").names == ("Land", "2021")


@pytest.mark.parametrize(
    "name",
    ["#", "userid", "USERID", "user_id", "movieId", "ID_number", "Student No.", "S.No", "itemid",
     "Customer number", "Order #", "PID", "学籍番号", "Zip code", ""],
)  # fmt: skip
def test_an_id_is_known_by_its_name_in_any_order(name):
    dataset = table(f"{name},a,b", [90417, 10022, 90533, 10318], A, B)
    assert dataset.clustered == ("a", "b")


@pytest.mark.parametrize(
    "name",
    [
        "humid",
        "Humid",
        "uric_acid",
        "lipid",
        "squid",
        "eggs laid",
        "paid",
        "bid",
        "number of rooms",
        "Gini index",
    ],
)
def test_a_measurement_that_resembles_an_id_is_clustered(name):
    assert table(f"{name},a", [61, 48, 75, 52], A).clustered == (name, "a")


@pytest.mark.parametrize("name", ["Day", "DOB", "created_at", "orderdate", "Fecha", "測定日"])
def test_a_spreadsheets_serial_dates_are_not_clustered(name):
    assert table(f"{name},a", 45000.25 + 3 * SHUFFLED, A).clustered == ("a",)
    assert table(f"{name},a", B, A).clustered == (name, "a")


@pytest.mark.parametrize("name", ["Sales to date", "Pay per month", "Candidate"])
def test_an_amount_in_the_range_of_serial_dates_is_clustered(name):
    assert table(f"{name},a", 45000 + 3 * SHUFFLED, A).clustered == (name, "a")


@pytest.mark.parametrize(
    ("form", "is_id"), [("", True), (".1f", True), (".5E", True), (".2e", False)]
)
def test_long_ids_are_known_even_as_floats(form, is_id):
    cells = [format(value * 1.2345678901234e17, form) for value in A]
    assert ("post" not in table("post,a", cells, B).clustered) == is_id


def test_an_id_is_known_by_its_values():
    assert table("p,a", SHUFFLED + 1001, A).clustered == ("a",)
    assert table("a,p", A, SHUFFLED + 1).clustered == ("a",)
    assert table("a,p", A, SHUFFLED + 2**60).clustered == ("a",)
    assert table("", SHUFFLED * 977 + 842302, A, B, A).clustered == ("x1", "x2", "x3")
    assert table("a,p", A, [f"{n}e23" for n in SHUFFLED]).clustered == ("a", "p")


def test_with_no_names_a_few_whole_numbers_at_an_end_are_the_class():
    classes = SHUFFLED % 3 + 1
    assert table("", classes, A, B).label == "x0"
    assert table("", A, B, classes).label == "x2"
    assert table("", A, classes, B).label is None
    assert table("", A, classes).label is None
    assert table("", A[:19], B, classes).label is None
    assert table("", classes, classes % 2, classes).label is None
    assert table("a,b,rooms", A, B, classes).label is None


@pytest.mark.parametrize(
    "form",
    ["£{}", "{} €", "R${}", "USD {}", "{}kg", "{} km/h", "{} m²", "{} m2", "{}°C", "{}%", "{}円"],
)
def test_a_number_with_a_mark_is_a_number(form):
    dataset = table("a,b", map(form.format, A), B)
    assert_array_equal(dataset.values, np.column_stack([A, B]))
    assert "Read as plain numbers: a (" in told(dataset)


@pytest.mark.parametrize("form", ["£{}", "{}°C", "{} µm", "€{}", "¥{}"])
def test_a_mark_in_cp1252_costs_no_column(tmp_path, form):
    text = "a,b\n" + "".join(f"{form.format(a)},{b}\n" for a, b in zip(A, B, strict=True))
    (tmp_path / "t.csv").write_text(text, encoding="cp1252")
    assert_array_equal(read(tmp_path / "t.csv").values, np.column_stack([A, B]))


@pytest.mark.parametrize(
    "cells",
    ["1 kg,2 kg,900 g,800 g", "$1,$2,€3,€4", "A1,A2,A3,A4", "1.2k,3k,4k,900", "1st,2nd,3rd"],
)
def test_mixed_units_and_codes_are_not_numbers(cells):
    dataset = table("a,p", A, cells.split(","))
    assert dataset.clustered == ("a",)
    assert "p" in told(dataset).replace("“p”", " p ").replace(": p.", " p ").split()


def test_a_samples_name_may_look_like_a_quantity():
    assert pasted("Sample,a\n1A,1\n2A,2\n3A,4").row_names == "Sample"


def test_true_and_false_are_numbers_and_yes_and_no_are_where_nothing_else_is():
    assert pasted("a,b\n1.5,True\n2.5,false").values.tolist() == [[1.5, 1], [2.5, 0]]
    assert pasted("TRUE,FALSE\nFALSE,FALSE").values.tolist() == [[1, 0], [0, 0]]
    assert pasted("a,b\nyes,no\nNo,no").values.tolist() == [[1, 0], [0, 0]]
    assert pasted("a,b\n1,yes\n2,no\n3,no").label == "b"
    assert pasted("a,class\n1,TRUE\n2,FALSE").texts["class"].levels == ("FALSE", "TRUE")


def test_columns_that_together_would_take_the_table_are_left_out():
    holed = [[a if row % 3 != gap else "" for row, a in enumerate(A)] for gap in range(3)]
    dataset = table("p,q,r,b", *holed, B)
    assert dataset.clustered == ("q", "r", "b")
    assert "are missing: p." in told(dataset)


@pytest.mark.parametrize("code", [999, -999, 9999, -9999.0, 99999, -999.9])
def test_a_far_run_of_nines_is_missing_unless_turned_off(code):
    assert np.isnan(table("a,b", [code, *A], B).values[0, 0])
    assert "--missing none" in told(table("a,b", [code, *A], B))
    assert table("a,b", [code, *A], B, missing="none").values[0, 0] == code


def test_one_code_may_hide_another():
    assert np.isnan(table("a,b", [999, 9999, -999, *A], B).values[:, 0]).sum() == 3


@pytest.mark.parametrize(
    ("name", "cells"),
    [("p", [199, 499, 1299, 999]), ("p", [199, 299, 499, 999]), ("Price", [19, 25, 30, 999]),
     ("p", ["$19", "$25", "$30", "$999"]), ("hPa", [1013, 1012, 1014, 999])],
)  # fmt: skip
def test_a_real_999_stays(name, cells):
    assert table(f"{name},b", cells, B).values[3, 0] == 999


def test_another_far_value_stays_and_is_named_until_it_is_set_as_missing():
    columns = "a,b", [-200, -200, *A], ["n.b.", *B]
    assert table(*columns).values[0, 0] == -200
    assert "(--missing -200)" in told(table(*columns))
    dataset = table(*columns, missing=("-200", "n.b."))
    assert np.isnan(dataset.values).sum(axis=0).tolist() == [2, 1]
    assert [notice.code for notice in dataset.notices] == ["gaps"]


def test_na_is_a_class_unless_numbers_use_it_too():
    text = "a,b,class\n1,2,NA\n3,{},EU\n5,6,EU"
    assert pasted(text.format("")).texts["class"].levels == ("EU", "NA")
    assert pasted(text.format("NA")).texts["class"].levels == ("EU",)
    assert pasted(text.format(4), missing="NA").texts["class"].levels == ("EU",)


@pytest.mark.parametrize(
    "rows",
    ["Total,26,48", "Grand total:,26,48", "Average,6.5,12\nStd. Dev.,5.2,10.4", "Max,11.5,21.5",
     "\nMIN,1.5,2.5\nMedian,6.5,12\nCount,4,4", "合計,26,", "Mean (n = 4),6.50,12.00"],
)  # fmt: skip
def test_rows_that_summarise_those_above_are_skipped(rows):
    dataset = pasted(USUAL + rows)
    assert dataset.texts["Name"].levels == ("P", "Q", "R", "S")
    assert "summarise the rows above" in told(dataset)


@pytest.mark.parametrize("row", ["Max,11.5,3", "Max,12,22", "Min,3,4", "SD,7,8", "Total,9,9"])
def test_a_row_that_is_only_called_so_stays(row):
    assert len(pasted(USUAL + row).values) == 5


def test_a_person_called_max_may_tie_for_the_best_score():
    assert len(pasted("Name,a,b\nAnn,5,4\nBo,3,5\nMax,5,5\nZoe,1,2").values) == 4
    assert len(pasted("Name,a\nAnn,5\nBo,3\nMax,5").values) == 3


def test_a_last_row_of_sums_with_no_word_stays_with_a_notice():
    assert "equals the sum" in told(pasted("a,b\n1,2\n3,4\n5,6\n9,12"))


def test_what_pandas_describes_is_skipped():
    described = "count,4,4\nmean,6.5,12\nmin,1.5,2.5\n25%,2.25,3.25\n50%,6.5,12\nmax,11.5,21.5"
    dataset = pasted(",a,b\n0,1.5,2.5\n1,2.5,3.5\n2,10.5,20.5\n3,11.5,21.5\n" + described)
    assert (len(dataset.values), dataset.clustered) == (4, ("a", "b"))


def test_subtotals_are_skipped_even_in_a_column_of_ids():
    dataset = pasted("id,a\n1,1\n2,2\nSubtotal,3\n3,10\n4,20\nSubtotal,30\nTotal,33")
    assert dataset.values.tolist() == [[1, 1], [2, 2], [3, 10], [4, 20]]
    assert "above: 4, 7, 8." in told(dataset)


def test_a_note_is_skipped_but_a_row_with_no_values_stays():
    dataset = pasted(USUAL + "Zed,,\nSource: our survey,,")
    assert dataset.texts["Name"].levels == ("P", "Q", "R", "S", "Zed")
    assert "notes or totals: 7." in told(dataset)


@pytest.mark.parametrize("separator", ["\t", " ", ";", "|"])
def test_thousands_or_decimals_stops_the_reading(separator):
    with pytest.raises(InputError, match=r"“1.650” on line 3.*--decimal"):
        table(f"a{separator}b", [1, 2], [850, "1.650"], separator=separator)


@pytest.mark.parametrize("rows", [2, 5000])
def test_two_decimal_marks_in_one_column_stop_the_reading(rows):
    with pytest.raises(InputError, match=rf"“b” has two decimal marks.*“2,5” on line {rows + 2:,}"):
        pasted("a;b\n" + "1;1.5\n" * rows + "2;2,5\n3;3.5")


def test_each_column_may_have_a_decimal_mark_of_its_own():
    assert pasted("a;b\n1.5;2,5\n3.5;4,25").values.tolist() == [[1.5, 2.5], [3.5, 4.25]]
