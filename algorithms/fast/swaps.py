"""What each of PAM's swaps would save, in one pass for all k medoids.

This is FastPAM1, by Schubert and Rousseeuw. Whichever medoid leaves, a row that is nearer to the
candidate than to its own medoid gains the same. Only the members of the one that leaves can lose.
"""

from collections.abc import Callable

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.fast.compiling import kernel


def saver(to_medoids: Floats, counts: Floats) -> Callable[[Floats], Floats]:
    """From (m, n) distances of candidates to the (k, m) savings."""
    k, n = to_medoids.shape
    nearest, second = np.partition(np.vstack([to_medoids, np.full(n, np.inf)]), 1, axis=0)[:2]
    labels = to_medoids.argmin(axis=0)
    order = np.argsort(labels, kind="stable").astype(np.uint32)
    ends = np.searchsorted(labels[order], np.arange(k + 1))
    by_cluster = nearest[order], second[order], counts[order]
    return lambda distances: _savings(distances, order, ends, *by_cluster)


@kernel(fastmath={"reassoc", "contract", "nnan", "nsz"})
def _savings(
    distances: Floats, order: Ints, ends: Ints, nearest: Floats, second: Floats, counts: Floats
) -> Floats:
    """The rows are taken cluster by cluster, so that each sum is a loop that can be vectorised."""
    k = len(ends) - 1
    saved, row = np.empty((k, len(distances))), np.empty(len(order))
    for candidate in range(len(distances)):
        for i in range(len(order)):
            row[i] = distances[candidate, order[i]]
        gain = 0.0
        for j in range(k):
            loss = 0.0
            for i in range(np.uint32(ends[j]), np.uint32(ends[j + 1])):
                gain += counts[i] * max(nearest[i] - row[i], 0.0)
                loss += counts[i] * max(min(row[i], second[i]) - nearest[i], 0.0)
            saved[j, candidate] = -loss
        for j in range(k):
            saved[j, candidate] += gain
    return saved
