"""Ward's linkage by the nearest-neighbour chain, compiled. It needs the means alone, and no table.

`linking.py` has the same chain in plain words.
"""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.fast.compiling import kernel

BLOCK = 256
"""Clusters that are measured at a time, so that their sums stay in the nearest cache."""


def ward_merges(x: Floats, counts: Floats) -> tuple[Ints, Floats]:
    n = len(x)
    means, shares, rows = np.array(x.T, order="C"), 1 / counts, np.arange(n)
    pairs, squares = np.empty((n - 1, 2), np.intp), np.empty(n - 1)
    chain, length = np.zeros(n, np.intp), 0
    for alive in range(n, 1, -500):
        checkpoint(1 - (alive / n) ** 2)
        until = max(alive - 500, 1)
        length = _merge_down(means, shares, rows, chain, length, alive, until, pairs, squares)
    return pairs, np.sqrt(2 * squares)


@kernel
def _rises(means: Floats, shares: Floats, a: int, first: int, count: int, out: Floats) -> None:
    """The rise in squared error if cluster `a` merged with each of `count` from `first` on."""
    out[:count] = 0
    for column in range(len(means)):
        own, others = means[column, a], means[column, first:]
        for j in range(np.uint64(count)):
            out[j] += (others[j] - own) ** 2
    own, others = shares[a], shares[first:]
    for j in range(np.uint64(count)):
        out[j] /= others[j] + own


@kernel
def _merge_down(
    means: Floats,
    shares: Floats,
    rows: Ints,
    chain: Ints,
    length: int,
    alive: int,
    until: int,
    pairs: Ints,
    rises: Floats,
) -> int:
    """The `alive` clusters fill the first places of (d, n) `means`. A share is 1 / size."""
    found = np.empty(BLOCK)
    while alive > until:
        if length == 0:
            chain[0], length = 0, 1
        a, b, least = chain[length - 1], -1, np.inf
        if length > 1:  # A tie must go to the cluster before, or the chain could circle.
            b = chain[length - 2]
            _rises(means, shares, a, b, 1, found)
            least = found[0]
        for first in range(0, alive, BLOCK):
            count, nearer = min(BLOCK, alive - first), 0
            _rises(means, shares, a, first, count, found)
            for j in range(np.uint64(count)):  # Counting is vectorised, and searching is not.
                nearer += found[j] < least
            for j in range(count if nearer else 0):
                if found[j] < least and first + j != a:
                    b, least = first + j, found[j]
        if length == 1 or b != chain[length - 2]:
            chain[length], length = b, length + 1
            continue
        length, alive, done = length - 2, alive - 1, len(rows) - alive
        pairs[done, 0], pairs[done, 1], rises[done] = rows[a], rows[b], least
        pull = shares[a] / (shares[a] + shares[b])
        for column in range(len(means)):
            means[column, a] += pull * (means[column, b] - means[column, a])
            means[column, b] = means[column, alive]  # The last cluster fills the gap.
        shares[a] = pull * shares[b]
        shares[b], rows[b] = shares[alive], rows[alive]
        for link in range(length):
            if chain[link] == alive:
                chain[link] = b
    return length
