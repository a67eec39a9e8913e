"""The plain functions: against hand values and SciPy, and that small runs really call them."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from centroidlab.algorithms import Run, bernoulli, gaussian, kmeans
from centroidlab.algorithms.em import has_settled
from centroidlab.resources import load


def test_assign_and_update_by_hand():
    x, centres = np.array([[0.0], [1], [2], [7]]), np.array([[0.0], [2], [50]])
    labels = kmeans.assign(x, centres)
    assert labels.tolist() == [0, 0, 1, 1]
    assert kmeans.update(x, labels, centres).tolist() == [[0.5], [4.5], [50]]
    assert centres.tolist() == [[0], [2], [50]]


def test_one_round_of_em_gives_the_values_of_deisenroth_faisal_and_ong():
    x = np.array([-3, -2.5, -1, 0, 2, 4, 5])[:, None]
    start = np.full(3, 1 / 3), np.array([[-4.0], [0], [8]]), np.array([1, 0.2, 3])[:, None, None]
    weights, means, covariances = gaussian.m_step(x, gaussian.e_step(x, *start))
    assert weights == pytest.approx([0.2939, 0.2870, 0.4191], abs=5e-5)
    assert means.ravel() == pytest.approx([-2.7012, -0.4034, 3.7043], abs=5e-5)
    assert covariances.ravel() == pytest.approx([0.1440, 0.4385, 1.5266], abs=5e-5)


def test_log_densities_are_scipys():
    rng = np.random.default_rng(0)
    x, means, roots = rng.normal(size=(9, 3)), rng.normal(size=(2, 3)), rng.normal(size=(2, 3, 3))
    covariances = roots @ roots.transpose(0, 2, 1)
    expected = [
        multivariate_normal(m, c).logpdf(x) for m, c in zip(means, covariances, strict=True)
    ]
    assert gaussian.log_densities(x, means, covariances) == pytest.approx(np.transpose(expected))


def test_one_round_of_bernoulli_em_gives_li_hangs_values():
    x = np.array([1, 1, 0, 1, 0, 0, 1, 0, 1, 1])[:, None]
    shares = bernoulli.e_step(x, np.array([0.4, 0.6]), np.array([[0.6], [0.7]]))
    weights, chances = bernoulli.m_step(x, shares)
    assert [*weights, *chances.ravel()] == pytest.approx([0.4064, 0.5936, 0.5368, 0.6432], abs=5e-5)


@pytest.mark.parametrize(
    ("module", "names", "source", "method"),
    [
        (kmeans, ("assign", "update"), "iris", "kmeans"),
        (kmeans, ("assign", "update"), "mnist", "kmeans"),
        (gaussian, ("e_step", "m_step"), "iris", "gaussian"),
        (gaussian, ("e_step_diagonal", "m_step_diagonal"), "mnist", "gaussian"),
        (bernoulli, ("e_step", "m_step"), "mnist", "bernoulli"),
    ],
)
def test_small_data_runs_them(module, names, source, method, monkeypatch):
    called = []
    for name in names:
        plain = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a, f=plain: called.append(f.__name__) or f(*a))
    Run(load(source), algorithm=method).reach(2)
    assert tuple(called[:2]) == names


@pytest.mark.parametrize(
    ("values", "settled"),
    [
        ([-100, -99.9, -99.89], True),  # Gains of 0.1 and 0.01, and about 0.001 to come.
        ([-100, -99.99, -99.97], False),  # Small, but growing.
        ([-100, -99.9, -99.801], False),  # Shrinking so slowly that about 10 is to come.
        ([-100, -98, -97.99], False),  # Only one small gain.
        ([-100, -99.99], False),
        ([-100, -100], True),
    ],
)
def test_aitkens_rule(values, settled):
    assert has_settled(values, tolerance=1) is settled


@pytest.mark.parametrize("seed", range(30))
def test_em_does_not_stop_on_a_plateau(seed):
    data = load("faithful", k=2, algorithm="gaussian", covariance="tied", start="partition")
    end, unstopped = (Run(data, seed=seed, tolerance=t).finish() for t in (1e-6, 0))
    assert end.objective == pytest.approx(unstopped.objective, abs=0.01)
    if seed == 1:
        assert (end.stop, round(end.objective, 1)) == ("converged", -1140.2)
    if seed == 2:  # Its gains of 7e-10 grow so slowly that rounding makes some seem to shrink.
        assert (end.stop, end.notices[-1].code) == ("limit", "climbing")


def test_a_run_cut_short_says_that_it_was_still_climbing():
    def codes(iterations):
        run = Run(load("iris"), algorithm="gaussian", iterations=iterations, tolerance=0)
        return [notice.code for notice in run.finish().notices]

    assert (codes(3), codes(300)) == (["climbing"], [])


def test_a_constant_column_is_no_parameter_of_a_bernoulli_mixture():
    x = np.array([[0, 1, 0, 1], [1, 0, 0, 1], [1, 1, 0, 1]])
    assert Run(x, algorithm="bernoulli", k=2).method.free_parameters(2) == 2 * 2 + 1
