"""Moving through a lesson: answer, turn the page, set another exercise, leave."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.lesson import Answer, Progress
from centroidlab.resources.lessons import next_in_lecture
from centroidlab.resources.lessons.answering import with_answer


def answer(controller: Controller, given: Answer) -> None:
    controller.adjust(partial(with_answer, answer=given))


def turn(controller: Controller, by: int) -> None:
    """Quick turns add up: each waits for the page before it."""
    controller.once_arrived(partial(turn_now, controller, by))


def turn_now(controller: Controller, by: int) -> None:
    """Past the last page comes the lecture's next lesson, or else the end."""
    if (progress := controller.scene.experiment.lesson) is None:
        return
    number = max(progress.number + by, 0)
    if number < progress.page_count:
        open_page(controller, progress, number, progress.flags)
    elif (following := next_in_lecture(progress.lesson.path)) is not None:
        controller.open(partial(_first_page, following, progress.flags))
    else:
        leave(controller)
        controller.remarked.emit(_("That was the last page. The Lessons menu has more."))


def _first_page(lesson: Path, flags: Mapping[str, Any]) -> Experiment:
    """The student's seed goes on to the next lesson. Other flags may not suit its data."""
    from centroidlab.resources.lessons import pages, script  # A launch need not wait.

    kept = {name: value for name, value in flags.items() if name == "seed"}
    return pages.open_page(script.read_lesson(lesson), 0, kept)


def new_seed(controller: Controller) -> None:
    """In a lesson, the page is set again from the new seed, with its question and its figures."""
    if (progress := controller.scene.experiment.lesson) is None:
        controller.new_seed()
    else:
        flags = {**progress.flags, "seed": progress.flags.get("seed", 0) + 1}
        open_page(controller, progress, progress.number, flags)


def leave(controller: Controller) -> None:
    """The cards that the page had folded away come back."""
    controller.commit(lambda now: replace(now, lesson=None).viewed(folded=()))


def open_page(
    controller: Controller, progress: Progress, number: int, flags: Mapping[str, Any]
) -> None:
    from centroidlab.resources.lessons import pages  # A launch need not wait.

    controller.open(partial(pages.open_page, progress.lesson, number, flags))
