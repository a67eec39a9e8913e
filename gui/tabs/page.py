"""What the tabs share: a way to show a scene, and for a study, results that arrive over time."""

from collections.abc import Iterator, Sequence
from functools import partial
from time import perf_counter

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QProgressBar, QWidget

from centroidlab.algorithms import InputError, Result, Settings
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import button, column, label, row, say
from centroidlab.resources.experiment.comparison import opened_in_run_tab
from centroidlab.resources.experiment.experiment import END, Rival
from centroidlab.resources.experiment.study import Study, study_of
from centroidlab.resources.report.printout import no_class_note
from centroidlab.resources.report.sentences import error_text, without_flags
from centroidlab.resources.report.study_report import study_notices

BATCH_SECONDS = 0.25


class Page(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.content = QWidget()
        """The page without its controls: what an export draws."""
        self._notices = label(role="note", name="tab_notices", wrap=True)

    def show_scene(self, scene: Scene) -> None:
        raise NotImplementedError

    def set_fade(self, fade: float) -> None:
        """Pages with moving pictures override this."""

    def fill(self, controls: QLayout, results: QLayout) -> None:
        inside = column(results, self._notices)
        inside.setStretch(0, 1)
        self.content.setLayout(inside)
        self._notices.hide()
        box = column(controls, self.content)
        box.setStretch(1, 1)
        self.setLayout(box)

    @property
    def is_ready(self) -> bool:
        """Whether the page shows all that it is going to, and so can be exported."""
        return True

    def show_notices(self, *notices: str) -> None:
        say(self._notices, without_flags("\n".join(filter(None, notices))))

    def open_run(self, settings: Settings) -> None:
        self.controller.commit(lambda now: opened_in_run_tab(now, Rival(settings)).at(END))


class StudyPage(Page):
    """Starts anew when its study changes, and rests while its tab is not the open one."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self.worker = Worker(self)
        self.scene = controller.scene
        self.study: Study | None = None
        self.results: list[Result] = []
        self.is_whole = True
        """All the results are in. Until then, nothing is concluded from them."""
        self.is_running = False
        self._pending: Iterator[Result] = iter(())
        self._is_given = False
        self._status = label(role="small", name="study_status", wrap=True)
        self._bar = QProgressBar()
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(120)
        self._cancel = button(_("Cancel"), "cancel_study", self.stop)
        self._again = button(_("Start again"), "restart_study", self._begin)
        self.status_row = row(self._status, self._bar, self._cancel, self._again)
        self.status_row.setStretch(0, 1)

    def show_results(self) -> None:
        raise NotImplementedError

    def summary(self) -> str:
        """What the whole results come to."""
        return ""

    def show_scene(self, scene: Scene) -> None:
        self.scene = scene
        study = study_of(scene.experiment, scene.main.settings)
        if study == self.study or self._is_given:
            self._refresh()
        else:
            self.study = study
            self._begin()

    def take_finished(self, study: Study, results: Sequence[Result]) -> None:
        """Show a study that was carried out elsewhere, and start none."""
        self.study, self.results, self._is_given = study, list(results), True

    @property
    def is_ready(self) -> bool:
        return self.is_whole

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        if not self.worker.is_busy:
            self._ask_for_more()

    def _begin(self) -> None:
        self.give_up()
        self.results, self._pending = [], self.study.results() if self.study else iter(())
        self.is_running, self.is_whole = self.study is not None, self.study is None
        self._refresh()
        self._ask_for_more()

    def give_up(self) -> None:
        """End all the page's work."""
        self.worker.cancel()
        self._pending, self.is_running = iter(()), False

    def stop(self) -> None:
        self.give_up()
        self._refresh()

    def _ask_for_more(self) -> None:
        if self.is_running and self.isVisible():
            self.worker.submit(Job(partial(_batch, self._pending), self._receive, self._fail))

    def _receive(self, batch: tuple[list[Result], bool]) -> None:
        self.results += batch[0]
        self.is_whole, self.is_running = batch[1], not batch[1]
        self._refresh()
        self._ask_for_more()

    def _fail(self, error: Exception) -> None:
        self.stop()
        if isinstance(error, InputError):
            self._status.setText(error_text(error))
        else:
            self.controller.tell(error)

    def _refresh(self) -> None:
        study, done, frame = self.study, len(self.results), self.scene.frames[-1]
        size = study.size if study else 0
        self.show_results()
        self._bar.setRange(0, size if done else 0)
        self._bar.setValue(done)
        self._bar.setVisible(self.is_running)
        self._cancel.setVisible(self.is_running)
        self._again.setVisible(not self.is_running and not self.is_whole)
        count = _("{done:,} of {all:,} done.").format(done=done, all=size)
        self._status.setText(self.summary() if self.is_whole else count)
        notices = study_notices(study, self.results, frame.data) if study else []
        self.show_notices(no_class_note(frame.data) * frame.shows_classes, *notices)


def _batch(results: Iterator[Result]) -> tuple[list[Result], bool]:
    """The results of the next moment, and whether they were the last."""
    began, batch = perf_counter(), []
    for result in results:
        if result.scores:  # Worked out when first read, which may load SciPy: let that be here.
            _read = result.scores.accuracy, result.scores.f_value
        batch.append(result)
        if perf_counter() - began > BATCH_SECONDS:
            return batch, False
    return batch, True
