"""How well clusters agree with true classes. Every score comes from the cluster × class table."""

from functools import cached_property
from itertools import permutations

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, frozen, total
from centroidlab.algorithms.data.sample import Sample

SCORE_NAMES = (
    "accuracy",
    "f_value",
    "purity",
    "majority_accuracy",
    "majority_f_value",
    "ari",
    "nmi",
)


class Tally:
    """How many rows of each class are in each cluster."""

    def __init__(self, counts: Ints) -> None:
        self._counts = frozen(counts)
        """(1 + k, classes + 1). The first line is noise; the last column has no known class."""

    @classmethod
    def of(cls, data: Sample, labels: Ints, k: int) -> "Tally":
        return cls(total(_count(data, labels, k, chunk) for chunk in data.chunks(2)))

    def after(self, data: Sample, moved: Ints, old: Ints, new: Ints) -> "Tally":
        """The tally once the rows `moved` have gone from their old cluster to their new one."""
        k = len(self._counts) - 1
        return Tally(self._counts + _count(data, new, k, moved) - _count(data, old, k, moved))

    @cached_property
    def sizes(self) -> Ints:
        return frozen(np.asarray(self._counts[1:].sum(axis=1)))

    @property
    def noise(self) -> int:
        """The rows that are in no cluster."""
        return int(self._counts[0].sum())

    @cached_property
    def scores(self) -> "Scores | None":
        """None without true classes, or without clusters."""
        table = self._counts[1:, :-1]
        return Scores(table, self._counts[0, :-1]) if table.size else None


def _count(data: Sample, labels: Ints, k: int, rows: Ints | slice) -> Ints:
    width = len(data.classes) + 1
    cells = labels[rows] * np.intp(width) + data.truth[rows]
    cells += width
    weights = None if data.weights is None else data.weights[rows]
    return np.bincount(cells, weights, (1 + k) * width).astype(np.int64).reshape(-1, width)


class Scores:
    """Each score is worked out when it is first read. A row that is noise counts as wrong."""

    def __init__(self, table: Ints, noise: Ints | int = 0) -> None:
        self.table = table
        """(clusters, classes)"""
        self.members: Ints = table.sum(axis=1)
        self.class_sizes: Ints = table.sum(axis=0) + noise
        self.total = int(self.class_sizes.sum())

    def as_dict(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in SCORE_NAMES}

    @cached_property
    def _f1(self) -> Floats:
        return np.asarray(2 * self.table / (self.members[:, None] + self.class_sizes))

    @cached_property
    def matching(self) -> Ints:
        """(k,) the class matched with each cluster, or -1.

        Of matchings that get equally many rows right, the one with the best F-value is taken,
        so that no score depends on how the clusters happen to be numbered.
        """
        matched = best_matching(self.table + self._f1 / (self.table.shape[1] + 1))
        return np.where(self.table[np.arange(len(matched)), matched] > 0, matched, -1)

    def _matched(self, values: Floats | Ints) -> Floats | Ints:
        return values[np.arange(len(values)), self.matching] * (self.matching >= 0)

    @cached_property
    def right(self) -> Ints:
        """(k,) each cluster's members of its matched class."""
        return self._matched(self.table).astype(np.int64)

    @cached_property
    def stands_for(self) -> Ints:
        """(k,) the matched class, or for a cluster without one, its commonest."""
        return np.where(self.matching >= 0, self.matching, self.table.argmax(axis=1))

    @cached_property
    def accuracy(self) -> float:
        return int(self.right.sum()) / self.total

    @cached_property
    def f_value(self) -> float:
        return float(self._matched(self._f1).sum() / self.table.shape[1])

    @cached_property
    def purity(self) -> float:
        return int(self.table.max(axis=1).sum()) / self.total

    @cached_property
    def majority_accuracy(self) -> float:
        return int(self.table.max(axis=0).sum()) / self.total

    @cached_property
    def majority_f_value(self) -> float:
        sizes, found = self.class_sizes, self.table.max(axis=0)
        strangers = self.members[self.table.argmax(axis=0)] - found
        recall, precision = found / sizes, sizes / (sizes + strangers)
        with np.errstate(divide="ignore"):  # A class that is all noise makes the mean 0.
            return float(np.exp(np.log(2 * recall * precision / (recall + precision)).mean()))

    @cached_property
    def ari(self) -> float:
        together, in_cluster, in_class = map(_pairs, (self.table, self.members, self.class_sizes))
        if together == in_cluster == in_class:
            return 1.0
        chance = in_cluster * in_class / (self.total * (self.total - 1) // 2)
        return (together - chance) / ((in_cluster + in_class) / 2 - chance)

    @cached_property
    def nmi(self) -> float:
        apart = self._entropy(self.members) + self._entropy(self.class_sizes)
        return 1.0 if apart == 0 else max(2 * (apart - self._entropy(self.table)) / apart, 0.0)

    def _entropy(self, counts: Ints) -> float:
        """Rows that the counts leave out are noise. As in `ari`, each is a group of its own."""
        shares, alone = counts[counts > 0] / self.total, 1 - counts.sum() / self.total
        return float(alone * np.log(self.total) - (shares * np.log(shares)).sum())


def score_named(scores: Scores | None, name: str) -> float | None:
    """One of `SCORE_NAMES`, or None where nothing was scored."""
    return None if scores is None else float(getattr(scores, name))


def _pairs(counts: Ints) -> int:
    return int((counts * (counts - 1)).sum()) // 2


def best_matching(gains: Floats | Ints) -> Ints:
    """The column matched with each row, or -1: one to one, for the greatest total."""
    k = len(gains)
    if k == gains.shape[1] <= 3:  # Six orders at most: the first window need not wait for SciPy.
        orders = np.array(list(permutations(range(k))))
        return np.asarray(orders[gains[np.arange(k), orders].sum(axis=1).argmax()])
    from scipy.optimize import linear_sum_assignment

    rows, columns = linear_sum_assignment(gains, maximize=True)
    matched = np.full(k, -1)
    matched[rows] = columns
    return matched
