"""A student's code in the window: the starter file, the report, and the runs in Compare."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.dialogs.base import ask_for_path
from centroidlab.resources.checking.naming import stamp_of, student_file, with_student_file
from centroidlab.resources.checking.source import starter
from centroidlab.resources.experiment.experiment import END, Experiment, StudentFile
from centroidlab.resources.files import written

WATCH_MS = 200


class Checking(QObject):
    def __init__(self, window: QWidget, controller: Controller) -> None:
        super().__init__(window)
        self._window, self._controller = window, controller
        self._seen: tuple[int, ...] = ()
        # Looking at the path now and then sees every kind of save. QFileSystemWatcher loses a
        # file that an editor replaces by renaming.
        self._timer = QTimer(self, interval=WATCH_MS)
        self._timer.timeout.connect(self._look)

    def save_starter(self, method: str) -> None:
        def write(path: Path) -> None:
            try:
                with written(path) as temporary:
                    temporary.write_text(starter(method), encoding="utf-8")
            except InputError as error:
                self._controller.tell(error)
            else:
                text = _("Saved “{file}”. Write its two functions in any editor.")
                self._controller.remarked.emit(text.format(file=path.name))

        ask_for_path(self._window, _("Save a starter file"), write, "Python (*.py)", "mine.py")

    def choose_to_check(self) -> None:
        self._choose(self.check)

    def choose_to_compare(self) -> None:
        self._choose(self.compare)

    def check(self, path: Path) -> None:
        from centroidlab.gui.dialogs.check import CheckDialog  # A launch need not wait.

        CheckDialog(self._window, path, self.compare, self._controller.tell)

    def compare(self, path: Path) -> None:
        self._controller.commit(lambda now: with_student_file(now, student_file(path)))
        self._timer.start()

    def _choose(self, chosen: Callable[[Path], None]) -> None:
        ask_for_path(self._window, _("Choose a Python file to run"), chosen, "Python (*.py)")

    def _look(self) -> None:
        """A save counts once the file has stood still between two looks."""
        controller = self._controller
        if (file := controller.settled.student) is None or controller.is_previewing:
            return
        before, self._seen = self._seen, stamp_of(file.path)
        if before == self._seen != file.stamp and not controller.is_opening:
            controller.adjust(partial(_after_save, replace(file, stamp=self._seen)))


def _after_save(file: StudentFile, now: Experiment) -> Experiment:
    return replace(now, student=file).at(END if now.view.tab == "compare" else now.position)
