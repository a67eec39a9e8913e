"""Hierarchical clustering of a few points: the whole tree, and then a cut."""

from itertools import combinations
from typing import ClassVar, cast

import numpy as np

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.core.forms import Table
from centroidlab.algorithms.hierarchical import Hierarchical
from centroidlab.algorithms.working.linkages import LINKAGES
from centroidlab.resources.homework import kind
from centroidlab.resources.homework.kind import UNUSED, Kind, Problem, Section, Span

LEAST_LEAD = 0.05
"""The nearest pair wins by so much that rounded distances give the same tree."""
WARD_BY_HAND = N_(
    "For clusters of m and n points, take the distance between their means, times √(2mn / (m + n))."
)


class HierarchyKind(Kind):
    algorithm = "hierarchical"
    title = N_("Hierarchical clustering by hand")
    spans: ClassVar = {"k": Span(1, 2, 4), "rows": Span(5, 6, 8)}
    options: ClassVar = {"linkage": None, "distance": "euclidean"}
    card, card_title = "dendrogram", N_("Dendrogram")

    def attempt(self, random: np.random.Generator) -> Problem | None:
        problem = Problem(self.scattered(random), self.settings)
        method = cast(Hierarchical, problem.run.method)
        tree, n = method.tree, self.rows
        is_chain = (tree.children.min(axis=1) < n).all()  # One cluster takes the points in turn.
        if is_chain or tree.tied.any() or kind.is_near_edge(tree.heights, margin=0.1):
            return None
        for k in range(n, 2, -1):
            pairs = combinations(tree.cut(k).tolist(), 2)
            gaps = np.array([method.linker.gap(tree, a, b).distance for a, b in pairs])
            if kind.lead(gaps) < LEAST_LEAD:
                return None
        return problem

    def task(self, problem: Problem) -> list[str]:
        linkage = LINKAGES[problem.run.settings.linkage]
        meaning = WARD_BY_HAND if linkage is LINKAGES["ward"] else linkage.meaning
        return [
            _(
                "Start with each point as a cluster of its own, and merge the nearest two clusters "
                "until one is left."
            ),
            kind.distance_note(self.settings),
            _("Linkage: {name}. {meaning}").format(name=_(linkage.title), meaning=_(meaning)),
            _("Work with exact values, and write them to two decimals."),
            _(
                "Draw the dendrogram. Then cut it where k = {k}, and ring those clusters on the "
                "grid."
            ).format(k=self.k),
        ]

    def blanks(self) -> list[Table]:
        def triangle(title: str, names: list[str]) -> Table:
            lines = [
                [name, *[""] * place, *[UNUSED] * (len(names) - 1 - place)]
                for place, name in enumerate(names[1:], 1)
            ]
            return kind.table(title, ["", *names[:-1]], lines)

        after = _("After merge {number}")
        return [
            triangle(_("Distances between points"), list(self.names)),
            *(
                triangle(after.format(number=m), [""] * (self.rows - m))
                for m in range(1, self.rows - 2)
            ),
            kind.blank(_("Merges"), _merge_heads(), range(1, self.rows)),
        ]

    def results(self, problem: Problem) -> list[Table]:
        labels, tree = self.answer(problem).labels, cast(Hierarchical, problem.run.method).tree
        merges = []
        for merge, pair in enumerate(tree.children.tolist()):
            sides = sorted("".join(self.names[row] for row in tree.rows(node)) for node in pair)
            merges.append([str(merge + 1), *sides, *kind.rounded([tree.heights[tree.n + merge]])])
        clusters = [[str(j), kind.members(labels == j)] for j in range(self.k)]
        return [
            kind.table("", _merge_heads(), merges),
            kind.table("", [_("Cluster"), _("Members")], clusters),
        ]

    def working(self, problem: Problem) -> list[Section]:
        """Of the whole tree. The merges are among the results, so their tables are left out."""
        whole = super().working(Problem(problem.points, problem.settings.changed(k=1)))
        return [Section(title, [distances, *new]) for title, (distances, _merge, *new) in whole]


def _merge_heads() -> list[str]:
    return [_("Merge"), _("Cluster"), _("With"), _("Height")]
