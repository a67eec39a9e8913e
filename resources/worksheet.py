"""One iteration as a student would write it out: every row's distances, then each new mean."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from centroidlab.algorithms import Run, State
from centroidlab.resources import numbers, report
from centroidlab.resources.explain import member_means
from centroidlab.resources.language import _
from centroidlab.resources.printout import aligned

MOST_COLUMNS = 16
"""Beyond this many, the rows' own values and the means are left out."""


class Worksheet:
    """Of the assign that gave a state its labels. Lines are worked out as they are asked for."""

    def __init__(self, state: State) -> None:
        self._state, self._algorithm = state, state.algorithm
        self._data = data = state.algorithm.data
        self._parameters = state.assigned_by or state.parameters
        self._columns = data.columns if len(data.columns) <= MOST_COLUMNS else ()
        self.title = report.heading(state.algorithm, state)

    def __len__(self) -> int:
        return len(self._data)

    @cached_property
    def header(self) -> list[str]:
        if self._algorithm.soft:
            kinds = [_("Responsibility {number}")]
        else:
            kinds = [_("Distance to {number}"), _("Squared, to {number}")]
            kinds = kinds[: 1 + self._algorithm.euclidean]
        measures = [kind.format(number=number) for kind in kinds for number in self._state.ids]
        return [_("Row"), *self._columns, *measures, _("Cluster")]

    def line(self, row: int) -> list[str]:
        x = self._data.x[row : row + 1]
        costs = self._algorithm.costs(self._parameters, x)[:, 0]
        if self._algorithm.soft:
            shares = self._algorithm.responsibilities(self._parameters, x)[:, 0]
            measures = [f"{share:.4f}" for share in shares]
        else:
            values = np.append(np.sqrt(costs), costs) if self._algorithm.euclidean else costs
            measures = list(map(_written, values))
        own = map(_written, x[0, : len(self._columns)])
        return [self._data.row_name(row), *own, *measures, str(self._state.ids[costs.argmin()])]

    @cached_property
    def means(self) -> list[list[str]]:
        """With a header: each centroid as it stood, its members, and their mean."""
        state, columns = self._state, self._columns
        if state.assigned_by is None:
            sizes, sums = np.zeros(len(state.ids)), self._parameters.centres
        else:
            sizes, sums = member_means(state)
        new = [_("New {column}").format(column=name) for name in columns]
        lines = [[_("Centroid"), *columns, _("Members"), *new]]
        for number, old, size, summed in zip(
            state.ids, self._parameters.centres, sizes, sums, strict=True
        ):
            mean = [_written(value / size) if size else numbers.DASH for value in summed]
            stood = map(_written, old[: len(columns)])
            lines.append([str(number), *stood, _written(size), *mean[: len(columns)]])
        return lines

    def lines(self) -> Iterator[list[str]]:
        yield self.header
        yield from map(self.line, range(len(self)))


def _written(value: float) -> str:
    return numbers.plain(float(value), max(numbers.decimals_for(value, 3), 3))


def worksheets_text(run: Run) -> Iterator[str]:
    """The worksheet of every assign in a run."""
    for step in run.steps:
        if step.phase in ("assign", "edit"):
            sheet = Worksheet(run.at(step.position))
            yield f"{sheet.title}\n\n{aligned(sheet.lines(), left=1)}\n\n{aligned(sheet.means)}\n"
