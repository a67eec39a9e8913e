"""The timeline: stepping, editing, remembering, cancelling and refusing."""

from itertools import count

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from centroidlab.algorithms import Dataset, InputError, Run
from centroidlab.algorithms.base.chunks import Cancelled, watched
from centroidlab.algorithms.stepping import history
from centroidlab.resources import load

from ..runs import bits, codes
from ..textbook import blobs

LARGE = {
    "kmeans": (lambda: blobs(90_000, 3, 5, 3), {}),
    "kmeans on digits": (lambda: load("mnist", rows=4000), {}),
    "full": (lambda: blobs(40_000, 2, 5, 3), {"algorithm": "gaussian"}),
    "full and wide": (lambda: blobs(8000, 20, 5, 3), {"algorithm": "gaussian"}),
    "diag": (lambda: load("mnist", rows=9000), {"algorithm": "gaussian"}),
    "bernoulli": (lambda: load("mnist", rows=5000), {"algorithm": "bernoulli"}),
}


def large_run(name):
    make, settings = LARGE[name]
    return Run(make(), k=6, iterations=6, **settings)


def all_bits(run):
    run.finish()
    return [bits(run.at(position)) for position in reversed(range(len(run)))]


@pytest.mark.parametrize("name", LARGE)
def test_the_thread_count_changes_no_bit(name, monkeypatch):
    found = []
    for threads in "125":
        monkeypatch.setenv("CENTROIDLAB_THREADS", threads)
        found.append(all_bits(large_run(name)))
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize("name", ["kmeans", "kmeans on digits", "full", "bernoulli"])
def test_steps_that_were_dropped_come_back_with_the_same_bits(name, monkeypatch):
    def edited_run():
        run = large_run(name)
        run.iterate()
        run.edit(run.iterate().centres[1:], ids=[1, 2, 3, 4, 5])
        return run

    expected = all_bits(edited_run())
    monkeypatch.setattr(history, "CACHE_BYTES", 16)
    run = edited_run()
    run.finish()
    assert run.kept(2) is None
    assert all_bits(run) == expected


@pytest.mark.parametrize("name", ["kmeans", "full"])
def test_a_cancelled_run_goes_on_as_if_nothing_had_happened(name):
    run, cancels = large_run(name), 0

    def cancel_at(patience):
        calls = count()

        def watcher(fraction):
            if next(calls) == patience:
                raise Cancelled

        return watcher

    while not run.finished:
        try:
            with watched(cancel_at(cancels)):
                run.finish()
        except Cancelled:
            cancels += 1
    assert cancels > 3
    assert all_bits(run) == all_bits(large_run(name))


def test_steps_alternate_and_end_on_an_assign():
    run = Run([0, 1, 3, 10], start=[[0], [1]])
    run.finish()
    assert [(step.iteration, step.phase, step.changed) for step in run.steps] == [
        (0, "start", None),
        (1, "assign", 4),
        (1, "update", 4),
        (2, "assign", 1),
        (2, "update", 1),
        (3, "assign", 1),
        (3, "update", 1),
        (4, "assign", 0),
    ]
    assert [step.stop for step in run.steps] == [None] * 7 + ["converged"]
    assert run.step().position == 7
    assert (run.seek(1).position, run.iterate().position, run.back().position) == (1, 3, 2)
    with pytest.raises(IndexError):
        run.seek(8)


def test_a_state_never_changes():
    x = blobs(50, 2, 3)
    run, expected = Run(x), Run(x).finish()
    x[:] = 0
    state = run.finish()
    assert bits(state) == bits(expected)
    for array in (state.labels, state.centres, state.sizes):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_an_edit_keeps_the_past_and_discards_the_future():
    run = Run(load("iris"), start="partition")
    past = all_bits(run)[-3:]
    run.seek(2)
    state = run.edit(run.data.x[[0, 60, 120]])
    assert (state.phase, state.position, len(run), run.finished) == ("edit", 3, 4, False)
    assert all_bits(run)[-3:] == past
    assert bits(run.state) == bits(Run(load("iris"), start=state.centres).finish())
    assert all_bits(Run(load("iris"), run.settings, edits=run.edits)) == all_bits(run)
    run.set_edits([])
    assert all_bits(run) == all_bits(Run(load("iris"), start="partition"))


@pytest.mark.parametrize("method", ["kmeans", "gaussian"])
def test_clusters_keep_their_numbers_as_k_changes(method):
    run = Run([0, 1, 10, 11, 20, 22], algorithm=method, start=[[0], [10], [20]])
    before = run.finish()
    fewer = run.edit(before.centres[[0, 2]], ids=[0, 2])
    assert (fewer.ids, fewer.changed, fewer.stop) == ((0, 2), 2, None)
    more = run.edit([*fewer.centres, [1e6]], ids=[0, 2, 7])
    assert (more.ids, more.changed) == ((0, 2, 7), 0)
    if method == "gaussian":
        assert_array_equal(more.covariances[:2], before.covariances[[0, 2]])
        assert_allclose(more.weights.sum(), 1)
    assert run.step().notices[0].values["clusters"] == (7,)
    assert run.finish().stop == "converged"


@pytest.mark.parametrize(
    ("centres", "ids"),
    [
        ([[1, 2]], None),
        ([1, 2], None),
        ([], None),
        ([[np.nan]], None),
        ([[1], [2]], [0, 0]),
        ([[1], [2]], [0, -1]),
        ([[1], [2], [3], [4]], None),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(centres, ids):
    run = Run([0, 1, 5], k=2)
    before = all_bits(run)
    with pytest.raises(InputError):
        run.edit(centres, ids)
    assert all_bits(run) == before


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": 0}, "k must be a whole number"),
        ({"k": 2.5}, "k must be a whole number"),
        ({"k": 150}, "only 149"),
        ({"seed": -1}, "seed must be"),
        ({"iterations": 0}, "iterations must be"),
        ({"tolerance": float("nan")}, "tolerance must be"),
        ({"floor": -1}, "floor must be"),
        ({"rows": 0}, "rows must be"),
        ({"algorithm": "optics"}, "Unknown algorithm"),
        ({"algorithm": ["kmeans"]}, "by its name"),
        ({"algorithm": "bernoulli"}, "0s and 1s"),
        ({"covariance": "round"}, "Unknown covariance"),
        ({"colour": "red"}, "Unknown setting"),
        ({"columns": ["height"]}, "Unknown column"),
        ({"columns": ["species"]}, "holds text"),
        ({"columns": []}, "at least one column"),
        ({"classes": ["rose"]}, "Unknown class"),
        ({"start": "best"}, "Unknown start"),
        ({"start": "class-means", "label": ""}, "needs true classes"),
        ({"start": "class-means", "k": 4}, "gives k = 3"),
        ({"start": [[1, 2]]}, "4, not 2"),
        ({"start": [[1, 2, 3, np.inf]]}, "finite centres"),
        ({"start": [0, 1]}, "each of 150 rows"),
        ({"start": [-1] * 150}, "from 0"),
        ({"start": [0, 2] * 75}, "Cluster 1 is empty"),
        ({"start_centres": [1, 2]}, "finite centres"),
        ({"start_labels": [[1.5, 2]]}, "whole cluster number"),
        ({"start_rows": [[151]]}, "Unknown row"),
    ],
)
def test_bad_settings_get_a_plain_message(settings, message):
    with pytest.raises(InputError, match=message):
        Run(load("iris"), **settings)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        ([], "table of numbers"),
        ([["a"]], "table of numbers"),
        ([[1], [2, 3]], "table of numbers"),
        ([1, np.nan], "NaN or a masked value, first at index 1"),
        ([1, np.inf], "Row 2"),
        ([1e-200, 2e-200], "largest value"),
    ],
)
def test_bad_arrays_get_a_plain_message(x, message):
    with pytest.raises(InputError, match=message):
        Run(x, k=1)


def test_a_datasets_incomplete_rows_are_dropped_and_counted():
    x = [[1, 2], [np.nan, 1], [3, 4], [10, 20], [5, np.nan], [12, 22]]
    run = Run(Dataset.of(x), k=2)
    assert sorted(run.finish().centres.tolist()) == [[2, 3], [11, 21]]
    assert (codes(run.data), run.data.dropped) == (["dropped"], 2)


def test_rows_are_counted_after_classes():
    run = Run(load("mnist"), classes="2,3", rows=50)
    assert (len(run.data), run.data.classes, run.settings.k) == (50, ("2", "3"), 2)


def test_resolved_settings_give_the_same_run():
    run = Run(load("penguins"), algorithm="gaussian", columns="0,1", scale="range")
    again = Run(load("penguins"), run.settings)
    assert again.settings == run.settings
    assert all_bits(again) == all_bits(run)


@pytest.mark.parametrize(
    "keywords",
    [
        {"floor": 10**400},
        {"threshold": -(10**400)},
        {"start": [[10**400], [0]]},
        {"columns": ["9" * 5000]},
        {"start_rows": ["9" * 5000]},
        {"underflow": "no"},
    ],
    ids=lambda keywords: next(iter(keywords)),
)
def test_a_value_beyond_any_float_or_of_the_wrong_kind_is_refused(keywords):
    with pytest.raises(InputError):
        Run([0, 1, 5], **keywords)
