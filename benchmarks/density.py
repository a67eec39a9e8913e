"""DBSCAN and spectral clustering: whole runs with their timelines, beside scikit-learn."""

from functools import partial

import numpy as np
from sklearn.cluster import DBSCAN, SpectralClustering

from benchmarks.common import Row, best_time, blobs, finished
from centroidlab.algorithms import Run
from centroidlab.resources.data.synthetic import SHAPES


def measure() -> list[Row]:
    rows = []
    tables = {"moons": lambda n: SHAPES["moons"](n, np.random.default_rng(0))}
    tables["blobs"] = lambda n: blobs(n, 2, 5, 1.5)
    for name, table in tables.items():
        x, classes = table(200_000)
        usual = Run(x, algorithm="dbscan").settings.eps
        for eps in (usual, usual / 4):
            ours = best_time(partial(finished, x, labels=classes, algorithm="dbscan", eps=eps))
            theirs = best_time(partial(DBSCAN(eps, n_jobs=-1).fit, x), patience=3)
            work = f"DBSCAN, {name}, 200,000 × 2, eps {eps:.3g}"
            rows.append((work, "scikit-learn", ours, theirs, 2.0))
        x, classes = table(10_000)
        peer = SpectralClustering(classes.max() + 1, affinity="nearest_neighbors", n_jobs=-1)
        ours = best_time(partial(finished, x, labels=classes, algorithm="spectral"))
        theirs = best_time(partial(peer.fit, x))
        rows.append((f"Spectral, {name}, 10,000 × 2", "scikit-learn", ours, theirs, 2.0))
    return rows
