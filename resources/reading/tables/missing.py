"""Missing values: the codes that stand for them, and the columns that have too many."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, spread_over
from centroidlab.algorithms.base.problems import Notice
from centroidlab.resources.reading.notices import listed, told
from centroidlab.resources.reading.tables.cells import number

FAR = 5
"""A value is far if its gap to the others is this many times their range."""
_NINES = np.outer([1, -1], 10.0 ** np.arange(3, 16) - 1)


def without_codes(
    columns: dict[str, Floats], codes: Sequence[str], prices: Collection[str], may_guess: bool
) -> Iterator[Notice]:
    """Sets the given codes to NaN, and far ones like -999 too. Points out other far values."""
    given = [value for code in codes if (value := number(code, ".")) is not None]
    found: dict[tuple[str, str], list[str]] = {}
    for name, column in columns.items():
        if given:
            column[np.isin(column, given)] = np.nan
        extremes = [np.fmin, np.fmax] if may_guess and "none" not in map(str.lower, codes) else []
        for extreme in extremes:
            text = f"{(value := float(extreme.reduce(column))):.15g}"
            is_code = bool(re.fullmatch(r"-?999+(\.9+)?", text)) and (
                value < 0 or name not in prices
            )
            sample = column[spread_over(len(column), 1000)]  # Enough to rule most values out.
            if not (_is_far(value, sample, is_code) and _is_far(value, column, is_code)):
                continue
            if is_code:
                column[column == value] = np.nan
                extremes.append(extreme)  # 999 may stand behind 9999.
            if is_code or np.count_nonzero(column == value) > 1:
                found.setdefault(("missing-code" if is_code else "far-value", text), []).append(
                    name
                )
    for (code, text), names in found.items():
        yield from told(code, value=[text], columns=[listed(names, 5)])


def _is_far(value: float, column: Floats, is_code: bool) -> bool:
    others = column[(column != value) & np.isfinite(column)]
    if not len(others := others[~np.isin(others, _NINES)] if is_code else others):
        return False
    low, high = float(others.min()), float(others.max())
    gap = max(low - value, value - high)
    is_far = gap > FAR * (high - low) and (not is_code or gap > max(-low, high))
    # Where nothing else is negative, any large negative value stands apart.
    return (is_far or value <= -9 < 0 <= low) and (is_code or len(np.unique(others)) > 2)


def too_empty(columns: dict[str, Floats]) -> tuple[list[str], list[Notice]]:
    """The mostly empty columns, then the emptiest until a tenth of the rows is complete.

    The notice names the rows that lack a value even then.
    """
    gaps = {name: np.isnan(column) for name, column in columns.items() if np.isnan(column.min())}
    lacking = sum(gaps.values(), np.zeros(1, dtype=np.int32))
    blank, empty = np.count_nonzero(lacking == len(columns)), list[str]()
    rows = len(lacking) - blank
    for name in sorted(gaps, key=lambda name: -gaps[name].sum()):
        is_harmless = gaps[name].sum() - blank <= rows / 2 and np.sum(lacking == 0) >= rows / 10
        if rows and (is_harmless or len(empty) == len(columns) - 1):
            break
        empty.append(name)
        lacking -= gaps.pop(name)
    places = (np.flatnonzero(lacking)[:99] + 1).tolist()
    return sorted(empty, key=list(columns).index), told(
        "gaps", columns=[listed(list(gaps), 5)], numbers=places
    )
