"""A tree of merges. Its lowest branches fold into wedges, and its cut can be dragged."""

from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QToolTip

from centroidlab.algorithms import Sample
from centroidlab.algorithms.base import limits, numbers
from centroidlab.algorithms.base.arrays import Rows, spread_over
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.cards import Choose, Dendrogram, Inspect
from centroidlab.algorithms.data.tree import Tree
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import elided, tip
from centroidlab.gui.views.cards.base import CardView
from centroidlab.gui.views.cards.graph import round_ticks
from centroidlab.gui.views.markers import draw_shape
from centroidlab.gui.views.pixels import ink_image
from centroidlab.resources.report.explain import row_title
from centroidlab.resources.report.printable import marked

Align = Qt.AlignmentFlag
LINE, IMAGE, LONGEST_LABEL, REACH = 14, 22, 62, 7


class Leaf(NamedTuple):
    """A row, or a folded branch."""

    node: int
    label: str
    """The row's name, or how many rows are folded."""
    true_class: int | None
    """The commonest."""
    pixels: Rows | None


class Layout(NamedTuple):
    leaves: list[Leaf]
    places: dict[int, float]
    """Each node that shows: how far across it is, from 0 to 1."""


def _type_size() -> int:
    """An audience needs larger labels, and so gets fewer leaves."""
    return 11 if theme().scale == 1 else 13


def _laid_out(tree: Tree, data: Sample, count: int) -> Layout:
    leaves, places = [], {}
    for place, node in enumerate(sorted(tree.cut(count).tolist(), key=tree.starts.__getitem__)):
        rows = tree.rows(node)
        known = np.bincount(data.truth[rows])[: len(data.classes)]
        label = data.row_name(node)[:40] if node < tree.n else f"({len(rows)})"
        some = rows[spread_over(len(rows), 100)]
        pixels = data.own_units(data.x[some].mean(axis=0)) if data.image_shape else None
        leaves.append(Leaf(node, label, int(known.argmax()) if known.any() else None, pixels))
        places[node] = (place + 0.5) / count
    for node in range(2 * tree.n - count, 2 * tree.n - 1):
        places[node] = sum(places[child] for child in tree.children[node - tree.n].tolist()) / 2
    return Layout(leaves, places)


class DendrogramView(CardView[Dendrogram]):
    stretches = True

    def __init__(self, gestures: Gestures | None) -> None:
        super().__init__(gestures)
        self._held: float | None = None
        """The height of the cut, while it is being dragged."""
        self._last: tuple[tuple[Tree, int], Layout] | None = None

    def show_content(self, frame: Frame, content: Dendrogram) -> None:
        can_cut = content.is_cut and self.gestures is not None
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if can_cut else Qt.FocusPolicy.NoFocus)
        super().show_content(frame, content)

    def needed_height(self, width: float) -> float:
        return 140 if self.content.tree.n <= 12 else 160

    def fit(self, width: int) -> None:
        if self._held is None:
            super().fit(width)

    # Where things are

    @property
    def _top(self) -> float:
        """The axis doubles as the tree outgrows it, or the first merges would be too low to see."""
        content, heights = self.content, self.content.tree.heights
        whole = 1.06 * float(heights[-1]) or 1.0
        if content.is_cut or self._held is not None:
            return whole
        reached = heights[-content.k + (content.upcoming is not None)]
        least = whole / (4 if content.tree.n <= 20 else 100)
        return float(whole / 2 ** max(np.floor(np.log2(whole / max(1.06 * reached, least))), 0))

    def _ticks(self) -> list[tuple[float, str]]:
        return round_ticks(0, self._top, (self.room.height() - 40) / 26)

    def _arrange(self) -> tuple[Layout, QRectF, float]:
        """The leaves that there is room for, the box of the branches, and the labels' height."""
        tree, data, room = self.content.tree, self.frame.data, self.room
        metrics = QFontMetricsF(theme().fixed_font(_type_size()))
        left = max(metrics.horizontalAdvance(text) for _y, text in self._ticks()) + 8
        pitch = 12 if theme().scale == 1 else 19
        count = int((room.width() - left - 2) / (IMAGE if data.image_shape else pitch))
        count = min(max(count, 2), tree.n)
        if self._last is None or self._last[0] != (tree, count):
            self._last = (tree, count), _laid_out(tree, data, count)
        layout, width = self._last[1], room.width() - left - 2
        widest = max(metrics.horizontalAdvance(leaf.label) for leaf in layout.leaves)
        is_level = 1.2 * widest + 3 < width / len(layout.leaves)
        labels = 0 if is_level else min(widest, LONGEST_LABEL) + 4
        foot = max(labels, LINE + 4) + LINE * self.frame.shows_classes
        foot += (IMAGE + 2) * bool(data.image_shape)
        return layout, QRectF(left, 6, width, max(room.height() - 7 - foot, 10)), labels

    def _y(self, height: float, box: QRectF) -> float:
        return box.bottom() - box.height() * float(height) / self._top

    def _at(self, node: int, layout: Layout, box: QRectF) -> QPointF:
        x = box.left() + layout.places[node] * box.width()
        return QPointF(x, self._y(self.content.tree.heights[node], box))

    def _cut_height(self) -> float:
        heights, k = np.append(self.content.tree.heights, self._top), self.content.k
        return float(heights[-k - 1] + heights[-k]) / 2 if self._held is None else self._held

    def cut_line(self) -> QLineF:
        box = self._arrange()[1]
        y = self._y(self._cut_height(), box)
        return QLineF(box.left(), y, box.right(), y)

    def _cluster(self, node: int) -> int | None:
        """The index of the cluster that holds a node, once the node has been made."""
        tree, labels = self.content.tree, self.frame.state.snapshot.labels
        if labels is None or node >= 2 * tree.n - self.content.k:
            return None
        return int(labels[tree.order[tree.starts[node]]])

    def _is_lit(self, cluster: int | None) -> bool:
        frame = self.frame
        return cluster is not None and (
            frame.state.ids[cluster] in self.lit or cluster == frame.focused_cluster
        )

    # Painting

    def paint(self, painter: QPainter) -> None:
        (layout, box, labels), tree = self._arrange(), self.content.tree
        self._paint_axis(painter, box)
        self._paint_glow(painter, layout, box)
        for leaf in layout.leaves:
            self._paint_wedge(painter, leaf.node, layout, box)
            self._paint_leaf(painter, leaf, layout, box, labels)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for node in list(layout.places)[len(layout.leaves) :]:
            if (pen := self._pen(node, 2.2 if len(layout.leaves) <= 20 else 1.6)) is not None:
                a, b = (self._at(each, layout, box) for each in tree.children[node - tree.n])
                y = self._at(node, layout, box).y()
                painter.setPen(pen)
                painter.drawPolyline([a, QPointF(a.x(), y), QPointF(b.x(), y), b])
        if self.content.is_cut or self._held is not None:
            self._paint_cut(painter)

    def _pen(self, node: int, width: float) -> QPen | None:
        """None for a merge that is still to come."""
        content, cluster = self.content, self._cluster(node)
        if cluster is not None:
            pen = QPen(self.colour(cluster), width * (1.6 if self._is_lit(cluster) else 1))
        elif node - content.tree.n == content.upcoming:
            pen = QPen(self.colour("ink"), 1.5, Qt.PenStyle.DashLine)
        elif content.is_cut or self._held is not None:
            pen = QPen(self.colour("faint"), 1.5)
        else:
            return None
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen

    def _paint_axis(self, painter: QPainter, box: QRectF) -> None:
        painter.setPen(QPen(self.colour("edge"), 1))
        painter.drawPolyline([box.topLeft(), box.bottomLeft(), box.bottomRight()])
        painter.setPen(QPen(self.colour("muted"), 1))
        painter.setFont(theme().fixed_font(_type_size()))
        for value, text in self._ticks():
            y = self._y(value, box)
            painter.drawLine(QLineF(box.left() - 3, y, box.left(), y))
            side = QRectF(-4, y - LINE / 2, box.left() - 2, LINE)
            painter.drawText(side, Align.AlignRight | Align.AlignVCenter, text)

    def _paint_glow(self, painter: QPainter, layout: Layout, box: QRectF) -> None:
        """Behind the leaves of a lit cluster."""
        tree, labels = self.content.tree, self.frame.state.snapshot.labels
        pitch, ids = box.width() / len(layout.leaves), self.frame.state.ids
        lit = [j for j in range(len(ids)) if self._is_lit(j)]
        for place, leaf in enumerate(layout.leaves if lit and labels is not None else ()):
            if labels is not None and np.isin(lit, labels[tree.rows(leaf.node)]).any():
                band = QRectF(box.left() + place * pitch, 0, pitch + 0.5, self.room.height())
                painter.fillRect(band, self.colour("glow"))

    def _paint_wedge(self, painter: QPainter, node: int, layout: Layout, box: QRectF) -> None:
        """A folded branch. It grows with the merges inside it, and is grey until it is whole."""
        content, tree = self.content, self.content.tree
        if node < tree.n:
            return
        cluster, apex = self._cluster(node), self._at(node, layout, box)
        colour = self.colour("faint" if cluster is None else cluster)
        if not content.is_cut:
            apex.setY(max(apex.y(), self._y(tree.heights[-content.k], box)))
        half = QPointF(0.42 * box.width() / len(layout.leaves), 0)
        foot = QPointF(apex.x(), box.bottom())
        painter.setPen(QPen(colour, 1))
        painter.setBrush(theme().tint(colour, 0.45))
        painter.drawPolygon([foot - half, apex, foot + half])
        if content.upcoming is not None and tree.holds(node, inner := tree.n + content.upcoming):
            painter.setPen(QPen(self.colour("ink"), 1.2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(apex.x(), self._y(tree.heights[inner], box)), 4, 4)

    def _paint_leaf(
        self, painter: QPainter, leaf: Leaf, layout: Layout, box: QRectF, upright: float
    ) -> None:
        """From the top: its image, its class and its label."""
        data, pitch = self.frame.data, box.width() / len(layout.leaves)
        x, top = self._at(leaf.node, layout, box).x(), box.bottom() + 2
        if leaf.pixels is not None and data.image_shape:
            image = ink_image(leaf.pixels, data.image_shape, data.ink)
            painter.drawImage(QRectF(x - IMAGE / 2, top, IMAGE, IMAGE), image)
            top += IMAGE + 2
        if self.frame.shows_classes and leaf.true_class is not None:
            painter.setPen(self.colour("ink"))
            painter.setFont(theme().fixed_font(_type_size(), bold=True))
            if max(map(len, data.classes)) <= pitch / 8:
                name = marked(data.classes[leaf.true_class])
                painter.drawText(QRectF(x - pitch, top, 2 * pitch, LINE), Align.AlignCenter, name)
            else:
                ink, paper = self.colour("muted").rgba(), self.colour("surface").rgba()
                draw_shape(painter, QPointF(x, top + LINE / 2), leaf.true_class, 3.8, ink, paper)
        top += LINE * self.frame.shows_classes
        is_row = leaf.node < self.content.tree.n
        painter.setPen(self.colour("ink" if is_row else "muted"))
        painter.setFont(theme().fixed_font(_type_size() + 2 * (is_row and not upright)))
        if not upright:
            under = QRectF(x - pitch, top, 2 * pitch, LINE + 2)
            painter.drawText(under, Align.AlignCenter, marked(leaf.label))
            return
        painter.rotate(-90)
        side = QRectF(-top - upright - 1, x - LINE / 2, upright, LINE)
        text = elided(painter, leaf.label, int(upright))
        painter.drawText(side, Align.AlignRight | Align.AlignVCenter, text)
        painter.rotate(90)

    def _paint_cut(self, painter: QPainter) -> None:
        line, colour = self.cut_line(), self.colour("accent")
        painter.setPen(QPen(colour, 2.2 if self.hasFocus() else 1.3, Qt.PenStyle.DashLine))
        painter.drawLine(line)
        painter.setFont(theme().fixed_font(_type_size(), bold=True))
        text = f"k = {self.content.k}" + " ↕" * (self.gestures is not None)
        width = painter.fontMetrics().horizontalAdvance(text) + 12
        grip = QRectF(line.x2() - width, max(line.y1() - 8, 0), width, 16)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        painter.drawRoundedRect(grip, 8, 8)
        painter.setPen(QColor("white"))
        painter.drawText(grip, Align.AlignCenter, text)

    # The mouse and the keys

    def _is_on_cut(self, at: QPointF) -> bool:
        can_cut = self.content.is_cut and self.gestures is not None
        return can_cut and abs(at.y() - self.cut_line().y1()) <= REACH

    def _node_under(self, at: QPointF) -> int | None:
        """The lowest branch that has been drawn above the pointer."""
        (layout, box, _labels), tree = self._arrange(), self.content.tree
        place = int((at.x() - box.left()) // (box.width() / len(layout.leaves)))
        if not 0 <= place < len(layout.leaves):
            return None
        leaf = layout.leaves[place].node
        for node in layout.places:
            if tree.holds(node, leaf) and self._at(node, layout, box).y() <= at.y() + REACH:
                return node if node == leaf or self._cluster(node) is not None else None
        return None

    def _summary(self, node: int) -> str:
        tree, data = self.content.tree, self.frame.data
        if node < tree.n:
            return row_title(data, node, self.frame.view.show_classes)
        counts = np.bincount(data.truth[tree.rows(node)])[: len(data.classes)]
        commonest = np.argsort(-counts, kind="stable")[: 4 * self.frame.shows_classes]
        text = _("{count:,} {rows}, merged at height {height}").format(
            count=tree.sizes[node], height=numbers.number(tree.heights[node], 3), **data.nouns
        )
        return "\n".join(
            [text, *(f"{data.classes[j]}: {counts[j]:,}" for j in commonest if counts[j])]
        )

    def _cut_at(self, k: int, is_final: bool) -> None:
        most = min(self.content.tree.clusters_at(0), limits.CLUSTERS)
        self.ask(lambda: Choose({"k": min(max(k, 1), most)}, stay=True), is_final)

    def _height_at(self, event: QMouseEvent) -> float:
        box = self._arrange()[1]
        share = (box.bottom() - self.pointer(event).y()) / box.height()
        return min(max(share, 0), 1) * self._top

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        if self._is_on_cut(self.pointer(event)):
            self._held = self._cut_height()
            self.setFixedHeight(self.height())  # Other cards change with k, and must not move it.
            return
        node, request = self._node_under(self.pointer(event)), Inspect()
        if node is not None and node < self.content.tree.n:
            request = Inspect(row=node)
        elif node is not None and (cluster := self._cluster(node)) is not None:
            request = Inspect(cluster=self.frame.state.ids[cluster])
        self.ask(lambda: request)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        tree, at = self.content.tree, self.pointer(event)
        if self._held is not None:
            before, self._held = tree.clusters_at(self._held), self._height_at(event)
            if (k := tree.clusters_at(self._held)) != before:
                self._cut_at(k, is_final=False)
            self.update()
            return
        is_on_cut = self._is_on_cut(at)
        node = None if is_on_cut else self._node_under(at)
        cluster = None if node is None else self._cluster(node)
        self.point_at(() if cluster is None else (cluster,))
        self.setCursor(Qt.CursorShape.SizeVerCursor if is_on_cut else Qt.CursorShape.ArrowCursor)
        text = _("Drag the cut to change k.") * is_on_cut if node is None else self._summary(node)
        QToolTip.showText(event.globalPosition().toPoint(), tip(text), self)

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        held, self._held = self._held, None
        self.setMaximumHeight(10**6)
        self.fit(self.width())
        if held is not None and held != self._cut_height():
            self._cut_at(self.content.tree.clusters_at(held), is_final=True)
        self.update()

    @guarded
    def event(self, event: QEvent) -> bool:
        """With the focus on it, the up and down keys move the cut."""
        moves = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}
        if not (isinstance(event, QKeyEvent) and event.key() in moves and self.content.is_cut):
            return super().event(event)
        event.accept()  # Take the key here, so that it does not set off the window's shortcut.
        if event.type() == QEvent.Type.KeyPress:
            self._cut_at(self.content.k + moves[event.key()], is_final=True)
        return True
