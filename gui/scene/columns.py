"""Where cards go in presenter mode: how many columns, how wide, and how large their type.

Lengths are pixels at desk size, so that a plan is the same for every screen of one shape.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

GAP, SLIM, NARROW, MEDIUM, WIDE = 8, 245, 310, 390, 490
WIDTHS = (
    *((width,) for width in (NARROW, MEDIUM, WIDE)),
    *((width, NARROW) for width in (NARROW, MEDIUM, WIDE)),
    (NARROW, WIDE),
    (MEDIUM, WIDE),
)
ZOOMS = (1.12, 1.0, 0.93, 0.86, 0.8, 0.74)
"""Any smaller, and the back row could not read a card."""
LEAST_PICTURE, FAIR_PICTURE = 0.33, 0.46
"""Its share of the screen's width."""
CRAMPED = 0.002
"""The cost of each pixel that a chart would like and does not get."""
STILLNESS = 0.3
"""What it is worth that the columns stay as they are."""
LINKS = 24
"""The height of the line that names the cards for which there is no room."""


class Want(NamedTuple):
    name: str
    height: Callable[[int], float]
    """What it needs at a width."""
    worth: float
    """The cost of leaving it out."""
    is_wide: bool = False
    is_slim: bool = False
    """Alone, it can do with a slim column."""
    more: float = 0
    """Further height that it would put to good use."""
    columns: range = range(2)
    """Those that it may stand in."""


class Plan(NamedTuple):
    zoom: float
    widths: tuple[int, ...]
    """Of the columns, before the zoom."""
    places: dict[str, int]
    """The column of each card that has room."""
    cost: float


def best_plan(wants: Sequence[Want], width: float, height: float, last: Plan | None = None) -> Plan:
    """The cards come in order of need. Large type is weighed against a large picture.

    The `last` plan's columns are kept unless others are much better, so the picture holds still.
    """
    plans = [Plan(ZOOMS[0], (), {}, math.inf)]
    for zoom in ZOOMS:
        for widths in [(SLIM,)] * all(want.is_slim for want in wants) + list(WIDTHS):
            picture = 1 - zoom * (sum(widths) + GAP * len(widths)) / width
            if picture < LEAST_PICTURE:
                continue
            places, cost = _packed(wants, widths, height / zoom, 0)
            if len(places) < len(wants):
                places, cost = _packed(wants, widths, height / zoom, LINKS + GAP)
            if len(set(places.values())) == len(widths):
                cost -= 1.4 * math.log(zoom) + 0.4 * math.log(picture)
                cost += 4 * max(FAIR_PICTURE - picture, 0)
                cost -= STILLNESS * (last is not None and (zoom, widths) == last[:2])
                plans.append(Plan(zoom, widths, places, cost))
    return min(plans, key=lambda plan: plan.cost)


def _packed(
    wants: Sequence[Want], widths: tuple[int, ...], height: float, kept: float
) -> tuple[dict[str, int], float]:
    """Each card goes to the column with the most room left. The last keeps some free."""
    rooms, places, cost = [height] * len(widths), dict[str, int](), 0.0
    rooms[-1] -= kept
    for want in wants:
        columns = [each for each in want.columns if each < len(widths)]
        spare = {each: rooms[each] - want.height(widths[each]) for each in columns}
        # A card that is taller than the screen scrolls, in a column of its own.
        possible = [each for each in columns if spare[each] >= 0 or each not in places.values()]
        if not possible:
            cost += want.worth
            continue
        chosen = max(possible, key=lambda each: (want.is_wide * widths[each], spare[each]))
        if spare[chosen] < 0:
            cost += 0.2 + 0.8 * math.log(1 - spare[chosen] / height)
        cost += 2 * want.is_wide * math.log(WIDE / widths[chosen])
        places[want.name], rooms[chosen] = chosen, spare[chosen] - GAP
    for column, room in enumerate(rooms):
        wished = sum(want.more for want in wants if places.get(want.name) == column)
        cost += CRAMPED * max(wished - max(room, 0), 0)
    return places, cost
