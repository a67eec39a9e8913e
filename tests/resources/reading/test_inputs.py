"""Files of the kinds that break other clustering tools."""

import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from centroidlab.algorithms import InputError, Run
from centroidlab.resources.reading import ReadOptions, read
from centroidlab.resources.reading.images.photo import reduced_picture
from centroidlab.resources.reading.notices import NOTICES

INPUTS = Path(__file__).parent / "inputs"
CENTRES = [[2, 3], [11, 21]]


def finished(name, k=2, **settings):
    run = Run(read(INPUTS / name), k=k, **settings)
    run.finish()
    return run


def centres(run):
    return sorted(run.state.centres.tolist())


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("decimal-comma.csv", ("Länge", "Größe")),
        ("japanese.csv", ("①身長", "体重")),
        ("markup-names.csv", ("<b>a</b>", "=1+1")),
        ("years-as-names.csv", ("2021", "2022")),
        ("pounds.csv", ("Price", "Area")),
        ("units-in-cells.csv", ("Weight", "Height")),
        ("course.mat", ("x0", "x1")),
        *[(name, ("a", "b")) for name in ("bom.csv", "id-column.csv", "title-row.csv")],
        *[(name, ("a", "b")) for name in ("userid.csv", "own-export.csv", "long-ids.csv")],
        *[(name, ("a", "b")) for name in ("summary-rows.csv", "records.json")],
        *[
            (name, ("a", "b"))
            for name in ("title-row.xlsx", "plain.xls", "plain.xlsb", "plain.ods")
        ],
    ],
)
def test_every_spelling_of_a_table_gives_its_centres_and_names(name, columns):
    run = finished(name)
    assert centres(run) == CENTRES
    assert (len(run.data), run.data.dropped, run.data.columns) == (4, 0, columns)
    assert run.data.dataset.name == name


def told(run):
    return " ".join(NOTICES[n.code].format(**n.values) for n in run.data.dataset.notices)


@pytest.mark.parametrize(
    ("name", "rows", "dropped", "notice"),
    [
        ("years-as-names.csv", 4, 0, "“Country Name” names the rows"),
        ("hash-column.csv", 6, 0, "ids or dates: #."),
        ("mostly-empty-column.csv", 20, 0, "are missing: bonus."),
        ("missing-code.csv", 20, 2, "-999 in a, b.*--missing none"),
        ("summary-rows.csv", 4, 0, "above: 6, 7."),
    ],
)
def test_what_is_left_out_is_named(name, rows, dropped, notice):
    run = finished(name)
    assert (centres(run), len(run.data), run.data.dropped) == (CENTRES, rows, dropped)
    assert re.search(notice, told(run))


def test_saved_points_keep_their_names():
    run = finished("typed-points.txt")
    assert_allclose(centres(run), [[1.25, 1.9], [7, 8.2]])
    assert run.data.dataset.texts["name"].levels == ("A", "B", "C", "D")


def test_a_first_column_of_classes_is_the_label():
    data = finished("class-first.data").data
    assert (len(data.columns), data.classes) == (2, ("1", "2", "3"))


def test_durations_are_named_as_left_out():
    assert "dates or times, not numbers: Time." in told(finished("durations.csv"))


def test_na_may_be_a_class():
    assert finished("class-named-na.csv").data.classes == ("EU", "NA")


def test_merged_classes_cover_every_row():
    assert finished("merged-classes.xlsx").state.scores.accuracy == 5 / 6


def test_thousands_or_decimals_needs_the_decimal_mark():
    path = INPUTS / "thousands-or-decimals.tsv"
    with pytest.raises(InputError, match="--decimal"):
        read(path)
    state = Run(read(path, ReadOptions(decimal=",")), k=2).finish()
    assert sorted(state.centres.tolist()) == [[12750, 875], [49750, 1675]]


def test_true_and_false_suit_bernoulli_em():
    assert_allclose(
        centres(finished("true-false.csv", algorithm="bernoulli")),
        [[0, 0, 1], [1, 1, 0]],
        atol=0.01,
    )


def test_more_clusters_than_distinct_rows_is_refused():
    with pytest.raises(InputError, match=r"3 clusters.*only 2"):
        finished("two-distinct.csv", k=3)


def test_timestamps_keep_their_last_digits():
    run = finished("timestamps.csv")
    assert centres(run) == [[1700000001], [1700000011]]
    assert run.state.objective == 4


def test_tiny_units_fit_as_any_others():
    run = finished("tiny-units.csv", algorithm="gaussian")
    assert_allclose(centres(run), [[2e-6], [22e-6]])
    assert run.state.sizes.tolist() == [3, 3]


def test_the_floor_holds_up_collinear_columns():
    run = finished("collinear.csv", k=1, algorithm="gaussian")
    assert np.isfinite(run.state.objective)
    assert "collapsed" in [notice.code for step in run.steps for notice in step.notices]


def test_a_constant_column_survives_standardising():
    run = finished("constant-column.csv", scale="standard")
    assert_allclose(centres(run), [[2, 0.1], [22, 0.1]])


def test_rows_with_a_missing_value_are_dropped_by_the_run_not_the_reader():
    run = finished("missing.csv")
    assert centres(run) == CENTRES
    assert (len(run.data.dataset.values), run.data.dropped) == (6, 2)


def test_species_is_the_label():
    run = finished("id-column.csv")
    assert (run.data.label, run.state.scores.accuracy) == ("Species", 1)


def test_markup_in_classes_stays_as_typed():
    assert finished("markup-names.csv").data.classes == ("<i>x", "@y")


def test_a_sideways_photo_is_turned_upright():
    photo = read(INPUTS / "sideways.jpg")
    assert reduced_picture(photo.photo, photo.values).shape == (32, 16, 3)


def test_hidden_colours_stay_out_and_stay_transparent():
    run = finished("transparent.png")
    assert centres(run) == [[0, 0, 255], [255, 0, 0]]
    photo = run.data.dataset.photo
    reduced = reduced_picture(photo, run.state.centres[run.state.labels].astype(np.uint8))
    assert (photo.pixels < 0).any()
    assert np.array_equal(reduced[..., 3] == 0, photo.pixels < 0)
    assert not reduced[..., 1].any()
