"""Where the clicker's presses stop on a page."""

from collections.abc import Sequence

from centroidlab.algorithms import InputError, Run
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.experiment.experiment import View
from centroidlab.resources.experiment.lesson import Page, Question
from centroidlab.resources.experiment.moments import furthest

TABS_WITH_STEPS = ("run", "compare", "pairs")


def stops_of(
    page: Page,
    following: Page | None,
    runs: Sequence[Run],
    view: View,
    at: int,
    question: Question | None,
) -> tuple[int, ...]:
    """The positions, in order, that lie beyond the page's moment and its answer's."""
    first = question.reveal if question else at
    if page.stops is not None:
        positions = [furthest(runs, moment) for moment in page.stops]
        for moment, position in zip(page.stops, positions, strict=True):
            if position < at and "best" not in (moment, page.at):
                template = N_("“{stop}” comes before the page's own moment, “{at}”.")
                raise InputError(template, stop=moment, at=page.at)
    else:
        last = _last_safe(page, following, runs)
        # From the very start, the first two steps show how the method works.
        positions = [min(position, last) for position in (1, 2) if at == 0 and not question]
        positions.append(last)
    if view.tab not in TABS_WITH_STEPS:
        return ()
    return tuple(sorted({position for position in positions if position > first}))


def _last_safe(page: Page, following: Page | None, runs: Sequence[Run]) -> int:
    """The end, unless that would answer what the next page asks about the same run."""
    if following is None or not following.ask or _setting_of(following) != _setting_of(page):
        return furthest(runs, "end")
    try:
        return furthest(runs, following.at)
    except InputError:  # That is reported when the next page opens.
        return 0


def _setting_of(page: Page) -> tuple[object, ...]:
    return page.data, page.points, page.run, page.find
