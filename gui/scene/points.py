"""How each row looks at one step: its colour, and the marks on it."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import Run, Sample, State
from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.centroids import CentroidMethod
from centroidlab.algorithms.core.marks import Mark, Role, Roles
from centroidlab.algorithms.core.steps import NOISE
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
    marks: tuple[Mark, ...] = ()
    """The method's. Some kinds are drawn with the rows."""
    roles: Ints | None = None

    def bare(self) -> "Points":
        return Points(self.by_cluster, self.by_class, roles=self.roles)


def as_paint(colours: Colours) -> Paint:
    return np.column_stack([colours[:, ::-1], np.full(len(colours), 255)]).astype(np.float32)


def points_of(run: Run, state: State, view: View, colours: Colours, marked: Ints | None) -> Points:
    """`marked` rows, where given, are marked in place of those that changed cluster."""
    data, labels = run.data, state.snapshot.labels
    shows_classes = view.show_classes and bool(data.classes)
    by_class = None
    if shows_classes and view.colour != "cluster":
        by_class = as_paint(class_colours(len(data.classes))).take(data.truth, axis=0)
    if labels is None:
        return Points(_unassigned(data), by_class)

    palette = as_paint(np.vstack([colours, UNASSIGNED]))  # The label of noise, -1, takes the last.
    focus, chosen = view.focus, rows_in_focus(state, view)
    if focus and focus.true_class is None and chosen is not None:
        # In EM a row then fades by its share in the inspected cluster, as its mean weighs it.
        palette[(np.array([*state.ids, NOISE]) != focus.cluster) & chosen.any()] *= FADED
        chosen = None
    paint, doubt = _cluster_paint(state, palette, view.unsure)
    changed = _changed(run, state) if marked is None else marked
    wrong = _NO_ROWS
    if shows_classes and view.misassigned and state.scores is not None:
        is_known = data.truth < len(data.classes)
        wrong = np.flatnonzero(
            is_known & (data.truth != np.append(state.scores.stands_for, -1)[labels])
        )
    if len(data) > MARKER_ROWS and not data.dataset.photo:
        # Dots are too small for rings and crosses, so a mark is a change of colour.
        paint[changed, :3] *= 0.55
        paint[wrong] = (27, 41, 201, 255)
    if doubt is not None:
        paint *= (0.45 + 0.55 * doubt)[:, None]
    if chosen is not None:
        paint *= np.where(chosen, 1, FADED).astype(np.float32)[:, None]
    return Points(paint, by_class, changed, wrong, None if doubt is None else 0.6 + 1.1 * doubt)


def with_marks(points: Points, state: State, keeps_changed: bool) -> Points:
    """Where rows have roles, a ring for a change of cluster would hide them."""
    marks = tuple(state.method.marks(state.snapshot))
    roles = next((mark.roles for mark in marks if isinstance(mark, Roles)), None)
    points = replace(points, marks=marks, roles=roles)
    if roles is None:
        return points
    paint = points.by_cluster
    if len(roles) > MARKER_ROWS:  # Dots have no shapes, so they differ in strength.
        strengths = np.ones((len(Role), 4), np.float32)
        strengths[[Role.BORDER, Role.WAITING]], strengths[Role.NOISE, :3] = 0.3, 0.3
        paint = paint * strengths.take(roles, axis=0)
    return replace(points, by_cluster=paint, changed=points.changed if keeps_changed else _NO_ROWS)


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
    if not state.is_traced or state.position == 0:
        return _NO_ROWS
    before = run.at(state.position - 1).snapshot
    have_merged = state.centres is None and len(before.ids) > len(state.ids)
    return _NO_ROWS if before.labels is None or have_merged else moved_rows(before, state.snapshot)


def _cluster_paint(state: State, palette: Paint, unsure: bool) -> tuple[Paint, Floats | None]:
    """Each row's colour and, if asked, its doubt: 0 when certain, 1 when torn between two."""
    method, now = state.method, state.snapshot
    assert now.labels is not None
    unsure = unsure and len(now.ids) > 1 and now.assigned_by is not None
    if not state.is_soft:
        doubt = None
        if unsure and isinstance(method, CentroidMethod):
            doubt = method.by_chunks(now.assigned_by, _best_over_second)
        return palette.take(now.labels, axis=0), doubt
    paint, doubts = np.empty((len(now.labels), 4), np.float32), np.zeros(len(now.labels))

    def blend(rows: slice, shares: Floats) -> None:
        paint[rows] = shares @ palette[:-1]
        paint[rows][paint[rows, 3] == 0] = palette[0]  # An impossible row is labelled 0.
        if unsure:
            doubts[rows] = np.minimum(2 * (1 - shares.max(axis=1)), 1)

    method.share_out(now, blend)
    return paint, doubts if unsure else None


def _best_over_second(costs: Floats, rows: slice) -> Floats:
    best, second = np.partition(costs, 1).T[:2]
    return np.asarray(np.divide(best, second, out=np.ones_like(best), where=second > 0))
