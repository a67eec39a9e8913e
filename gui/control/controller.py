"""The controller owns the experiment. Widgets ask it for changes, and it hands them scenes."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from typing import Any

from PySide6.QtCore import QObject, Signal

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.limits import TooManyRows
from centroidlab.algorithms.stepping.state import Timeline
from centroidlab.gui.control.undo import Session
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.comparison import with_next_seed, with_pane_choice
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.experiment.work import left_behind
from centroidlab.resources.lessons.answering import check_no_peeking
from centroidlab.resources.report.sentences import error_text, without_flags

PATIENCE = 0.25
"""Seconds of computing between the frames of a long Finish."""

Change = Callable[[Experiment], Experiment]


class Controller(QObject):
    asked = Signal()
    """A change is on its way."""
    opened = Signal(Experiment)
    """Just as it was read, before its scene is made."""
    shown = Signal(Scene)
    arrived = Signal()
    """The scene just shown is all that was asked for."""
    refused = Signal(str)
    """A change could not be made, and the scene stays as it was."""
    offered = Signal(str, object)
    """After a refusal, a way out: its words, and what to call."""
    remarked = Signal(str)
    crashed = Signal(Exception)

    def __init__(self, parent: QObject, builder: SceneBuilder, scene: Scene) -> None:
        """`scene` is the first, which `builder` has made."""
        super().__init__(parent)
        self.worker = Worker(self)
        self.scene = scene
        self.pause_at: Callable[[Experiment], int] = lambda experiment: END
        """The furthest position that the next scene may show. A recorder uses it to see all."""
        self.is_catching_up = False
        """The scene is one of several on the way to a position that takes long to reach."""
        self._builder = builder
        self._wanted = self._on_screen = Session(scene.experiment)
        self._deferred: list[Callable[[], None]] | None = None
        """While data is being opened, what the user has asked for since."""
        self._awaiting: deque[Callable[[], None]] = deque()
        self._slides_at = 0
        """The position that a slider's runs are shown at."""

    @property
    def experiment(self) -> Experiment:
        """As the user wants it. The scene may still be catching up."""
        return self._wanted.experiment

    @property
    def settled(self) -> Experiment:
        """The same, without any preview: what is to be saved."""
        return self._wanted.settled

    @property
    def left_behind(self) -> list[Experiment]:
        """Earlier sources with work of the user's, which only Undo reaches."""
        return left_behind(self._wanted.past, self.settled)

    @property
    def is_opening(self) -> bool:
        return self._deferred is not None

    @property
    def is_working(self) -> bool:
        """Whether a Finish or a slow step is keeping the scene behind what the user asked for."""
        is_finishing = self.experiment.position == END or self.is_catching_up
        return self.worker.is_busy and (is_finishing or self.worker.seconds > 0.1)

    @property
    def is_previewing(self) -> bool:
        return self._wanted.before_preview is not None

    @property
    def can_undo(self) -> bool:
        return bool(self._wanted.past)

    @property
    def can_redo(self) -> bool:
        return bool(self._wanted.future)

    def open(self, read: Callable[[], Experiment]) -> None:
        """Replace the experiment with one that takes time to read."""
        self.open_all(lambda: [read()])

    def open_all(self, read: Callable[[], Sequence[Experiment]]) -> None:
        """As if they were opened in turn, so that Undo reaches all but the last."""

        def opened(experiments: Sequence[Experiment]) -> None:
            deferred, self._deferred = self._deferred or [], None
            self.opened.emit(experiments[-1])
            self._want(reduce(Session.opening, experiments, self._wanted))
            for action in deferred:
                action()

        self.worker.cancel()
        self._deferred = []
        self.asked.emit()
        self.worker.submit(Job(read, opened, self._fail))

    def resume(self, position: int) -> None:
        """Go on to where the first scene was meant to be."""
        self._want(self._wanted.adjusted(self.experiment.at(position)))

    def commit(self, change: Change) -> None:
        """Make a change that Undo can take back. It replaces any preview."""
        self._transform(lambda session: session.committed(change(session.settled)))

    def preview(self, change: Change) -> None:
        """Show a change without making it. Any other call ends the preview."""
        self._transform(lambda session: session.previewing(change(session.settled)))

    def adjust(self, change: Change = lambda experiment: experiment) -> None:
        """Make a change that Undo passes over, such as moving along the timeline."""
        self._transform(lambda session: session.adjusted(change(session.settled)))

    def write_notes(self, notes: str) -> None:
        """They are taken at once, whatever is being computed, as no scene depends on them."""
        self._wanted = self._wanted.having(notes)
        if not self.is_opening:
            self._want(self._wanted)

    def once_arrived(self, action: Callable[[], None]) -> None:
        """For a command that builds on what is on screen: wait until that is what was asked for."""
        self._awaiting.append(action)
        self._catch_up()

    def _catch_up(self) -> None:
        while self._awaiting and self._wanted is self._on_screen and not self.is_opening:
            self._awaiting.popleft()()

    def choose(self, **settings: Any) -> None:
        was_replay = bool(self.experiment.replay)
        self.commit(partial(with_pane_choice, **settings))
        if was_replay and not self.experiment.replay:
            self.remarked.emit(
                _("This is no longer the replay, so it uses the default arithmetic.")
            )

    def slide(
        self, settings: Mapping[str, Any], is_final: bool = True, finish: bool = False
    ) -> None:
        """A new run, shown at the same step or else at its end. A whole drag is one Undo."""
        if not self.is_previewing:
            is_at_end = self.scene.is_at_end and self.scene.experiment == self.experiment
            self._slides_at = END if is_at_end or finish else self.experiment.position
        position = self._slides_at

        def change(now: Experiment) -> Experiment:
            changed = with_pane_choice(now, **settings)
            return now if changed == now else changed.at(position)

        (self.commit if is_final else self.preview)(change)

    def new_seed(self) -> None:
        self.commit(with_next_seed)

    def refuse(self, message: str) -> None:
        self.show_again()
        self.refused.emit(message)

    def set_view(self, **options: Any) -> None:
        self.adjust(lambda experiment: experiment.viewed(**options))

    def undo(self) -> None:
        self._transform(Session.undone)

    def redo(self) -> None:
        self._transform(Session.redone)

    def seek(self, position: int) -> None:
        self.adjust(lambda experiment: _at(experiment.viewed(pick=None), position))

    def step(self) -> None:
        self.adjust(partial(self._moved, by=1))

    def play_on(self) -> None:
        """On to the next step that any run on screen plays."""
        at, frames = self.scene.experiment.position, self.scene.frames
        ahead = (frame.timeline.played_after(at) for frame in frames if not frame.is_at_end)
        self.adjust(partial(self._moved, by=min(ahead, default=at + 1) - at))

    def back(self) -> None:
        self.adjust(partial(self._moved, by=-1))

    def iterate(self) -> None:
        """On to the next assign."""

        def onward(experiment: Experiment) -> Experiment:
            timeline, position = self.scene.longest.timeline, experiment.position
            if _timeline(self.scene.experiment) != _timeline(
                experiment
            ):  # Its scene is on its way.
                timeline = Timeline(
                    timeline.method, timeline.steps[:1], [e.position for e in experiment.edits]
                )
            by = timeline.stride_from(position) - position if position < END else 0
            return self._moved(experiment.viewed(pick=None), by)

        self.adjust(onward)

    def cancel(self) -> None:
        """Give up whatever is being computed, and stay with the scene on screen."""
        self._give_up()
        self.show_again()

    def _moved(self, experiment: Experiment, by: int) -> Experiment:
        """Clicks add up on the wanted position, so none is lost while the scene catches up."""
        position, scene = experiment.position, self.scene
        if _timeline(scene.experiment) == _timeline(experiment):
            if scene.main.picked is not None and (pick := experiment.view.pick) is not None:
                if pick + by <= len(scene.main.numbers):
                    return experiment.viewed(pick=max(pick + by, 0))
                experiment = experiment.viewed(pick=None)
            if position == END and by < 0:
                position = scene.experiment.position
            if all(frame.is_finished for frame in scene.frames):
                position = min(position, len(scene.longest.steps) - 1)
        # An end that is not yet known has no step before it.
        return _at(experiment, END if position == END else min(max(position + by, 0), END))

    def _transform(self, transform: Callable[[Session], Session]) -> None:
        if self._deferred is not None:
            self._deferred.append(partial(self._transform, transform))
        else:
            try:
                session = transform(self._wanted)
                check_no_peeking(self._wanted.experiment, session.experiment)
            except InputError as error:
                self.tell(error)
            else:
                self._want(session)

    def _want(self, session: Session) -> None:
        before, self._wanted = self._wanted, session
        if before.experiment.run_key != session.experiment.run_key:
            self.worker.cancel()
        experiment = session.experiment
        furthest = END if self.is_previewing else self.pause_at(experiment)
        request = experiment.at(min(experiment.position, furthest))
        build = partial(self._builder.build, request, PATIENCE)
        self.asked.emit()
        self.worker.submit(Job(build, partial(self._show, session), self._fail))

    def _show(self, session: Session, scene: Scene) -> None:
        self.scene, self._on_screen = scene, replace(session, experiment=scene.experiment)
        is_latest = session is self._wanted
        goes_on = scene.experiment.position < session.experiment.position and not scene.is_at_end
        self.is_catching_up = goes_on
        if is_latest and not goes_on:
            self._wanted = self._on_screen
        self.shown.emit(scene)
        if goes_on and session is self._wanted:
            self._want(session)
        elif is_latest:
            self.arrived.emit()
            self._catch_up()

    def _fail(self, error: Exception) -> None:
        wanted = self.experiment
        self._give_up()
        self.tell(error)
        if isinstance(error, TooManyRows):
            most = error.values["most"]
            # At random, because a file is so often sorted by class or by time.
            sampled = partial(with_pane_choice, wanted, rows=most, sample="random")
            take = partial(self.commit, lambda _now: sampled())
            self.offered.emit(_("Use {most:,} random rows").format(most=most), take)

    def show_again(self) -> None:
        """The controls go back to what is really in force."""
        self.shown.emit(self.scene)

    def _give_up(self) -> None:
        self.worker.cancel()
        self._wanted = self._on_screen = self._on_screen.with_work_from(self._wanted)
        self._deferred, self.is_catching_up = None, False
        self._awaiting.clear()

    def tell(self, error: Exception) -> None:
        """Report a failure, in plain words if it is one that was foreseen."""
        if isinstance(error, InputError | MemoryError):
            self.refuse(without_flags(error_text(error)))
        else:
            self.show_again()
            self.crashed.emit(error)


def _at(experiment: Experiment, position: int) -> Experiment:
    """From a tab that has no timeline, the transport goes back to the run."""
    has_timeline = experiment.view.tab in ("run", "compare", "pairs")
    return (experiment if has_timeline else experiment.viewed(tab="run")).at(position)


def _timeline(experiment: Experiment) -> tuple[object, ...]:
    """A key that is equal for two experiments that have the same steps."""
    others = experiment.rivals, experiment.student
    return experiment.run_key, experiment.edits, others, experiment.view.tab
