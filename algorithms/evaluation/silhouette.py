"""The silhouette: how much nearer each row is to its own cluster than to the next nearest."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, frozen
from centroidlab.algorithms.base.chunks import in_order, slices
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.pairs import quick_between

MOST_ROWS = 10_000
"""The work grows with the square of the rows, so beyond this a sample stands for them."""
BLOCK = 768


class Silhouette(NamedTuple):
    mean: float
    values: Floats
    """(m,) from -1 to 1"""


class SilhouetteRows:
    """The rows on which silhouettes are measured: all of them, or a seeded sample."""

    def __init__(self, data: Sample, seed: int, distance: str = "euclidean") -> None:
        rows = np.arange(len(data))
        weights = np.ones(len(data)) if data.weights is None else data.weights
        if len(data) > MOST_ROWS:
            rng = np.random.default_rng([seed, 2])
            if data.weights is None:
                drawn = rng.choice(len(data), MOST_ROWS, replace=False)
            else:
                drawn = rng.choice(len(data), MOST_ROWS, p=weights / data.total)
            rows, weights = np.unique(drawn, return_counts=True)
        self.rows: Ints = frozen(rows)
        self._between = quick_between(data, distance, rows)
        self._weights = weights.astype(np.float64)

    def measure(self, labellings: Sequence[Ints]) -> list[Silhouette | None]:
        """The silhouette under each set of (m,) labels, from one pass over the pairs of rows.

        It is undefined for one cluster, and where every row is alone in its own.
        """
        clusters = [np.unique(labels, return_inverse=True)[1] for labels in labellings]
        defined = {
            index: np.eye(labels.max() + 1)[labels] * self._weights[:, None]
            for index, labels in enumerate(clusters)
            if 1 < labels.max() + 1 < self._weights.sum()
        }
        found: list[Silhouette | None] = [None] * len(clusters)
        if defined:
            sums = self._distance_sums(np.hstack(list(defined.values())))
            for index, members in defined.items():
                own_sums, sums = np.hsplit(sums, [members.shape[1]])
                found[index] = self._silhouette(clusters[index], own_sums, members.sum(axis=0))
        return found

    def _distance_sums(self, members: Floats) -> Floats:
        """(m, c) each row's total distance to each cluster, given (m, c) weighted memberships."""
        pairs = list(combinations_with_replacement(slices(len(members), BLOCK), 2))

        def both_ways(pair: tuple[slice, slice]) -> tuple[Floats, Floats]:
            these, those = pair
            distances = self._between(these, those)
            return distances @ members[those], distances.T @ members[these]

        sums = np.zeros_like(members)
        for (these, those), (there, back) in zip(pairs, in_order(both_ways, pairs), strict=True):
            sums[these] += there
            if these != those:
                sums[those] += back
        return sums

    def _silhouette(self, labels: Ints, sums: Floats, sizes: Floats) -> Silhouette:
        """(b - a) / max(a, b): a is the mean distance to its own cluster, b to the next one."""
        own, company = (np.arange(len(labels)), labels), sizes[labels] - 1
        a = sums[own] / np.maximum(company, 1)
        means = sums / sizes
        means[own] = np.inf
        b = means.min(axis=1)
        larger = np.maximum(a, b)
        values = np.divide(b - a, larger, out=np.zeros(len(a)), where=(company > 0) & (larger > 0))
        return Silhouette(float(np.average(values, weights=self._weights)), frozen(values))
