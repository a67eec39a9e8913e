"""The four linkages by their definitions: how far apart two clusters are, and why."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.chunks import checkpoint, row_chunks
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.data.tree import Tree
from centroidlab.algorithms.fast.pairs import Blocks, quick_between
from centroidlab.algorithms.working.digits import adding_up, rounded


class Linkage(NamedTuple):
    title: str
    meaning: str
    latex: str


_PAIRS = r"{a \in A,\, b \in B}"
LINKAGES = {
    "single": Linkage(
        N_("Single"),
        N_("The distance between the nearest two rows, one from each cluster."),
        rf"d(A, B) = \underset{_PAIRS}{{\mathrm{{min}}}}\; d(a, b)",
    ),
    "complete": Linkage(
        N_("Complete"),
        N_("The distance between the farthest two rows, one from each cluster."),
        rf"d(A, B) = \underset{_PAIRS}{{\mathrm{{max}}}}\; d(a, b)",
    ),
    "average": Linkage(
        N_("Average"),
        N_("The mean distance over all pairs of rows, one from each cluster."),
        r"d(A, B) = \frac{1}{n_A n_B} \sum_{a \in A} \sum_{b \in B} d(a, b)",
    ),
    "ward": Linkage(
        N_("Ward"),
        N_("The root of twice the rise in squared error. It assumes Euclidean distances."),
        r"d(A, B) = \sqrt{\frac{2 n_A n_B}{n_A + n_B}}\; \Vert \mu_A - \mu_B \Vert",
    ),
}


class Gap(NamedTuple):
    distance: float
    rows: tuple[int, int] | None = None
    """The two that decide it, in single and complete linkage."""


class Linker:
    """Measures between the nodes of a tree, and remembers what it has measured."""

    def __init__(self, data: Sample, linkage: str, distance: str) -> None:
        self.data, self.linkage, self._distance = data, linkage, distance
        self.counts = data.counts()
        self.uses_means = linkage == "ward" and data.dataset.distances is None
        self._known: dict[tuple[int, int], Gap] = {}

    def first_distances(self) -> Blocks:
        """Between the rows, each as a cluster. In a photo, a row is many pixels."""
        between, counts = quick_between(self.data, self._distance), self.counts
        if self.linkage != "ward" or self.data.weights is None:
            return between
        return lambda a, b: between(a, b) * np.sqrt(2 / (1 / counts[a, None] + 1 / counts[b]))

    def _blocks(self, a: Ints, b: Ints) -> Iterator[tuple[Ints, Floats]]:
        """Some of `a` at a time, with their distances to all of `b`."""
        between = quick_between(self.data, self._distance, np.r_[a, b])
        for chunk in row_chunks(len(a), len(b)):
            checkpoint()
            yield a[chunk], between(chunk, slice(len(a), len(a) + len(b)))

    def _mean(self, a: Ints, b: Ints, power: int = 1) -> float:
        counts = self.counts
        total = sum(counts[rows] @ block**power @ counts[b] for rows, block in self._blocks(a, b))
        return float(total / (counts[a].sum() * counts[b].sum()))

    def centre(self, rows: Ints) -> Floats:
        origin = self.data.origin
        return np.asarray(origin + np.average(self.data.x[rows] - origin, 0, self.counts[rows]))

    def gap(self, tree: Tree, a: int, b: int) -> Gap:
        a, b = sorted((int(a), int(b)))
        if (a, b) not in self._known:
            self._known[a, b] = self._measured(tree.rows(a), tree.rows(b))
        return self._known[a, b]

    def _measured(self, a: Ints, b: Ints) -> Gap:
        if self.linkage == "average":
            return Gap(self._mean(a, b))
        if self.linkage == "ward":
            if self.uses_means:
                square = float(np.square(self.centre(a) - self.centre(b)).sum())
            else:  # The same square, from distances alone.
                square = self._mean(a, b, 2) - (self._mean(a, a, 2) + self._mean(b, b, 2)) / 2
            shares = 1 / self.counts[a].sum() + 1 / self.counts[b].sum()
            return Gap(float(np.sqrt(2 * max(square, 0) / shares)))
        found = []
        for rows, block in self._blocks(a, b):
            place = block.argmin() if self.linkage == "single" else block.argmax()
            i, j = divmod(int(place), len(b))
            found.append(Gap(float(block[i, j]), (int(rows[i]), int(b[j]))))
        return min(found) if self.linkage == "single" else max(found)

    def working(self, tree: Tree, a: int, b: int, decimals: int) -> str:
        """The distance between two nodes, written so that a calculator gives it."""
        gap, these, those = self.gap(tree, a, b), tree.rows(a), tree.rows(b)
        if gap.rows is not None:
            return "d({}, {})".format(*map(self.data.row_name, sorted(gap.rows)))
        m, n = int(self.counts[these].sum()), int(self.counts[those].sum())
        if m * n == 1:
            return f"d({self.data.row_name(these[0])}, {self.data.row_name(those[0])})"
        if self.linkage == "average" and (m * n > 6 or m * n != len(these) * len(those)):
            return _("the mean of {count:,} distances").format(count=m * n)
        factor = np.sqrt(2 * m * n / (m + n))

        def attempt(digits: int) -> tuple[str, str]:
            if self.linkage == "ward":
                apart = rounded(gap.distance / factor, digits)
                text, result = f"√(2·{m}·{n} / {m + n}) × {apart}", factor * float(apart)
            else:
                terms = [rounded(each, digits) for each in next(self._blocks(these, those))[1].flat]
                text = f"({' + '.join(terms)}) / {len(terms)}"
                result = sum(map(float, terms)) / len(terms)
            return text, numbers.plain(result, decimals)

        return adding_up(numbers.plain(gap.distance, decimals), attempt, decimals)
