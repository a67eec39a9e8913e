"""Moving through a lesson: answer, turn the page, set another exercise, leave."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.resources.experiment.lesson import Answer, Progress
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
            finish(controller)
        else:
            open_page(controller, progress, number, progress.flags)

    controller.once_arrived(turn_now)


def finish(controller: Controller) -> None:
    leave(controller)
    controller.remarked.emit(_("That was the last page. The Lessons menu has more."))


def new_seed(controller: Controller) -> None:
    """In a lesson, the page is set again from the new seed, with its question and its figures."""
    if (progress := controller.scene.experiment.lesson) is None:
        controller.new_seed()
    else:
        flags = {**progress.flags, "seed": progress.flags.get("seed", 0) + 1}
        open_page(controller, progress, progress.number, flags)


def leave(controller: Controller) -> None:
    controller.commit(lambda now: replace(now, lesson=None))


def open_page(
    controller: Controller, progress: Progress, number: int, flags: Mapping[str, Any]
) -> None:
    from centroidlab.resources.lessons import pages  # A launch need not wait.

    controller.open(partial(pages.open_page, progress.lesson, number, flags))
