"""A presenter's two buttons. In a lesson one goes on to the next stop, and the other undoes that.

Going on reveals the answer, then plays to each of the page's stops, and then turns the page.
A lesson's last page turns to the next lesson of its lecture.
"""

from collections import deque
from dataclasses import replace
from functools import partial
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from centroidlab.gui.control import teaching
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.player import STEP_SECONDS, Player
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.lesson import GAVE_UP, Lesson, Progress
from centroidlab.resources.lessons import next_in_lecture
from centroidlab.resources.lessons.answering import with_answer

LONGEST_PLAY = 3.0
"""Seconds that one press may take."""
MOST_SHOWN = 20
"""Steps that one press shows on its way."""


class Clicker(QObject):
    def __init__(self, controller: Controller, player: Player) -> None:
        super().__init__(controller)
        self._controller, self._player = controller, player
        self._history: deque[tuple[Experiment, object]] = deque(maxlen=500)
        """For each press forward, the experiment before it and the place that it led to."""
        self._lesson: Lesson | None = None
        self._turning_from: Experiment | None = None
        self._route: deque[int] = deque()
        """The positions that a press has still to show."""
        self._left_at: object = None
        self._deadline = 0.0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._play_on)
        controller.opened.connect(self._opened)

    @property
    def is_playing(self) -> bool:
        return bool(self._route)

    def forward(self) -> None:
        if self._controller.experiment.lesson or self._controller.is_opening:
            self._controller.once_arrived(self._forward)
        else:
            self._controller.step()

    def back(self) -> None:
        if self._controller.experiment.lesson or self._controller.is_opening or self._history:
            self._controller.once_arrived(self._back)
        else:
            self._controller.back()

    def stop(self) -> None:
        self._route.clear()
        self._timer.stop()

    def _forward(self) -> None:
        controller, scene = self._controller, self._controller.scene
        was_playing = self._arrive()
        now = controller.settled
        if (progress := now.lesson) is None:
            controller.step()
            return
        self._lesson = progress.lesson
        picked = None if was_playing else scene.main.picked
        stop = next((each for each in progress.stops if each > now.position), None)
        if progress.open_question is not None:
            self._play(now, with_answer(now, GAVE_UP))
        elif picked is not None and picked < len(scene.main.numbers):
            self._play(now, now.viewed(pick=picked + 1))
        elif stop is not None and not scene.is_at_end:
            self._play(now, now.viewed(pick=None).at(stop))
        elif progress.has_next or next_in_lecture(progress.lesson.path):
            self._turning_from = now
            teaching.turn_now(controller, 1)
        else:
            self._history.append((now, _place(replace(now, lesson=None))))
            teaching.turn_now(controller, 1)

    def _back(self) -> None:
        self._arrive()
        controller, now = self._controller, self._controller.settled
        if self._history and self._history[-1][1] == _place(now):
            before = self._history.pop()[0]
            if _page(before) == _page(now):  # What the presenter has opened since stays open.
                same = replace(now, lesson=before.lesson, position=before.position)
                controller.adjust(lambda _now: same.viewed(pick=before.view.pick))
            else:
                self._lesson = _lesson_of(before)
                controller.commit(
                    lambda _now: replace(before, notes=now.notes, drawing=now.drawing)
                )
        elif now.lesson is None or controller.scene.main.picked:
            controller.back()
        else:
            self._back_to_a_stop(now, now.lesson)

    def _back_to_a_stop(self, now: Experiment, progress: Progress) -> None:
        """There is no press to undo, so go to where one would have come from."""
        controller, question = self._controller, progress.question
        stops = question.reveal if question else progress.start, *progress.stops
        if earlier := [stop for stop in stops if stop < now.position]:
            controller.seek(earlier[-1])
        elif progress.answer is not None:
            teaching.open_page(controller, progress, progress.number, progress.flags)
        elif progress.number > 0:
            controller.open(partial(_end_of_last_page, progress))

    def _opened(self, experiment: Experiment) -> None:
        before, self._turning_from = self._turning_from, None
        lesson = _lesson_of(experiment)
        if before is not None and lesson is not None and _follows(before, lesson):
            self._history.append((before, _place(experiment)))
        elif lesson is None or lesson is not self._lesson:
            self._history.clear()
        self._lesson = lesson

    def _play(self, now: Experiment, goal: Experiment) -> None:
        self._history.append((now, _place(goal)))
        first = goal.position
        if goal.position > now.position and not self._player.reduced_motion:
            first, *rest = _route(now.position, goal.position)
            self._route = deque(rest)
            seconds = min(STEP_SECONDS / self._player.speed, LONGEST_PLAY / (1 + len(rest)))
            self._deadline = perf_counter() + LONGEST_PLAY
            self._timer.start(round(1000 * seconds))
        self._controller.adjust(lambda _now: goal.at(first))
        self._left_at = _place(self._controller.experiment)

    def _play_on(self) -> None:
        """A step that is due while the last is still being worked out is left out."""
        if not self._is_under_way() or perf_counter() > self._deadline or len(self._route) == 1:
            self._arrive()
            return
        position = self._route.popleft()
        if not self._controller.worker.is_busy:
            self._controller.seek(position)
            self._left_at = _place(self._controller.experiment)

    def _is_under_way(self) -> bool:
        """Any other command that moves the run takes over from the press."""
        controller = self._controller
        is_undisturbed = _place(controller.experiment) == self._left_at
        return (
            self.is_playing
            and is_undisturbed
            and not (controller.is_opening or self._player.is_playing)
        )

    def _arrive(self) -> bool:
        """Go at once to where the last press leads. Returns whether it was still on its way."""
        if was_under_way := self._is_under_way():
            self._controller.seek(self._route[-1])
        self.stop()
        return was_under_way


def _route(start: int, goal: int) -> list[int]:
    """Every step, or of many a choice that is densest at first, where a run changes most."""
    count = min(goal - start, MOST_SHOWN)
    spare = goal - start - count
    return [start + n + round(spare * (n / count) ** 2) for n in range(1, count + 1)]


def _lesson_of(experiment: Experiment) -> Lesson | None:
    return experiment.lesson.lesson if experiment.lesson else None


def _follows(before: Experiment, lesson: Lesson) -> bool:
    """Whether turning a page can lead to this lesson. Something else may have been opened."""
    last = _lesson_of(before)
    return last is not None and (lesson is last or lesson.path == next_in_lecture(last.path))


def _page(experiment: Experiment) -> object:
    progress = experiment.lesson
    return progress and (progress.lesson, progress.number, progress.flags)


def _place(experiment: Experiment) -> object:
    """Equal for two experiments that are equally far through a lesson."""
    progress, view = experiment.lesson, experiment.view
    state = progress.answer if progress else experiment.run_key
    return _page(experiment), state, experiment.edits, experiment.position, view.pick, view.tab


def _end_of_last_page(progress: Progress) -> Experiment:
    from centroidlab.resources.lessons.pages import open_page  # A launch need not wait.

    page = with_answer(open_page(progress.lesson, progress.number - 1, progress.flags), GAVE_UP)
    stops = page.lesson.stops if page.lesson else ()
    return page.viewed(pick=None).at(stops[-1]) if stops else page
