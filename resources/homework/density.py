"""DBSCAN on a few points of a grid: two clusters, with some border points and some noise."""

from typing import ClassVar, cast

import numpy as np

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.numbers import DASH
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.core.forms import Table
from centroidlab.algorithms.core.marks import ROLE_NAMES, Role
from centroidlab.algorithms.core.steps import NOISE
from centroidlab.algorithms.data.distances import DISTANCES
from centroidlab.algorithms.dbscan import Dbscan, core_rows, dbscan
from centroidlab.resources.homework import kind
from centroidlab.resources.homework.kind import Kind, Problem, Section, Span

LEAST_MARGIN = 0.05
"""No distance is nearer than this to eps."""


class DensityKind(Kind):
    algorithm = "dbscan"
    title = N_("DBSCAN by hand")
    spans: ClassVar = {"rows": Span(8, 12, 16), "min_points": Span(3, 4, 6)}
    options: ClassVar = {"eps": 2.5, "distance": "euclidean"}
    advice = N_(
        "Try more points (--rows), fewer for a core (--min-points), or a radius (--eps) such as "
        "1.5, 2.5 or 3.5."
    )

    def attempt(self, random: np.random.Generator) -> Problem | None:
        eps, least = self.settings.eps, self.settings.min_points
        # Two points fall anywhere, and the rest around two places.
        around = random.uniform(1, self.top - 1, (2, 2))
        nearby = around + random.normal(0, min(0.55 * eps + 0.2, 5), (2 * self.rows, 2, 2))
        places = np.vstack([self.scattered(random)[:2], *nearby]).round() + 0.0  # Never -0.
        places = places[((places >= 0) & (places <= self.top)).all(axis=1)]
        distances = DISTANCES[self.settings.distance](places, places)
        clashes = (distances == 0) | (abs(distances - eps) < LEAST_MARGIN)
        kept: list[int] = []
        for place in range(len(places)):
            if len(kept) < self.rows and not clashes[place, kept].any():
                kept.append(place)
        if len(kept) < self.rows:
            return None
        order = random.permutation(kept)
        x, distances = places[order], distances[order][:, order]
        is_core = core_rows(distances, eps, least)
        if not 2 < is_core.sum() < self.rows - 1:
            return None
        labels = dbscan(distances, eps, least)
        noise, border = (labels == NOISE).sum(), (~is_core & (labels != NOISE)).sum()
        # A border point within reach of both clusters would go to whichever came first.
        is_torn = ((distances <= eps) & is_core & (labels != labels[:, None])).any()
        if labels.max() != 1 or not 1 <= noise <= 3 or not border or is_torn:
            return None
        return Problem(x, self.settings)

    def task(self, problem: Problem) -> list[str]:
        text = _(
            "Cluster these points by DBSCAN, with eps = {eps:g}. A point is core if at least "
            "{least} points, itself included, lie within eps of it."
        )
        return [
            text.format(eps=self.settings.eps, least=self.settings.min_points),
            kind.distance_note(self.settings),
            _(
                "Say whether each point is core, border or noise. Number the clusters from 0, in "
                "the order of their first core points."
            ),
            _("On the grid, ring the clusters and cross out the noise."),
        ]

    def blanks(self) -> list[Table]:
        header = [_("Point"), _("Within eps"), _("Count"), _("Verdict"), _("Cluster")]
        return [kind.blank("", header, self.names)]

    def results(self, problem: Problem) -> list[Table]:
        end = self.answer(problem)
        roles = cast(Dbscan, end.method).roles(end.position)
        groups = [(str(j), end.labels == j) for j in end.ids] + [(_("Noise"), end.labels == NOISE)]
        kinds = Role.CORE, Role.BORDER
        lines = [
            [name, kind.members(own), *(kind.members(own & (roles == r)) or DASH for r in kinds)]
            for name, own in groups
        ]
        header = [_("Cluster"), _("Members"), *(_(ROLE_NAMES[r]).capitalize() for r in kinds)]
        return [kind.table("", header, lines)]

    def working(self, problem: Problem) -> list[Section]:
        """The last step's list of visits holds all the earlier ones."""
        _distances, visits = problem.run.method.worksheet(self.answer(problem).snapshot)
        return [Section(visits.title, [visits])]
