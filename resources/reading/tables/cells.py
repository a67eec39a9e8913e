"""What a cell holds: a number, however people write it, a word, or nothing."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

_MISSING = re.compile(
    r"(?i)-{0,3}|[–—−…?]|\.{1,3}|\*+|n/?a|n\.[ad]\.|-?nan|<na>|null|none|nil|missing|\\n"
    r"|#(n/a|nv|div/0!|value!|ref!|num!|name\?|null!)|欠損|欠測|不明"
)
STORED = "\r"
"""Begins a cell that its file stores as a number, so that its decimal mark is beyond doubt."""
YES_NO = "yes/no"
_ANSWERS = {"yes": (1.0, YES_NO), "no": (0.0, YES_NO)}
_ANSWERS |= dict.fromkeys(["true", "wahr", "vrai"], (1.0, "true/false"))
_ANSWERS |= dict.fromkeys(["false", "falsch", "faux"], (0.0, "true/false"))
_PLAIN_LETTERS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–△▲’\xa0\u2009\u202f\u3000", "----'    "
)
# Any symbol outside ASCII may be a currency: in the wrong encoding, £ is another character.
_CURRENCY = r"[A-Z]{0,3}[$\\]|[^\0-\x7f\w≤≥≈±※]|[%円]|USD|EUR|GBP|JPY|CHF|INR|Rs\.?|kr\.?"
_UNIT = r"""(?:[^\W\d_]|[$%"'\x80-\U0010ffff])(?<!\d)[^\d,;:|\t()-]{0,14}(?:(?<=[mst])[23])?"""


@cache
def _grammar(decimal: str) -> re.Pattern[str]:
    """Compiled when it is first needed, so that a launch does not wait for it."""
    group = "," if decimal == "." else "."
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{group} ']\d{{3}})+"
    whole += r"|[1-9]\d?(?:,\d\d)+,\d{3}" if group == "," else ""  # India's lakhs.
    digits = rf"(?:(?:{whole})(?:[{decimal}]\d+|\.(?!\d))?|[{decimal}]\d+)(?:[eE][-+]?\d+)?"
    return re.compile(rf"([-+]?)({_CURRENCY})? ?(-?)({digits}) ?({_UNIT})?(-?)")


_DIGITS = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def cell_of(value: object) -> str:
    """A value of a workbook, an array or JSON, as a cell."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return STORED + repr(value).removesuffix(".0")
    if isinstance(value, bytes):
        value = value.decode(errors="replace")
    text = str(value).upper() if isinstance(value, bool) else "" if value is None else str(value)
    return text.replace("\0", "").strip()


def tidy(text: str) -> str:
    """Text that looks the same is the same: one kind of space and of accent, no padding."""
    return " ".join(unicodedata.normalize("NFC", text.replace("\ufeff", "")).split())


def is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(cell.strip()))


@lru_cache(maxsize=2**14)
def parsed(cell: str, decimal: str | None = None) -> tuple[float, str] | None:
    """The number that a cell holds and its unit, if it does. Either decimal mark, unless given."""
    if decimal is None:
        return parsed(cell, ".") or parsed(cell, ",")
    decimal = "." if cell.startswith(STORED) else decimal
    text = (cell if cell.isascii() else cell.translate(_PLAIN_LETTERS)).strip()
    if text.casefold() in _ANSWERS:
        return _ANSWERS[text.casefold()]
    if text.lstrip("+-").casefold() in ("inf", "infinity", "∞"):
        return -math.inf if text[0] == "-" else math.inf, ""
    if text.startswith("(") and text.endswith(")"):  # An accountant's minus.
        text = "-" + text[1:-1]
    found = _grammar(decimal).fullmatch(text) if len(text) < 400 else None
    if not found or len(sign := found[1] + found[3] + found[6]) > 1:
        return None
    unit = (found[2] or "") + (found[5] or "")
    unit = unit if is_currency(unit) else re.sub(r"(?<=\w\w)s$", "", unit.lower())  # lbs is lb.
    return float(sign + found[4].translate(_DIGITS[decimal])), unit


def is_currency(unit: str) -> bool:
    return bool(unit and re.fullmatch(_CURRENCY, unit))


def number(cell: str, decimal: str, unit: str = "") -> float | None:
    """A cell's value in a column of `unit`s. With no `decimal` mark, it must need none."""
    found = parsed(cell, decimal or ".")
    is_clear = decimal or found == parsed(cell, ",")
    return found[0] if found and is_clear and found[1] in ("", unit) else None


def is_number(cell: str, unit: str = "") -> bool:
    return bool((found := parsed(cell)) and (found[1] in ("", unit) or is_currency(found[1])))


def unit_of(cells: Iterable[str]) -> str | None:
    """The one unit of a column that is at least half numbers. None for any other column."""
    found = (parsed(cell) for cell in cells if not is_missing(cell))
    units = Counter(each[1] if each else None for each in found)
    words, plain, marked = units.pop(None, 0), units.pop("", 0), units.total()
    if len(units) == 1 and (unit := next(iter(units))) and plain + marked >= words:
        is_multiple = plain and unit in ("k", "m")  # As in 900, 1.2k and 3k.
        if is_currency(unit) or (marked > plain and not is_multiple):
            return unit
    return "" if 0 < plain >= words + marked else None
