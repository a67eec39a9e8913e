"""How many digits to write. The student's own numbers are never rounded."""

from collections.abc import Callable, Iterable
from decimal import Decimal

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import spread_over
from centroidlab.algorithms.data.sample import Sample

MOST_COLUMNS = 16
"""Beyond this many, a worksheet leaves out the rows' own values and the centres."""


def is_round(value: float, digits: int = 12) -> bool:
    """Whether so few significant digits give it exactly, as they do a number that was typed."""
    return float(f"{value:.{digits}g}") == value


def rounded(value: float, decimals: int) -> str:
    """To `decimals`, or to three digits if that is more."""
    return numbers.plain(float(value), max(numbers.decimals_for(value, 3), decimals))


def written(value: float, decimals: int) -> str:
    """In full if it is round, and otherwise rounded."""
    is_short = is_round(value) and not numbers.is_extreme(value)
    return f"{value + 0.0:.12g}" if is_short else rounded(value, decimals)


class Digits:
    """The columns that a worksheet shows of some data, and how it writes their numbers."""

    def __init__(self, data: Sample) -> None:
        self.columns = data.columns if len(data.columns) <= MOST_COLUMNS else ()
        some = data.x[spread_over(len(data), 200), : len(self.columns)].ravel().tolist()
        self._is_typed = all(is_round(value, 15) for value in some)
        typed = [Decimal(repr(value)).as_tuple().exponent for value in some if self._is_typed]
        span = float((data.extent[1] - data.extent[0]).max())
        self._decimals = max(3, 1 - int(min(typed, default=0)), numbers.decimals_for(span, 3))

    def own(self, row: Iterable[float]) -> list[str]:
        """The values of one of the data's rows."""
        values = [float(value) for value, _name in zip(row, self.columns, strict=False)]
        return numbers.in_full(values) if self._is_typed else self.worked_out(values)

    def worked_out(self, values: Iterable[float]) -> list[str]:
        return [rounded(value, self._decimals) for value in values]

    def given(self, values: Iterable[float]) -> list[str]:
        """Values that the student may have typed, such as a starting centre's."""
        return [written(float(value), self._decimals) for value in values]


def adding_up(result: str, attempt: Callable[[int], tuple[str, str]], first: int) -> str:
    """The working with the fewest digits that still gives `result`."""
    for digits in range(first, first + 8):
        working, outcome = attempt(digits)
        if outcome == result:
            break
    return working
