"""Spectral clustering against SciPy's Laplacian and scikit-learn."""

import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian
from sklearn.cluster import SpectralClustering
from sklearn.metrics import adjusted_rand_score
from sklearn.neighbors import kneighbors_graph

from centroidlab.algorithms import InputError, Run
from centroidlab.resources import load


def run_of(data, **settings):
    return Run(data, algorithm="spectral", **settings)


@pytest.mark.parametrize(
    ("n", "d", "apart", "distance"),
    [
        (40, 2, 0, "manhattan"),
        (700, 2, 0, "euclidean"),
        (700, 3, 30, "euclidean"),
        (700, 20, 0, "cosine"),
    ],
)
def test_the_graph_and_its_eigenvectors(n, d, apart, distance):
    x = np.random.default_rng(0).normal(size=(n, d)) + apart * (np.arange(n) % 2)[:, None]
    lists = kneighbors_graph(x, 10, metric=distance).toarray()
    graph = np.maximum(lists, lists.T)
    values, vectors = np.linalg.eigh(laplacian(graph, normed=True))
    run = run_of(x, k=3, distance=distance)
    facts = run.finish().facts
    assert np.array_equal(run.method.graph.toarray(), graph)
    assert facts["eigenvalues"] == pytest.approx(values[:8], abs=1e-7)
    # Any rotation of the eigenvectors is as right, so the rows' dot products are compared.
    expected = vectors[:, :3] / np.linalg.norm(vectors[:, :3], axis=1, keepdims=True)
    assert np.allclose(facts["embedding"] @ facts["embedding"].T, expected @ expected.T, atol=1e-5)


@pytest.mark.parametrize("shape", ["rings", "moons"])
def test_the_defaults_solve_the_shapes(shape):
    run = run_of(load(shape))
    assert run.finish().scores.accuracy == 1
    phases = [step.phase for step in run.steps]
    assert phases == ["start", "graph", "embed", "assign", "update", "assign", "return"]


def test_it_finds_what_scikit_learn_finds_where_clusters_touch():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(900, 2)) + np.array([[0, 0], [5, 0], [2, 5]]).repeat(300, axis=0)
    peer = SpectralClustering(3, affinity="nearest_neighbors", random_state=0).fit_predict(x)
    assert adjusted_rand_score(peer, run_of(x, k=3).finish().labels) > 0.97


def test_more_pieces_than_k_get_a_notice_and_no_piece_is_split():
    x = (100 * np.arange(5)[:, None] + np.arange(4)).ravel()
    end = run_of(x, k=2, neighbours=2).finish()
    assert [notice.values for notice in end.notices] == [{"count": 5}]
    assert not np.ptp(end.labels.reshape(5, 4), axis=1).any()


@pytest.mark.parametrize(
    ("x", "k"), [([0, 1], 2), ([0, 1, 5], 1), ([0, 1, 5], 3), ([0] * 200 + [1] * 200, 2)]
)
def test_tiny_and_repeated_data(x, k):
    end = run_of(x, k=k).finish()
    assert end.sizes.tolist() == [len(x) // k] * k


def test_too_many_rows_are_refused_with_a_sample_on_offer():
    with pytest.raises(InputError, match="--rows 200000"):
        run_of(np.arange(200_001.0))


def test_only_a_piece_that_lands_on_one_spot_is_drawn_spread_out():
    method = Run(load("iris"), algorithm="spectral").method
    is_moved = (method.drawn.x != method.kmeans.data.x).any(axis=1)
    assert np.flatnonzero(is_moved).tolist() == list(range(50))  # Setosa has no link to the rest.


@pytest.mark.parametrize(("neighbours", "k"), [(10, 12), (10, 17), (100, 2), (100, 12)])
def test_many_equal_rows_give_an_eigenvalue_of_1_many_times(neighbours, k):
    x = np.vstack([np.zeros((280, 2)), np.random.default_rng(0).normal(size=(20, 2))])
    run = run_of(x, k=k, neighbours=neighbours)
    found = run.finish().facts["eigenvalues"]
    values = np.linalg.eigvalsh(laplacian(run.method.graph.toarray(), normed=True))
    assert found == pytest.approx(values[: len(found)], abs=1e-7)
