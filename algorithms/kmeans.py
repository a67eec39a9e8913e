"""K-means, by Lloyd's two alternating steps.

`x` is (n, d), a row for each point, and `centres` is (k, d), a row for each cluster. The
algorithm is `assign` and `update` in turns, until no point changes cluster. `centroids.py` takes
the turns, and the class below fits the two functions to large data and to the window.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import in_order, plain_chunks
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import ASSIGN, Assignment, Parameters
from centroidlab.algorithms.core.forms import Code, Explanation, Line
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.steps import Phase, Snapshot, Step
from centroidlab.algorithms.data.distances import DISTANCE, distances_to
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.choice import tuned_kmeans
from centroidlab.algorithms.nearest import EMPTY, NearestMethod
from centroidlab.algorithms.working.means import explain_mean
from centroidlab.algorithms.working.measures import WORKINGS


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


CYCLE_TEXT = N_(
    "The mean makes squared Euclidean distance least, but not this one. So an update can raise "
    "the total, and the run need not settle. K-medoids always does."
)


@register("kmeans")
class KMeans(NearestMethod):
    """With a distance other than the Euclidean, it inherits `NearestMethod`'s assign."""

    title = N_("K-means")
    options = (DISTANCE, EMPTY)
    phases: ClassVar = {
        "assign": ASSIGN,
        "update": Phase(N_("Move centroids"), N_("Each centroid moved to the mean of its {rows}.")),
    }

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self.recipe = (
            Line("start", N_("Choose k centroids"), r"\mu_1, \ldots, \mu_k"),
            Line(
                "assign",
                N_("Give each point to its nearest centroid"),
                r"c_i = \underset{j}{\mathrm{argmin}}\; " + WORKINGS[self.measure].latex(r"\mu_j"),
            ),
            Line("stop", N_("Stop if no point changed cluster")),
            Line(
                "update",
                N_("Move each centroid to the mean of its points, and repeat"),
                r"\mu_j = \frac{1}{n_j} \sum_{i:\, c_i = j} x_i",
            ),
        )

    @classmethod
    def measure_in(cls, settings: Settings) -> str:
        return "squared" if settings.distance == "euclidean" else str(settings.distance)

    @cached_property
    def tuned(self) -> Any:
        """For large data, a quicker way to the same result. None for small data."""
        return tuned_kmeans(self.data, self.settings.k or 1, assign)

    def code(self) -> Code:
        code: Code = super().code() | {"update": [update]}
        return code | {"assign": [squared_distances, assign]} if self.measure == "squared" else code

    def assign(self, parameters: Parameters) -> Assignment:
        x, centres = self.data.x, parameters.centres
        if self.measure != "squared":
            return super().assign(parameters)
        if self.tuned:
            labels, totals = self.tuned.partition(centres)
        else:
            parts = in_order(lambda at: assign(x[at], centres), plain_chunks(len(x), centres))
            labels, totals = np.concatenate(list(parts), dtype=LABEL), None
        return Assignment(labels, self.objective(parameters, labels, totals), (), totals)

    def moved(self, now: Snapshot) -> Floats:
        old, labels, totals = now.parameters.centres, now.work.labels, now.work.totals
        if not totals and self.measurer:
            totals = self.measurer.totals(labels, len(old))
        return np.asarray(totals.means(old) if totals else means_of(self.data, labels, old))

    def objective(self, parameters: Parameters, labels: Ints, totals: Any = None) -> float:
        if self.measure != "squared":
            return super().objective(parameters, labels)
        if totals:
            return float(self.tuned.squared_error(parameters.centres, labels, totals))
        return self.added_up(distances_to(self.data, parameters.centres, labels), slice(None))

    def final_notices(self, steps: Sequence[Step], now: Snapshot) -> tuple[Notice, ...]:
        return (Notice("cycle", {}, CYCLE_TEXT),) if self.has_cycled(steps, now) else ()

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        return explain_mean(self, now, cluster)
