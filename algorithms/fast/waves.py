"""DBSCAN on many rows: each cluster spreads from its first core row, a whole wave at a time."""

from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import Flags, Ints
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.fast.neighbours import Search


class Waves(NamedTuple):
    is_core: Flags
    labels: Ints
    """-1 for noise."""
    depths: Ints
    """How many hops each row is from its cluster's first core row."""


def waves(search: Search, eps: float, min_points: int) -> Waves:
    if (listed := search.pairs(eps)) is None:
        return _wave_by_wave(search, eps, min_points)
    order, pairs = listed
    is_core, labels, depths = _from_pairs(order, pairs, search.weights[order], min_points)
    places = np.empty_like(order)
    places[order] = np.arange(len(order))
    return Waves(is_core[places], labels[places], depths[places])


def _wave_by_wave(search: Search, eps: float, min_points: int) -> Waves:
    """A breadth-first search that never lists the pairs, so any `eps` fits in the memory."""
    n = len(search)
    is_core = search.reach(np.arange(n), min_points) <= eps
    labels, depths, is_free = np.full(n, -1), np.zeros(n, int), np.ones(n, bool)
    cluster = 0
    for first in np.flatnonzero(is_core).tolist():
        if is_free[first]:
            wave, depth = np.array([first]), 0
            while len(wave):
                labels[wave], depths[wave], is_free[wave] = cluster, depth, False
                cores, depth = wave[is_core[wave]], depth + 1
                wave = search.reached(cores, eps, is_free) if len(cores) else cores
            cluster += 1
    return Waves(is_core, labels, depths)


def _from_pairs(order: Ints, pairs: Ints, weights: Ints, min_points: int) -> Waves:
    """The same result, for all clusters at once, from the graph of near pairs."""
    from scipy.sparse.csgraph import breadth_first_order, connected_components

    n = len(weights)
    starts, ends = _both_ways(pairs, n)
    degrees = np.diff(starts)
    counts = degrees if weights.max() == 1 else _graph(starts, ends) @ weights
    is_core = weights + counts >= min_points
    checkpoint()

    # Only a core row passes a cluster on, so the links from any other row now lead back to it.
    outer = np.flatnonzero((~is_core).repeat(degrees))
    border, core = np.flatnonzero(~is_core).repeat(degrees[~is_core]), ends[outer]
    ends[outer] = border
    pieces = connected_components(_graph(starts, ends), connection="strong")[1]
    cores = np.flatnonzero(is_core)
    lowest = np.full(n, n)
    np.minimum.at(lowest, pieces[cores], order[cores])
    firsts = cores[order[cores] == lowest[pieces[cores]]]
    firsts = firsts[order[firsts].argsort()]
    numbers = np.full(n, -1)
    numbers[pieces[firsts]] = np.arange(len(firsts))
    labels = numbers[pieces]
    checkpoint()

    # An extra node, n, links to each cluster's first row, so that one search covers them all.
    ends = np.concatenate([ends, firsts], dtype=ends.dtype)
    starts = np.concatenate([starts, [len(ends)]], dtype=ends.dtype)
    depths = _depths(breadth_first_order(_graph(starts, ends), n)[1])[:n] - 1

    # A border row goes to the lowest cluster that reaches it, in the first wave that does.
    border, core = border[is_core[core]], core[is_core[core]]
    claims = np.full(n, n * n)
    np.minimum.at(claims, border, labels[core] * n + depths[core] + 1)
    labels[border], depths[border] = np.divmod(claims[border], n)
    return Waves(is_core, labels, np.maximum(depths, 0))


def _both_ways(pairs: Ints, n: int) -> tuple[Ints, Ints]:
    """Compressed rows: row i is near the rows `ends[starts[i] : starts[i + 1]]`."""
    from scipy.sparse import coo_array

    places = pairs.ravel(), pairs[::-1].ravel()
    links = coo_array((np.ones(pairs.size, bool), places), (n, n))
    links.has_canonical_format = True  # No pair repeats, so they need not be sorted to find out.
    graph = links.tocsr()
    return graph.indptr, graph.indices


def _graph(starts: Ints, ends: Ints) -> Any:
    """SciPy wants a float for each link. One, seen many times over, takes no memory."""
    from scipy.sparse import csr_array

    return csr_array((np.broadcast_to(1.0, len(ends)), ends, starts), (len(starts) - 1,) * 2)


def _depths(parents: Ints) -> Ints:
    """Each node's depth in a forest, by pointer jumping: each round doubles a node's reach."""
    depths = (parents >= 0).astype(int)
    above = np.where(parents >= 0, parents, np.arange(len(parents)))
    while (more := depths[above]).any():
        depths, above = depths + more, above[above]
    return depths
