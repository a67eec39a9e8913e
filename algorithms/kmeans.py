"""K-means, by Lloyd's two alternating steps.

`x` is (n, d), a row for each point, and `centres` is (k, d), a row for each cluster.
"""

from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import in_order, plain_chunks
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import OneOf, Term
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.centroids import ASSIGN, Assignment, CentroidMethod, Parameters, Update
from centroidlab.algorithms.core.forms import Explanation, Line
from centroidlab.algorithms.core.marks import Mark, Regions
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.steps import Phase, Snapshot
from centroidlab.algorithms.data.distances import distances_to
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.choice import tuned_kmeans
from centroidlab.algorithms.working.digits import Digits
from centroidlab.algorithms.working.distances import WRITTEN_COLUMNS, differences
from centroidlab.algorithms.working.means import explain_mean


def squared_distances(x: Rows, centres: Floats) -> Floats:
    """(n, k) from every point to every centre."""
    return np.column_stack(
        [((x - centre) ** 2).sum(axis=1) for centre in np.asarray(centres, float)]
    )


def assign(x: Rows, centres: Floats) -> Ints:
    """(n,) each point's nearest centre. On a tie, the first."""
    return np.asarray(squared_distances(x, centres).argmin(axis=1))


def update(x: Rows, labels: Ints, centres: Floats, counts: Ints | None = None) -> Floats:
    """(k, d) the mean of each cluster's points. An empty cluster stays where it is.

    `counts` says how often each point occurs, as a photo's colours do.
    """
    means = np.array(centres, dtype=float)
    for j in np.unique(labels):
        members = labels == j
        means[j] = np.average(
            x[members], axis=0, weights=None if counts is None else counts[members]
        )
    return means


def means_of(data: Sample, labels: Ints, centres: Floats) -> Floats:
    """`update` in bounded memory. A large table's means are the means of its chunks' means."""

    def part(at: slice) -> tuple[Floats, Ints, Ints]:
        counts = None if data.weights is None else data.weights[at]
        sizes = np.bincount(labels[at], counts).astype(np.int64)
        present = sizes.nonzero()[0]
        return update(data.x[at], labels[at], centres, counts)[present], present, sizes[present]

    if len(chunks := plain_chunks(len(data), centres)) == 1:
        return update(data.x, labels, centres, data.weights)
    means, clusters, sizes = map(np.concatenate, zip(*in_order(part, chunks), strict=True))
    return update(means, clusters, centres, sizes)


EMPTY = OneOf(
    "empty",
    N_("If empty"),
    N_("What K-means does with a cluster that has no members."),
    default="relocate",
    choices={
        "relocate": Term(N_("Relocate"), N_("It moves onto the row farthest from any centroid.")),
        "keep": Term(N_("Keep"), N_("It stays where it is.")),
    },
    rare=True,
)
EMPTY_NOTICES = {
    "relocate": N_("{clusters}: empty, so moved onto the {row} farthest from any centroid."),
    "keep": N_("{clusters}: empty, so left in place."),
}


@register("kmeans")
class KMeans(CentroidMethod):
    title = N_("K-means")
    options = (EMPTY,)
    phases: ClassVar = {
        "assign": ASSIGN,
        "update": Phase(N_("Move centroids"), N_("Each centroid moved to the mean of its {rows}.")),
    }
    objective_name = N_("Squared error")
    objective_help = N_(
        "The sum of squared distances from each row to its cluster's centroid. "
        "Neither half-step can raise it."
    )
    cost_name = N_("Squared distance to each centroid")
    recipe = (
        Line("start", N_("Choose k centroids"), r"\mu_1, \ldots, \mu_k"),
        Line(
            "assign",
            N_("Give each point to its nearest centroid"),
            r"c_i = \underset{j}{\mathrm{argmin}}\; \|x_i - \mu_j\|^2",
        ),
        Line("stop", N_("Stop if no point changed cluster")),
        Line(
            "update",
            N_("Move each centroid to the mean of its points, and repeat"),
            r"\mu_j = \frac{1}{n_j} \sum_{i:\, c_i = j} x_i",
        ),
    )

    @cached_property
    def tuned(self) -> Any:
        """For large data, a quicker way to the same result. None for small data."""
        return tuned_kmeans(self.data, self.settings.k or 1, assign)

    def costs(self, parameters: Parameters, x: Rows) -> Floats:
        return squared_distances(x, parameters.centres)

    def assign(self, parameters: Parameters) -> Assignment:
        x, centres = self.data.x, parameters.centres
        if self.tuned:
            labels, totals = self.tuned.partition(centres)
        else:
            parts = in_order(lambda at: assign(x[at], centres), plain_chunks(len(x), centres))
            labels, totals = np.concatenate(list(parts), dtype=LABEL), None
        return Assignment(labels, self.objective(parameters, labels, totals), (), totals)

    def update(self, now: Snapshot) -> Update:
        old, labels, totals = now.parameters.centres, now.work.labels, now.work.totals
        centres = totals.means(old) if totals else means_of(self.data, labels, old)
        sizes = totals.sizes if totals else np.bincount(labels, minlength=len(old))
        if not (empty := tuple(np.flatnonzero(sizes == 0).tolist())):
            return Update(Parameters(centres))
        if (rule := self.settings.empty) == "relocate":
            self._relocate(centres, empty)
        notice = Notice(f"empty-{rule}", {"clusters": empty}, EMPTY_NOTICES[rule])
        return Update(Parameters(centres), (notice,))

    def _relocate(self, centres: Floats, empty: tuple[int, ...]) -> None:
        """Put each empty cluster on the row that is farthest from all the others."""
        others = Parameters(np.delete(centres, empty, axis=0))
        gaps = distances_to(self.data, others.centres, self.assign(others).labels)
        for cluster in empty:
            centres[cluster] = self.data.x[gaps.argmax()]
            gaps = np.minimum(gaps, distances_to(self.data, centres[cluster]))

    def objective(self, parameters: Parameters, labels: Ints, totals: Any = None) -> float:
        if totals:
            return float(self.tuned.squared_error(parameters.centres, labels, totals))
        errors, counts = distances_to(self.data, parameters.centres, labels), self.data.weights
        return float((errors if counts is None else errors * counts).sum())

    def future_key(self, now: Snapshot) -> bytes | None:
        """While no cluster is empty, the labels alone decide the update."""
        labels = now.work.labels
        return labels.tobytes() if np.bincount(labels, minlength=len(now.ids)).all() else None

    def marks(self, now: Snapshot) -> list[Mark]:
        return [Regions()]

    def cost_working(self, x: Floats, centre: Floats, decimals: int) -> str:
        is_short = len(x) <= WRITTEN_COLUMNS
        return differences(x, centre, decimals, "({})²", np.square) if is_short else ""

    def column_costs(self, parameters: Parameters, x: Floats) -> Floats:
        return np.square(x - parameters.centres)

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        return explain_mean(self, now, cluster)

    def worksheet_columns(self) -> list[str]:
        return [_("Distance to {number}"), _("Squared, to {number}")]

    def worksheet_cells(self, parameters: Parameters, x: Rows, digits: Digits) -> list[str]:
        squares = self.costs(parameters, x)[0]
        return digits.worked_out([*np.sqrt(squares), *squares])
