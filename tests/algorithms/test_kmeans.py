"""K-means gives the textbook's answer, however it finds it."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans

from centroidlab.algorithms import InputError, Run
from centroidlab.resources import load

from . import textbook
from .runs import assigns, codes, weighted
from .textbook import blobs


def lattice(n, d, levels, dtype=np.float64):
    return np.random.default_rng(1).integers(levels, size=(n, d)).astype(dtype)


HARD = {
    "ties": (lambda: lattice(3000, 2, 9), 7),
    "ties in many columns": (lambda: lattice(1500, 24, 2), 12),
    "tenths": (lambda: lattice(3000, 3, 7) / 10, 9),
    "far from the origin": (lambda: blobs(3000, 3, 6, 3) + 1.7e9, 6),
    "tight and far apart": (lambda: blobs(2000, 5, 3, 1e-7) * 1e4, 8),
    "one outlier": (lambda: np.vstack([blobs(2000, 2, 5, 2), [[1e15, 0]]]), 6),
    "mixed units": (lambda: blobs(2000, 4, 5, 3) * [1e-9, 1, 1e9, 1], 5),
    "tiny": (lambda: blobs(1000, 2, 4, 3) * 1e-100, 4),
    "huge": (lambda: blobs(1000, 2, 4, 3) * 1e100, 4),
    "one column": (lambda: blobs(5000, 1, 4), 9),
    "bytes": (lambda: lattice(4000, 3, 256, np.uint8), 16),
    "bits": (lambda: lattice(1500, 90, 2, np.uint8), 10),
    "digits": (lambda: load("mnist").values[:2500], 10),
    "uneven groups": (lambda: blobs(3000, 30, 10, 8), 37),
    "more clusters than a byte counts": (lambda: blobs(2000, 9, 10, 3), 300),
    "long": (lambda: blobs(120_000, 2, 5, 2), 7),
    "long and wide": (lambda: blobs(25_000, 40, 5, 9), 11),
}


@pytest.mark.parametrize("name", HARD)
def test_every_assign_gives_the_labels_of_plain_differences(name, monkeypatch):
    monkeypatch.setenv("CENTROIDLAB_THREADS", "3")
    make, k = HARD[name]
    x = make()
    run = Run(x, k=k, start="points", iterations=20)
    for state in assigns(run):
        table = textbook.distances(x, state.centres)
        assert_array_equal(state.labels, table.argmin(axis=1))
        assert_array_equal(state.sizes, np.bincount(state.labels, minlength=k))
        assert state.objective == pytest.approx(table.min(axis=1).sum(), rel=1e-9, abs=0)
    update = run.at(len(run) - 2)
    for j in np.unique(update.labels):
        assert_allclose(update.centres[j], x[update.labels == j].mean(axis=0), rtol=1e-10)


@pytest.mark.parametrize("d", [2, 32])
def test_labels_stay_exact_while_centres_creep(d):
    x = blobs(24_000, 2, 1) @ np.random.default_rng(0).normal(size=(2, d))
    states = assigns(Run(x, k=5, start="points"))
    assert len(states) > 30
    for state in states[::4] + states[-2:]:
        assert_array_equal(state.labels, textbook.distances(x, state.centres).argmin(axis=1))


def test_labels_stay_exact_when_centres_are_thrown_about():
    x, rng = blobs(20_000, 3, 6, 2), np.random.default_rng(0)
    run = Run(x, k=5)
    for size in (1e-9, 10, 1e30, 1e-3, 1e130, 5, 1e-6):
        run.iterate()
        run.edit(x[:5] + size * rng.normal(size=(5, 3)))
        for state in (run.state, run.iterate(), run.iterate()):
            assert_array_equal(state.labels, textbook.distances(x, state.centres).argmin(axis=1))


def test_the_whole_trace_is_the_textbooks():
    x = blobs(800, 4, 5, 4)
    expected = list(textbook.kmeans(x, x[:5]))
    states = assigns(Run(x, start=x[:5]))
    assert states[-1].stop == "converged"
    for state, (centres, labels, error) in zip(states, expected, strict=True):
        assert_allclose(state.centres, centres, rtol=1e-12)
        assert_array_equal(state.labels, labels)
        assert state.objective == pytest.approx(error, rel=1e-11)


@pytest.mark.parametrize("name", ["iris", "wine", "mnist"])
def test_it_ends_where_scikit_learn_does(name):
    run = Run(load(name))
    peer = KMeans(run.settings.k, init=run.state.centres.copy(), n_init=1, tol=0)
    peer.fit(run.data.x.astype(float))
    state = run.finish()
    assert_array_equal(state.labels, peer.labels_)
    assert_allclose(state.centres, peer.cluster_centers_, atol=1e-9)
    assert state.objective == pytest.approx(peer.inertia_, rel=1e-10)


@pytest.mark.parametrize("x", [blobs(3000, 3, 4, 3), lattice(3000, 3, 256, np.uint8)])
def test_a_weight_counts_as_so_many_copies(x):
    weights = np.random.default_rng(0).integers(1, 9, len(x))
    start = x[:6].astype(float)
    once = assigns(Run(weighted(x, weights), start=start))
    copies = assigns(Run(np.repeat(x, weights, axis=0), start=start))
    for ours, theirs in zip(once, copies, strict=True):
        assert_array_equal(np.repeat(ours.labels, weights), theirs.labels)
        assert_array_equal(ours.sizes, theirs.sizes)
        assert ours.changed == theirs.changed
        assert ours.objective == pytest.approx(theirs.objective, rel=1e-11)


def test_the_lowest_index_wins_a_tie():
    assert Run([0, 1, 2], start=[[0], [2]]).step().labels.tolist() == [0, 0, 1]


def test_one_iteration_moves_no_centre():
    state = Run([0, 1, 3, 10], start=[[0], [1]], iterations=1).finish()
    assert (state.labels.tolist(), state.objective, state.stop) == ([0, 1, 1, 1], 85, "limit")
    assert state.centres.tolist() == [[0], [1]]


def test_an_update_keeps_the_labels_and_lowers_the_error():
    run = Run([0, 1, 3, 8], start=[[0], [1]])
    run.step()
    state = run.step()
    assert (state.phase, state.iteration, state.labels.tolist()) == ("update", 1, [0, 1, 1, 1])
    assert (state.centres.tolist(), state.objective) == ([[0], [4]], 9 + 1 + 16)


def test_timestamps_keep_their_digits():
    state = Run(1_700_000_000 + np.array([0, 2, 10, 12]), k=2).finish()
    assert sorted(state.centres.ravel()) == [1_700_000_001, 1_700_000_011]
    assert state.objective == 4


@pytest.mark.parametrize(
    ("rule", "centres"), [("relocate", [[5], [12], [0]]), ("keep", [[5], [100], [200]])]
)
def test_empty_clusters_follow_their_rule_and_say_so(rule, centres):
    run = Run([0, 1, 7, 12], start=[[3], [100], [200]], empty=rule)
    run.step()
    state = run.step()
    assert state.centres.tolist() == centres
    assert codes(state) == [f"empty-{rule}"]
    assert state.notices[0].values["clusters"] == (1, 2)


def test_more_clusters_than_distinct_rows_is_refused_with_both_counts():
    with pytest.raises(InputError, match=r"3 clusters.* only 2"):
        Run([[1, 0.0], [1, -0.0], [2, 2], [2, 2]], k=3)


def test_a_constant_column_survives_standardising():
    x = np.column_stack([[1, 2, 3, 21, 22, 23], [0.1] * 6])
    centres = Run(x, k=2, scale="standard").finish().centres
    assert_allclose(sorted(centres.tolist()), [[2, 0.1], [22, 0.1]], rtol=1e-12)
