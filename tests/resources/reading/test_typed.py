"""Points in the forms that exercises use read alike, whether typed, pasted or saved."""

import json

import pytest

from centroidlab.algorithms import InputError
from centroidlab.main import main
from centroidlab.resources.reading import Pasted, read
from centroidlab.resources.reading.typed import typed_centres, typed_points

POINTS = [[1, 2], [1.5, -1.8], [5, 8]]


@pytest.fixture(params=["typed", "pasted", "saved"])
def reading(request, tmp_path):
    def reading(text):
        (tmp_path / "points.txt").write_text(text, encoding="utf-8")
        sources = {"typed": typed_points(text), "pasted": Pasted(text)}
        return read(sources.get(request.param, tmp_path / "points.txt"))

    return reading


@pytest.mark.parametrize(
    "text",
    ["A(1,2), B(1.5,-1.8), C(5,8)", "A = (1, 2), B = (1.5, −1.8) and C = (5, 8).",
     "A: (1; 2)\nB: (1,5; -1,8)\nC: (5; 8)", "A(1|2) B(1,5|-1,8) C(5|8)",
     "A（1，2）、B（1.5，-1.8）、C（5，8）",
     "A 1 2; B 1.5 -1.8; C 5 8", "A 1 2, B 1.5 -1.8, C 5 8", "A 1 2 / B 1.5 -1.8 / C 5 8",
     "Points: {A(1,2), B(1.5,-1.8), C(5,8)}", "A 1 2\nB 1.5 -1.8\nC 5 8"],
)  # fmt: skip
def test_named_points(reading, text):
    dataset = reading(text)
    assert (dataset.clustered, dataset.values.tolist()) == (("x", "y"), POINTS)
    assert dataset.texts[dataset.row_names].levels == ("A", "B", "C")


@pytest.mark.parametrize(
    "text",
    ["[[1,2],[1.5,-1.8],[5,8]]", "X = np.array([[1, 2],\n [1.5, -1.8],\n [5, 8]])",
     "1 2; 1.5 -1.8; 5 8",
     "[(1, 2), (1.5, -1.8), (5, 8)]", "D = {(1,2), (1.5,-1.8), (5,8)}", "[1 2; 1.5 -1.8; 5 8]",
     "1,2;1.5,-1.8;5,8;", "(1,2) (1.5,-1.8) and (5,8)", "1 2, 1.5 -1.8, 5 8",
     "1 2;\n1.5 -1.8;\n5 8;"],
)  # fmt: skip
def test_points_with_no_names(reading, text):
    dataset = reading(text)
    assert (dataset.names, dataset.values.tolist()) == (("x", "y"), POINTS)


@pytest.mark.parametrize(
    "text",
    ["2, 3, 4, 10.5", "{2, 3, 4, 10.5}", "[2,3,4,10.5]", "2 3 4 10.5", "2;3;4;10.5", "2,3,4,10.5",
     "D = {2; 3; 4; 10.5}", "2\t3\t4\t10.5", "(2, 3, 4, 10.5)", "2, 3, 4 and 10.5.",
     "x = 2, 3, 4, 10.5"],
)  # fmt: skip
def test_one_line_of_single_numbers_is_one_column(reading, text):
    assert reading(text).values.tolist() == [[2], [3], [4], [10.5]]


def test_the_numbers_of_a_list_are_no_coordinates(reading):
    assert reading("1. (1, 2)\n2. (1.5, -1.8)\n3. (5, 8)").values.tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "cause"), [("(1, 2), (3, 4", "“.3, 4” is not a point"), ("(1,2) (3) (5,6)", "Line 2")]
)
def test_a_broken_point_is_refused(reading, text, cause):
    with pytest.raises(InputError, match=cause):
        reading(text)


def test_pairs_that_may_be_decimals_are_refused(reading):
    with pytest.raises(InputError, match="“1,5” may be one number or several"):
        reading("1,5 2,5 3,5")


@pytest.mark.parametrize("between", ["; ", "\n"])
def test_typed_points_lose_no_column_and_no_value(between):
    points = [
        [row + 1, row * 1.125 + 10, 999 if row == 7 else row / 4, row % 2] for row in range(24)
    ]
    dataset = read(typed_points(between.join(" ".join(map(str, point)) for point in points)))
    assert (len(dataset.clustered), dataset.values.tolist(), dataset.notices) == (4, points, ())


@pytest.mark.parametrize("text", ["-1,2; 3,4", "(−1, 2), (3, 4)", "[[-1,2],[3,4]]", "-1 2\n3 4"])
def test_centroids_take_the_same_forms(text):
    assert typed_centres(text) == [[-1, 2], [3, 4]]


def test_a_value_on_the_command_line_may_begin_with_a_minus(capsys):
    words = ["--points", "-3,1;-2,1;4,2;5,2;-9,0", "--start-centres", "-3,1;4,2"]
    assert main(["run", *words, "--missing", "-9,-8", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["centres"] == [[-2.5, 1], [4.5, 2]]
