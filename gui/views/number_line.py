"""What a plot of one column adds: a mixture's components over it, and each centre's stem."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.data.geometry import weighted_densities
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Plane
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views.layers import STACK, row_pixels
from centroidlab.gui.views.markers import Mapping, polyline


def line_framing(plane: Plane, width: float, height: float) -> tuple[Floats, Floats]:
    """The corners for a few rows: room at the sides for tails, and below for stacks of rows."""
    ground, scale = plane.ground, theme().scale
    xs = [*ground.bounds[:, 0], *plane.centres[abs(plane.centres[:, 0]) < 8, 0]]
    margin = 0.04 + 14 * scale / width if plane.spreads is None else 0.22
    if plane.counts is not None:
        xs += [plane.counts[0], plane.counts[-1]]
        margin = max(margin, 0.6 / len(plane.counts))
    side = margin * (max(xs) - min(xs))
    below = (STACK * ground.depths.max() + (17 if plane.has_components else 32)) * scale
    above = 32 * scale
    unit = max(height - below - above, 20)
    return np.array([min(xs) - side, -below / unit]), np.array([max(xs) + side, 1 + above / unit])


def curves_of(plane: Plane, xs: Floats) -> Floats:
    """(k, m) each component's weight × density, as heights on the plot."""
    assert plane.weights is not None
    assert plane.spreads is not None
    means = plane.centres[:, :1]
    return plane.height * weighted_densities(xs[:, None], plane.weights, means, plane.spreads)


def draw_components(
    painter: QPainter, mapping: Mapping, plane: Plane, colours: list[QColor], size: float
) -> None:
    """Each weighted component, their sum, and dashed, where they were before this step."""
    if plane.masses is not None:
        _draw_masses(painter, mapping, plane, colours)
        return
    look, planes = theme(), [plane] if plane.before is None else [plane, plane.before]
    xs = mapping.left + np.linspace(-3, mapping.width + 3, 120) / mapping.x_scale
    sigmas = np.linspace(-4, 4, 41) if len(plane.centres) <= 12 else np.zeros(1)
    for each in planes:  # A narrow component needs points of its own.
        assert each.spreads is not None
        near = each.centres[:, :1] + np.sqrt(each.spreads[:, 0]) * sigmas
        xs = np.append(xs, near[np.ptp(near, axis=1) * mapping.x_scale < mapping.width / 2])
    xs = np.sort(xs)

    def line(ys: Floats) -> Floats:
        """Only where it is off the axis, or the last colour would cover all the others there."""
        at, seen = mapping.pixels(np.column_stack([xs, ys])), np.flatnonzero(ys > 2e-3 * ys.max())
        return at[max(seen[0] - 1, 0) : seen[-1] + 2] if len(seen) else at[:0]

    curves, floor = curves_of(plane, xs), -mapping.top * mapping.y_scale
    if plane.before is not None:
        for ys, colour in zip(curves_of(plane.before, xs), colours, strict=False):
            painter.setPen(look.pen(colour, 1.1 * size, dashed=True))
            painter.drawPolyline(polyline(line(ys)))
    for at, colour in zip(map(line, curves), colours, strict=False):
        if plane.ground.is_few and len(at):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_faint(colour, 34))
            painter.drawPolygon(polyline(np.vstack([(at[0, 0], floor), at, (at[-1, 0], floor)])))
        painter.setPen(look.pen(colour, 2.4 * size))
        painter.drawPolyline(polyline(at))
    painter.setPen(look.pen(look.ink, 1 if colours else 0))
    painter.drawPolyline(polyline(line(curves.sum(axis=0))))


def _draw_masses(painter: QPainter, mapping: Mapping, plane: Plane, colours: list[QColor]) -> None:
    """At each count the clusters' bars stand side by side, inside an outline for their sum."""
    assert plane.counts is not None
    assert plane.masses is not None
    look, floor = theme(), -mapping.top * mapping.y_scale
    xs = (plane.counts - mapping.left) * mapping.x_scale
    group = min(0.76 * (xs[1] - xs[0]), 90 * look.scale)
    width = group / len(plane.masses)

    def bars(of: Plane, j: int) -> list[QRectF]:
        assert of.masses is not None
        talls = of.masses[j] * of.height * -mapping.y_scale
        pairs = zip((xs - group / 2 + j * width).tolist(), talls.tolist(), strict=True)
        return [QRectF(x, floor - tall, width, tall) for x, tall in pairs if tall > 0.5]

    for j, colour in enumerate(colours[: len(plane.masses)]):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_faint(colour, 130 if plane.ground.is_few else 230))
        painter.drawRects(bars(plane, j))
        if plane.before is not None:
            painter.setPen(look.pen(colour, 1.1, dashed=True))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRects(bars(plane.before, j))
    sums = zip(xs, plane.masses.sum(axis=0) * plane.height * mapping.y_scale, strict=True)
    painter.setPen(look.pen(look.muted, 0.8))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRects([QRectF(x - group / 2, floor, group, up) for x, up in sums if up < -0.5])


def draw_stems(painter: QPainter, mapping: Mapping, at: Floats, colours: list[QColor]) -> None:
    """The axis, and a line down to it from each centre at the (k, 2) pixels."""
    look, floor = theme(), -mapping.top * mapping.y_scale
    painter.setPen(look.pen(look.faint))
    painter.drawLine(QLineF(0, floor, mapping.width, floor))
    for (x, y), colour in zip(at.tolist(), colours, strict=False):
        painter.setPen(look.pen(colour, 1.3))
        painter.drawLine(QLineF(x, y, x, floor))


def draw_values(
    painter: QPainter, mapping: Mapping, frame: Frame, plane: Plane, at: Floats
) -> None:
    """Each row's value under it, and each centre's beside it, wherever they have room."""
    look, data, line = theme(), frame.data, 18 * theme().scale
    rows = row_pixels(plane.ground, mapping, slice(None))
    rows[:, 1] = rows[:, 1].max() + 0.5 * line
    values = [*frame.state.typical[: len(at), 0], *data.own_units(data.x)[:, 0]]
    places, taken = np.vstack([at + np.array([0, 0.85 * line]), rows]), list[QRectF]()
    painter.setPen(QColor(look.ink))
    for place, (value, (x, y)) in enumerate(zip(values, places.tolist(), strict=True)):
        is_centre = place < len(at)
        painter.setFont(look.font(13, bold=is_centre))
        text = (
            numbers.plain(value, numbers.decimals_for(value, 4)) if is_centre else f"{value:.12g}"
        )
        width = painter.fontMetrics().horizontalAdvance(text) + 3
        box = QRectF(x + 3 if is_centre else x - width / 2, y, width, line)
        if not any(map(box.intersects, taken)):
            taken.append(box)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def _faint(colour: QColor, opacity: int) -> QColor:
    return QColor(colour.red(), colour.green(), colour.blue(), opacity)
