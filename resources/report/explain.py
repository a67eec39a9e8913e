"""What the inspector is asked about: a row, a cluster, or a cell of the table."""

from dataclasses import replace

import numpy as np

from centroidlab.algorithms import Sample, State
from centroidlab.algorithms.base.arrays import Flags
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Explanation
from centroidlab.resources.experiment.experiment import View
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.report.photos import hex_code


def explain(state: State, view: View) -> Explanation | None:
    focus, data = view.focus, state.method.data
    if focus is None:
        return None
    if focus.row is not None and focus.row < len(data):
        title = row_title(data, focus.row, view.show_classes)
        return replace(state.method.explain_row(state.snapshot, focus.row), title=title)
    if focus.cluster not in state.ids:
        return None
    if focus.true_class is None:
        title = _("Cluster {number}") if state.centres is None else _(state.method.centre_name)
        found = state.method.explain_cluster(state.snapshot, state.ids.index(focus.cluster))
        return replace(found, title=title.format(number=focus.cluster))
    chosen = rows_in_focus(state, view)
    return None if chosen is None else _explain_cell(data, chosen, focus.cluster, focus.true_class)


def rows_in_focus(state: State, view: View) -> Flags | None:
    """The members of the inspected centroid or cell."""
    focus, labels = view.focus, state.snapshot.labels
    if focus is None or labels is None or focus.cluster not in state.ids:
        return None
    members: Flags = labels == state.ids.index(focus.cluster)
    if focus.true_class is None:
        return members
    data = state.method.data
    is_shown = view.show_classes and focus.true_class < len(data.classes)
    return members & (data.truth == focus.true_class) if is_shown else None


def row_title(data: Sample, row: int, show_class: bool) -> str:
    """Such as `Point 5 · setosa`."""
    name = data.row_name(row)
    if data.dataset.photo:
        name = hex_code(data.dataset.values[data.rows[row]])
    elif name.isdecimal():
        name = (_("Image {name}") if data.image_shape else _("Point {name}")).format(name=name)
    known = show_class and data.truth[row] < len(data.classes)
    return f"{name} · {data.classes[data.truth[row]]}" if known else name


def _explain_cell(data: Sample, chosen: Flags, number: int, true_class: int) -> Explanation:
    rows = np.flatnonzero(chosen)
    title = _("Cluster {number}").format(number=number) + f" · {data.classes[true_class]}"
    how = _("Members of this class in this cluster: {count:,}").format(count=len(rows))
    names = listed([data.row_name(row) for row in rows[:25]], 24)
    return Explanation(how, footnote=names, title=title)
