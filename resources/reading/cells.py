"""What one cell holds: a number, however people write it, a word, or nothing."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

import numpy as np

from centroidlab.algorithms.base.arrays import Floats

_MARKS = (
    "- -- --- – — − . .. ... … ? * *** NA N/A n.a. n.d. NaN -NaN <NA> NULL None nil missing \\N "
    "#N/A #NV #DIV/0! #VALUE! #REF! #NUM! #NAME? #NULL! 欠損 欠測 不明"
)
MISSING = frozenset(["", *_MARKS.casefold().split()])
USUAL_MARKS = sorted({*_MARKS.split(), *MISSING})
"""The same, as they are usually capitalised."""

_SIGNS = str.maketrans({"−": "-", "–": "-", "△": "-", "▲": "-", "’": "'"})
_UNIT = r"(?:[$€£¥₹%円] ?)?"


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"([-+]?){_UNIT}(-?)({digits}) ?{_UNIT}(-?)", re.ASCII)


_GRAMMARS = {".": _grammar(".", ","), ",": _grammar(",", ".")}
_PLAIN = {
    ".": str.maketrans("", "", ", '"),
    ",": str.maketrans(",", ".", ". '"),
}


class Exact(str):
    """A number that was stored as one, as in a spreadsheet, so no decimal mark is in doubt."""

    __slots__ = ()


def cell_of(value: object) -> str:
    """A value of a spreadsheet or an array, as a cell."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return Exact(repr(value).removesuffix(".0"))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def tidy(text: str) -> str:
    """Text that looks the same is the same: one kind of space and of accent, no padding."""
    return " ".join(unicodedata.normalize("NFC", text.replace("\ufeff", "")).split())


def number(cell: str, decimal: str) -> float | None:
    """The cell's value: NaN if it is marked as missing, None if it is a word."""
    if isinstance(cell, Exact) or (decimal == "." and "_" not in cell):
        try:
            return float(cell)
        except ValueError:
            pass
    return _written_number(cell, decimal)


@lru_cache(maxsize=4096)
def _written_number(cell: str, decimal: str) -> float | None:
    text = unicodedata.normalize("NFKC", cell).strip()
    if text.casefold() in MISSING:
        return math.nan
    text = text.translate(_SIGNS)
    if text.lstrip("+-").casefold() in ("inf", "infinity", "∞"):
        return -math.inf if text[0] == "-" else math.inf
    if text[0] == "(" and text[-1] == ")":  # An accountant's minus.
        text = "-" + text[1:-1]
    found = _GRAMMARS[decimal].fullmatch(text)
    if not found or len(sign := found[1] + found[2] + found[4]) > 1:
        return None
    try:
        return float(sign + found[3].translate(_PLAIN[decimal]))
    except ValueError:
        return None


def is_missing(cell: str) -> bool:
    return cell.strip().casefold() in MISSING


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    value = number(cell, ".")
    value = number(cell, ",") if value is None else value
    return value is not None and not math.isnan(value)


def is_word(cell: str) -> bool:
    return not is_missing(cell) and not is_number(cell)


def numbers(cells: Sequence[str], decimal: str) -> tuple[Floats, list[int]]:
    """A column's values, and the places of its words, which become NaN."""
    if decimal == "." and "_" not in "".join(cells):
        with suppress(ValueError):
            return np.array(cells, dtype=np.float64), []
    values = [number(cell, decimal) for cell in cells]
    words = [place for place, value in enumerate(values) if value is None]
    return np.array(values, dtype=np.float64), words


def decimal_votes(columns: Iterable[Sequence[str]]) -> tuple[str | None, list[str]]:
    """The decimal mark that most cells need, and the cells, like 1,234, that suit either."""
    votes, doubtful = {".": 0, ",": 0}, []
    for cells in columns:
        joined = "".join(cells)
        if "." not in joined and "," not in joined:
            continue
        for cell in islice((cell for cell in cells if "." in cell or "," in cell), 200):
            if isinstance(cell, Exact) or is_missing(cell):
                continue
            point, comma = number(cell, "."), number(cell, ",")
            if (point is None) != (comma is None):
                votes["." if comma is None else ","] += 1
            elif point != comma:
                doubtful.append(cell)
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None, doubtful
