"""What K-means and its family share: a row joins its nearest centre, by the distance in force.

A method of this kind need only write `moved`, which says where its centres go.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import OneOf, Option, Term
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Edit, Settings
from centroidlab.algorithms.centroids import Assignment, CentroidMethod, Parameters, Update
from centroidlab.algorithms.core.forms import Code, Explanation
from centroidlab.algorithms.core.marks import Mark, Regions
from centroidlab.algorithms.core.steps import Snapshot, Step
from centroidlab.algorithms.data.distances import MEASURES, check_centres
from centroidlab.algorithms.fast.choice import tuned_measurer
from centroidlab.algorithms.working.digits import Digits
from centroidlab.algorithms.working.measures import WORKINGS

EMPTY = OneOf(
    "empty",
    N_("If empty"),
    N_("What happens to a cluster that has no members."),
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


class NearestMethod(CentroidMethod):
    options: ClassVar[tuple[Option, ...]] = (EMPTY,)

    @classmethod
    def measure_in(cls, settings: Settings) -> str:
        """What a row costs: the distance in force, or "squared" for the squared Euclidean one."""
        return cls.distance_in(settings)

    @classmethod
    def objective_in(cls, settings: Settings) -> Term:
        return WORKINGS[cls.measure_in(settings)].total

    @cached_property
    def measure(self) -> str:
        return self.measure_in(self.settings)

    @cached_property
    def measurer(self) -> Any:
        """For large data, a quicker way to the same costs. None for small data."""
        return tuned_measurer(self.data, self.settings.k or 1, self.measure)

    def costs(self, parameters: Parameters, x: Rows) -> Floats:
        return MEASURES[self.measure](x, parameters.centres)

    def measured(self, parameters: Parameters, rows: slice) -> tuple[Floats, Ints, Floats]:
        """For a chunk of rows: their (m, k) costs, their labels, and their least costs."""
        if self.measurer:
            return self.measurer.nearest(rows, parameters.centres)  # type: ignore[no-any-return]
        costs = self.costs(parameters, self.data.x[rows])
        return costs, costs.argmin(axis=1).astype(LABEL), costs.min(axis=1)

    def chunks(self, parameters: Parameters) -> list[slice]:
        k, d = parameters.centres.shape
        return self.data.chunks(max(k, d // 8 if self.measurer else d))

    def assign(self, parameters: Parameters) -> Assignment:
        def part(rows: slice) -> tuple[Ints, float]:
            _costs, labels, least = self.measured(parameters, rows)
            return labels, self.added_up(least, rows)

        labels, sums = zip(*in_order(part, self.chunks(parameters)), strict=True)
        return Assignment(np.concatenate(labels), sum(sums))

    def objective(self, parameters: Parameters, labels: Ints, totals: Any = None) -> float:
        def part(rows: slice) -> float:
            if self.measurer:
                own = self.measurer.own(rows, parameters.centres, labels[rows])
            else:
                costs = self.costs(parameters, self.data.x[rows])
                own = costs[np.arange(len(costs)), labels[rows]]
            return self.added_up(own, rows)

        return sum(in_order(part, self.chunks(parameters)))

    def added_up(self, costs: Floats, rows: slice) -> float:
        counts = self.data.weights
        return float((costs if counts is None else costs * counts[rows]).sum())

    # The update

    def code(self) -> Code:
        steps: Code = {"assign": [MEASURES[self.measure], self.measured], "update": [self.moved]}
        return super().code() | steps

    def moved(self, now: Snapshot) -> Floats:
        """(k, d) a new array of centres for the labels of `now`. An empty cluster's stays."""
        raise NotImplementedError

    def update(self, now: Snapshot) -> Update:
        centres, totals, notices = self.moved(now), now.work.totals, []
        self.check_centres(centres, now.ids)
        sizes = totals.sizes if totals else np.bincount(now.work.labels, minlength=len(centres))
        if empty := tuple(np.flatnonzero(sizes == 0).tolist()):
            if (rule := self.settings.empty) == "relocate":
                self._relocate(centres, empty)
            notices.append(Notice(f"empty-{rule}", {"clusters": empty}, EMPTY_NOTICES[rule]))
        return Update(Parameters(centres), tuple(notices))

    def _relocate(self, centres: Floats, empty: tuple[int, ...]) -> None:
        """Put each empty cluster on the row that is farthest from all the others."""
        gaps = self.gaps(np.delete(centres, empty, axis=0))
        for cluster in empty:
            centres[cluster] = self.data.x[gaps.argmax()]
            gaps = np.minimum(gaps, self.gaps(centres[[cluster]]))

    def gaps(self, centres: Floats) -> Floats:
        """(n,) what each row costs at the nearest of some centres."""
        given = Parameters(centres)
        parts = in_order(lambda rows: self.measured(given, rows)[2], self.chunks(given))
        return np.concatenate(list(parts))

    def initial(self, centres: Floats) -> Parameters:
        self.check_centres(centres, range(len(centres)))
        return Parameters(centres)

    def edited(self, last: Snapshot, edit: Edit) -> Snapshot:
        self.check_centres(self.data.scaled(np.array(edit.centres)), edit.ids)
        return super().edited(last, edit)

    def check_centres(self, centres: Floats, ids: Sequence[int]) -> None:
        check_centres(self.data, self.distance, centres, ids)

    def has_cycled(self, steps: Sequence[Step], now: Snapshot) -> bool:
        """A repeated objective suggests a cycle, and going round once more confirms it."""
        # The squared error falls at every step, so it cannot cycle.
        if now.phase != "assign" or self.measure == "squared":
            return False
        same = (step for step in steps[:-3] if step.is_traced and step.objective == now.objective)
        if (earlier := next(same, None)) is None:
            return False
        later = now
        for turn in range(steps[-1].iteration - earlier.iteration):
            later = self.next(self.next(later))
            if np.array_equal(later.parameters.centres, now.parameters.centres):
                return turn > 0  # Centres that stay put are about to converge.
        return False

    def future_key(self, now: Snapshot) -> bytes | None:
        """While no cluster is empty, the labels alone decide the update."""
        labels = now.work.labels
        return labels.tobytes() if np.bincount(labels, minlength=len(now.ids)).all() else None

    # In pictures and words

    def marks(self, now: Snapshot) -> list[Mark]:
        return [Regions()]

    def explain_costs(self, now: Snapshot, x: Floats, shown: list[int]) -> Explanation:
        working, found = WORKINGS[self.measure], super().explain_costs(now, x, shown)
        return replace(found, how=_(working.title), footnote=working.footnote())

    def cost_working(self, x: Floats, centre: Floats, decimals: int) -> str:
        return WORKINGS[self.measure].written(x, centre, decimals)

    def column_costs(self, parameters: Parameters, x: Floats) -> Floats:
        return WORKINGS[self.measure].by_column(x[None], parameters.centres)

    def worksheet_columns(self) -> list[str]:
        return WORKINGS[self.measure].columns()

    def worksheet_cells(self, parameters: Parameters, x: Rows, digits: Digits) -> list[str]:
        return WORKINGS[self.measure].cells(x, parameters.centres, digits)
