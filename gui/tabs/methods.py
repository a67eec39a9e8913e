"""Methods: every method's finished run, on each built-in shape or on the data that is open."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QPushButton, QSizePolicy, QStackedLayout

from centroidlab.algorithms import METHODS, InputError, Settings
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.data.sample import DATA_SETTINGS
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.panels.form import suits
from centroidlab.gui.panels.readouts import reading
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import Choice, column, label, panel, row, tip
from centroidlab.gui.tabs.gallery import Exhibit, Gallery
from centroidlab.gui.tabs.page import Page
from centroidlab.gui.views.thumbnail import Thumbnail
from centroidlab.resources.data.builtin import BUILTINS, builtin
from centroidlab.resources.experiment.experiment import END, Experiment, View
from centroidlab.resources.report.printout import no_class_note
from centroidlab.resources.report.sentences import error_text, notice_text, without_flags

SHAPES = ("blobs", "stretched", "unequal", "rings", "moons")
PLAIN = View(trails=False, regions=False, ellipses=False, member_count=0)


def runs_on_shapes(seed: int) -> list[Experiment]:
    """Row by row. Each method has its defaults, so all that take a start take the same one."""
    names = [name for name, kind in METHODS.items() if not (kind.needs_binary or kind.needs_counts)]
    return [
        Experiment(builtin(shape), Settings(name, seed=seed), shape, position=END)
        for shape in SHAPES
        for name in names
    ]


def runs_on_own(scene: Scene) -> list[Experiment]:
    """On the run's rows and columns, with its k and its seed."""
    own, main = scene.experiment.settings, scene.main
    shared = {name: getattr(own, name) for name in (*DATA_SETTINGS, "data_seed")}
    shared["k"] = own.given_k or own.k
    return [
        Experiment(scene.experiment.dataset, _usual(name, own.seed).changed(**shared), position=END)
        for name in METHODS
        if suits(main.data, "algorithm", name)
    ]


def _usual(name: str, seed: int) -> Settings:
    return Settings(name, seed=seed, start=METHODS[name].usual_start or Settings.start)


def _detail(frame: Frame) -> str:
    clusters = _("Clusters: {count:,}").format(count=len(frame.numbers))
    if not frame.shows_classes:
        return clusters
    return f"{reading(frame.state, 'accuracy')} · F {reading(frame.state, 'f_value')} · {clusters}"


def _notices(frames: list[Frame]) -> list[str]:
    """The data's, then those that each run ended with."""
    found = []
    for frame in frames[:1]:
        found += [notice_text(notice, frame.data) for notice in frame.data.notices]
        found.append(no_class_note(frame.data) * frame.shows_classes)
    for frame in frames:
        name = _(frame.method.title)
        found += [f"{name}: {notice_text(notice, frame.data)}" for notice in frame.state.notices]
    return found


class Cell(QPushButton):
    """One run on a shape: its picture beside its accuracy."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName("run_cell")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.name, self.picture, self.score = name, Thumbnail(), label(" ", "title")
        self.score.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for part in (self.picture, self.score):
            part.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        box = column(self.picture, self.score, spacing=0, margin=(3, 3))
        box.setStretch(0, 1)
        self.setLayout(box)

    def show_frame(self, frame: Frame | None) -> None:
        self.picture.setVisible(frame is not None)
        self.score.setText(reading(frame.state, "accuracy") if frame else "…")
        self.setAccessibleName(f"{self.name}: {self.score.text()}")
        if frame is not None and (
            self.picture.plot.is_empty or self.picture.plot.frame is not frame
        ):
            self.picture.show_frame(frame)
            self.setToolTip(tip(f"{self.name}\n{_detail(frame)}\n{_('Click to open it.')}"))


class MethodsPage(Page):
    """The runs fill in one at a time, and rest while the tab is not the open one."""

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._worker = Worker(self)
        self._runs: list[Experiment] = []
        self._done: list[Frame | str] = []
        """For each run so far, its last frame, or why it was refused."""
        self._is_own = False
        self._which = Choice(_("Data"), "methods_on", lambda on: controller.set_view(methods_on=on))
        self._which.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self._hint = label(role="small", name="methods_hint")
        self.gallery, self.cells = Gallery(self.open_run, wraps=True), list[Cell]()
        self._stack = QStackedLayout()
        self._stack.addWidget(panel(self._grid_of(runs_on_shapes(0))))
        self._stack.addWidget(self.gallery)
        self.fill(row(self._which, self._hint, None), self._stack)

    def _grid_of(self, runs: list[Experiment]) -> QGridLayout:
        grid, across = QGridLayout(), len(runs) // len(SHAPES)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for place, run in enumerate(runs):
            line, at = divmod(place, across)
            shape, method = _(BUILTINS[run.source].title), _(METHODS[run.settings.algorithm].title)
            if not at:
                grid.addWidget(label(shape, "title"), line + 1, 0)
                grid.setRowStretch(line + 1, 1)
            if not line:
                heading = label(method, "small-title", wrap=True)
                heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
                heading.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
                grid.addWidget(heading, 0, at + 1)
                grid.setColumnStretch(at + 1, 1)
            self.cells.append(Cell(f"{shape} · {method}"))
            self.cells[-1].clicked.connect(partial(self._open, place))
            grid.addWidget(self.cells[-1], line + 1, at + 1)
        return grid

    @property
    def is_ready(self) -> bool:
        return len(self._done) == len(self._runs)

    def show_scene(self, scene: Scene) -> None:
        experiment, view = scene.experiment, scene.experiment.view
        which = view.methods_on or ("shapes" if experiment.source else "own")
        self._is_own = which == "own"
        self._which.offer([("shapes", _("Built-in shapes")), ("own", _("This data"))], which)
        hint = _("Each method with its usual settings. Click a run to open it.")
        self._hint.setText(hint if self._is_own else f"{hint} {_('The figure is the accuracy.')}")
        self._stack.setCurrentIndex(self._is_own)
        if self._is_own:
            plain = replace(PLAIN, across=view.across, up=view.up, show_classes=view.show_classes)
            runs = [replace(run, view=plain) for run in runs_on_own(scene)]
        else:
            runs = [replace(run, view=PLAIN) for run in runs_on_shapes(experiment.settings.seed)]
        if runs != self._runs:
            self._worker.cancel()
            self._runs, self._done = runs, []
            self._go_on()

    @guarded
    def showEvent(self, event: QShowEvent) -> None:
        self._worker.cancel()
        self._go_on()

    @guarded
    def hideEvent(self, event: QHideEvent) -> None:
        self._worker.cancel()

    def _go_on(self) -> None:
        self._show_runs()
        if not self.is_ready and self.isVisible():
            work = partial(_last_frame, self._runs[len(self._done)])
            self._worker.submit(Job(work, self._keep, self.controller.tell))

    def _keep(self, outcome: Frame | str) -> None:
        self._done.append(outcome)
        self._go_on()

    def _show_runs(self) -> None:
        outcomes = self._done + ["…"] * (len(self._runs) - len(self._done))
        frames = [each if isinstance(each, Frame) else None for each in outcomes]
        self.show_notices(*_notices([frame for frame in frames if frame and self._is_own]))
        if not self._is_own:
            for cell, frame in zip(self.cells, frames, strict=False):
                cell.show_frame(frame)
            return
        exhibits = []
        for run, frame, outcome in zip(self._runs, frames, outcomes, strict=True):
            title = _(METHODS[run.settings.algorithm].title)
            detail = _detail(frame) if frame else str(outcome)
            exhibits.append(Exhibit(frame, run.settings, title, detail))
        self.gallery.show_exhibits(exhibits)

    def _open(self, place: int, *unused: object) -> None:
        run = replace(self._runs[place], view=View())
        self.controller.open(lambda: run)


def _last_frame(run: Experiment) -> Frame | str:
    try:
        frame = SceneBuilder().build(run).main
    except InputError as error:
        return without_flags(error_text(error))
    # In so small a picture, only the clusters themselves can be made out.
    return replace(frame, points=frame.points and frame.points.bare())
