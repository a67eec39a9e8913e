"""Moving through a lesson: answer, turn the page, set another exercise, leave."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.resources.experiment.lesson import GAVE_UP, Answer, Progress
from centroidlab.resources.lessons.answering import with_answer


def answer(controller: Controller, given: Answer) -> None:
    controller.adjust(partial(with_answer, answer=given))


def turn(controller: Controller, by: int) -> None:
    """Quick turns add up: each waits for the page before it. Past the last, the lesson ends."""

    def turn_now() -> None:
        if (progress := controller.scene.experiment.lesson) is None:
            return
        number = max(progress.number + by, 0)
        if number == progress.page_count:
            leave(controller)
            controller.remarked.emit(_("That was the last page. The Lessons menu has more."))
        else:
            _open(controller, progress, number, progress.flags)

    controller.once_arrived(turn_now)


def click_on(controller: Controller, progress: Progress) -> None:
    """A presenter has only the clicker, so it reveals an answer, steps, and turns the page."""
    scene = controller.scene
    # Once a question is answered, stepping on could answer the next page's too.
    is_done = progress.question is not None and progress.has_next
    if progress.open_question is not None:
        answer(controller, GAVE_UP)
    elif is_done or scene.is_at_end or scene.experiment.view.tab in ("restarts", "k"):
        turn(controller, 1)
    else:
        controller.step()


def new_seed(controller: Controller) -> None:
    """In a lesson, the page is set again from the new seed, with its question and its figures."""
    if (progress := controller.scene.experiment.lesson) is None:
        controller.new_seed()
    else:
        flags = {**progress.flags, "seed": progress.flags.get("seed", 0) + 1}
        _open(controller, progress, progress.number, flags)


def leave(controller: Controller) -> None:
    controller.commit(lambda now: replace(now, lesson=None))


def _open(
    controller: Controller, progress: Progress, number: int, flags: Mapping[str, Any]
) -> None:
    from centroidlab.resources.lessons.pages import open_page  # A launch need not wait.

    controller.open(partial(open_page, progress.lesson, number, flags))
