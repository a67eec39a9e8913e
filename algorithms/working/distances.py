"""Why a row goes to its centre: its distances, and for an image the pixels that decide."""

from collections.abc import Callable, Sequence

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Picture, Sum
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.working.digits import adding_up, is_round

WRITTEN_COLUMNS = 4
"""Up to this many columns, a sum is written out term by term."""


def distance_sums(
    costs: Floats, shown: Sequence[int], write: Callable[[int, int], str]
) -> list[Sum]:
    """A line for each cluster shown. `write(cluster, decimals)` gives its working."""
    most, lead = max(costs[list(shown)]) or 1, float(np.ptp(np.sort(costs)[:2]))
    # The same decimals on every line, and enough to tell the two nearest apart.
    to_tell = min(numbers.decimals_for(lead, 1), 12) if lead > 1e-9 * most else 0
    decimals = max(numbers.decimals_for(most, 4), to_tell)
    return [
        Sum(j, write(j, decimals), numbers.fixed(costs[j], decimals), costs[j] / most)
        for j in shown
    ]


def differences(
    x: Floats,
    centre: Floats,
    places: int,
    term: str,
    size: Callable[[float], float],
    then: Callable[[float], float] = float,
) -> str:
    """Such as `(4.8 − 1.46)² + (1.8 − 0.25)²`, if `term` is "({})²" and `size` squares.

    It has the digits that its sum needs, or whatever `then` makes of that sum.
    """

    def attempt(decimals: int) -> tuple[str, str]:
        own = [f"{a + 0.0:.12g}" if is_round(a) else numbers.plain(a, decimals) for a in x]
        pairs = list(zip(own, (numbers.plain(b, decimals) for b in centre), strict=True))
        terms = (f"{a} + {b[1:]}" if b[0] == "-" else f"{a} − {b}" for a, b in pairs)
        text = " + ".join(term.format("−" + each[1:] if each[0] == "-" else each) for each in terms)
        return text, numbers.fixed(then(sum(size(float(a) - float(b)) for a, b in pairs)), places)

    result = numbers.fixed(then(sum(map(size, x - centre))), places)
    return adding_up(result, attempt, (places + 1) // 2)


def evidence(
    data: Sample, x: Floats, tiles: dict[int, Floats], lead: Floats | None
) -> tuple[Picture, ...]:
    """An image, its best tiles by number, and how each pixel speaks for the first or the second."""
    pictures = [Picture(_("Image"), data.own_units(x))]
    for number, centre in tiles.items():
        pictures.append(
            Picture(_("Cluster {number}").format(number=number), data.own_units(centre))
        )
    if lead is not None:
        scale = float(np.percentile(abs(lead), 99)) or 1.0
        pictures.append(Picture(_("For / against"), np.clip(lead / scale, -1, 1), True))
    return tuple(pictures)
