"""K-means on float64 tables whose shapes are drawn from a seed, so that none was tuned to."""

from collections.abc import Iterator
from statistics import geometric_mean

import numpy as np

from benchmarks.common import Row, blobs
from benchmarks.kmeans import race

COUNT = 10


def tables(seed: int) -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
    """Rows, their classes and k. Columns run from 3 to 200 and k from 3 to 100, evenly in ratio."""
    rng = np.random.default_rng(seed)
    widths = 3 * (200 / 3) ** ((np.arange(COUNT) + rng.random(COUNT)) / COUNT)
    ks = 3 * (100 / 3) ** ((rng.permutation(COUNT) + rng.random(COUNT)) / COUNT)
    for d, k in zip(map(round, widths), map(round, ks), strict=True):
        n = round(int(rng.uniform(0.5, 1.5) * 1_400_000 / d**0.65), -3)
        clusters, spread = max(2, round(k * 2 ** rng.uniform(-1, 1))), rng.uniform(0.6, 1.7)
        yield *blobs(n, d, clusters, spread * d**0.5, rng.integers(2**32)), k


def measure(seed: int) -> list[Row]:
    rows = [
        race(f"K-means, {len(x):,} × {x.shape[1]}", x, classes, k, 1.2)
        for x, classes, k in tables(seed)
    ]
    ours, theirs = (geometric_mean(row[column] for row in rows) for column in (2, 3))
    return [*rows, ("K-means, geometric mean of these shapes", "the fastest", ours, theirs, 2.5)]
