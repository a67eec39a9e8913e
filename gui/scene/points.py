"""How each row looks at one step: its colour, and the marks on it."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import Run, Sample, State
from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.chunks import for_each
from centroidlab.algorithms.starts import Pick
from centroidlab.algorithms.stepping.state import moved_rows
from centroidlab.gui.scene.palette import UNASSIGNED, Colours, class_colours
from centroidlab.resources.experiment.experiment import View
from centroidlab.resources.report.explain import rows_in_focus

MARKER_ROWS = 1200
"""Up to this many rows get a shape each. More are drawn as one image of dots."""

FADED = 0.36
"""The opacity of rows outside what is being inspected."""

Paint = NDArray[np.float32]
"""(n, 4) blue, green, red and opacity, from 0 to 255 and premultiplied, as Qt's images are."""

_NO_ROWS = np.empty(0, dtype=np.intp)


@dataclass(frozen=True, eq=False)
class Points:
    by_cluster: Paint
    by_class: Paint | None = None
    changed: Ints = field(default_factory=_NO_ROWS.copy)
    """Rows that have just changed cluster, or on which compared runs disagree."""
    wrong: Ints = field(default_factory=_NO_ROWS.copy)
    sizes: Floats | None = None
    """(n,) each marker's size, as a multiple of the usual."""


def as_paint(colours: Colours) -> Paint:
    return np.column_stack([colours[:, ::-1], np.full(len(colours), 255)]).astype(np.float32)


def points_of(run: Run, state: State, view: View, colours: Colours, marked: Ints | None) -> Points:
    """`marked` rows, where given, are marked in place of those that changed cluster."""
    data, labels = run.data, state.compact_labels
    shows_classes = view.show_classes and bool(data.classes)
    by_class = None
    if shows_classes and view.colour != "cluster":
        by_class = as_paint(class_colours(len(data.classes))).take(data.truth, axis=0)
    if labels is None:
        return Points(_unassigned(data), by_class)

    palette, focus, chosen = as_paint(colours), view.focus, rows_in_focus(state, view)
    if focus and focus.true_class is None and chosen is not None:
        # In EM a row then fades by its share in the inspected cluster, as its mean weighs it.
        palette[(np.array(state.ids) != focus.cluster) & chosen.any()] *= FADED
        chosen = None
    paint, doubt = _cluster_paint(state, palette, view.unsure)
    changed = _changed(run, state) if marked is None else marked
    wrong = _NO_ROWS
    if shows_classes and view.misassigned and state.scores is not None:
        is_known = data.truth < len(data.classes)
        wrong = np.flatnonzero(is_known & (data.truth != state.scores.stands_for[labels]))
    if len(data) > MARKER_ROWS and not data.dataset.photo:
        # Dots are too small for rings and crosses, so a mark is a change of colour.
        paint[changed, :3] *= 0.55
        paint[wrong] = (27, 41, 201, 255)
    if doubt is not None:
        paint *= (0.45 + 0.55 * doubt)[:, None]
    if chosen is not None:
        paint *= np.where(chosen, 1, FADED).astype(np.float32)[:, None]
    return Points(paint, by_class, changed, wrong, None if doubt is None else 0.6 + 1.1 * doubt)


def sized_by_pull(points: Points, upcoming: Pick | None) -> Points:
    """While a start is watched, a marker's area follows its row's claim to be picked next."""
    if upcoming is None:
        return points
    share = upcoming.pull / (upcoming.pull.max() or 1)
    if share.min() == 1:
        return points
    if len(share) > MARKER_ROWS:
        opacity = (0.06 + 0.94 * share).astype(np.float32)
        return replace(points, by_cluster=points.by_cluster * opacity[:, None])
    return replace(points, sizes=0.25 + 1.9 * np.sqrt(share))


def _unassigned(data: Sample) -> Paint:
    if data.dataset.photo:
        return as_paint(data.dataset.values[data.rows])
    return np.tile(as_paint(np.array([UNASSIGNED], dtype=np.uint8)), (len(data), 1))


def _changed(run: Run, state: State) -> Ints:
    if state.phase not in ("assign", "edit") or state.compact_labels is None:
        return _NO_ROWS
    before = run.at(state.position - 1)
    if before.compact_labels is None:
        return _NO_ROWS
    return moved_rows(before.compact_labels, before.ids, state.compact_labels, state.ids)


def _cluster_paint(state: State, palette: Paint, unsure: bool) -> tuple[Paint, Floats | None]:
    """Each row's colour and, if asked, its doubt: 0 when certain, 1 when torn between two."""
    method, parameters, labels = state.method, state.assigned_by, state.compact_labels
    assert labels is not None
    data, k = method.data, len(palette)
    blends = method.soft and parameters is not None
    paint = np.empty((len(data), 4), np.float32) if blends else palette.take(labels, axis=0)
    doubt = np.zeros(len(data)) if unsure and k > 1 and parameters is not None else None
    if parameters is None or not (blends or doubt is not None):
        return paint, None

    def fill(chunk: slice) -> None:
        if blends:
            shares = method.responsibilities(parameters, data.x[chunk])
            shares[0] += ~shares.any(axis=0)  # An impossible row is labelled 0.
            paint[chunk] = shares.T @ palette
            if doubt is not None:
                doubt[chunk] = np.minimum(2 * (1 - shares.max(axis=0)), 1)
        elif doubt is not None:
            best, second = np.partition(method.costs(parameters, data.x[chunk]), 1, axis=0)[:2]
            doubt[chunk] = np.divide(best, second, out=np.ones_like(best), where=second > 0)

    for_each(fill, data.chunks(method.width(k)))
    return paint, doubt
