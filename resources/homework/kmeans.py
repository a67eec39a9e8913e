"""K-means on a few points of a grid, from some of them as the start."""

from typing import ClassVar

import numpy as np

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.core.forms import Table
from centroidlab.algorithms.data.distances import MEASURES
from centroidlab.algorithms.kmeans import KMeans, update
from centroidlab.resources.homework import kind
from centroidlab.resources.homework.kind import UNUSED, Kind, Problem, Span

LEAST_LEAD = {"squared": 0.5, "manhattan": 0.1}
"""The nearest centroid wins by so much that rounded centroids give the same clusters."""
TABLES = 5
"""On every sheet, and more than any needs, so that their number tells nothing."""


class KMeansKind(Kind):
    algorithm = "kmeans"
    title = N_("K-means by hand")
    spans: ClassVar = {"k": Span(2, 3, 4), "rows": Span(5, 8, 12), "iterations": Span(3, 3, 4)}
    options: ClassVar = {"distance": "euclidean"}
    advice = N_("Try more points (--rows), fewer clusters or fewer iterations.")

    def attempt(self, random: np.random.Generator) -> Problem | None:
        """Most attempts fail, so they are tried with the plain functions, and not as a `Run`."""
        x, measure = self.scattered(random), KMeans.measure_in(self.settings)
        # A start with its centroids near each other takes longer to settle.
        nearest = np.argsort(
            MEASURES[measure](x, x[[random.integers(self.rows)]])[:, 0], stable=True
        )
        start = x[np.sort(random.permutation(nearest[: self.k + 2])[: self.k])]
        centres, labels = start, np.full(self.rows, -1)
        for left in reversed(range(self.settings.iterations or 0)):
            costs = MEASURES[measure](x, centres)
            before, labels = labels, costs.argmin(axis=1)
            sizes = np.bincount(labels, minlength=self.k)
            if (labels == before).all() != (left == 0) or sizes.min() < (1 if left else 2):
                return None
            if kind.lead(costs) < LEAST_LEAD[measure] or kind.is_near_edge(costs):
                return None
            centres = update(x, labels, centres)
            # The key prints the costs to 3 decimals, so those must round clearly too.
            if kind.is_near_edge(centres) or kind.is_near_edge(costs, 3, 1e-6):
                return None
        return Problem(x, self.settings.changed(start_centres=start, iterations=None))

    def task(self, problem: Problem) -> list[str]:
        rows = problem.points.tolist()
        starts = [
            _("centroid {number} at {point}").format(
                number=number, point=self.names[rows.index(list(centre))]
            )
            for number, centre in enumerate(problem.settings.start_centres or ())
        ]
        return [
            _("Cluster these points by K-means, with k = {k}. Start with {starts}.").format(
                k=self.k, starts=_(", ").join(starts)
            ),
            kind.distance_note(self.settings),
            _(
                "In each iteration, give every point to its nearest centroid, and then move each "
                "centroid to the mean of its points. Stop after the first iteration in which no "
                "point changes cluster. You may not need every table."
            ),
            _("Work with exact values, and write them to two decimals."),
            _("On the grid, draw each centroid's path and ring the final clusters."),
        ]

    def blanks(self) -> list[Table]:
        is_squared = KMeans.measure_in(self.settings) == "squared"
        to = _("Squared distance to {number}") if is_squared else _("Distance to {number}")
        new = [_("New {column}").format(column=column) for column in "xy"]
        lines = [[to.format(number=j), *[""] * (self.rows + 2)] for j in range(self.k)]
        lines.append([_("Cluster"), *[""] * self.rows, UNUSED, UNUSED])
        return [
            kind.table("", [_("Iteration {number}").format(number=i + 1), *self.names, *new], lines)
            for i in range(TABLES)
        ]

    def results(self, problem: Problem) -> list[Table]:
        end = self.answer(problem)
        lines = [
            [str(j), kind.members(end.labels == j), *kind.rounded(centre)]
            for j, centre in enumerate(end.typical)
        ]
        return [kind.table("", [_("Cluster"), _("Members"), "x", "y"], lines)]
