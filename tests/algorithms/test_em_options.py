"""Any start, fixed parameters, hard EM, the lower bound and the binomial mixture."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp, softmax, xlogy

from centroidlab.algorithms import InputError, Run, Settings
from centroidlab.algorithms.fast import choice
from centroidlab.resources import load
from centroidlab.resources.experiment import edits
from centroidlab.resources.experiment.choices import follow_suit

RNG = np.random.default_rng(5)
X = RNG.normal(size=(90, 2)) * [1, 30] + RNG.integers(3, size=(90, 1)) * [2, 40]
COUNTS = RNG.binomial(12, np.array([[0.2, 0.7], [0.6, 0.3]])[RNG.integers(2, size=80)])
START = {"start": [[0, 0], [2, 50], [4, 70]], "start_weights": [1, 2, 5], "floor": 0}
SHAPES = ["full", "tied", "diag", "spherical"]


@pytest.fixture(params=["plain", "tuned"])
def path(request, monkeypatch):
    monkeypatch.setattr(choice, "is_large", lambda *_: request.param == "tuned")


def gaussian(x=X, **settings):
    return Run(x, algorithm="gaussian", **START | settings)


def matrices(state):
    spreads = state.covariances
    return spreads if spreads.ndim == 3 else np.array([np.diag(row) for row in spreads])


def joints(state):
    pairs = zip(state.centres, matrices(state), strict=True)
    logs = [stats.multivariate_normal(mean, spread).logpdf(X) for mean, spread in pairs]
    return np.log(state.weights) + np.transpose(logs)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("hard", [False, True])
@pytest.mark.parametrize("fixed", ["", "weights", "centres", "variances", "weights,centres"])
def test_an_iteration_is_the_textbooks(path, shape, hard, fixed):
    run = gaussian(covariance=shape, hard=hard, fixed=fixed, start_variances=[400, 400, 400])
    start, assigned, updated = run.state, run.step(), run.step()
    assert start.weights.tolist() == [1 / 8, 2 / 8, 5 / 8]
    assert (matrices(start) == 400 * np.eye(2)).all()
    logs = joints(start)
    r = np.eye(3)[logs.argmax(axis=1)] if hard else softmax(logs, axis=1)
    each = logs.max(axis=1) if hard else logsumexp(logs, axis=1)
    assert assigned.responsibilities == pytest.approx(r)
    assert assigned.lower_bound == assigned.objective == pytest.approx(each.sum())

    sizes = r.sum(axis=0)
    means = start.centres if "centres" in fixed else r.T @ X / sizes[:, None]
    gaps = X[:, None] - means
    full = np.einsum("nk,nki,nkj->kij", r, gaps, gaps) / sizes[:, None, None]
    spreads = {
        "full": full,
        "tied": [np.average(full, axis=0, weights=sizes)] * 3,
        "diag": full * np.eye(2),
        "spherical": [np.trace(each) / 2 * np.eye(2) for each in full],
    }[shape]
    assert updated.centres == pytest.approx(means)
    assert updated.weights == pytest.approx(start.weights if "weights" in fixed else sizes / 90)
    assert np.allclose(matrices(updated), matrices(start) if "variances" in fixed else spreads)
    bound = (r * joints(updated) - xlogy(r, r)).sum()
    assert updated.lower_bound == pytest.approx(bound, rel=1e-11)
    old, new = start.snapshot.parameters, updated.snapshot.parameters
    assert run.method.lower_bound(old, new) == pytest.approx(bound, rel=1e-11)
    likelihood = logsumexp(joints(updated), axis=1).sum()
    assert run.method.log_likelihood(new) == pytest.approx(likelihood)
    assert updated.objective == pytest.approx(bound if hard else likelihood)


def test_the_bound_is_right_after_a_start_that_is_far_too_narrow():
    run = gaussian(start_variances=[1e-25] * 3)
    r, updated = run.step().responsibilities, run.step()
    assert updated.lower_bound == pytest.approx((r * joints(updated)).sum())


def test_hard_em_with_equal_fixed_spheres_is_k_means(path):
    held = {"fixed": "weights,variances", "start_weights": None, "start_variances": [3, 3, 3]}
    em, plain = gaussian(hard=True, **held).finish(), Run(X, start=START["start"]).finish()
    assert (em.iteration, em.stop, plain.lower_bound) == (plain.iteration, "converged", None)
    assert em.labels.tolist() == plain.labels.tolist()
    assert em.centres == pytest.approx(plain.centres)


@pytest.mark.parametrize("scale", ["none", "standard", "range"])
def test_variances_are_in_the_datas_own_units(scale):
    given = [[2], [1, 900], [1, 12, 12, 900]]
    run = gaussian(scale=scale, start_variances=given)
    expected = [np.eye(2) * 2, np.diag([1, 900]), [[1, 12], [12, 900]]]
    assert np.allclose(run.state.covariances, expected)
    assert np.allclose(run.edit(variances=expected[::-1]).covariances, expected[::-1])


def test_bic_leaves_out_what_is_fixed():
    counts = [gaussian(fixed=f).method.free_parameters(3) for f in ("", "weights", "variances")]
    assert counts == [2 + 6 + 9, 6 + 9, 2 + 6]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"start_weights": [1, 2]}, "one weight for each cluster: 3, not 2"),
        ({"start_weights": "1,-1,1"}, "not negative"),
        ({"start_weights": "1,a,1"}, "start-weights must be finite numbers"),
        ({"start_weights": "1/0,1,1"}, "start-weights must be finite numbers"),
        ({"start_variances": "1;2"}, "for each cluster: 3, not 2"),
        ({"start_variances": "1;2;1,2,3"}, "Cluster 2 has 3 values"),
        ({"start_variances": "1;0;1"}, "cluster 1 is not positive definite"),
        ({"start_variances": "1;1;1,2,2,1"}, "cluster 2 is not positive definite"),
        ({"start_variances": "1;1;1,0.5,0,1"}, "not symmetric"),
        ({"start_variances": "1;1;1,.5,.5,1", "covariance": "diag"}, "needs Full or Tied"),
        ({"fixed": "sizes"}, "Choose from: weights, centres, variances"),
    ],
)
def test_a_bad_start_is_refused_in_clear_words(settings, message):
    with pytest.raises(InputError, match=message):
        gaussian(**settings)


def test_an_edit_sets_weights_and_variances_and_a_bad_one_loses_nothing():
    run = gaussian()
    run.finish()
    length, before = len(run), run.seek(2)
    with pytest.raises(InputError, match="not positive definite"):
        run.edit(variances=[1, -1, 1])
    assert (len(run), run.edits) == (length, ())
    run.set_edits([edits.reshaped(before, 1, [2, 500])])
    now = run.step()
    assert now.covariances[1].tolist() == [[2, 0], [0, 500]]
    assert (now.covariances[::2] == before.covariances[::2]).all()
    assert now.lower_bound == now.objective == pytest.approx(logsumexp(joints(now), axis=1).sum())
    with pytest.raises(InputError, match="no weights"):
        Run(X).edit(weights=[1, 1, 1])


def test_tied_variances_are_edited_together_and_fixed_ones_pass_to_a_new_cluster():
    run = gaussian(covariance="tied", fixed="weights,variances", start_weights=None)
    run.set_edits([edits.reshaped(run.state, 1, 7)])
    run.set_edits([*run.edits, edits.added(run.step(), np.ones(2))])
    assert np.allclose(run.step().covariances, [7 * np.eye(2)] * 4)
    assert run.state.weights == pytest.approx([0.25] * 4)


@pytest.mark.parametrize(
    ("change", "weights", "variances"),
    [
        ({"scale": "standard"}, (1, 2), ((3,), (3,))),
        ({"covariance": "spherical"}, (1, 2), ((3,), (3,))),
        ({"start": "points"}, (1, 2), ((3,), (3,))),
        ({"k": 3}, None, ((3,), (3,), (3,))),
        ({"columns": [0]}, (1, 2), None),
        ({"start": "class-means"}, None, None),
    ],
)
def test_a_given_start_follows_other_choices(change, weights, variances):
    old = Settings("gaussian", k=2).changed(start_weights=[1, 2], start_variances=[3, 3])
    new = follow_suit(old, change)
    assert (new.start_weights, new.start_variances) == (weights, variances)
    Run(load("iris"), new).finish()


def test_matrices_are_dropped_for_a_shape_that_cannot_have_them():
    old = Settings("gaussian", k=1).changed(start_variances="2,1,1,2")
    kept = [follow_suit(old, {"covariance": shape}).start_variances for shape in SHAPES]
    assert kept == [((2, 1, 1, 2),)] * 2 + [None] * 2


@pytest.mark.parametrize("hard", [False, True])
def test_the_binomial_mixture_agrees_with_scipy(path, hard):
    chances = np.array([[0.3, 0.6], [0.5, 0.45]])
    run = Run(COUNTS, algorithm="binomial", trials=12, start=chances, hard=hard)

    def logs_of(weights, chances):
        return np.log(weights) + stats.binom.logpmf(COUNTS[:, None], 12, chances).sum(axis=2)

    logs = logs_of(0.5, chances)
    r = np.eye(2)[logs.argmax(axis=1)] if hard else softmax(logs, axis=1)
    each = logs.max(axis=1) if hard else logsumexp(logs, axis=1)
    assert run.step().objective == pytest.approx(each.sum())
    assert run.state.responsibilities == pytest.approx(r)
    now = run.step()
    assert now.centres == pytest.approx(r.T @ COUNTS / 12 / r.sum(axis=0)[:, None])
    bound = (r * logs_of(now.weights, now.centres) - xlogy(r, r)).sum()
    assert now.lower_bound == pytest.approx(bound)
    elsewhere = replace(now.snapshot.parameters, centres=chances)
    expected = logsumexp(logs_of(now.weights, chances), axis=1).sum()
    assert run.method.log_likelihood(elsewhere) == pytest.approx(expected)
    assert run.edit(chances).centres == pytest.approx(chances)


@pytest.mark.parametrize(
    ("x", "settings", "message"),
    [
        ([5, 11, 3], {"trials": 10}, "Row 2 of .* counts 11, but trials is only 10"),
        ([5, 1.5, 3], {}, "is 1.5, but a count is a whole number"),
        ([5, -1, 3], {}, "is -1, but a count is a whole number"),
        ([5, 1, 3], {"start": [[0.5], [6]]}, "a chance from 0 to 1, not 6"),
        ([5, 1, 3], {"scale": "range"}, "cannot be rescaled"),
    ],
)
def test_what_is_not_a_count_or_a_chance_is_refused(x, settings, message):
    with pytest.raises(InputError, match=message):
        Run(x, algorithm="binomial", k=2, **settings)
