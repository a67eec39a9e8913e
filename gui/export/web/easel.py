"""Draws a web page's pictures with the window's own views, for a desk and for a phone."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms.core.cards import Card, Content
from centroidlab.algorithms.core.forms import Explanation
from centroidlab.gui.export.slide import lay_out_now, scrolls
from centroidlab.gui.export.svg import svg_of
from centroidlab.gui.export.tab_slide import Finished, TabSlide
from centroidlab.gui.panels.inspector import Working
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.theme import Theme, dress, theme, use_theme
from centroidlab.gui.views.cards.kinds import KINDS
from centroidlab.gui.views.scatter import ScatterView
from centroidlab.gui.views.stage import Stage
from centroidlab.resources.experiment.lesson import Question

W = TypeVar("W", bound=QWidget)

DESK, PHONE = ((800, 480), (500, 340)), ((344, 360), (344, 260))
"""The width and the height of a picture, alone and among others. The page scales it to fit."""
CARD, WIDE_CARD = (320, 190), (480, 240)
"""A card's width, and its height if it is a chart."""
TALLEST, PHOTO_SIDE = 3000, 360


class Easel:
    """For one look: light or dark, and narrow or wide. Its widgets last from step to step."""

    def __init__(self, look: Theme, is_narrow: bool) -> None:
        self._look, self._is_narrow = look, is_narrow
        self._widgets: dict[object, QWidget] = {}

    def picture(self, frame: Frame, place: int, is_alone: bool) -> bytes:
        """`place` is the frame's among those of its scene."""
        with self._in_look():
            size = (PHONE if self._is_narrow else DESK)[0 if is_alone else 1]
            stage = self._widget(place, Stage, *size)
            stage.setFixedHeight(size[1])
            photo = frame.photo and (_sampled(frame.photo[0]), _sampled(frame.photo[1]))
            stage.show_frame(replace(frame, cards=(), photo=photo))
            lay_out_now()
            while scrolls(stage) and stage.height() < TALLEST:  # A picture cannot be scrolled.
                stage.setFixedHeight(stage.height() + 60)
                lay_out_now()
            return svg_of(stage)

    def card(self, frame: Frame, card: Card, content: Content) -> bytes:
        with self._in_look():
            kind = KINDS[type(content)]
            width, least = WIDE_CARD if card.wide and not self._is_narrow else CARD
            if card.under and not self._is_narrow:
                width = DESK[0][0]
            view = self._widget((card.name, kind), lambda: kind(None), width, 0)
            view.show_content(frame, content)
            height = max(round(view.needed_height(width)), least * view.stretches)
            view.setFixedSize(width, height)
            view.show()
            return svg_of(view)

    def working(self, frame: Frame, explanation: Explanation) -> bytes:
        with self._in_look():
            view = self._widget("inspector", Working, CARD[0], 0)
            view.show_working(frame, explanation)
            view.setFixedHeight(max(view.heightForWidth(CARD[0]), 1))
            view.show()
            return svg_of(view)

    def study(self, scene: Scene, finished: Finished | None) -> bytes:
        with self._in_look():
            slide = TabSlide(scene, finished, 0.7 if self._is_narrow else 16 / 9)
            try:
                slide.show_scene(scene)
                return svg_of(slide)
            finally:
                slide.discard()

    def target(self, frame: Frame, question: Question) -> dict[str, Any] | None:
        """Where in the last picture a click is right: within 1 of `at`, measured by `gauge`."""
        stage = self._widgets.get(0)
        if not (question.target and isinstance(stage, Stage)):
            return None
        if not isinstance(stage.view, ScatterView):
            return None
        pane = stage.view.panes[0]
        ends = np.vstack([question.target, question.target + np.diag(question.reach)])
        at, *reached = pane.mapping().pixels(pane.plot.plane.ground.place(frame.data.scaled(ends)))
        corner = QPointF(pane.mapTo(stage, QPoint())) + pane.box.scenePos()
        gauge = np.linalg.pinv(np.transpose(reached - at))
        return {"at": [at[0] + corner.x(), at[1] + corner.y()], "gauge": gauge.tolist()}

    def clear(self) -> None:
        while self._widgets:
            self._widgets.popitem()[1].deleteLater()

    def _widget(self, key: object, make: Callable[[], W], width: int, height: int) -> W:
        """With no height, it is not shown yet."""
        if key not in self._widgets:
            widget = self._widgets[key] = make()
            widget.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            widget.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            dress(widget)
            widget.setFixedWidth(width)
            if height:
                widget.setFixedHeight(height)
                widget.show()
        return cast(W, self._widgets[key])

    @contextmanager
    def _in_look(self) -> Iterator[None]:
        lay_out_now()  # The window's own widgets, while their theme is still in force.
        before = theme()
        use_theme(self._look)
        try:
            yield
        finally:
            use_theme(before)


def _sampled(photo: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Small enough to keep for each step. Averaging would invent colours, so pixels are picked."""
    stride = max(max(photo.shape[:2]) / PHOTO_SIDE, 1)
    down, across = (np.arange(0, side - 0.5, stride).astype(int) for side in photo.shape[:2])
    return np.ascontiguousarray(photo[np.ix_(down, across)])
