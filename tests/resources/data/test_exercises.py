"""Each textbook exercise gives the book's answer."""

import json

import numpy as np
import pytest

from centroidlab.algorithms import Run
from centroidlab.main import main
from centroidlab.resources import load
from centroidlab.resources.data.exercises import EXERCISES

from ...algorithms.runs import bits

RIGHT = [  # The exercise, the number of updates, and what a state then holds.
    ("dbscan", None, {"labels": [-1, -1, 0, 1, 0, 0, -1, 1]}),
    ("nine-numbers", None, {"centres": [7, 25]}),
    ("eight-points", 1, {"centres": [2, 10, 6, 6, 1.5, 3.5]}),
    ("eight-points", 2, {"centres": [3, 9.5, 6.5, 5.25, 1.5, 3.5]}),
    ("ten-points", 0, {"objective": 20}),
    ("ten-points", None, {"objective": 18, "iteration": 2}),
    ("six-points", 1, {"centres": [8.4178, 5.0946, 10.4632, 8.9897]}),
    ("two-coins", 1, {"centres": [0.7130, 0.5813], "weights": [0.5, 0.5]}),
    ("two-coins", 10, {"centres": [0.7967, 0.5197]}),
    ("three-coins", 1, {"centres": [0.5368, 0.6432], "weights": [0.4064, 0.5936]}),
    ("three-coins", None, {"centres": [0.5368, 0.6432], "weights": [0.4064, 0.5936]}),
    ("seven-numbers", 0, {"objective": -28.3255, "lower_bound": -28.3255}),
    ("seven-numbers", 1, {"centres": [-2.7012, -0.4034, 3.7043]}),
    ("seven-numbers", 1, {"covariances": [0.1440, 0.4385, 1.5266]}),
    ("seven-numbers", 1, {"weights": [0.2939, 0.2870, 0.4191]}),
    ("seven-numbers", 1, {"objective": -14.4105, "lower_bound": -14.8455}),
    ("eleven-numbers", 1, {"centres": [3.7220, 7.3989]}),
    ("eleven-numbers", 5, {"centres": [2.4843, 7.5600]}),
    ("means-only", 5, {"centres": [2.0719, 7.1906], "covariances": [1, 1]}),
]


HEIGHTS = [
    ("four-distances", "single", [0.3, 0.4, 0.45]),
    ("four-distances", "complete", [0.3, 0.45, 0.8]),
    ("six-distances", "single", [0.11, 0.14, 0.15, 0.15, 0.22]),
    ("six-distances", "complete", [0.11, 0.14, 0.22, 0.34, 0.39]),
    ("six-distances", "average", [0.11, 0.14, 0.185, 0.26, 0.28]),
    ("five-numbers", "ward", [1, 2, 5.7735, 9.5534]),
]


def run_of(name):
    return Run(load(f"exercise-{name}"))


@pytest.mark.parametrize(("name", "updates", "right"), RIGHT)
def test_the_books_values(name, updates, right):
    run = run_of(name)
    state = run.seek(run.reach(None if updates is None else max(2 * updates, 1)))
    for what, values in right.items():
        assert np.ravel(getattr(state, what)) == pytest.approx(np.ravel(values), abs=6e-5)


@pytest.mark.parametrize(("name", "linkage", "heights"), HEIGHTS)
def test_the_books_heights(name, linkage, heights):
    run = Run(load(f"exercise-{name}"), linkage=linkage)
    run.finish()
    assert [step.objective for step in run.steps[2::2]] == pytest.approx(heights, abs=6e-5)


def test_every_exercise_has_its_right_values():
    assert {f"exercise-{name}" for name, *_ in RIGHT + HEIGHTS} == set(EXERCISES)


def test_the_first_shares_of_coin_a():
    shares = run_of("two-coins").step().responsibilities[:, 0]
    assert shares.round(2).tolist() == [0.45, 0.80, 0.73, 0.35, 0.65]


@pytest.mark.parametrize("name", EXERCISES)
def test_it_is_listed_and_is_saved_whole(name, tmp_path, capsys):
    assert main(["list"]) == 0
    assert name in capsys.readouterr().out
    assert main(["run", name, "--worksheet", "--export", str(tmp_path / "run.clab")]) == 0
    assert bits(Run(load(tmp_path / "run.clab")).finish()) == bits(Run(load(name)).finish())


def test_an_exercise_typed_as_flags_has_its_bounds_in_the_trace(capsys):
    points = ["--points=-3, -2.5, -1, 0, 2, 4, 5", "--start-centres=-4; 0; 8", "--iterations=2"]
    options = ["--start-variances", "1; 0.2; 3", "--start-weights", "1/3,1/3,1/3"]
    assert main(["run", *points, "--algorithm=gaussian", *options, "--json"]) == 0
    trace = json.loads(capsys.readouterr().out)["trace"]
    assert [round(line["lower_bound"], 4) for line in trace] == [-28.3255, -14.8455]
    assert [round(line["objective"], 4) for line in trace] == [-28.3255, -14.4105]
    assert main(["run", *points, *options, "--json"]) == 0
    assert [line["lower_bound"] for line in json.loads(capsys.readouterr().out)["trace"]] == [
        None
    ] * 2


def test_a_lesson_can_set_an_exercise_with_other_options(tmp_path):
    (tmp_path / "own.lesson").write_text(
        'title = "t"\ndata = "exercise-eleven-numbers"\n[[page]]\ntitle = "p"\ntext = "x"\n'
        'run = { fixed = ["weights"], start-weights = [1, 3], start_variances = [[2], [4]] }'
    )
    run = Run(load(tmp_path / "own.lesson"))
    assert run.state.covariances.ravel().tolist() == [2, 4]
    assert run.finish().weights.tolist() == [0.25, 0.75]
