"""One iteration as a student would write it out: every row's distances, then each new mean."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from centroidlab.algorithms import Run, State
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.resources.report import sentences
from centroidlab.resources.report.explain import member_means
from centroidlab.resources.report.printout import aligned

MOST_COLUMNS = 16
"""Beyond this many, the rows' own values and the means are left out."""


class Worksheet:
    """Of the assign that gave a state its labels. Lines are worked out as they are asked for."""

    def __init__(self, state: State) -> None:
        self._state, self._method = state, state.method
        self._data = data = state.method.data
        self._parameters = state.assigned_by or state.parameters
        self._columns = data.columns if len(data.columns) <= MOST_COLUMNS else ()
        self.title = sentences.heading(state.method, state)

    def __len__(self) -> int:
        return len(self._data)

    @cached_property
    def header(self) -> list[str]:
        if self._method.soft:
            kinds = [_("Responsibility {number}")]
        else:
            kinds = [_("Distance to {number}"), _("Squared, to {number}")]
            kinds = kinds[: 1 + self._method.euclidean]
        measures = [kind.format(number=number) for kind in kinds for number in self._state.ids]
        return [_("Row"), *self._columns, *measures, _("Cluster")]

    def line(self, row: int) -> list[str]:
        x = self._data.x[row : row + 1]
        costs = self._method.costs(self._parameters, x)[:, 0]
        if self._method.soft:
            shares = self._method.responsibilities(self._parameters, x)[:, 0]
            measures = [f"{share:.4f}" for share in shares]
        else:
            values = np.append(np.sqrt(costs), costs) if self._method.euclidean else costs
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
            worksheet = Worksheet(run.at(step.position))
            tables = aligned(worksheet.lines(), left=1), aligned(worksheet.means)
            yield "\n\n".join([worksheet.title, *tables]) + "\n"
