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
from centroidlab.gui.export.figure_folder import FigureFolder
from centroidlab.gui.export.pictures import FILMS, USUAL_SIZE, Film, every_step, still
from centroidlab.gui.export.slide import Slide, image_of
from centroidlab.gui.export.tab_slide import Finished, slide_for
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.tabs.page import StudyPage
from centroidlab.gui.tabs.workspace import Workspace
from centroidlab.resources.experiment.experiment import END
from centroidlab.resources.report import exports
from centroidlab.resources.report.study_report import write_study

if TYPE_CHECKING:
    from centroidlab.gui.export.web.page import WebPage

T = TypeVar("T")
Size = tuple[int, int]


class Exporting(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, controller: Controller, workspace: Callable[[], Workspace]):
        super().__init__(window)
        self._window, self._controller, self._workspace = window, controller, workspace
        self.worker = Worker(self)
        self.figures: FigureFolder | None = None
        self._film: Film | WebPage | None = None
        self._queue: deque[Callable[[], None]] = deque()
        self._builder = SceneBuilder()
        """Keeps the runs of the last film, so that the next need not compute them again."""
        controller.shown.connect(self._record)
        controller.opened.connect(self._forget_runs)

    @property
    def _scene(self) -> Scene:
        return self._controller.scene

    def choose_export(self) -> None:
        ExportDialog(self._window, self._scene.experiment.view.tab, self.choose_file)

    def choose_file(self, suffix: str = ".png", size: Size = USUAL_SIZE) -> None:
        experiment = self._scene.experiment
        stem = experiment.replay or experiment.source or Path(experiment.dataset.name).stem
        name = f"{stem}-{experiment.view.tab}"
        if suffix in exports.STILLS and exports.has_steps(experiment):
            name = f"{stem}-iteration-{self._scene.longest.state.iteration}"
        if suffix != ".clab" and self._refuses_unfinished():
            return
        filters = f"{_(exports.KINDS[suffix])} (*{suffix})"
        ask_for_path(
            self._window, _("Export"), partial(self.export, size=size), filters, name + suffix
        )

    def export(self, path: Path, size: Size = USUAL_SIZE) -> None:
        """What is on screen now is what is exported, even if another export must finish first."""
        scene, kind = self._scene, path.suffix.lower()
        if kind != ".clab" and self._refuses_unfinished():
            return
        files = exports.files_of(path, 0 if self._finished() else len(scene.frames))
        try:
            exports.check_export(scene.experiment, files)
            begin = self._prepared(path, files, size)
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

    def _prepared(self, path: Path, files: Sequence[Path], size: Size) -> Callable[[], None]:
        """Takes what is on screen, and returns what begins to write it."""
        scene, kind, finished = self._scene, path.suffix.lower(), self._finished()
        experiment, main = scene.experiment, scene.main
        write: Callable[[], None]
        if kind == ".html":
            # Imported here, so that a launch does not load Pillow.
            from centroidlab.gui.export.web.page import WebPage, shots

            return lambda: self._roll(WebPage(path), shots(self._builder, experiment))
        if kind in FILMS and exports.has_steps(experiment):
            scenes = every_step(self._builder, experiment)
            return lambda: self._roll(FILMS[kind](path, slide_for(scene, finished)), scenes)
        if exports.needs_drawing(experiment, path):
            write = self._drawn(size, lambda widget: still(widget, path, size))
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
            self._drawn(USUAL_SIZE, lambda w: image_of(w, USUAL_SIZE[0]))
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

    def _drawn(self, size: Size, draw: Callable[[QWidget], T]) -> T:
        """A study is drawn as it stands; the run is laid out as a slide, at the present zoom."""
        workspace = self._workspace()
        if workspace.page is not None:
            return draw(workspace.page.content)
        slide = Slide(size[0] / size[1])
        slide.show_frame(self._scene.main)
        if slide.stage.view is not None and workspace.stage.view is not None:
            slide.stage.view.zoom_like(workspace.stage.view)
        slide.deleteLater()
        return draw(slide)

    def _next(self) -> None:
        if self._queue and not self.worker.is_busy:
            self._queue.popleft()()

    def _write(self, write: Callable[[], None], files: Sequence[Path]) -> None:
        def done(nothing: None) -> None:
            self._drop_film()
            names = ", ".join(file.name for file in files)
            self._controller.remarked.emit(_("Saved {files}.").format(files=names))
            self._next()

        self.worker.submit(Job(write, done, self._fail))

    def _roll(
        self,
        film: "Film | WebPage",
        scenes: Iterator[Any],
        chore: Callable[[], None] = lambda: None,
    ) -> None:
        """The worker computes each step and the GUI thread draws it, turn by turn."""
        self._film = film

        def next_scene() -> Any:
            chore()
            return next(scenes, None)

        def draw(scene: Any) -> None:
            try:
                if scene is None:
                    self._write(film.end(), [film.path])
                else:
                    self._roll(film, scenes, film.add(scene))
            except InputError as error:
                self._fail(error)

        self.worker.submit(Job(next_scene, draw, self._fail))

    def _fail(self, error: Exception) -> None:
        self._drop_film()
        self._controller.tell(error)
        self._next()

    def _drop_film(self) -> None:
        if self._film is not None:
            self._film.discard()
        self._film = None
