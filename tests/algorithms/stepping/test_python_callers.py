"""What Python callers hand to a run is used, or refused, and never ignored."""

import pickle

import numpy as np
import pandas as pd
import pytest

from centroidlab.algorithms import InputError, Run
from centroidlab.resources import load

from ..runs import bits


def test_labels_score_a_dataset_that_has_none():
    data = load("faithful")
    is_long = data.values[:, 0] > 3
    end = Run(data, labels=np.where(is_long, "long", "short"), scale="standard").finish()
    agree = (end.labels == is_long).mean()
    assert end.scores.accuracy == pytest.approx(max(agree, 1 - agree))


@pytest.mark.parametrize(
    ("source", "count"),
    [("iris", 150), ("mnist", 600), ("blobs", 600), ("penguins", 344), ("penguins", 342)],
)
def test_labels_replace_a_datasets_own(source, count):
    run = Run(load(source), labels=np.arange(count) % 2)
    assert (run.data.classes, run.settings.k) == (("0", "1"), 2)
    assert run.data.columns == Run(load(source)).data.columns
    with pytest.raises(InputError, match="one label for each"):
        Run(load(source), labels=[0, 1])


def test_another_runs_data_keeps_its_choices_and_takes_new_ones():
    first = Run(load("wine"), columns=[0, 12], scale="range", classes=None)
    assert Run(first.data).data is first.data
    assert Run(first.data).settings.scale == "range"
    standard = Run(first.data, scale="standard").data
    assert standard.columns == first.data.columns
    assert standard.x.std(axis=0) == pytest.approx([1, 1])


def test_another_runs_synthetic_data_is_not_drawn_again():
    first = Run(load("blobs"), seed=4)
    assert Run(first.data, seed=5).data is first.data


def test_masked_values_are_refused():
    with pytest.raises(InputError, match="masked value, first at index 2"):
        Run(np.ma.masked_equal([1.0, 2, -999, 8], -999), k=2)


@pytest.mark.parametrize(
    "labels",
    [
        ["a", np.nan, "b", "b"],
        ["a", None, "b", "b"],
        [2, None, 10, 10],
        np.array([2, np.nan, 10, 10]),
        np.ma.masked_equal([2, 0, 10, 10], 0),
        pd.Series(["a", None, "b", "b"], dtype="string"),
        pd.Series(["a", None, "b", "b"], dtype="category"),
        pd.Series([2, None, 10, 10], dtype="Int64"),
    ],
)
def test_a_missing_label_is_no_class(labels):
    data = Run([0, 1, 8, 9], labels=labels).data
    assert data.classes in (("a", "b"), ("2", "10"))
    assert data.truth.tolist() == [0, 2, 1, 1]


def test_a_data_frame_keeps_its_names():
    table = pd.DataFrame({"height": [1.0, 2, 9], "class": [3, 4, 20]})
    assert Run(table, k=2, labels=list("aab")).data.columns == ("height", "class")
    assert Run(table, k=2, columns=["height"]).data.x.ravel().tolist() == [1, 2, 9]
    assert Run(table["height"], k=2).data.columns == ("height",)


@pytest.mark.parametrize(
    ("source", "settings"), [("iris", {"algorithm": "gaussian"}), ("blobs", {"rows": 30_000})]
)
def test_a_pickled_run_goes_on_as_the_original_does(source, settings):
    run = Run(load(source), start="points", **settings)
    run.iterate()
    run.edit(run.state.centres + 0.1)
    copy = pickle.loads(pickle.dumps(run))
    assert bits(copy.state) == bits(run.state)
    assert bits(copy.finish()) == bits(run.finish())
