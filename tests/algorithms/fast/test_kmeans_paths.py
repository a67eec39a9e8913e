"""The compiled K-means path gives what the plain functions give, whatever the data and the path."""

from dataclasses import replace
from fractions import Fraction
from itertools import count

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from centroidlab.algorithms import Run, kmeans
from centroidlab.algorithms.base import chunks
from centroidlab.algorithms.base.arrays import places_of
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.sample import select
from centroidlab.algorithms.fast import choice

pytest.importorskip("numba")
from centroidlab.algorithms.fast.kmeans import Partitioner

KINDS = {
    "blobs": lambda rng, shape: rng.normal(size=shape) + 3 * rng.integers(3, size=(shape[0], 1)),
    "grid": lambda rng, shape: rng.integers(3, size=shape) / 10,
    "bytes": lambda rng, shape: rng.integers(256, size=shape, dtype=np.uint8),
    "bits": lambda rng, shape: rng.integers(2, size=shape, dtype=np.uint8),
    "far from zero": lambda rng, shape: 1.7e9 + rng.normal(size=shape),
    "tight and far apart": lambda rng, shape: (
        1e7 * rng.integers(2, size=(shape[0], 1)) + rng.normal(size=shape)
    ),
    "tiny": lambda rng, shape: 1e-138 * rng.normal(size=shape) ** 21 / 1e5,
    "huge": lambda rng, shape: 1e138 * rng.normal(size=shape),
    "with a fill value": lambda rng, shape: np.where(
        np.arange(shape[0])[:, None] == 7, 9.97e36, rng.normal(size=shape)
    ),
}
WIDTHS = (1, 2, 7, 45, 259)


def sample_of(kind, d, rng, n=700):
    weights = rng.integers(1, 10**5, n, dtype=np.int32) if rng.random() < 0.4 else None
    return select(replace(Dataset.of(KINDS[kind](rng, (n, d))), weights=weights), Settings())


def nearest(x, centres):
    return np.array([((x - centre) ** 2).sum(axis=1) for centre in centres]).argmin(axis=0)


def nudged(centres, x, rng):
    """What a hand might do: stack two centres, drag one far off, drop one, or make a near tie."""
    centres, (a, b) = centres.copy(), rng.integers(len(centres), size=2)
    match rng.integers(5):
        case 0:
            centres[a] = centres[b]
        case 1:
            centres[a] = min(float(x.max()) * 10.0 ** rng.integers(1, 30), 1e140)
        case 2:
            centres = centres[: max(1, len(centres) - 1)]
        case 3:
            centres[a] = 2.0 * x[rng.integers(len(x))] - centres[b]
        case 4:
            centres[a] = centres[b] * (1 + 10.0 ** -rng.integers(5, 17))
    return centres


@pytest.mark.parametrize("d", WIDTHS)
@pytest.mark.parametrize("kind", KINDS)
def test_every_step_is_the_plain_one_and_owes_nothing_to_the_steps_before(kind, d):
    rng = np.random.default_rng([d, len(kind)])
    data = sample_of(kind, d, rng)
    x, tuned = data.x, Partitioner(data, kmeans.assign)
    centres = x[: rng.integers(2, 14)].astype(float)
    for step in range(24):
        labels, totals = tuned.partition(centres)
        assert_array_equal(labels, nearest(x, centres))
        assert_array_equal(totals.sizes, np.bincount(labels, data.weights, len(centres)))
        errors = ((x - centres[labels]) ** 2).sum(axis=1)
        error = errors.sum() if data.weights is None else errors @ data.weights
        assert tuned.squared_error(centres, labels, totals) == pytest.approx(error, 1e-10, 0)
        means, plain = totals.means(centres), kmeans.update(x, labels, centres, data.weights)
        assert_allclose(means, plain, rtol=0, atol=1e-12 * data.magnitude)
        afresh = Partitioner(data, kmeans.assign).partition(centres)[1]
        assert means.tobytes() == afresh.means(centres).tobytes()
        centres = nudged(means, x, rng) if step % 4 == 3 else means


@pytest.mark.parametrize("d", [2, 259])
def test_a_centre_that_creeps_takes_each_row_at_the_right_step(d):
    """The rows lie closer together than float32 can tell, so only its margins keep this right."""
    rng = np.random.default_rng(d)
    middle, along = rng.normal(size=(2, d))
    x = np.vstack([middle + 1e-9 * np.arange(300)[:, None] * along, rng.normal(size=(400, d))])
    tuned, seen = Partitioner(select(Dataset.of(x), Settings()), kmeans.assign), set()
    for shift in np.linspace(-1e-7, 7e-7, 40):
        centres = np.array([middle - along, middle + (1 + shift) * along])
        labels = tuned.partition(centres)[0]
        assert_array_equal(labels, nearest(x, centres))
        seen.add(labels[:300].sum())
    assert len(seen) > 25


def test_one_huge_value_costs_the_other_clusters_no_digits():
    x = np.random.default_rng(0).normal(size=(500, 1))
    x[0] = 9.97e36
    totals = Partitioner(select(Dataset.of(x), Settings()), kmeans.assign).partition(x[:2])[1]
    exact = sum(map(Fraction, x[1:, 0])) / 499
    assert totals.means(x[:2])[:, 0].tolist() == [9.97e36, pytest.approx(float(exact), 1e-15, 0)]


@pytest.mark.parametrize("d", WIDTHS)
@pytest.mark.parametrize("kind", ["blobs", "bytes", "far from zero"])
def test_both_paths_start_alike_and_end_alike(kind, d, monkeypatch):
    data = sample_of(kind, d, np.random.default_rng([d, 1]))
    plain = Run(data, k=21, seed=d, iterations=6)
    plain.finish()
    monkeypatch.setattr(choice, "is_large", lambda *work: True)
    tuned = Run(data, plain.settings)
    assert (plain.method.tuned, type(tuned.method.tuned)) == (None, Partitioner)
    assert_array_equal(tuned.state.centres, plain.at(0).centres)
    assert_array_equal(tuned.finish().labels, plain.state.labels)


@pytest.mark.parametrize("shape", [(300_000, 2), (9_000, 300)])
def test_the_number_of_threads_changes_no_bit(shape, monkeypatch):
    x, found = KINDS["blobs"](np.random.default_rng(0), shape), set()
    for threads in "135":
        monkeypatch.setenv("CENTROIDLAB_THREADS", threads)
        state = Run(x, k=14, iterations=6).finish()
        found.add((state.centres.tobytes(), state.labels.tobytes(), state.objective))
    assert len(found) == 1


@pytest.mark.parametrize("d", [3, 259])
def test_a_step_cancelled_at_any_point_leaves_no_trace(d, monkeypatch):
    monkeypatch.setattr(chunks, "LARGEST_SHARE", 50_000)
    data = sample_of("blobs", d, np.random.default_rng(0))
    tuned, (first, second) = Partitioner(data, kmeans.assign), data.x[:10].reshape(2, 5, d)
    for allowed in range(4):
        tuned.partition(first)
        calls = count()

        def watcher(fraction, calls=calls, allowed=allowed):
            if next(calls) == allowed:
                raise chunks.Cancelled

        with pytest.raises(chunks.Cancelled), chunks.watched(watcher):
            tuned.partition(second)
        labels, totals = tuned.partition(second)
        assert_array_equal(labels, nearest(data.x, second))
        assert_array_equal(totals.sizes, np.bincount(labels, data.weights, 5))


@pytest.mark.parametrize("n", [50, 20_001, 20_480, 30_000])
def test_a_draw_by_blocks_falls_where_one_running_sum_does(n):
    rng = np.random.default_rng(n)
    lengths = rng.integers(3, size=n) * (np.arange(n) // 3000 != 1) * 1.0
    shares = np.append(rng.random(500), [0, 1 - 1e-9])
    ends = lengths.cumsum()
    assert_array_equal(places_of(shares, lengths), (ends <= shares[:, None] * ends[-1]).sum(axis=1))
