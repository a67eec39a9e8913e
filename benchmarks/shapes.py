"""K-means on float64 tables of many shapes: none slower, and twice as fast on the whole."""

from statistics import geometric_mean

from benchmarks.common import Row, blobs
from benchmarks.kmeans import race

SHAPES = (
    # rows, columns, true clusters, their spread, k
    (1_000_000, 3, 6, 3, 3),
    (300_000, 5, 40, 2, 100),
    (500_000, 8, 12, 4, 20),
    (200_000, 20, 30, 4, 30),
    (100_000, 50, 8, 12, 5),
    (50_000, 100, 40, 10, 64),
    (50_000, 200, 10, 8, 10),
    # The engine was tuned on those above, and never on these.
    (700_000, 4, 9, 2.5, 12),
    (150_000, 14, 20, 5, 45),
    (80_000, 130, 6, 7, 8),
)


def measure() -> list[Row]:
    rows = [
        race(f"K-means, {n:,} × {d}", *blobs(n, d, clusters, spread), k, 1)
        for n, d, clusters, spread, k in SHAPES
    ]
    ours, theirs = (geometric_mean(row[column] for row in rows) for column in (2, 3))
    return [*rows, ("K-means, geometric mean of these shapes", "the fastest", ours, theirs, 2)]
