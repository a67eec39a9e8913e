"""The course, as a gallery for each lecture, with a picture of each lesson."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QTabBar, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import column
from centroidlab.gui.tabs.gallery import Exhibit, Gallery
from centroidlab.resources.experiment.experiment import END
from centroidlab.resources.lessons import course, lectures
from centroidlab.resources.lessons.pages import open_page
from centroidlab.resources.lessons.script import builtin_lesson

SIZE = QSize(1120, 780)


@cache
def cover(name: str) -> Frame:
    """The end of the run on a lesson's cover page."""
    lesson = builtin_lesson(name)
    page = open_page(lesson, lesson.script.cover - 1, {})
    shown = replace(page, lesson=None).viewed(
        tab="run", focus=None, pick=None, member_count=0, members="both"
    )
    return SceneBuilder().build(shown.at(END)).main


class LessonsDialog(Dialog):
    def __init__(self, parent: QWidget, controller: Controller, open_named: Callable[[str], None]):
        super().__init__(parent, "lessons", _("Lessons"))
        self._controller, self._open_named = controller, open_named
        self._covers: dict[str, Frame] = {}
        self._worker, self.gallery = Worker(self), Gallery(self._open, wraps=True)
        self.finished.connect(self._worker.close)
        self._lectures, self._tabs = lectures(), QTabBar()
        self._tabs.setObjectName("lectures")
        self._tabs.setExpanding(False)
        progress = controller.scene.experiment.lesson
        for place, (title, names) in enumerate(self._lectures.items()):
            self._tabs.addTab(_(title))
            if progress and any(course()[name] == progress.lesson.path for name in names):
                self._tabs.setCurrentIndex(place)
        self._tabs.currentChanged.connect(self._show)
        self.resize((SIZE * theme().scale).boundedTo(parent.size() - QSize(40, 40)))
        self.fill(column(self._tabs, self.gallery, spacing=10))
        self._show()

    def _show(self, *unused: object) -> None:
        """The pictures are real runs, and fill in one by one."""
        lessons = list(self._lectures.values())[self._tabs.currentIndex()]
        exhibits = []
        for name, number in lessons.items():
            script = builtin_lesson(name).script
            title = f"{number}. {_(script.title)}"
            exhibits.append(Exhibit(self._covers.get(name), name, title, _(script.summary)))
        self.gallery.show_exhibits(exhibits)
        if missing := next((name for name in lessons if name not in self._covers), None):
            self._worker.submit(
                Job(partial(cover, missing), partial(self._keep, missing), self._controller.tell)
            )

    def _keep(self, name: str, frame: Frame) -> None:
        self._covers[name] = frame
        self._show()

    def _open(self, name: str) -> None:
        self._open_named(name)
        self.close()
