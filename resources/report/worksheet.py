"""A run's worksheets as text."""

from collections.abc import Iterator

from centroidlab.algorithms import Run
from centroidlab.resources.report.printout import aligned
from centroidlab.resources.report.sentences import heading


def worksheets_text(run: Run) -> Iterator[str]:
    """The worksheet of every step that gave the rows their clusters."""
    for step in run.steps[1:]:
        if step.is_traced:
            tables = run.method.worksheet(run.at(step.position).snapshot)
            parts = (aligned(table.lines(), left=int(not i)) for i, table in enumerate(tables))
            yield "\n\n".join([heading(run.method, step), *parts]) + "\n"
