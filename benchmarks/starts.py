"""The k-means++ start, against scikit-learn's. Both try 2 + ln k candidates for each centre."""

from functools import partial

import numpy as np
from sklearn.cluster import kmeans_plusplus

from benchmarks.common import Row, best_time, blobs
from benchmarks.shapes import tables
from centroidlab.algorithms import Dataset, Run
from centroidlab.resources import load


def race(x: np.ndarray, k: int) -> Row:
    data = Dataset.of(x)
    ours = best_time(partial(Run, data, k=k), patience=1)
    times = {
        kind: best_time(partial(kmeans_plusplus, x.astype(kind), k, random_state=0), patience=1)
        for kind in ("float32", "float64")
    }
    fastest = min(times, key=times.get)
    work = f"k-means++, {len(x):,} × {x.shape[1]}, k = {k}"
    return work, f"scikit-learn {fastest}", ours, times[fastest], 2


def measure(seed: int) -> list[Row]:
    fixed = [race(load("mnist").values, 10), race(blobs(1_000_000, 2, 10, 1, seed)[0], 10)]
    return fixed + [race(x, k) for x, _, k in tables(seed)]
