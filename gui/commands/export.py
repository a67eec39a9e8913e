"""Exports from the window: pictures, films, tables, the clipboard, and the folder of figures."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Role, ask, ask_for_path
from centroidlab.gui.dialogs.export import ExportDialog
from centroidlab.gui.dialogs.preview import Preview
from centroidlab.gui.export.figure_folder import FigureFolder
from centroidlab.gui.export.pictures import (
    USUAL_SIZE,
    Film,
    film_for,
    is_film,
    slide_for,
    still,
)
from centroidlab.gui.export.slide import image_of
from centroidlab.gui.export.steps import chosen_steps
from centroidlab.gui.export.tab_slide import Finished, TabSlide, as_it_stands
from centroidlab.gui.export.turns import take_turns
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.tabs.page import StudyPage
from centroidlab.gui.tabs.workspace import Workspace
from centroidlab.resources.experiment.experiment import END
from centroidlab.resources.report import exports
from centroidlab.resources.report.figure import Figure
from centroidlab.resources.report.study_report import write_study

if TYPE_CHECKING:
    from centroidlab.gui.export.homework.pages import Booklets
    from centroidlab.gui.export.web.page import WebPage

T = TypeVar("T")
PLAIN = Figure()


class Exporting(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, controller: Controller, workspace: Callable[[], Workspace]):
        super().__init__(window)
        self._window, self._controller, self._workspace = window, controller, workspace
        self.worker = Worker(self)
        self.figures: FigureFolder | None = None
        self._film: Film | WebPage | Booklets | None = None
        self._queue: deque[Callable[[], None]] = deque()
        self._last_lesson: Path | None = None
        self._builder = SceneBuilder()
        """Keeps the runs of the last film, so that the next need not compute them again."""
        controller.shown.connect(self._record)
        controller.opened.connect(self._forget_runs)

    @property
    def _scene(self) -> Scene:
        return self._controller.scene

    def choose_export(self) -> None:
        preview = Preview(self._drawn, self._finished)
        ExportDialog(self._window, self._controller, preview, self.choose_file)

    def choose_file(self, suffix: str = ".png", figure: Figure = PLAIN) -> None:
        experiment = self._scene.experiment
        stem = experiment.replay or experiment.source or Path(experiment.dataset.name).stem
        name = f"{stem}-{experiment.view.tab}"
        if figure.layout == "grid":
            name = f"{stem}-steps"
        elif suffix in exports.STILLS and exports.has_steps(experiment) and not figure.at:
            name = f"{stem}-iteration-{self._scene.longest.state.iteration}"
        if suffix != ".clab" and self._refuses_unfinished():
            return
        filters = f"{_(exports.KINDS[suffix])} (*{suffix})"
        ask_for_path(
            self._window, _("Export"), partial(self.export, figure=figure), filters, name + suffix
        )

    def export(self, path: Path, figure: Figure = PLAIN) -> None:
        """What is on screen now is what is exported, even if another export must finish first."""
        scene, kind = self._scene, path.suffix.lower()
        if kind != ".clab" and self._refuses_unfinished():
            return
        files = exports.files_of(path, 0 if self._finished() else len(scene.frames))
        try:
            exports.check_export(scene.experiment, files)
            exports.check_figure(scene.experiment, path, figure)
            begin = self._prepared(path, files, figure)
        except InputError as error:
            self._controller.tell(error)
            return

        def go_on() -> None:
            self._queue.append(begin)
            self._next()

        if lost := exports.unnamed_losses(files):
            question = _("This export would also replace: {files}.").format(files=", ".join(lost))
            replace = _("Replace"), Role.DestructiveRole, go_on
            ask(self._window, question, replace, (_("Cancel"), Role.RejectRole, lambda: None))
        else:
            go_on()

    def choose_homework(self) -> None:
        from centroidlab.gui.dialogs.homework import HomeworkDialog  # A launch does not need these.
        from centroidlab.gui.export.homework.pages import Booklets, solved
        from centroidlab.resources.homework.output import FILES
        from centroidlab.resources.homework.variants import Homework

        def make(homework: Homework, folder: Path) -> None:
            files, notes = [folder / name for name in FILES], homework.notes
            self._queue.append(
                lambda: self._roll(Booklets(homework, folder), solved(homework), files, notes)
            )
            self._next()

        HomeworkDialog(self._window, self._scene.main.settings, make)

    def _prepared(self, path: Path, files: Sequence[Path], figure: Figure) -> Callable[[], None]:
        """Takes what is on screen, and returns what begins to write it."""
        scene, kind, finished = self._scene, path.suffix.lower(), self._finished()
        experiment, main = scene.experiment, scene.main
        write: Callable[[], None]
        if kind == ".html":
            # Imported here, so that a launch does not load Pillow.
            from centroidlab.gui.export.web.page import WebPage, shots

            return lambda: self._roll(WebPage(path, figure.title), shots(self._builder, experiment))
        if exports.needs_drawing(experiment, path, figure):
            if is_film(path, figure, experiment) or not figure.is_of(experiment.position):
                scenes = chosen_steps(self._builder, experiment, figure)
                return lambda: self._roll(film_for(path, figure, scene, finished), scenes)
            write = self._drawn(figure, lambda widget: still(widget, path, figure))
        elif kind == ".csv" and finished:
            write = partial(write_study, *finished, scene.frames[-1].data, path)
        elif kind == ".csv" and experiment.view.tab == "compare":
            runs = [(frame.state, frame.steps, frame.numbers) for frame in scene.frames]
            write = partial(exports.write_compared, runs, path)
        elif kind == ".csv" and experiment.view.tab != "run":
            raise InputError(N_("This tab has no results to put in a table. Open a run."))
        else:
            write = partial(exports.write_undrawn, experiment, main.state, main.steps, path)
        return partial(self._write, write, files)

    def choose_lesson(self) -> None:
        title, filters = _("Add this to a new or an existing lesson"), f"{_('Lesson')} (*.lesson)"
        suggested = str(self._last_lesson or "my.lesson")
        ask_for_path(self._window, title, self._add_to_lesson, filters, suggested, appends=True)

    def _add_to_lesson(self, path: Path) -> None:
        from centroidlab.resources.lessons.adding import add_page  # A launch need not wait.

        self._last_lesson = path
        write = partial(add_page, self._controller.settled, path)
        self._queue.append(partial(self._write, write, [path]))
        self._next()

    def _finished(self) -> Finished | None:
        """The open tab's study and its results, if it has one."""
        page = self._workspace().page
        return (page.study, page.results) if isinstance(page, StudyPage) and page.study else None

    def _refuses_unfinished(self) -> bool:
        """Part of a study must not go out looking like the whole."""
        if (page := self._workspace().page) is None or page.is_ready:
            return False
        self._controller.refuse(_("This study is not finished, so it cannot be exported."))
        return True

    def _forget_runs(self) -> None:
        self._builder = SceneBuilder()

    def copy_picture(self) -> None:
        if self._refuses_unfinished():
            return
        QGuiApplication.clipboard().setImage(
            self._drawn(PLAIN, lambda w: image_of(w, USUAL_SIZE[0]))
        )
        self._controller.remarked.emit(_("The picture is on the clipboard."))

    def toggle_recording(self) -> None:
        if self.figures is None:
            ask_for_path(
                self._window, _("A folder for each iteration's picture"), self._try_recording, None
            )
        self.stop_recording()  # Until a folder is chosen, the menu's tick is off.

    def record_into(self, folder: Path) -> None:
        """The run is shown again from its start, so that no iteration is missed."""
        self.figures = FigureFolder(folder)
        self._controller.pause_at = self.figures.next_needed
        self._controller.adjust()
        self._controller.remarked.emit(
            _("Each iteration will be saved in {folder}.").format(folder=folder)
        )
        self.changed.emit()

    def stop_recording(self) -> None:
        if self.figures is not None:
            self.figures.close()
        self.figures, self._controller.pause_at = None, lambda experiment: END
        self.changed.emit()

    def unless_exporting(self, go_on: Callable[[], object]) -> None:
        """Before an action that would cut an export short, ask the user. With no export, just do
        it.
        """
        if not self.worker.is_busy:
            go_on()
            return
        stop = _("Give it up"), Role.DestructiveRole, go_on
        ask(
            self._window,
            _("An export is not finished yet."),
            stop,
            (_("Wait"), Role.RejectRole, lambda: None),
        )

    def cancel(self) -> None:
        self._queue.clear()
        self.worker.cancel()
        self._drop_film()

    def _try_recording(self, folder: Path) -> None:
        try:
            self.record_into(folder)
        except InputError as error:
            self._controller.tell(error)

    def _record(self, scene: Scene) -> None:
        try:
            if self.figures is not None and not self._controller.is_previewing:
                self.figures.take(scene)
        except InputError as error:
            self.stop_recording()
            self._controller.tell(error)

    def _drawn(self, figure: Figure, draw: Callable[[QWidget], T]) -> T:
        """What is on screen. A study is drawn as it stands, and a run at the present zoom."""
        workspace, scene = self._workspace(), self._scene
        if workspace.page is not None and not exports.has_steps(scene.experiment):
            with as_it_stands(workspace.page, figure.title, figure.shape or 16 / 9) as content:
                return draw(content)
        slide = slide_for(figure, scene, self._finished())
        try:
            slide.show_scene(scene)
            view = None if isinstance(slide, TabSlide) else slide.stage.view
            if view is not None and workspace.page is None and workspace.stage.view is not None:
                view.zoom_like(workspace.stage.view)
            return draw(slide)
        finally:
            slide.discard()

    def _next(self) -> None:
        if self._queue and not self.worker.is_busy:
            self._queue.popleft()()

    def _write(
        self, write: Callable[[], None], files: Sequence[Path], notes: Sequence[str] = ()
    ) -> None:
        def done(nothing: None) -> None:
            self._drop_film()
            names = ", ".join(file.name for file in files)
            saved = _("Saved {files}.").format(files=names)
            self._controller.remarked.emit(" ".join([saved, *notes[-3:]]))
            self._next()

        self.worker.submit(Job(write, done, self._fail))

    def _roll(
        self,
        film: "Film | WebPage | Booklets",
        scenes: Iterator[Any],
        files: Sequence[Path] = (),
        notes: Sequence[str] = (),
    ) -> None:
        self._film = film
        take_turns(
            self.worker,
            scenes,
            film.add,
            lambda: self._write(film.end(), files or [film.path], notes),
            self._fail,
        )

    def _fail(self, error: Exception) -> None:
        self._drop_film()
        self._controller.tell(error)
        self._next()

    def _drop_film(self) -> None:
        if self._film is not None:
            self._film.discard()
        self._film = None
