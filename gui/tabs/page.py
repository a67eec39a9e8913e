"""What the tabs share: a way to show a scene, and for a study, results that arrive over time."""

from collections.abc import Callable, Hashable, Iterator
from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QWidget

from centroidlab.algorithms import InputError, Settings
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import button, column, label, row
from centroidlab.resources.experiment.comparison import opened_in_run_tab
from centroidlab.resources.experiment.experiment import END, Experiment, Rival
from centroidlab.resources.report.sentences import error_text

BATCH_SECONDS = 0.25


class Page(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.content = QWidget()
        """The page without its controls: what an export draws."""

    def show_scene(self, scene: Scene) -> None:
        raise NotImplementedError

    def set_fade(self, fade: float) -> None:
        """Pages with moving pictures override this."""

    def fill(self, controls: QLayout, results: QLayout) -> None:
        self.content.setLayout(results)
        box = column(controls, self.content)
        box.setStretch(1, 1)
        self.setLayout(box)

    def open_run(self, settings: Settings) -> None:
        self.controller.commit(lambda now: opened_in_run_tab(now, Rival(settings)).at(END))


class StudyPage(Page):
    """Starts its study when its question changes, and rests while its tab is not the open one."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.worker = Worker(self)
        self.results: list[Any] = []
        self.scene = controller.scene
        self._question: Hashable = None
        self._pending: Iterator[Any] | None = None
        self._expected = 1
        self._status = label(role="small", name="study_status", wrap=True)
        self._bar = QProgressBar()
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(120)
        self._cancel = button(_("Cancel"), "cancel_study", self.stop)
        self._again = button(_("Start again"), "restart_study", self._begin)
        self.status_row = row(self._status, self._bar, self._cancel, self._again)
        self.status_row.setStretch(0, 1)

    def question(self, experiment: Experiment) -> Hashable:
        """All that the results depend on."""
        raise NotImplementedError

    def plan(self, scene: Scene) -> tuple[int, Callable[[], Iterator[Any]]]:
        """How many results to expect, and what yields them on the worker thread."""
        raise NotImplementedError

    def show_results(self) -> None:
        raise NotImplementedError

    def summary(self) -> str:
        """What the results so far come to."""
        return ""

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        if (question := self.question(scene.experiment)) != self._question:
            self._question = question
            self._begin()
        else:
            self._refresh()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        if not self.worker.is_busy:
            self._ask_for_more()

    def _begin(self) -> None:
        self.worker.cancel()
        self._expected, produce = self.plan(self.scene)
        self.results, self._pending = [], _lazily(produce)
        self._refresh()
        self._ask_for_more()

    def stop(self) -> None:
        self.worker.cancel()
        self._pending = None
        self._refresh()

    def _ask_for_more(self) -> None:
        if self._pending is not None and self.isVisible():
            self.worker.submit(Job(partial(_batch, self._pending), self._receive, self._fail))

    def _receive(self, batch: tuple[list[Any], bool]) -> None:
        self.results += batch[0]
        if batch[1]:
            self._pending, self._expected = None, len(self.results)
        self._refresh()
        self._ask_for_more()

    def _fail(self, error: Exception) -> None:
        self.stop()
        if isinstance(error, InputError):
            self._status.setText(error_text(error))
        else:
            self.controller.tell(error)

    def _refresh(self) -> None:
        is_running, done = self._pending is not None, len(self.results)
        self.show_results()
        self._bar.setRange(0, self._expected if done else 0)
        self._bar.setValue(done)
        self._bar.setVisible(is_running)
        self._cancel.setVisible(is_running)
        self._again.setVisible(not is_running and done < self._expected)
        count = _("{done:,} of {all:,} done.").format(done=done, all=self._expected)
        self._status.setText(f"{count * (done < self._expected)} {self.summary()}".strip())


def _lazily(produce: Callable[[], Iterator[Any]]) -> Iterator[Any]:
    """Even setting a study up can be slow, so it waits for the worker too."""
    yield from produce()


def _batch(results: Iterator[Any]) -> tuple[list[Any], bool]:
    """The results of the next moment, and whether they were the last."""
    began, batch = perf_counter(), []
    for result in results:
        batch.append(result)
        if perf_counter() - began > BATCH_SECONDS:
            return batch, False
    return batch, True
