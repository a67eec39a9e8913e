"""A number as a student types it: 0.5, 0,5, 50%, 1/2 or ０．５. `page.js` reads the same forms."""

import math
import re
import unicodedata

from centroidlab.resources.experiment.lesson import Quantity

_DECIMAL = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_NUMBER = re.compile(rf"([-+]?) ?(?:([0-9]+) (?=[0-9]+/))?({_DECIMAL})(?: ?/ ?({_DECIMAL}))? ?(%?)")


def readings(typed: str) -> list[tuple[float, bool]]:
    """What it can mean, and whether it has a % sign. 1,234 can mean two things, and a word none."""
    text = unicodedata.normalize("NFKC", re.sub("(?=[¼-¾⅐-⅞])", " ", typed)).lower()
    text = " ".join(text.translate(str.maketrans("−–ー⁄、。", "---/,.")).split())
    forms = [text.replace(",", ".")]
    if grouped := re.match(r"[-+]?[1-9][0-9]{0,2}([,. '])[0-9]{3}(\1[0-9]{3})*(?![0-9/])", text):
        is_decimal_point = grouped[1] == "." and not grouped[2] and "," not in text
        forms += [] if is_decimal_point else [text.replace(grouped[1], "").replace(",", ".")]
    found = []
    for match in filter(None, map(_NUMBER.fullmatch, forms)):
        sign, whole, top, bottom, percent = match.groups()
        value = float(whole or 0) + float(top) / (float(bottom or 1) or math.nan)
        found.append((-value if sign == "-" else value, bool(percent)))
    return [reading for reading in found if math.isfinite(reading[0])]


def is_near(typed: str, answer: Quantity) -> bool:
    """88.7% can be typed as 88.7 or 0.887, and 0.25 as 25%."""
    meant = []
    for value, has_percent in readings(typed):
        if answer.is_percent:
            meant += [value] if has_percent else [value, 100 * value]
        elif has_percent:
            meant += [value / 100, value] if abs(answer.value) > 1 else [value / 100]
        else:
            meant.append(value)
    rounding = 1e-12 * abs(answer.value)  # 0.4 − 0.3 is a little over 0.1.
    return any(abs(value - answer.value) <= answer.within + rounding for value in meant)
