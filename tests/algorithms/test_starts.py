"""Each start is what its name says."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import kmeans_plusplus

from centroidlab.algorithms import Run
from centroidlab.algorithms.base.settings import STARTS
from centroidlab.algorithms.starts import picks
from centroidlab.resources import load

from .runs import weighted
from .textbook import blobs, distances


@pytest.mark.parametrize("start", STARTS)
def test_a_seed_gives_the_same_start_in_every_algorithm(start):
    data = load("mnist", rows=200, threshold=127, start=start, seed=3, per_class=4)
    centres = Run(data).state.centres
    assert_array_equal(Run(data, algorithm="gaussian").state.centres, centres)
    assert_allclose(Run(data, algorithm="bernoulli").state.centres, centres, atol=2e-10)
    assert not np.array_equal(Run(data, seed=4).state.centres, centres)


@pytest.mark.parametrize("start", ["kmeans++", "points", "farthest"])
def test_starts_on_rows_take_distinct_ones(start):
    for seed in range(10):
        state = Run([0.1] * 50 + [1e-9, 2.7], k=3, start=start, seed=seed).state
        assert sorted(state.centres.ravel()) == [1e-9, 0.1, 2.7]
        assert (state.labels, state.objective, state.scores) == (None, None, None)


@pytest.mark.parametrize("start", ["kmeans++", "points", "farthest"])
def test_heavy_rows_are_drawn_more_often(start):
    data = weighted([0, 1], [1, 9])
    draws = [Run(data, k=1, start=start, seed=seed).state.centres[0, 0] for seed in range(200)]
    assert np.mean(draws) == pytest.approx(0.9, abs=0.06)


@pytest.mark.parametrize(
    "x", [blobs(40_000, 2, 5) + 1e9, blobs(3000, 60, 5), load("mnist").values[:1200]]
)
def test_kmeans_plus_plus_pulls_by_squared_distance(x):
    run = Run(x, k=6)
    taken = list(picks(run.data, run.settings))
    assert_array_equal(x[[pick.row for pick in taken]], run.state.centres)
    for count, pick in enumerate(taken[1:], 1):
        assert_allclose(pick.pull, distances(x, run.state.centres[:count]).min(axis=1), rtol=1e-8)


def test_kmeans_plus_plus_is_as_good_as_scikit_learns_greedy_one():
    x = blobs(400, 2, 12, 0.4)
    ours = [Run(x, k=12, seed=seed).step().objective for seed in range(60)]
    starts = [kmeans_plusplus(x, 12, random_state=seed)[0] for seed in range(60)]
    theirs = [distances(x, centres).min(axis=1).sum() for centres in starts]
    assert np.mean(ours) == pytest.approx(np.mean(theirs), rel=0.1)


def test_farthest_takes_the_farthest_row_each_time():
    x = blobs(300, 3, 4)
    centres = Run(x, k=5, start="farthest").state.centres
    for count in range(1, 5):
        assert_array_equal(centres[count], x[distances(x, centres[:count]).min(axis=1).argmax()])


@pytest.mark.parametrize("k", [3, 20])
def test_a_partition_has_labels_their_means_and_no_empty_cluster(k):
    x = blobs(20, 2, 3)
    state = Run(x, k=k, start="partition").state
    assert_allclose(state.centres, [x[state.labels == j].mean(axis=0) for j in range(k)])
    assert state.objective == pytest.approx(((x - state.centres[state.labels]) ** 2).sum())


def test_noise_fills_the_middle_half_of_each_range():
    centres = Run(np.linspace([0, 100], [8, 500], 300), k=300, start="noise").state.centres
    assert_allclose([centres.min(axis=0), centres.max(axis=0)], [[2, 200], [6, 400]], rtol=0.03)


@pytest.mark.parametrize(("threshold", "ink"), [(None, 255), (127, 1)])
def test_noise_on_images_ignores_each_pixels_own_range(threshold, ink):
    centres = Run(load("mnist"), start="noise", threshold=threshold).state.centres
    assert_allclose([centres.min(), centres.max()], [ink / 4, ink * 3 / 4], rtol=0.01)


def test_class_means_start_cluster_j_from_class_j():
    x, labels = [[50], [1], [2], [4], [70], [90]], list("baaabb")

    def centres(**settings):
        return Run(x, labels=labels, k=2, **settings).state.centres.ravel().tolist()

    assert centres(start="class-means") == pytest.approx([7 / 3, 70])
    assert centres(start="class-means", per_class=0) == centres(start="noise")
    of_two = {centres(start="class-means", per_class=2, seed=seed)[0] for seed in range(20)}
    assert of_two == {(a + b) / 2 for a, b in combinations([1, 2, 4], 2)}


def test_the_kmeans_start_is_a_finished_run():
    finished = Run(load("wine"), seed=5).finish()
    assert_array_equal(Run(load("wine"), seed=5, start="kmeans").state.centres, finished.centres)


def test_given_centres_are_in_the_datas_own_units():
    run = Run([[0, 0], [10, 100], [4, 50]], start=[[5, 25], [10, 0]], scale="range")
    assert run.state.centres.tolist() == [[5, 25], [10, 0]]
    assert run.state.scaled_centres.tolist() == [[0.5, 0.25], [1, 0]]


def test_a_given_partition_or_given_rows_start_from_their_means():
    x = [1, 3, 10, 20]
    assert Run(x, start=[1, 1, 0, 0]).state.centres.tolist() == [[15], [2]]
    assert Run(x, start_rows=[[3, 4], [1]]).state.centres.tolist() == [[15], [1]]
