"""Paints a plane: regions, rows, ellipses, trails and centroids. Every scatter plot uses it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.data.geometry import ellipses, regions
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.planes import Plane
from centroidlab.gui.scene.points import MARKER_ROWS
from centroidlab.gui.style.theme import theme
from centroidlab.gui.views import hulls
from centroidlab.gui.views.centre_rows import draw_centre_rows
from centroidlab.gui.views.flight import Flight
from centroidlab.gui.views.layers import RowLayer, marker_radius, row_pixels
from centroidlab.gui.views.markers import CROSS, HOLLOW, Mapping, draw_badge, draw_marks, polyline
from centroidlab.gui.views.number_line import draw_components, draw_stems, draw_values
from centroidlab.gui.views.row_names import draw_row_names

CROWD = 100
"""More clusters than this would bury the rows, and stall the window, so less is drawn of each."""


class Plot:
    """Holds a frame and the one before it, and paints any moment of the glide between them."""

    def __init__(self, by_class: bool = False, index: int = 0) -> None:
        self.by_class = by_class
        self.size = 1.0
        """The size of marks and lines, as a multiple of the main plot's."""
        self.fade = 1.0
        self.held: tuple[int, tuple[float, float]] | None = None
        """A centroid that is being dragged, and where it is."""
        self.lit: tuple[int, ...] = ()
        """The ids of the clusters that are pointed at."""
        self._index, self._in_view = index, 0
        self._frames: list[tuple[Frame, Plane]] = []
        self._rows = RowLayer(by_class)
        self._flight: Flight | None = None
        self._painted: Mapping | None = None

    @property
    def frame(self) -> Frame:
        return self._frames[0][0]

    @property
    def plane(self) -> Plane:
        return self._frames[0][1]

    @property
    def is_empty(self) -> bool:
        return not self._frames

    @property
    def has_equal_scales(self) -> bool:
        ground = self.plane.ground
        return self.frame.view.equal_scale and not ground.is_histogram and not ground.would_flatten

    @property
    def is_crowded(self) -> bool:
        return len(self.frame.numbers) > CROWD

    def show(self, frame: Frame) -> None:
        plane, last = frame.planes[self._index], self._frames[:1]
        glides = last and frame.continues(last[0][0]) and plane.ground is last[0][1].ground
        if last and self._painted and (before := last[0][1].ground).data is not plane.ground.data:
            self._flight = None
            if frame.continues(last[0][0]):  # The rows have moved to another space.
                start = row_pixels(before, self._painted, slice(None))
                self._flight = Flight(frame, start, self.by_class)
        elif not last or frame.state.position != last[0][0].state.position or not glides:
            self._flight = None
        self._frames, self.fade = [(frame, plane), *(last if glides else [])], 1.0

    def centres(self) -> Floats:
        """(k, 2) at this moment."""
        centres = self._blended(self.plane.centres, self._frames[-1][1].centres).copy()
        if self.held is not None and self.held[0] < len(centres):
            axes = len(self.plane.ground.axes)
            centres[self.held[0], :axes] = self.held[1][:axes]
        return centres[: self.frame.picked]

    def badges(self, mapping: Mapping) -> Floats:
        """(k, 2) pixels. A few centroids in one place step aside, so that each number shows."""
        at: Floats = mapping.pixels(self.centres())
        if not 1 < len(at) <= 12:
            return at
        turns = 2.4 * np.arange(len(at))
        # A tiny offset gives centroids in the very same place a direction to move apart in.
        at += 1e-3 * np.column_stack([np.cos(turns), np.sin(turns)])
        for _round in range(8):
            apart = at[:, None] - at
            gaps = np.hypot(*apart.T)[:, :, None] + np.eye(len(at))[:, :, None] * 1e9
            overlap = np.maximum(1.6 * self.badge_radius() - gaps, 0)
            if not overlap.any():
                break
            at += (apart / np.maximum(gaps, 1e-9) * overlap / 3).sum(axis=1)
        return np.asarray(at)

    def badge_radius(self) -> float:
        """In a crowd they shrink, and zooming in brings their numbers back."""
        count = max(self._in_view // 50 * 50, 50) if self.is_crowded else len(self.frame.numbers)
        crowding = float(np.interp(count, [10, 50, CROWD, 3 * CROWD], [1, 0.72, 0.72, 0.3]))
        return 12 * crowding * self.size * theme().scale

    def _blended(self, now: Floats, before: Floats | None) -> Floats:
        if (
            self.fade >= 1
            or before is None
            or self._frames[-1][0].state.ids != self.frame.state.ids
        ):
            return now
        return before + self.fade * (now - before)

    def paint(
        self, painter: QPainter, mapping: Mapping, grid: Sequence[Sequence[float]] = ((), ())
    ) -> None:
        """`grid` gives the pixels of the lines across and up."""
        frame, plane, look = self.frame, self.plane, theme()
        self._painted = mapping
        if self._flight is not None and self.fade < 0.995:
            end = row_pixels(plane.ground, mapping, self._flight.rows.tolist())
            self._flight.draw(painter, end, self.fade, self.size * look.scale)
            return
        view, centres = frame.view, self.centres()
        at = mapping.pixels(centres)
        self._in_view = int(((at > 0) & (at < (mapping.width, mapping.height))).all(axis=1).sum())
        # A small plot, or one of several, shows a crowd as dots alone.
        is_bare = self.is_crowded and (self.size < 1 or view.tab == "compare")
        shows_clusters = not self.by_class and not is_bare
        colours = [QColor(*colour) for colour in frame.colours.tolist()] if shows_clusters else []
        if frame.data.dataset.photo:  # On grey, its darkest and its lightest colours both show.
            painter.fillRect(0, 0, mapping.width, mapping.height, look.tint("#8a919e", 0.5))
        if shows_clusters and view.regions and plane.has_regions:
            self._draw_regions(painter, mapping, centres, colours)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        rule = QColor(look.muted)
        rule.setAlpha(28)
        for x in grid[0]:
            painter.fillRect(QRectF(round(x), 0, 1, mapping.height), rule)
        for y in grid[1]:
            painter.fillRect(QRectF(0, round(y), mapping.width, 1), rule)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if shows_clusters:
            self._draw_links(painter, mapping, at, colours)
        if shows_clusters:
            self._draw_hulls(painter, mapping)
        shows_components = shows_clusters and view.ellipses and plane.has_components and len(at)
        if plane.ground.is_few:  # Under the rows. On a histogram, the curves go over the bars.
            draw_stems(painter, mapping, at, colours * shows_clusters)
            if shows_components:
                self._draw_components(painter, mapping, centres, colours)
            elif plane.ground.is_whole and not plane.has_components:
                draw_values(painter, mapping, frame, plane, at)
        if self.size >= 1 and hulls.has_discs(frame, plane):
            hulls.draw_link(painter, plane, mapping, self.size)
            hulls.draw_discs(painter, frame, plane, mapping)
        else:
            self._rows.draw(painter, mapping, self.size * look.scale, self.fade, *self._frames)
            if self.size >= 1:
                draw_row_names(painter, frame, plane, mapping)
            if shows_clusters:
                hulls.draw_link(painter, plane, mapping, self.size)
        if not self.has_equal_scales and not plane.ground.is_histogram:
            painter.setPen(QColor(look.notice))
            painter.setFont(look.font(12 if self.size >= 1 else 9))
            corner = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignBottom
            box = QRectF(0, 0, mapping.width - 5, mapping.height - 3)
            painter.drawText(box, corner, _("unequal scales"))
        if is_bare and not self.by_class:
            painter.setPen(look.pen(look.ink, 1 if self.size < 1 else 3))
            painter.drawPoints(polyline(at))
        if not shows_clusters:
            return
        painter.setPen(look.pen(look.muted, 0.9 * self.size))
        for line in plane.lines:
            painter.drawPolyline(polyline(mapping.pixels(line)))
        if shows_components and plane.bars is not None:
            self._draw_components(painter, mapping, centres, colours)
        elif shows_components and plane.spreads is not None and not plane.ground.is_few:
            spreads = self._blended(plane.spreads, self._frames[-1][1].spreads)[: len(centres)]
            self._draw_ellipses(painter, mapping, centres, spreads, colours)
        self._draw_trails(painter, mapping, at, colours)
        self._draw_focus(painter, mapping, at)
        badges, radius = self.badges(mapping).tolist(), self.badge_radius()
        draw_centre_rows(painter, frame, plane, mapping, radius, self.size >= 1)
        for (x, y), colour, number in zip(badges, colours, frame.numbers, strict=False):
            draw_badge(painter, QPointF(x, y), radius, colour, str(number))

    def _draw_hulls(self, painter: QPainter, mapping: Mapping) -> None:
        """Those of the step before fade out, if they were other clusters."""
        is_new = self._frames[-1][0].state.ids != self.frame.state.ids
        opacities = (self.fade, 1 - self.fade) if is_new and self.fade < 1 else (1,)
        for (frame, plane), opacity in zip(self._frames, opacities, strict=False):
            painter.setOpacity(opacity)
            shapes = hulls.outlines(frame, plane, mapping, self.size)
            hulls.draw_hulls(painter, frame, shapes, self.lit)
        painter.setOpacity(1)
        hulls.draw_lit_rows(painter, self.frame, self.plane, mapping, self.lit)

    def _draw_regions(
        self, painter: QPainter, mapping: Mapping, centres: Floats, colours: list[QColor]
    ) -> None:
        # Cells are cut in the algorithm's own proportions, whatever the plot's are.
        look, sizes = theme(), self.plane.ground.sizes / self.plane.ground.sizes.max()
        low = np.multiply(mapping.place(QPointF(-2, mapping.height + 2)), sizes)
        high = np.multiply(mapping.place(QPointF(mapping.width + 2, -2)), sizes)
        zero, distance = self.plane.ground.zero * sizes, self.plane.distance
        cells = regions(distance, centres * sizes, (low[0], low[1]), (high[0], high[1]), zero)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QColor(look.edge))  # Two pale tints alone are hard to tell apart.
        corners = np.array([corner for cell in cells for corner in cell]).reshape(-1, 2)
        outlines, end = polyline(mapping.pixels(corners / sizes)), 0
        for cell, colour in zip(cells, colours, strict=False):
            if cell:
                painter.setBrush(look.tint(colour, 0.11))
                painter.drawPolygon(outlines.mid(end, len(cell)))
                end += len(cell)

    def _draw_links(
        self, painter: QPainter, mapping: Mapping, at: Floats, colours: list[QColor]
    ) -> None:
        frame, labels = self.frame, self.frame.state.snapshot.labels
        if labels is None or len(labels) > MARKER_ROWS or not len(at):
            return
        # In EM a centroid is the mean of all rows, so links to some would mislead.
        focused = (
            [] if frame.focused_cluster is None or frame.state.is_soft else [frame.focused_cluster]
        )
        if not (linked := range(len(at)) if frame.view.links else focused):
            return
        rows, ends = row_pixels(self.plane.ground, mapping, slice(None)).tolist(), at.tolist()
        lines: dict[int, list[QLineF]] = {}
        for (x, y), j in zip(rows, labels.tolist(), strict=True):
            if j in linked and abs(x + y) < 2e4:
                lines.setdefault(j, []).extend(self._way((x, y), ends[j]))
        for j, own in lines.items():
            painter.setPen(theme().pen(theme().tint(colours[j], 0.6), 0.9))
            painter.drawLines(own)

    def _way(self, start: Any, end: Any) -> list[QLineF]:
        """The path that the distance measures: by Manhattan distance, across and then up."""
        (x, y), (to_x, to_y) = start, end
        if self.plane.distance != "manhattan":
            return [QLineF(x, y, to_x, to_y)]
        return [QLineF(x, y, to_x, y), QLineF(to_x, y, to_x, to_y)]

    def _draw_ellipses(
        self,
        painter: QPainter,
        mapping: Mapping,
        centres: Floats,
        spreads: Floats,
        colours: list[QColor],
    ) -> None:
        look, weights = theme(), self.plane.weights
        painter.setBrush(Qt.BrushStyle.NoBrush)
        outlines = ellipses(spreads, 72 if len(spreads) <= 6 else 20 if self.is_crowded else 40)
        colours = self._over_rows(colours)
        # A width of 0 is Qt's hairline, which it draws far faster than any other.
        for sigmas, width in [(1, 0.0)] if self.is_crowded else [(1, 2.0), (2, 1.0)]:
            for j, outline in enumerate(mapping.pixels(centres[:, None] + sigmas * outlines)):
                if weights is None or weights[j] > 0:
                    painter.setPen(look.pen(colours[j], width * self.size))
                    painter.drawPolygon(polyline(outline))

    def _draw_components(
        self, painter: QPainter, mapping: Mapping, centres: Floats, colours: list[QColor]
    ) -> None:
        """Over one column, as they are at this moment of the glide."""
        plane, last = self.plane, self._frames[-1][1]
        moving: dict[str, Any] = {
            name: self._blended(now, getattr(last, name))[: len(centres)]
            for name in ("weights", "spreads", "masses")
            if (now := getattr(plane, name)) is not None
        }
        height = float(self._blended(np.array(plane.height), np.array(last.height)))
        before = None if self.is_crowded else plane.before and replace(plane.before, height=height)
        now = replace(plane, centres=centres, height=height, before=before, **moving)
        draw_components(painter, mapping, now, [] if self.is_crowded else colours, self.size)

    def _draw_trails(
        self, painter: QPainter, mapping: Mapping, at: Floats, colours: list[QColor]
    ) -> None:
        look, owners = theme(), self.plane.trail_owners
        stops = mapping.pixels(self.plane.trails)
        # Late in a run the centres hardly move: keep a stop only where it can be seen.
        seen = np.ones(len(stops), dtype=bool)
        seen[1:] = (np.diff(stops // 8, axis=0) != 0).any(axis=1) | (np.diff(owners) != 0)
        stops, owners = stops[seen], owners[seen]
        if not len(stops):
            return
        colours = self._over_rows(colours)
        lines = [[QPointF(x, y)] for x, y in at.tolist()]
        for (x, y), j in zip(stops.tolist(), owners.tolist(), strict=True):
            lines[j].insert(-1, QPointF(x, y))
        width = 0 if self.is_crowded else 2 * self.size
        for line, colour in zip(lines, colours, strict=True):
            painter.setPen(look.pen(colour, width))
            painter.drawPolyline(line)
        if self.size >= 1 and not self.is_crowded:
            argb = np.array([colour.rgba() for colour in colours])[owners]
            draw_marks(painter, stops, HOLLOW, 3.2 * look.scale, argb, QColor(look.surface).rgba())

    def _over_rows(self, colours: list[QColor]) -> list[QColor]:
        """A thin line in a cluster's colour would not show over a mass of its dots, or on black."""
        factor = round(np.interp(len(self.frame.data), [200, MARKER_ROWS], [100, 170]))
        if theme().is_dark:
            return [colour.lighter(max(factor, 130)) for colour in colours]
        return [colour.darker(factor) for colour in colours]

    def _draw_focus(self, painter: QPainter, mapping: Mapping, at: Floats) -> None:
        frame, look, ground = self.frame, theme(), self.plane.ground
        focus, working = frame.view.focus, frame.explanation
        if frame.guess is not None and ground.is_clustered:
            guess, ink = mapping.pixels(ground.place(frame.guess[None])), QColor(look.ink).rgba()
            draw_marks(painter, guess, CROSS, 9 * look.scale, ink, ink)
        if focus is None:
            return
        painter.setBrush(Qt.BrushStyle.NoBrush)
        if focus.row is not None and focus.row < len(frame.data):
            (point,) = row_pixels(ground, mapping, [focus.row])
            ends = [line.cluster for line in working.sums] if working else []
            radius = 7 + marker_radius(len(frame.data), 1)
        elif (
            working
            and working.mean is not None
            and frame.focused_cluster is not None
            and ground.is_clustered
        ):
            (point,) = mapping.pixels(ground.place(working.mean[None]))
            ends, radius = [frame.focused_cluster], 16
        else:
            return
        painter.setPen(look.pen(look.muted, 1.2, dashed=True))
        shown = [j for j in ends if 0 <= j < len(at)]
        painter.drawLines([line for j in shown for line in self._way(point, at[j])])
        for colour, width in ((look.surface, 6), (look.link, 2.8)):  # A halo sets it off.
            painter.setPen(look.pen(colour, width))
            painter.drawEllipse(QPointF(*point), radius * look.scale, radius * look.scale)
