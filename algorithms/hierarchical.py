"""Agglomerative hierarchical clustering: merge the nearest two clusters, again and again.

Every row starts as a cluster. `table` is (k, k), the distances between the clusters, and `sizes`
is (k,). The linkage says how far a merged cluster is from the others.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Flags, Floats, Ints
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import OneOf, Term
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.cards import Card, Moment
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Table
from centroidlab.algorithms.core.marks import Mark
from centroidlab.algorithms.core.method import Method, register
from centroidlab.algorithms.core.steps import Phase, Snapshot, Start, Step
from centroidlab.algorithms.data.distances import DISTANCE
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.data.tree import Tree
from centroidlab.algorithms.fast import choice, linking
from centroidlab.algorithms.working.linkages import LINKAGES, Linker
from centroidlab.algorithms.working.merges import Merging, Stage

ROUNDING = 1e-10
"""Distances that differ by less than this share of themselves are a tie."""


def nearest_pair(table: Floats) -> tuple[int, int, bool]:
    """The smallest cell, the first on a tie, and whether it was one. The diagonal is infinite."""
    smallest = np.flatnonzero(table <= table.min() * (1 + ROUNDING))
    a, b = divmod(int(smallest[0]), len(table))
    return a, b, len(smallest) > 2


def merged_distances(
    linkage: str, to_a: Floats, to_b: Floats, a_to_b: float, a: float, b: float, sizes: Floats
) -> Floats:
    """From each cluster to the union of two, of sizes `a` and `b`: Lance and Williams's formula."""
    if linkage == "single":
        return np.minimum(to_a, to_b)
    if linkage == "complete":
        return np.maximum(to_a, to_b)
    if linkage == "average":
        return (a * to_a + b * to_b) / (a + b)
    squares = (a + sizes) * to_a**2 + (b + sizes) * to_b**2 - sizes * a_to_b**2
    return np.asarray(np.sqrt(squares / (a + b + sizes)))


def agglomerate(table: Floats, sizes: Floats, linkage: str) -> tuple[Ints, Floats, Flags]:
    """For each merge: the lowest row of each side, the height, and whether it was a tie."""
    table, sizes, rows = table.copy(), sizes.copy(), list(range(len(table)))
    pairs, heights, ties = [], [], []
    while len(table) > 1:
        checkpoint()
        np.fill_diagonal(table, np.inf)
        a, b, is_tie = nearest_pair(table)
        pairs.append((rows[a], rows.pop(b)))
        heights.append(table[a, b])
        ties.append(is_tie)
        new = merged_distances(linkage, table[a], table[b], table[a, b], sizes[a], sizes[b], sizes)
        table[a], table[:, a], sizes[a] = new, new, sizes[a] + sizes[b]
        table, sizes = np.delete(np.delete(table, b, axis=0), b, axis=1), np.delete(sizes, b)
    return np.array(pairs), np.array(heights), np.array(ties)


MOST_ROWS = 20_000
"""The distances between so many take 1.6 GB."""
ONE_BY_ONE = 200
"""With more rows than this, a step holds all the merges down to the next landing."""
FEW = 20
LANDINGS = (320, 224, 160, 112, 80, 56, 40, 28, 20, 14, *range(10, 0, -1))
"""Iterate and Play stop where so many clusters are left, and with few rows at every merge."""

LINKAGE = OneOf(
    "linkage",
    N_("Linkage"),
    N_("How the distance between two clusters is measured."),
    choices={name: Term(each.title, each.meaning) for name, each in LINKAGES.items()},
)
TIE = Notice(
    "tie", {}, N_("Several pairs tied as the nearest. Another choice could change the tree.")
)


@dataclass(frozen=True)
class Grower:
    """Makes the whole tree. Equal growers share it, so that a new k costs only its steps."""

    linkage: str
    distance: str

    def __call__(self, data: Sample) -> Tree:
        linker, n = Linker(data, self.linkage, self.distance), len(data)
        if not choice.has_large_tree(n):
            table = linker.first_distances()(slice(0, n), slice(0, n))
            return Tree(*agglomerate(np.minimum(table, table.T), linker.counts, self.linkage))
        if tuned := choice.tuned_tree(data, self.linkage, self.distance):
            pairs, heights = tuned(linker.counts)
        else:
            rule = partial(merged_distances, self.linkage)
            triangle = linking.Triangle(linker.first_distances(), n)
            pairs, heights = linking.neighbour_chain(triangle, linker.counts, rule)
        order = np.argsort(heights, kind="stable")
        heights = heights[order]
        ties = np.append(heights[1:] <= heights[:-1] * (1 + ROUNDING), False)
        return Tree(pairs[order], heights, ties)


@register("hierarchical")
class Hierarchical(Method):
    title = N_("Hierarchical")
    reads = ("k",)
    options = (LINKAGE, DISTANCE)
    takes_matrix = True
    parameters_suffice = True
    ending = N_("Done")
    objective_name = N_("Merge height")
    objective_help = N_("The distance between the two clusters that merged last.")
    phases: ClassVar = {
        "find": Phase(N_("Find the nearest pair"), ""),
        "merge": Phase(N_("Merge"), "", assigns=True),
    }

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        n, k = len(data), settings.k or 1
        stops = range(n - 1, k, -1) if n <= ONE_BY_ONE else [m for m in LANDINGS if k < m < n]
        self.plan = (n, *stops, k)
        """The clusters that are left after each iteration."""
        self.linker = Linker(data, settings.linkage, self.distance)
        self.recipe = (
            Line("start", N_("Make each point a cluster of its own")),
            Line("find", N_("Find the nearest two clusters"), LINKAGES[settings.linkage].latex),
            Line("merge", N_("Merge them, at the height of their distance")),
            Line("stop", N_("Repeat until k clusters are left")),
        )

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        return {}  # No limit on the iterations.

    @classmethod
    def completed(cls, data: Sample, settings: Settings) -> Settings:
        is_euclidean = data.dataset.distances is None and settings.distance == "euclidean"
        return settings.changed(linkage=settings.linkage or ("ward" if is_euclidean else "average"))

    @classmethod
    def check(cls, data: Sample, settings: Settings) -> None:
        limits.check_rows(len(data), MOST_ROWS, bool(data.dataset.photo))
        if settings.linkage == "ward" and settings.distance != "euclidean":
            raise InputError(N_("Ward's linkage needs Euclidean distance. Choose another linkage."))
        super().check(data, settings)

    # The steps walk up a tree that is made at the start, so that the dendrogram can hold still.

    @cached_property
    def tree(self) -> Tree:
        return self.data.derived(Grower(self.settings.linkage, self.distance))

    def code(self) -> Code:
        return {"find": [nearest_pair], "merge": [merged_distances], "stop": [agglomerate]}

    def first(self, start: Callable[[], Start]) -> Snapshot:
        n = self.tree.n
        if n > limits.CLUSTERS:  # Too many to number.
            return Snapshot("start", (), Stage(n, n))
        return Snapshot("start", tuple(range(n)), Stage(n, n), self.tree.labels(n))

    def next(self, last: Snapshot) -> Snapshot:
        tree, done = self.tree, last.position // 2
        stage = Stage(*self.plan[done : done + 2])
        if last.phase == "find":
            k, notices = stage.after, (TIE,) * bool(tree.tied[stage.merges(tree)].any())
            height = float(tree.heights[-k])
            return Snapshot("merge", tuple(range(k)), stage, tree.labels(k), height, notices)
        labels = tree.labels(stage.before) if last.ids else None
        height_so_far = float(tree.heights[-stage.before]) if done else None
        return replace(
            last, phase="find", parameters=stage, labels=labels, objective=height_so_far, notices=()
        )

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        return self._is_done(now)

    def _is_done(self, now: Snapshot) -> bool:
        return now.phase == "merge" and len(now.ids) == self.plan[-1]

    def _left_after(self, position: int) -> int:
        """Once the iteration that a position belongs to is over. Past the end, 1."""
        iteration = (position + 1) // 2
        return self.plan[iteration] if iteration < len(self.plan) - 1 else 1

    def ends_stride(self, phase: str, position: int) -> bool:
        is_landing = len(self.data) <= FEW or self._left_after(position) in LANDINGS
        return phase == "merge" and is_landing

    def is_played(self, phase: str, position: int) -> bool:
        """The first few merges and the last few play in full."""
        is_at_an_end = position <= 8 or self._left_after(position) < 10
        return is_at_an_end or len(self.data) <= FEW or self.ends_stride(phase, position)

    def facts(self, now: Snapshot) -> dict[str, Any]:
        return {"merges": self.tree.merges}

    # In pictures and words

    def _merging(self, now: Snapshot) -> Merging:
        return Merging(self.linker, self.tree, now)

    def marks(self, now: Snapshot) -> Sequence[Mark]:
        return self._merging(now).marks()

    def cards(self, moment: Moment) -> Sequence[Card]:
        return self._merging(moment.now).cards(self._is_done(moment.now))

    def counter(self, step: Step) -> tuple[str, str]:
        n, done = len(self.data), max(step.position - 1, 0) // 2
        first, last = n - self.plan[done] + 1, n - self.plan[done + 1]
        text = _("{number} of {total:,}")
        if step.position and first < last:
            return _("Merges"), text.format(number=f"{first:,}–{last:,}", total=n - 1)
        return _("Merge"), text.format(number=f"{last if step.position else 0:,}", total=n - 1)

    def sentence(self, steps: Sequence[Step], now: Snapshot) -> str:
        return self._merging(now).sentence()

    def convergence(self) -> str:
        return Merging.ending(self.plan[-1])

    def explain_row(self, now: Snapshot, row: int) -> Explanation:
        return self._merging(now).explain_row(row)

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        return self._merging(now).explain_cluster(cluster)

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        return self._merging(now).worksheet()
