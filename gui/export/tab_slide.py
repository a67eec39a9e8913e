"""A tab other than Run, laid out for saving with no window around it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QFrame, QLayout, QWidget

from centroidlab.algorithms import Result
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Worker
from centroidlab.gui.export.slide import add_title, lay_out_now, scrolls, slide_size
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.theme import dress, theme
from centroidlab.gui.style.widgets import column, label, say, set_role
from centroidlab.gui.tabs.page import Page, StudyPage
from centroidlab.gui.tabs.tabs import TABS
from centroidlab.resources.experiment.study import Study
from centroidlab.resources.report import sentences
from centroidlab.resources.report.exports import has_steps

Finished = tuple[Study, Sequence[Result]]


class TabSlide(QWidget):
    def __init__(self, scene: Scene, finished: Finished | None, shape: float) -> None:
        """`shape` is the width over the height."""
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        make = TABS[scene.experiment.view.tab][1]
        assert make is not None
        self._page = make(Controller(self, SceneBuilder(), scene))
        if finished and isinstance(self._page, StudyPage):
            self._page.take_finished(*finished)
        self._heading = label(role="heading")
        self._is_laid_out = False
        # Only the page's content is laid out. The rest of it, its controls, takes no room.
        self.setLayout(column(self._heading, self._page.content, margin=(16, 12)))
        self._page.setParent(self)
        self._page.setFixedSize(0, 0)
        dress(self)
        self.setFixedSize(slide_size(shape) * theme().scale)
        self.show()

    def show_scene(self, scene: Scene) -> None:
        say(self._heading, _heading(scene) if has_steps(scene.experiment) else "")
        self._page.show_scene(scene)
        for part in self.findChildren(QFrame):
            if part.property("role") == "chosen":  # The run that the sidebar would change.
                set_role(part, "card")
        while busy := [worker for worker in self.findChildren(Worker) if worker.is_busy]:
            busy[0].wait(1)  # The pictures of Restarts.
        lay_out_now()
        if not self._is_laid_out:  # The first scene makes room for all the later ones.
            _grow_to_fit(self, self.setFixedSize)
        self._is_laid_out = True

    def set_fade(self, fade: float) -> None:
        self._page.set_fade(fade)

    def gliding_region(self) -> QRegion:
        return QRegion(self.rect())

    def discard(self) -> None:
        for worker in self.findChildren(Worker):
            worker.close()
        self.deleteLater()


@contextmanager
def as_it_stands(page: Page, title: str, shape: float) -> Iterator[QWidget]:
    """A study in the window, laid out for a moment as a slide, so that none of it is run again."""
    box, content = cast(QLayout, page.layout()), page.content
    place = content.geometry()
    box.setEnabled(False)
    heading = add_title(content, title)
    content.setContentsMargins(16, 12, 16, 12)
    try:
        content.resize(slide_size(shape) * theme().scale)
        lay_out_now()
        _grow_to_fit(content, content.resize)
        yield content
    finally:
        heading.hide()
        heading.deleteLater()
        content.setContentsMargins(0, 0, 0, 0)
        content.setGeometry(place)
        box.setEnabled(True)
        lay_out_now()


def _grow_to_fit(widget: QWidget, resize: Callable[[QSize], None]) -> None:
    """A picture cannot be scrolled."""
    first = widget.size()
    for eighths in range(9, 41):
        if scrolls(widget):
            resize(first * (eighths / 8))
            lay_out_now()


def _heading(scene: Scene) -> str:
    """The step on show. Different methods have different names for it."""
    frame = scene.longest
    if len({each.settings.algorithm for each in scene.frames}) == 1:
        return sentences.heading(frame.method, frame.state)
    return _("Iteration {number}").format(number=frame.state.iteration)
