"""How numbers are written, in the window and the terminal alike."""

import math
from collections.abc import Iterable
from decimal import Decimal

from centroidlab.algorithms.base.language import _

DASH = "–"
"""Stands where there is no value."""


def decimals_for(value: float, digits: int) -> int:
    """The decimal places that show `digits` significant digits."""
    return max(digits - 1 - math.floor(math.log10(abs(value))), 0) if value else 0


def is_extreme(value: float) -> bool:
    return value != 0 and not 1e-4 <= abs(value) < 1e12


def number(value: float | None, digits: int = 4) -> str:
    """All of the whole part, and enough decimals for `digits` significant digits."""
    if value is None:
        return DASH
    if not math.isfinite(value) or is_extreme(value):
        return f"{value:.{digits - 1}e}"
    return f"{value:,.{decimals_for(value, digits)}f}"


def fixed(value: float, decimals: int) -> str:
    return number(value) if decimals > 12 or abs(value) >= 1e12 else f"{value:,.{decimals}f}"


def plain(value: float, decimals: int) -> str:
    """As a person would write it in a sum: no trailing zeros and no separators."""
    if abs(value) >= 1e15 or decimals > 12:
        return f"{value:.{min(decimals, 15) if abs(value) >= 1 else 6}g}"
    value = round(value, decimals + 6)  # The last bits of a sum must not decide a half-way case.
    text = f"{round(value, decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def in_full(values: Iterable[float]) -> list[str]:
    """The shortest digits that give each value back exactly, and nothing for NaN."""
    return ["" if text == "nan" else text.removesuffix(".0") for text in map(repr, values)]


def percent(share: float | None, decimals: int = 1) -> str:
    return DASH if share is None else f"{100 * share:.{decimals}f}%"


def score(name: str, value: float | None) -> str:
    if name in ("accuracy", "purity", "majority_accuracy"):
        return percent(value)
    return DASH if value is None else f"{value:.3f}"


def change(now: str, before: str) -> str:
    """The difference of two numbers as they were printed, so that it adds up on the screen."""
    if DASH in (now, before):
        return ""
    a, b = (Decimal(text.replace(",", "").removesuffix("%")) for text in (now, before))
    if a == b:
        return "±0"
    return f"{float(a - b):+.2e}" if "e" in now else f"{a - b:+,f}"


def duration(seconds: float) -> str:
    return f"{number(1000 * seconds, 2)} ms" if seconds < 1 else f"{seconds:.2f} s"


def movement(name: str, before: float | None, after: float | None) -> str:
    """A sentence such as `Squared error fell from 414.1 to 88.73.`"""
    if before is None or after is None:
        return ""
    old, new = number(before), number(after)
    if old == new:
        text = _("{name} stayed at about {new}.")
    elif after < before:
        text = _("{name} fell from {old} to {new}.")
    else:
        text = _("{name} rose from {old} to {new}.")
    return text.format(name=name, old=old, new=new)
