"""Every tuned way of doing EM gives what the plain functions give."""

import subprocess
import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from centroidlab.algorithms import METHODS, Dataset, Run, feature_pairs, restarts
from centroidlab.algorithms.base import chunks
from centroidlab.algorithms.base.chunks import Cancelled, watched
from centroidlab.algorithms.fast import choice
from centroidlab.algorithms.studies.runs import applies
from centroidlab.resources import load

from ..runs import weighted
from ..textbook import blobs

needs_numba = pytest.mark.skipif(not find_spec("numba"), reason="Numba is not installed")


@pytest.fixture(params=["products", "plain chunks", pytest.param("compiled", marks=needs_numba)])
def tuned(request, monkeypatch):
    """Gives a run's method the tuned path of one kind, with chunks so small that there are many."""
    monkeypatch.setattr(chunks, "CHUNK_CELLS", 2**11)
    if request.param != "products":
        monkeypatch.setattr(choice, "MOST_TERMS", -1)
    if request.param == "plain chunks":
        monkeypatch.setattr(choice, "find_spec", lambda name: None)
    if request.param == "compiled":
        monkeypatch.setattr("centroidlab.algorithms.fast.blocks.CHUNK_CELLS", 2**11)
        monkeypatch.setattr("centroidlab.algorithms.fast.bits.CHUNK_ROWS", 400)

    def method_of(run):
        with monkeypatch.context() as patch:
            patch.setattr(choice, "is_large", lambda data, k: True)
            method = type(run.method)(replace(run.data), run.settings)
        assert method.tuned
        return method

    return method_of


def shares_of(method, now):
    shares = np.empty((len(method.data), len(now.ids)))
    method.share_out(now, shares.__setitem__)
    return shares


def assert_same_steps(run, method):
    """From the plain run's parameters at every assign, both paths make the same two steps."""
    assert run.method.tuned is None
    run.finish()
    for position in (step.position for step in run.steps[1:] if step.is_traced):
        now = run.at(position).snapshot
        found = method.assign(now.parameters)
        assert_array_equal(found.labels, now.labels)
        assert_allclose(found.objective, now.objective, rtol=1e-9)
        assert found.notices == now.notices
        assert_allclose(shares_of(method, now), shares_of(run.method, now), atol=1e-8)
        ours, plain = method.update(replace(now, work=found)), run.method.update(now)
        assert ours.notices == plain.notices
        assert_same_parameters(ours.parameters, plain.parameters)
        bounds = method.next(replace(now, work=found)).lower_bound, run.method.next(now).lower_bound
        assert_allclose(*bounds, rtol=1e-9)


def assert_same_parameters(ours, plain):
    assert_allclose(ours.weights, plain.weights, rtol=1e-8)
    if (spreads := getattr(plain, "covariances", None)) is None:
        assert_allclose(ours.centres, plain.centres, rtol=1e-8, atol=1e-280)
        return
    is_matrix = spreads.ndim == 3
    widths = np.sqrt(spreads.diagonal(axis1=1, axis2=2) if is_matrix else spreads)
    assert (abs(ours.centres - plain.centres) <= 1e-14 * abs(plain.centres) + 1e-9 * widths).all()
    sizes = widths[:, :, None] * widths[:, None, :] if is_matrix else spreads
    assert (abs(ours.covariances - spreads) <= 1e-9 * sizes).all()


def measurements(kind, rng):
    n, d = int(rng.integers(700, 1500)), int(rng.integers(2, 7))
    x = blobs(n, d, 4, 2, rng)
    if kind == "narrow and remote":
        x[: n // 3] = 1e5 + rng.normal(size=(n // 3, d))
    if kind == "constant columns":
        x = np.insert(x, [0, 2], [7.3, 0], axis=1)
    if kind == "repeated rows":
        x[: n // 3] = 40
    if kind in ("bytes", "weights"):  # Few values make many exact ties, and sorting blank blocks.
        x = (x / 3).clip(0).astype(np.uint8) + rng.integers(2, size=x.shape, dtype=np.uint8) * (
            x > -5
        )
        x = x[np.argsort(x[:, 0])]
    if kind == "weights":
        return weighted(x, rng.integers(1, 1000, n))
    units = {"tiny": 1e-130, "huge": 1e130, "mixed units": np.logspace(-60, 60, d)}
    return x * units[kind] if kind in units else x + 1e6 if kind == "far from 0" else x


KINDS = ["blobs", "narrow and remote", "far from 0", "tiny", "huge", "mixed units"]
KINDS += ["constant columns", "repeated rows", "bytes", "weights"]


@pytest.mark.parametrize("covariance", ["full", "tied", "diag", "spherical"])
@pytest.mark.parametrize("kind", KINDS)
def test_gaussian_steps_are_the_plain_ones(tuned, kind, covariance):
    seed = len(kind + covariance)
    data = measurements(kind, np.random.default_rng(seed))
    floor = 1e-12 if kind == "narrow and remote" else 1e-6
    settings = {"covariance": covariance, "floor": floor, "iterations": 6, "seed": seed}
    run = Run(data, algorithm="gaussian", k=4, **settings)
    assert_same_steps(run, tuned(run))


@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
@pytest.mark.parametrize("far", [1e4, 1e139])
def test_a_cluster_beyond_every_row_is_empty_on_both_paths(tuned, covariance, far):
    x = blobs(900, 2, 2) * 1e-20 if far > 1e100 else blobs(900, 2, 2)
    run = Run(
        x, algorithm="gaussian", covariance=covariance, start=[*x[:2], [far, -far]], iterations=4
    )
    assert_same_steps(run, tuned(run))
    assert run.state.weights[2] == 0


def test_rows_that_are_all_alike_have_one_cluster(tuned):
    for covariance in ("full", "tied", "diag"):
        run = Run(np.ones((300, 2)), algorithm="gaussian", covariance=covariance, k=1)
        assert_same_steps(run, tuned(run))


@pytest.mark.parametrize(
    ("d", "k", "settings"),
    [
        (5, 3, {}),
        (67, 19, {}),
        (30, 4, {"floor": 0}),
        (40, 300, {}),
        (1600, 3, {"underflow": True}),
    ],
)
@pytest.mark.parametrize("form", [np.uint8, np.float64])
def test_bernoulli_steps_are_the_plain_ones(tuned, d, k, settings, form):
    rng = np.random.default_rng(d)
    n = 300 if d > 1000 else 1000
    chances = rng.choice([0, 0.1, 0.5, 1], (4, d), p=[0.3, 0.3, 0.3, 0.1])
    x = (rng.random((n, d)) < chances[rng.integers(4, size=n)]).astype(form)
    x[: 450 * (n > 450)] = 0  # A whole chunk is blank.
    start = (chances[np.arange(k) % 4] + rng.uniform(-0.1, 0.1, (k, d))).clip(0, 1)
    data = weighted(x, rng.integers(1, 9, n)) if form is np.uint8 else x
    run = Run(data, algorithm="bernoulli", start=start, iterations=4, **settings)
    assert_same_steps(run, tuned(run))
    if settings:
        assert run.steps[1].notices[0].code == "impossible"


@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
@pytest.mark.parametrize("settings", [{"hard": True}, {"fixed": ["centres"]}])
def test_hard_em_fixed_centres_and_a_cluster_added_by_hand_agree(tuned, covariance, settings):
    data = measurements("bytes", np.random.default_rng(0))
    run = Run(data, algorithm="gaussian", k=3, covariance=covariance, iterations=5, **settings)
    run.iterate(), run.iterate()
    run.edit([*run.state.centres, run.data.x[0]])
    assert_same_steps(run, tuned(run))


@pytest.mark.parametrize("algorithm", ["gaussian", "bernoulli"])
def test_threads_change_no_bit_and_a_sweep_can_be_cancelled(tuned, algorithm, monkeypatch):
    x = blobs(3000, 12, 5, 6)
    run = Run(x if algorithm == "gaussian" else 1.0 * (x > 0), algorithm=algorithm, k=5)
    parameters, found, calls = run.iterate().snapshot.parameters, set(), []
    for threads in "125":
        monkeypatch.setenv("CENTROIDLAB_THREADS", threads)
        labels, objective, _, totals = (method := tuned(run)).assign(parameters)
        found.add((labels.tobytes(), objective, *(t.tobytes() for t in totals if t is not None)))
    assert len(found) == 1

    def cancel_midway(fraction):
        calls.append(fraction)
        if len(calls) == 3:
            raise Cancelled

    with watched(cancel_midway), pytest.raises(Cancelled):
        method.assign(parameters)


def assert_is_the_run(result, dataset):
    end = (run := Run(dataset, result.settings)).finish()
    assert (result.iterations, result.stop) == (end.iteration, end.stop)
    assert_allclose(result.objective, end.objective, rtol=1e-9)
    assert_array_equal(result.scores.table, end.scores.table)
    assert list(result.notices) == [notice for step in run.steps for notice in step.notices]


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("iris", {"algorithm": "gaussian", "k": 6, "iterations": 25}),
        ("iris", {"algorithm": "gaussian", "covariance": "tied", "start": "partition"}),
        ("iris", {"algorithm": "gaussian", "hard": True, "fixed": ["weights"]}),
        ("mnist", {"rows": 150}),
        ("mnist", {"rows": 150, "start": "noise"}),
        ("mnist", {"rows": 150, "algorithm": "gaussian", "start": "kmeans"}),
        ("mnist", {"rows": 150, "algorithm": "bernoulli", "start": "partition"}),
    ],
)
def test_restarts_side_by_side_end_as_single_runs_do(name, settings, monkeypatch):
    objectives = set()
    for threads in "13":
        monkeypatch.setenv("CENTROIDLAB_THREADS", threads)
        results = list(restarts(load(name), runs=12, **settings))
        objectives.add(tuple(result.objective for result in results))
    assert len(objectives) == 1
    for result in results:
        assert_is_the_run(result, load(name))


@pytest.mark.parametrize("algorithm", [name for name in METHODS if applies("restarts", name)])
def test_every_method_ends_its_restarts_as_single_runs_do(algorithm):
    x = blobs(120, 8, 3, 5)
    data = Dataset.of(1.0 * (x > 0), x[:, 0] > 2)  # Every method takes 0s and 1s.
    for result in restarts(data, algorithm=algorithm, k=3, runs=6):
        assert_is_the_run(result, data)


@needs_numba
@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
def test_restarts_on_large_data_end_as_single_runs_do(covariance, monkeypatch):
    monkeypatch.setattr(choice, "MOST_TERMS", -1)
    x = blobs(20_001, 2, 3, 3)
    data = Dataset.of(x, x[:, 0] > 0)
    settings = {"algorithm": "gaussian", "covariance": covariance, "k": 2, "iterations": 5}
    for result in restarts(data, runs=3, **settings):
        assert_is_the_run(result, data)


@pytest.mark.parametrize("constant", [False, True])
@pytest.mark.parametrize("covariance", ["full", "diag"])
def test_pairs_side_by_side_end_as_single_runs_do(constant, covariance):
    iris = load("iris")
    x = iris.values.copy()
    x[:50, 2] = 1.5  # A cluster collapses there.
    x[:, 0] = 3 if constant else x[:, 0]
    iris = replace(iris, values=x)
    results = list(feature_pairs(iris, algorithm="gaussian", covariance=covariance, iterations=40))
    assert any(result.collapsed for result in results)
    for result in results:
        assert_is_the_run(result, iris)


def test_studies_of_small_data_and_em_on_a_photo_never_load_numba():
    code = """
import sys
from centroidlab.algorithms import Run, restarts
from centroidlab.resources import load
for algorithm in ("kmeans", "gaussian", "bernoulli"):
    list(restarts(load("mnist"), algorithm=algorithm, runs=2, iterations=3))
Run(load("coffee"), algorithm="gaussian", iterations=2).finish()
sys.exit("numba" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
