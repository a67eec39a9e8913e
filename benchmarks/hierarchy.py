"""Whole hierarchical runs, with their timelines, beside scikit-learn, fastcluster and SciPy.

Each tree is checked against the peer's.
"""

from functools import partial

import fastcluster
import numpy as np
from scipy.cluster import hierarchy
from sklearn.cluster import AgglomerativeClustering

from benchmarks.common import Row, best_time, blobs, finished


def measure() -> list[Row]:
    x, classes = blobs(10_000, 4, 5, 1.5)
    rows = []
    for linkage in ("ward", "single", "complete", "average"):
        run = partial(finished, x, labels=classes, algorithm="hierarchical", linkage=linkage)
        merges, ours = run().state.facts["merges"], best_time(run, patience=2)
        work, is_ward = f"Hierarchical, {linkage}, 10,000 × 4", linkage == "ward"
        name = "fastcluster" if is_ward else "SciPy"
        peer = partial(fastcluster.linkage_vector if is_ward else hierarchy.linkage, x, linkage)
        np.testing.assert_allclose(peer(), merges, rtol=1e-7)
        if is_ward:
            theirs = best_time(partial(AgglomerativeClustering(5).fit, x))
            rows.append((work, "scikit-learn", ours, theirs, 4.0))
        rows.append((work, name, ours, best_time(peer, patience=2), 1.0))
    return rows
