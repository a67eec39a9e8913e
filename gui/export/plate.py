"""A figure as in a textbook: the picture alone, or several of them as lettered panels."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.core.cards import Content
from centroidlab.gui.export.slide import lay_out_now, scrolls, title_label
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.scene.planes import MATRIX_COLUMNS
from centroidlab.gui.style.theme import dress, theme
from centroidlab.gui.style.widgets import column, label, row, say
from centroidlab.gui.views.cards.kinds import KINDS
from centroidlab.gui.views.legend import Entry, Legend, entries_of
from centroidlab.gui.views.scatter import ScatterPane
from centroidlab.gui.views.stage import Stage
from centroidlab.resources.report import sentences
from centroidlab.resources.report.figure import PANEL_LETTERS, Figure

MARGIN, GAP = 12, 18
AXES = 58, 48
"""The room that a scatter plot's ticks and titles take, across and up."""
TALLEST = 3000


def check_pictured(scene: Scene) -> None:
    """Feature pairs has no runs where the data has too few columns."""
    if scene.experiment.view.tab != "run" and not scene.panes:
        raise InputError(N_("This tab has no steps to choose from. Open a run."))


def drawn_card(frame: Frame) -> Content | None:
    """A wide card, such as a dendrogram, is as much the picture as the plot beside it."""
    return next((content for card, content in frame.cards if card.wide), None)


def natural_size(frame: Frame, is_alone: bool, is_crowded: bool) -> tuple[float, float]:
    """The width and the height that the picture fills, with nothing to crop."""
    if frame.photo is not None:
        shape = float(np.clip(frame.photo[0].shape[1] / frame.photo[0].shape[0], 0.6, 2.4))
        if is_alone:
            return 2 * 300 * shape + 12, 2 * (300 + 18) + 8
        return 220 * shape, (220 + 18) * 4 / 3 + 8
    if frame.picture == "tiles":
        across = min(len(frame.numbers), 10) or 10
        bands = math.ceil(len(frame.numbers) / across) or 1
        return max(96 * across, 420), (480 if is_alone else 104 * min(bands, 5))
    if frame.picture == "matrix":
        side = min(len(frame.data.columns), MATRIX_COLUMNS) * (150 if is_alone else 100)
        return side + 80, side
    # Marks keep their size, so many rows need a larger panel.
    is_small = is_crowded and len(frame.data) <= 300
    plot, height = frame.planes[0], 460 if is_alone else 260 if is_small else 340
    if plot.ground.is_few:
        width, height = (860, 260) if is_alone else (480, 150)
    elif plot.ground.is_histogram or plot.ground.would_flatten or not frame.view.equal_scale:
        width = round(1.5 * height)
    else:
        spans = np.ptp(plot.ground.bounds, axis=0) * plot.ground.sizes
        shape = float(np.clip(spans[0] / spans[1], 0.8, 2))
        width, height = round(height * shape**0.75), round(height / shape**0.25)
    has_two = frame.shows_classes and frame.view.colour == "both"
    return (width + AXES[0]) * (1 + has_two), height + AXES[1]


class Panel(QWidget):
    """One run at one step, under its caption."""

    def __init__(self, parent: QWidget, frame: Frame, is_alone: bool, is_crowded: bool) -> None:
        super().__init__(parent)
        self.caption, self.stage = label(role="title", wrap=True), Stage()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.frame, self._is_alone = frame, is_alone
        width, height = natural_size(frame, is_alone, is_crowded)
        pictures = row(self.stage, spacing=GAP)
        pictures.setStretch(0, round(width))
        content = drawn_card(frame)
        self._card = None if content is None else KINDS[type(content)](None)
        if self._card is not None:
            beside = max(height, width / 2)
            pictures.addWidget(self._card, round(beside))
            width += beside + GAP
        self.natural = QSize(round(width), round(height)) * theme().scale
        box = column(self.caption, pictures, spacing=4)
        box.setStretch(1, 1)
        self.setLayout(box)
        self.show_frame(frame)

    def show_frame(self, frame: Frame) -> None:
        self.frame, view = frame, frame.view
        if not self._is_alone:  # As among compared runs, only what differs gets the room.
            view = replace(view, tab="compare", member_count=0)
        self.stage.show_frame(replace(frame, view=view, cards=()))
        for legend in self.stage.findChildren(Legend):
            if view.colour != "both":  # Then it also says which of two plots is which.
                legend.setFixedHeight(0)
        if self._card is not None and (content := drawn_card(frame)) is not None:
            self._card.show_content(frame, content)


class Plate(QWidget):
    """In a grid each scene adds its panels. Otherwise it takes the place of the one before."""

    def __init__(self, figure: Figure, is_film: bool) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self._figure, self._is_grid = figure, figure.layout == "grid"
        self._is_film = is_film
        """Then it keeps room for a legend, which a later step may need."""
        self._title, self._legend = title_label(figure.title), Legend()
        for part in (self._title, self._legend):
            part.setParent(self)
        self._runs: list[list[Panel]] = []
        """For each run, its panels."""
        self._names: list[str] = []
        self._is_arranged = False
        dress(self)

    @property
    def panels(self) -> list[Panel]:
        return [panel for run in self._runs for panel in run]

    @property
    def stage(self) -> Stage:
        return self.panels[0].stage

    def show_scene(self, scene: Scene) -> None:
        check_pictured(scene)
        is_alone = not self._is_grid and len(scene.frames) == 1
        self._runs, self._names = self._runs or [[] for _frame in scene.frames], scene.titles
        for run, frame in zip(self._runs, scene.frames, strict=True):
            if self._is_grid or not run:
                run.append(Panel(self, frame, is_alone, self._is_grid or len(scene.frames) > 3))
            else:
                run[0].show_frame(frame)
        if not self._is_grid:
            self.arrange()

    def arrange(self) -> None:
        """After a grid's last scene. In a film, the first scene sets the size for all."""
        self._write_captions()
        self._legend.show_entries("", *self._key())
        if not self._is_arranged:
            self._is_arranged = True
            self.show()
            sizes = [panel.natural for panel in self.panels]
            cell = QSize(max(s.width() for s in sizes), max(s.height() for s in sizes))
            self._place(cell)
            while scrolls(self) and self.height() < TALLEST:  # A picture cannot be scrolled.
                cell += QSize(0, 40)
                self._place(cell)
            for run in self._runs:
                _share_axes(run)
        lay_out_now()

    def set_fade(self, fade: float) -> None:
        for panel in self.panels:
            panel.stage.set_fade(fade)

    def gliding_region(self) -> QRegion:
        return QRegion(self.rect())

    def discard(self) -> None:
        self.deleteLater()

    def _write_captions(self) -> None:
        named = [
            (panel, name)
            for run, name in zip(self._runs, self._names, strict=True)
            for panel in run
        ]
        for place, (panel, name) in enumerate(named):
            lines = [name, _step_name(panel.frame) * self._is_grid]
            text = "\n".join(filter(None, lines))
            is_lettered = len(named) > 1 and place < len(PANEL_LETTERS)
            say(panel.caption, f"({PANEL_LETTERS[place]}) {text}" if is_lettered else text)

    def _key(self) -> tuple[list[Entry], list[Entry]]:
        """One legend for all the panels."""
        classes: list[Entry] = []
        marks: list[Entry] = []
        for frame in (panel.frame for panel in self.panels):
            if frame.picture in ("scatter", "matrix") and frame.view.colour != "both":
                classes, own = entries_of(
                    frame, frame.shows_classes and frame.view.colour == "class"
                )
                marks += [entry for entry in own if entry not in marks]
        return classes, marks

    def _columns(self, cell: QSize) -> int:
        """A row for each run, if there are several. Else full rows, in about the wanted shape."""
        count, wanted = len(self.panels), self._figure.shape or 1.5
        if self._is_grid and len(self._runs) > 1 and cell.width() < 3 * cell.height():
            return len(self._runs[0])

        def misfit(columns: int) -> float:
            rows = math.ceil(count / columns)
            shape = columns * cell.width() / (rows * (cell.height() + 2 * GAP))
            return abs(math.log(shape / wanted)) + 3 * (rows * columns - count) / count

        return min(range(1, count + 1), key=misfit)

    def _place(self, cell: QSize) -> None:
        """Make the plate large enough for pictures of this size, and put everything on it."""
        panels, columns = self.panels, self._columns(cell)
        rows = math.ceil(len(panels) / columns)
        width = columns * (cell.width() + GAP) - GAP
        width = max(width, min(self._legend.needed_width(), 2 * width))
        captions = [each.caption for each in panels if each.caption.text()]
        caption = max((each.heightForWidth(cell.width()) for each in captions), default=0)
        for each in captions:
            each.setFixedHeight(caption)
        title = self._title.heightForWidth(width) + 8 if self._figure.title else 0
        legend = self._legend.height() + 4 if self._is_film or any(self._key()) else 0
        height = title + legend + rows * (cell.height() + caption + 4 * bool(caption) + GAP) - GAP
        whole = QSize(width + 2 * MARGIN, height + 2 * MARGIN)
        if shape := self._figure.shape:
            whole = whole.expandedTo(
                QSize(round(whole.height() * shape), round(whole.width() / shape))
            )
        self.setFixedSize(whole)

        room = self.rect().adjusted(MARGIN, MARGIN, -MARGIN, -MARGIN)
        self._title.setGeometry(MARGIN, MARGIN, room.width(), title)
        self._legend.setGeometry(MARGIN, MARGIN + title, room.width(), self._legend.height())
        self._legend.setVisible(bool(legend))
        room.setTop(room.top() + title + legend)
        across, down = (room.width() + GAP) // columns, (room.height() + GAP) // rows
        for place, panel in enumerate(panels):
            line, spot = divmod(place, columns)
            box = QRect(spot * across, line * down, across - GAP, down - GAP)
            panel.setFixedSize(box.size())
            panel.move(room.topLeft() + box.topLeft())
            panel.raise_()  # An SVG or a PDF then holds the panels in reading order.
            panel.show()
        lay_out_now()


def _step_name(frame: Frame) -> str:
    heading = sentences.heading(frame.method, frame.state)
    has_settled = frame.state.stop == "converged" and frame.state.centres is not None
    return f"{heading} · {_('Converged')}" if has_settled else heading


def _share_axes(panels: list[Panel]) -> None:
    """A run's panels show the same part of a plane, or its rows would seem to move."""
    planes: dict[object, list[ScatterPane]] = {}
    for panel in panels:
        for pane in panel.findChildren(ScatterPane):
            planes.setdefault(pane.plot.plane.ground, []).append(pane)
    for panes in planes.values():
        ranges = np.array([pane.box.viewRange() for pane in panes])  # (panes, axes, ends)
        low, high = ranges[:, :, 0].min(axis=0), ranges[:, :, 1].max(axis=0)
        half, own = (high - low) / 2, np.ptp(ranges[0], axis=1)
        if panes[0].plot.has_equal_scales:
            half = own * (half / own).max()
        for pane in panes:
            pane.show_corners((low + high) / 2 - half, (low + high) / 2 + half)
