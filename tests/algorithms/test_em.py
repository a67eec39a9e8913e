"""Gaussian and Bernoulli EM against the textbook and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.mixture import GaussianMixture

from centroidlab.algorithms import InputError, Run, restarts
from centroidlab.algorithms.gaussian import COVARIANCE
from centroidlab.resources import load

from . import textbook
from .runs import assigns, codes, weighted
from .textbook import blobs

HARD = {
    "overlapping": (lambda: blobs(500, 3, 3, 3), 1e-6),
    "long": (lambda: blobs(30_000, 2, 3, 2), 1e-6),
    "wide": (lambda: blobs(4000, 25, 3, 6), 1e-6),
    "one column": (lambda: blobs(300, 1, 3), 1e-6),
    "far from the origin": (lambda: blobs(500, 2, 3) + 1e6, 1e-6),
    "mixed units": (lambda: blobs(500, 3, 3, 2) * [1e-8, 1, 1e8], 1e-6),
    "tight and far apart": (lambda: blobs(3000, 2, 3, 1e-3), 1e-12),
    "tight in many columns": (lambda: blobs(3000, 12, 3, 1e-3), 1e-12),
    "many columns": (lambda: blobs(900, 70, 3, 9), 1e-6),
    "one tight, two broad": (
        lambda: np.vstack([blobs(900, 3, 2), blobs(300, 3, 1, 1e-3, 1)]),
        1e-9,
    ),
    "mostly blank": (
        lambda: np.maximum(blobs(4500, 12, 3, 30) - np.arange(0, 60, 5), 0).astype(np.uint8),
        1e-2,
    ),
    "bytes": (lambda: (blobs(3000, 40, 3, 5) * 3 + 128).astype(np.uint8), 1e-6),
}


@pytest.mark.parametrize("kind", COVARIANCE.choices)
@pytest.mark.parametrize("name", HARD)
def test_gaussian_em_follows_the_textbook(name, kind):
    make, floor = HARD[name]
    x = make()
    run = Run(x, algorithm="gaussian", covariance=kind, floor=floor, tolerance=0, iterations=9)
    expected = textbook.gaussian_em(x.astype(float), run.state.centres, kind, floor)
    for state, (means, shares, likelihood) in zip(assigns(run), expected, strict=False):
        assert state.objective == pytest.approx(likelihood, rel=1e-9)
        assert_allclose(state.centres, means, rtol=1e-7)
        assert_allclose(state.responsibilities, shares, atol=1e-6)


@pytest.mark.parametrize("kind", COVARIANCE.choices)
def test_the_likelihood_of_very_tight_clusters_keeps_its_digits(kind):
    x = blobs(600, 2, 3, 1e-5)
    run = Run(x, algorithm="gaussian", covariance=kind, floor=1e-13, start="kmeans")
    for state in assigns(run):
        spreads = [s if s.ndim == 2 else np.diag(s) for s in state.covariances]
        if np.linalg.cond(spreads).max() > 1e6:
            continue  # A needle between two clusters is beyond float64, the oracle's too.
        logs = np.column_stack(
            [textbook.log_normal(x, *p) for p in zip(state.centres, spreads, strict=True)]
        )
        expected = textbook.e_step(logs + np.log(state.weights))[1]
        assert state.objective == pytest.approx(expected, rel=1e-9)
    assert state.objective > 600 * 15


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("kind", COVARIANCE.choices)
def test_gaussian_em_matches_scikit_learn(kind):
    # On standardised columns the relative floor is scikit-learn's absolute one.
    run = Run(
        load("iris", scale="standard"),
        algorithm="gaussian",
        covariance=kind,
        iterations=13,
        tolerance=0,
    )
    ones = {"full": [np.eye(4)] * 3, "tied": np.eye(4), "diag": np.ones((3, 4))}
    peer = GaussianMixture(
        3,
        covariance_type=kind,
        weights_init=np.full(3, 1 / 3),
        means_init=run.state.scaled_centres,
        precisions_init=np.array(ones.get(kind, np.ones(3))) / (1 + 1e-6),
        max_iter=12,
        tol=0,
    ).fit(run.data.x)
    state = run.finish()
    assert state.objective == pytest.approx(peer.score(run.data.x) * 150, rel=1e-9)
    assert_allclose(state.scaled_centres, peer.means_, atol=1e-9)
    assert_allclose(state.weights, peer.weights_, atol=1e-9)
    assert_array_equal(state.labels, peer.predict(run.data.x))
    spreads = peer.covariances_[:, None] if kind == "spherical" else peer.covariances_
    assert_allclose(*np.broadcast_arrays(state.snapshot.parameters.covariances, spreads), atol=1e-9)


@pytest.mark.parametrize(
    "make",
    [
        lambda: load("mnist", start="partition"),
        lambda: load("mnist", start="points", rows=4300),
        lambda: blobs(9000, 37, 4, 9) > -3,
    ],
)
def test_bernoulli_em_follows_the_textbook(make):
    run = Run(make(), algorithm="bernoulli", k=4, iterations=5)
    expected = textbook.bernoulli_em(run.data.x, run.state.centres)
    for state, (means, shares, likelihood) in zip(assigns(run), expected, strict=False):
        assert state.objective == pytest.approx(likelihood, rel=1e-9)
        assert_allclose(state.centres, means, atol=1e-7)
        assert_allclose(state.responsibilities, shares, atol=1e-5)


@pytest.mark.parametrize("method", ["gaussian", "bernoulli"])
def test_a_weight_counts_as_so_many_copies(method):
    x = blobs(300, 3, 3, 3) if method == "gaussian" else blobs(300, 9, 3, 8) > 0
    weights = np.random.default_rng(0).integers(1, 6, len(x))
    settings = {"algorithm": method, "start": 0.25 + x[:3] / 2, "iterations": 10}
    once = Run(weighted(x, weights), **settings).finish()
    copies = Run(np.repeat(x, weights, axis=0), **settings).finish()
    assert once.objective == pytest.approx(copies.objective, rel=1e-11)
    assert_allclose(once.weights, copies.weights)
    assert_array_equal(once.sizes, copies.sizes)


def test_em_stops_once_two_changes_in_a_row_are_below_the_tolerance():
    states = assigns(Run(load("iris"), algorithm="gaussian", tolerance=1e-4))
    changes = abs(np.diff([state.objective for state in states])) / 150
    assert states[-1].stop == "converged"
    assert changes[-1] < changes[-2] < 1e-4 <= changes[:-2].min()


def test_a_tolerance_of_zero_runs_to_the_limit():
    state = Run([1, 2, 4], algorithm="gaussian", k=1, tolerance=0, iterations=7).finish()
    assert (state.stop, state.iteration, state.phase) == ("limit", 7, "assign")


def test_an_m_step_has_the_next_objective_and_the_last_labels():
    run = Run(load("iris"), algorithm="gaussian", start="partition")
    assert run.state.objective is None
    assert run.state.scores is not None
    before, update, after = run.step(), run.step(), run.step()
    assert update.objective == after.objective != before.objective
    assert_array_equal(update.labels, before.labels)
    assert_array_equal(update.responsibilities, before.responsibilities)


def test_iris_needs_a_good_start():
    def right(start):
        return Run(load("iris"), algorithm="gaussian", start=start).finish().scores.right.sum()

    assert right("kmeans") == 145 > right("partition")


@pytest.mark.parametrize("unit", [1e-100, 1e-6, 1, 1e100])
def test_units_do_not_matter(unit):
    state = Run(np.array([1, 2, 3, 21, 22, 23]) * unit, algorithm="gaussian", k=2).finish()
    assert_allclose(sorted(state.centres.ravel()), [2 * unit, 22 * unit])
    assert state.sizes.tolist() == [3, 3]


@pytest.mark.parametrize("kind", COVARIANCE.choices)
def test_a_constant_column_is_left_out_of_the_density(kind):
    x = blobs(200, 2, 3)
    plain = Run(x, algorithm="gaussian", covariance=kind).finish()
    padded = Run(np.insert(x, 1, 0.1, axis=1), algorithm="gaussian", covariance=kind).finish()
    assert padded.objective == pytest.approx(plain.objective, rel=1e-12)
    assert padded.centres[:, 1].tolist() == [0.1] * 3


def test_collinear_rows_are_held_up_by_the_floor():
    x = np.outer(np.arange(6), [1, 2])
    run = Run(x, algorithm="gaussian", k=1)
    assert np.isfinite(run.finish().objective)
    assert codes(run.steps[-2]) == ["collapsed"]
    with pytest.raises(InputError, match="Raise the floor"):
        Run(x, algorithm="gaussian", k=1, floor=0).finish()


def test_an_empty_component_keeps_its_parameters_at_weight_zero():
    run = Run([0, 1, 2, 4], algorithm="gaussian", start=[[1e6], [1]])
    before, state = run.step(), run.step()
    assert codes(state) == ["empty-weightless"]
    assert state.weights.tolist() == [0, 1]
    assert state.centres.tolist() == [[1e6], [1.75]]
    assert state.covariances[0] == before.covariances[0]
    assert run.finish().sizes.tolist() == [0, 4]


@pytest.mark.parametrize("kind", COVARIANCE.choices)
def test_a_component_too_remote_for_float64_is_just_empty(kind):
    x, start = blobs(50, 2, 1) * 1e-130, [[0, 0], [1e139, -1e139]]
    assert Run(x, algorithm="gaussian", covariance=kind, start=start).finish().sizes[0] == 50


def test_near_identical_components_are_reported():
    stuck = Run(
        load("faithful", k=2, start="partition", seed=9), algorithm="gaussian", covariance="tied"
    )
    assert codes(stuck.finish()) == ["twins"]
    assert stuck.state.notices[0].values["clusters"] == (0, 1)
    assert codes(Run(load("iris"), algorithm="gaussian", start="kmeans").finish()) == []


def test_images_take_a_floor_from_the_mean_pixel_variance():
    run = Run(load("mnist"), algorithm="gaussian")
    variances = run.data.x.var(axis=0)
    assert (run.settings.covariance, run.settings.floor) == ("diag", 0.1)
    expected = np.where(variances > 0, variances + 0.1 * variances.mean(), 0)
    assert_allclose(run.state.covariances[0], expected)


@pytest.mark.parametrize(("floor", "accuracy"), [(0.1, 0.51), (1e-6, 0.36)])
def test_the_higher_floor_suits_digits(floor, accuracy):
    results = restarts(load("mnist"), algorithm="gaussian", floor=floor, runs=5)
    assert np.mean([r.scores.accuracy for r in results]) == pytest.approx(accuracy, abs=0.03)


def test_1100_binary_columns_do_not_underflow():
    x = np.random.default_rng(0).random((40, 1100)) < 0.5
    state = Run(x, algorithm="bernoulli", k=2, start="noise").step()
    assert -np.inf < state.objective < 40 * -745
    assert_allclose(state.responsibilities.sum(axis=1), 1)


def test_with_underflow_an_impossible_row_is_left_out():
    x = np.zeros((4, 400), dtype=bool)
    x[0], x[1, 0] = True, True
    start = np.full((2, 400), [[0.02], [0.01]])
    run = Run(x, algorithm="bernoulli", start=start, underflow=True)
    rest = next(textbook.bernoulli_em(x[1:], start))[2]
    assigned, updated = run.step(), run.step()
    assert (codes(assigned), assigned.notices[0].values) == (["impossible"], {"count": 1})
    assert assigned.labels.tolist() == [0, 1, 1, 1]
    assert assigned.objective == pytest.approx(rest)
    assert updated.weights.sum() == pytest.approx(3 / 4)
    assert updated.centres[:, 1:].max() == 1e-10


def test_bernoulli_without_a_floor_allows_certainty():
    x = [[0, 1], [0, 1], [1, 0], [1, 0]]
    state = Run(x, algorithm="bernoulli", start=[[0, 1], [1, 0]], floor=0).finish()
    assert state.labels.tolist() == [0, 0, 1, 1]
    assert state.objective == pytest.approx(4 * np.log(0.5))


@pytest.mark.parametrize("kind", ["full", "diag"])
def test_generated_rows_follow_their_component(kind):
    run = Run(load("iris"), algorithm="gaussian", covariance=kind)
    fit = run.finish().snapshot.parameters
    rows = run.method.generate(fit, 1, 20_000, np.random.default_rng(0))
    assert_allclose(rows.mean(axis=0), fit.centres[1], atol=0.02)
    spread = np.cov(rows.T) if kind == "full" else rows.var(axis=0)
    assert_allclose(spread, fit.covariances[1], atol=0.02)
