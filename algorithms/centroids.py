"""What K-means and EM share: clusters with centres, and an assign and an update in turns.

A method of this kind need only write `costs` and `update`.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, NamedTuple

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows, frozen
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Edit
from centroidlab.algorithms.core.forms import Explanation, Table
from centroidlab.algorithms.core.method import Method
from centroidlab.algorithms.core.steps import Phase, Snapshot, Start, Step
from centroidlab.algorithms.working.digits import Digits
from centroidlab.algorithms.working.distances import distance_sums, evidence
from centroidlab.algorithms.working.starts import start_story

SHOWN_CLUSTERS = 5
"""The inspector shows this many of a row's best clusters."""


@dataclass(frozen=True, eq=False)
class Parameters:
    """A subclass may add further arrays, each with one entry for each cluster."""

    centres: Floats
    """(k, d)"""

    def __post_init__(self) -> None:
        for array in vars(self).values():
            if array is not None:
                frozen(array)


class Assignment(NamedTuple):
    labels: Ints
    objective: float
    notices: tuple[Notice, ...] = ()
    totals: Any = None
    """What the tuned path has already added up for the update."""


class Update(NamedTuple):
    parameters: Parameters
    notices: tuple[Notice, ...] = ()


ASSIGN = Phase(N_("Assign"), N_("Each {row} joined its nearest centroid."), assigns=True)


class CentroidMethod(Method):
    family = N_("The K-means family")
    phases: ClassVar = {
        "assign": ASSIGN,
        "update": Phase(
            N_("Move centroids"), N_("Each centroid moved to the middle of its {rows}.")
        ),
    }
    objective_name = N_("Objective")
    objective_help = N_("What the algorithm tries to improve at every step.")
    cost_name: ClassVar[str] = N_("Distance to each centroid")
    parameters_suffice = True

    @abstractmethod
    def costs(self, parameters: Any, x: Rows) -> Floats:
        """(m, k) how badly each cluster suits any (m, d) rows. The least wins."""

    @abstractmethod
    def update(self, now: Snapshot) -> Update:
        """New parameters for the labels of `now`. Notices count the clusters from 0."""

    def initial(self, centres: Floats) -> Parameters:
        """The parameters that a run starts with."""
        return Parameters(centres)

    def assign(self, parameters: Any) -> Assignment:
        labels = self.by_chunks(parameters, lambda costs, _rows: costs.argmin(axis=1)).astype(LABEL)
        return Assignment(labels, self.objective(parameters, labels))

    def assign_all(self, runs: Sequence[tuple[Any, Any]]) -> list[Assignment]:
        """For a study: up to `runs_at_once` methods like this one, each with its parameters."""
        return [method.assign(parameters) for method, parameters in runs]

    @property
    def runs_at_once(self) -> int:
        return 1

    def objective(self, parameters: Any, labels: Ints, totals: Any = None) -> float:
        """The sum of each row's cost in its own cluster."""
        own = self.by_chunks(parameters, lambda costs, at: costs[range(len(costs)), labels[at]])
        return float(own.sum() if self.data.weights is None else own @ self.data.weights)

    def by_chunks(self, parameters: Any, use: Callable[[Floats, slice], Rows]) -> Rows:
        """(n,) `use(costs, rows)` for a chunk of rows at a time, which bounds the memory."""
        chunks = self.data.chunks(max(parameters.centres.shape))
        parts = in_order(lambda rows: use(self.row_costs(parameters, rows), rows), chunks)
        return np.concatenate(list(parts))

    def row_costs(self, parameters: Any, rows: slice) -> Floats:
        """(m, k) the `costs` of some of the data's own rows."""
        return self.costs(parameters, self.data.x[rows])

    # The steps

    def first(self, start: Callable[[], Start]) -> Snapshot:
        centres, labels = start()
        parameters = self.initial(centres)
        objective = None if labels is None else self.partition_objective(parameters, labels)
        return Snapshot("start", tuple(range(len(centres))), parameters, labels, objective)

    def partition_objective(self, parameters: Any, labels: Ints) -> float | None:
        """The objective of a start that comes with labels."""
        return self.objective(parameters, labels)

    def next(self, last: Snapshot) -> Snapshot:
        if last.phase in ("start", "update"):
            return self._assigned("assign", last.ids, last.parameters, last.work)
        if last.labels is None:  # The run has kept only the parameters.
            last = replace(
                self._assigned(last.phase, last.ids, last.parameters), position=last.position
            )
        parameters, notices = self.update(last)
        notices = tuple(notice.renumbered(last.ids) for notice in notices)
        updated = replace(last, phase="update", parameters=parameters, notices=notices)
        # Such an objective does not depend on the old labels. It comes from the next assign.
        if self.phases["assign"].keeps_objective:
            ahead = self.assign(parameters)
            return replace(updated, objective=ahead.objective, work=ahead)
        objective = self.objective(parameters, last.work.labels, last.work.totals)
        return replace(updated, objective=objective, work=None)

    def _assigned(
        self, phase: str, ids: tuple[int, ...], parameters: Any, found: Assignment | None = None
    ) -> Snapshot:
        found = found or self.assign(parameters)
        notices = tuple(notice.renumbered(ids) for notice in found.notices)
        return Snapshot(
            phase, ids, parameters, found.labels, found.objective, notices, parameters, found
        )

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        return now.phase == "assign" and steps[-1].changed == 0

    def edited(self, last: Snapshot, edit: Edit) -> Snapshot:
        old, wanted = last.parameters, np.array(edit.centres)
        centres = self.data.scaled(wanted)
        kept = {
            j: last.ids.index(number) for j, number in enumerate(edit.ids) if number in last.ids
        }
        for j, origin in kept.items():  # The change of units must not round a value left alone.
            same = wanted[j] == self.data.own_units(old.centres[origin])
            centres[j, same] = old.centres[origin, same]
        return self._assigned("edit", edit.ids, self.with_centres(old, centres, kept))

    def with_centres(self, old: Any, centres: Floats, kept: dict[int, int]) -> Parameters:
        """The `kept` clusters, by new and old index, keep the rest of their parameters."""
        arrays = {name: array.copy() for name, array in vars(self.initial(centres)).items()}
        for name in arrays.keys() - {"centres"}:
            arrays[name][list(kept)] = getattr(old, name)[list(kept.values())]
        return replace(old, **arrays)  # type: ignore[no-any-return]

    def centres(self, now: Snapshot) -> Floats:
        return np.asarray(now.parameters.centres)

    def tiles(self, now: Snapshot) -> Floats:
        """(k, d) the centres as images, from 0 for paper to 1 for ink."""
        return self.data.own_units(self.centres(now)) / self.data.ink

    # In words

    def sentence(self, steps: Sequence[Step], now: Snapshot) -> str:
        if now.phase == "start":
            return start_story(self.data, self.settings)
        return super().sentence(steps, now)

    def explain_row(self, now: Snapshot, row: int) -> Explanation:
        return self.explain_point(now, self.data.x[row].astype(np.float64))

    def explain_point(self, now: Snapshot, x: Floats) -> Explanation:
        """For any (d,) point in the scaled units, whether it is in the data or not."""
        ranking = np.argsort(self.costs(now.parameters, x[None])[0], kind="stable").tolist()
        found = self.explain_costs(now, x, sorted(ranking[:SHOWN_CLUSTERS]))
        notes = [found.footnote]
        if len(ranking) > SHOWN_CLUSTERS:
            notes.append(_("The best {count} clusters are shown.").format(count=SHOWN_CLUSTERS))
        if self.settings.scale != "none":
            notes.append(_("Values are in the scaled units."))
        if now.phase in ("start", "update"):
            notes.append(_("These decide the next step."))
        sums = tuple(line._replace(wins=line.cluster == ranking[0]) for line in found.sums)
        found = replace(found, sums=sums, footnote=" ".join(filter(None, notes)))
        if not self.data.image_shape:
            return found
        tiles = {now.ids[j]: now.parameters.centres[j] for j in ranking[:2]}
        costs = self.column_costs(now.parameters, x)
        lead = None if costs is None or len(tiles) < 2 else costs[ranking[1]] - costs[ranking[0]]
        return replace(found, pictures=evidence(self.data, x, tiles, lead))

    def explain_costs(self, now: Snapshot, x: Floats, shown: list[int]) -> Explanation:
        def write(cluster: int, decimals: int) -> str:
            working = self.cost_working(x, now.parameters.centres[cluster], decimals)
            return working or _("Cluster {number}").format(number=now.ids[cluster])

        sums = distance_sums(self.costs(now.parameters, x[None])[0], shown, write)
        return Explanation(_(self.cost_name), tuple(sums))

    def cost_working(self, x: Floats, centre: Floats, decimals: int) -> str:
        """A point's cost written out as a sum, if the method knows how."""
        return ""

    def column_costs(self, parameters: Any, x: Floats) -> Floats | None:
        """(k, d) each column's part in a point's costs, if they are sums over the columns."""
        return None

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        """Every row's costs, and then each centre before and after the update."""
        digits = Digits(self.data)
        return self.rows_table(now, digits), self._new_centres(now, digits)

    def rows_table(self, now: Snapshot, digits: Digits) -> Table:
        data, parameters = self.data, now.assigned_by or now.parameters
        names = self.worksheet_columns()

        def line(row: int) -> list[str]:
            x = data.x[row : row + 1]
            winner = now.ids[self.costs(parameters, x).argmin()]
            cells = self.worksheet_cells(parameters, x, digits)
            return [data.row_name(row), *digits.own(x[0]), *cells, str(winner)]

        measures = [name.format(number=number) for name in names for number in now.ids]
        header = [_("Row"), *digits.columns, *measures, _("Cluster")]
        return Table(_("Rows"), header, len(data), line)

    def worksheet_columns(self) -> list[str]:
        """Each is repeated for every cluster's `{number}`."""
        return [_("Distance to {number}")]

    def worksheet_cells(self, parameters: Any, x: Rows, digits: Digits) -> list[str]:
        """For one (1, d) row."""
        return digits.worked_out(self.costs(parameters, x)[0])

    def new_centres(self, now: Snapshot) -> tuple[Floats, Floats]:
        """(k,) the members, and (k, d) where the update that follows these labels puts them."""
        assert now.labels is not None
        sizes = np.bincount(now.labels, self.data.weights, len(now.ids))
        updated = now if now.phase == "update" else self.next(now)
        return sizes.astype(np.float64), self.centres(updated)

    def _new_centres(self, now: Snapshot, digits: Digits) -> Table:
        d, old = len(digits.columns), (now.assigned_by or now.parameters).centres
        sizes, new = (np.zeros(len(old)), old) if now.phase == "start" else self.new_centres(now)

        # Centres that the user gave, at the start or by hand, are not rounded.
        write_old = digits.given if now.position < 3 or now.phase == "edit" else digits.worked_out

        def line(j: int) -> list[str]:
            moved = digits.worked_out(new[j, :d]) if sizes[j] else [numbers.DASH] * d
            return [str(now.ids[j]), *write_old(old[j, :d]), *digits.worked_out([sizes[j]]), *moved]

        names = [_("New {column}").format(column=name) for name in digits.columns]
        header = [_("Centroid"), *digits.columns, _("Members"), *names]
        return Table(_("New centroids"), header, len(old), line)
