"""K-means, by Lloyd's two alternating steps."""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import Assignment, Line, Method, Parameters, Update
from centroidlab.algorithms.data.distances import distances_to
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.partitioner import Partitioner
from centroidlab.algorithms.fast.sums import totals_of


class KMeans(Method):
    title = N_("K-means")
    objective_name = N_("Squared error")
    objective_help = N_(
        "The sum of squared distances from each row to its cluster's centroid. "
        "Neither half-step can raise it."
    )
    update_story = N_("Each centroid moved to the mean of its {rows}.")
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
    options = ("empty",)
    euclidean = True
    labels_decide = True

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self._partitioner = Partitioner(data)

    def assign(self, parameters: Parameters) -> Assignment:
        labels, totals = self._partitioner.partition(parameters.centres)
        error = self._partitioner.squared_error(parameters.centres, labels, totals)
        return Assignment(labels, error, (totals,))

    def update(self, parameters: Parameters, assignment: Assignment) -> Update:
        (totals,) = assignment.statistics
        centres = totals.means(fallback=parameters.centres)
        notices: tuple[Notice, ...] = ()
        if empty := tuple(np.flatnonzero(totals.sizes == 0).tolist()):
            notices = (Notice(f"empty-{self.settings.empty}", {"clusters": empty}),)
            if self.settings.empty == "relocate":
                self._relocate(centres, empty)
        error = self._partitioner.squared_error(centres, assignment.labels, totals)
        return Update(Parameters(centres), error, notices)

    def _relocate(self, centres: Floats, empty: tuple[int, ...]) -> None:
        """Put each empty cluster on the row that is farthest from all the others."""
        others = np.delete(centres, empty, axis=0)
        gaps = distances_to(self.data, others, self._partitioner.partition(others)[0])
        for cluster in empty:
            centres[cluster] = self.data.x[gaps.argmax()]
            gaps = np.minimum(gaps, distances_to(self.data, centres[cluster]))

    def partition_objective(self, parameters: Parameters, labels: Ints) -> float:
        totals = totals_of(self.data, labels, len(parameters.centres))
        return self._partitioner.squared_error(parameters.centres, labels, totals)
