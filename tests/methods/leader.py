"""A throwaway method with no centres, a changing k and noise: the leader algorithm.

The first free row leads, and takes all free rows within `radius`. A leader alone is noise.
"""

from dataclasses import replace
from typing import ClassVar, NamedTuple

import numpy as np

from centroidlab.algorithms.base.options import Number
from centroidlab.algorithms.base.problems import Notice
from centroidlab.algorithms.core.cards import Card, Cell, Formulas, Graph, Grid, Trace
from centroidlab.algorithms.core.marks import Discs
from centroidlab.algorithms.core.method import Method, register
from centroidlab.algorithms.core.steps import NOISE, Phase, Snapshot


class Search(NamedTuple):
    free: np.ndarray
    leader: int | None = None


@register("leader")
class Leader(Method):
    title = "Leader"
    reads = ()
    options = (Number("radius", "Radius", "How far a leader reaches."),)
    phases: ClassVar = {
        "pick": Phase("Pick a leader", "The first free {row} leads."),
        "gather": Phase("Gather", "The leader took the free {rows} near it.", assigns=True),
    }

    @classmethod
    def defaults(cls, data):
        return {"radius": 1.3 * float(np.sqrt(data.moments[1].sum()))}

    def first(self, start):
        return Snapshot("start", (), Search(np.ones(len(self.data), dtype=bool)))

    def next(self, last):
        free, leader = last.parameters
        if last.phase != "pick":
            return replace(last, phase="pick", parameters=Search(free, free.argmax()), notices=())
        gaps = np.linalg.norm(self.data.x - 1.0 * self.data.x[leader], axis=1)
        near, k = free & (gaps <= self.settings.radius), len(last.ids)
        labels = np.full(len(free), NOISE) if last.labels is None else last.labels
        left = Search(free & ~near, leader)
        if near.sum() == 1:
            alone = Notice("alone", {}, "A leader was alone, so that {row} is noise.")
            return Snapshot("gather", last.ids, left, labels, notices=(alone,))
        return Snapshot("gather", (*last.ids, k), left, np.where(near, k, labels))

    def has_converged(self, steps, now):
        return not now.parameters.free.any()

    def marks(self, now):
        leader = now.parameters.leader
        return [] if leader is None else [Discs(self.data.x[[leader]], self.settings.radius)]

    def cards(self, moment):
        """All three are empty until there is a cluster."""
        sizes = [int((moment.now.labels == j).sum()) for j in moment.now.ids]
        bars = Trace(np.column_stack([moment.now.ids, sizes]), "bars")
        return [
            Card("size_table", "Sizes", lambda: Grid([[Cell(str(size)) for size in sizes]])),
            Card("size_chart", "Sizes", lambda: Graph([bars])),
            Card("size_lines", "Sizes", lambda: Formulas([f"n = {size}" for size in sizes])),
        ]
