"""DBSCAN against a book, scikit-learn and its own textbook function."""

import json
import tracemalloc

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from centroidlab.algorithms import InputError, Run
from centroidlab.algorithms.data.matrix import from_distances
from centroidlab.algorithms.dbscan import dbscan
from centroidlab.algorithms.fast import neighbours
from centroidlab.main import main
from centroidlab.resources import load

HAN = np.array([(2, 10), (2, 5), (8, 4), (5, 8), (7, 5), (6, 4), (1, 2), (4, 9)], float)


def run_of(data, **settings):
    return Run(data, algorithm="dbscan", **settings)


@pytest.mark.parametrize("data", [HAN, from_distances(cdist(HAN, HAN))])
@pytest.mark.parametrize(
    ("eps", "labels"), [(2, [-1, -1, 0, 1, 0, 0, -1, 1]), (10**0.5, [0, 1, 2, 0, 2, 2, 1, 0])]
)
def test_the_exercise_of_han_kamber_and_pei(data, eps, labels):
    assert dbscan(cdist(HAN, HAN), eps, 2).tolist() == labels
    assert run_of(data, eps=eps, min_points=2).finish().labels.tolist() == labels


def test_a_step_visits_a_point_and_iterate_finishes_a_cluster():
    run = run_of([0, 1, 2, 3, 10, 20, 21, 22], eps=1, min_points=3)
    assert "noise for now" in run.method.sentence(run.steps, run.step().snapshot)
    assert run.step().labels.tolist() == [0, 0, 0, -1, -1, -1, -1, -1]
    assert "No longer noise, but border: 1." in run.method.sentence(run.steps, run.state.snapshot)
    assert run.iterate().labels.tolist() == [0, 0, 0, 0, -1, -1, -1, -1]
    assert run.state.position == 4
    assert list(run.method.worksheet(run.state.snapshot)[1].lines())[1:] == [
        ["1", "1, 2", "2", "border", "0"],
        ["2", "1, 2, 3", "3", "core", "0"],
        ["3", "2, 3, 4", "3", "core", "0"],
        ["4", "3, 4", "2", "border", "0"],
    ]
    assert (run.iterate().position, run.state.stop) == (8, "converged")


@pytest.mark.parametrize("rows", [2, 100, 300])
def test_the_edge_counts_whatever_the_rounding(rows):
    end = run_of((1 + 3 * np.arange(rows)) / 10, eps=0.3, min_points=2).finish()
    assert end.sizes.tolist() == [rows]


@pytest.mark.parametrize("distance", ["euclidean", "manhattan", "cosine", "correlation"])
@pytest.mark.parametrize(("n", "d"), [(50, 3), (150, 3), (900, 4), (500, 12), (2100, 20)])
@pytest.mark.parametrize("repeats", [False, True])
def test_it_agrees_with_scikit_learn(n, d, distance, repeats):
    rng = np.random.default_rng(n)
    x = rng.normal(size=(n, d)) + 2 * rng.normal(size=(6, d))[rng.integers(6, size=n)]
    x = x[rng.integers(n, size=n)] if repeats else x
    distances = cdist(x, x, distance.replace("manhattan", "cityblock")).clip(0)
    eps = 1.001 * np.median(np.sort(distances)[:, 4])
    peer = DBSCAN(eps, min_samples=5, metric="precomputed").fit(distances)
    end = run_of(x, eps=eps, distance=distance).finish()
    assert end.labels.tolist() == peer.labels_.tolist()
    assert np.flatnonzero(end.facts["core"]).tolist() == peer.core_sample_indices_.tolist()


@pytest.mark.parametrize("distance", ["euclidean", "manhattan"])
def test_the_waves_are_the_same_where_the_pairs_are_too_many_to_list(distance, monkeypatch):
    x = np.random.default_rng(0).normal(size=(1500, 2))
    listed = run_of(x, eps=0.12, distance=distance).method.plan
    monkeypatch.setattr(neighbours, "MOST_PAIRS", 0)
    searched = run_of(x, eps=0.12, distance=distance).method.plan
    assert listed.labels.max() > 5
    assert all(map(np.array_equal, listed, searched))


def test_many_rows_take_few_steps_and_clusters_only_grow():
    x = np.random.default_rng(0).uniform(size=(40_000, 2))
    run = run_of(x, eps=0.004, min_points=3)
    assert run.finish().labels.tolist() == DBSCAN(0.004, min_samples=3).fit_predict(x).tolist()
    assert len(run) < 130 < 1000 < len(run.state.ids)
    noise = [step.tally.noise for step in run.steps[1:]]
    assert noise == sorted(noise, reverse=True)


def test_an_eps_that_covers_everything_needs_little_memory():
    x = np.random.default_rng(0).normal(size=(30_000, 2))
    run_of(x[:300], eps=100).finish()  # Imports are not counted.
    tracemalloc.start()
    end = run_of(x, eps=100).finish()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30e6  # The pairs alone would take 7 GB.
    assert end.sizes.tolist() == [30_000]
    assert [notice.code for notice in end.notices] == ["one-cluster"]


@pytest.mark.parametrize("shape", ["rings", "moons"])
def test_the_defaults_solve_the_shapes(shape):
    end = run_of(load(shape)).finish()
    assert len(end.ids) == 2
    assert end.scores.accuracy > 0.99


@pytest.mark.parametrize("x", [[[1.0]], [[2, 2]] * 3, [[2, 2]] * 300, [[0], [1]]])
def test_tiny_and_constant_data(x):
    assert run_of(x).finish().tally.noise == (len(x) if len(x) < 5 else 0)


def test_all_noise_is_counted_and_points_to_eps(capsys):
    assert main(["run", "iris", "--algorithm=dbscan", "--eps=0.01"]) == 0
    assert "larger eps" in capsys.readouterr().out
    assert main(["run", "iris", "--algorithm=dbscan", "--eps=0.01", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["noise"] == 150


def test_too_many_wide_rows_are_refused_with_a_sample_on_offer():
    with pytest.raises(InputError, match="--rows 20000"):
        run_of(np.zeros((20_001, 60), np.uint8))
