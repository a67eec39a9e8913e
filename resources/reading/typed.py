"""Points, centroids and rows as people type them, and as exercises print them."""

import re

from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.options import Pasted

TYPED = N_("Typed points")
_NUMBER = re.compile(r"[-+−–]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d+)?")
_POINT = re.compile(r"(?:([\w.'′#-]{1,40})\s*+[:=,]?\s*+)?[(\[{<⟨]([-−–+\d.,;|eE\s]+)[)\]}>⟩]")
_AROUND_POINTS = re.compile(r"[\s,;./&(){}\[\]]|and\b|[^\W\d][\w ]{0,40}[=:]|np\.array")
_WIDE = str.maketrans("（）｛｝，、；＝：", "(){},,;=:")


def typed_points(text: str) -> Pasted:
    return Pasted(text, is_typed=True)


def point_rows(text: str, decimal: str | None) -> list[list[str]] | None:
    """The cells of `A(1, 2), B(3, 4)`, `[[1, 2], [3, 4]]` or `2, 3, 4`. None for other text."""
    text = text.translate(_WIDE).strip()
    if (points := _bracketed(text)) and len(points) > 1:
        has_names = any(name not in ("", "and") for name, _ in points)
        names = [re.sub(r"^(?=\d)", "#", name) for name, _ in points]  # As in 1. (2, 3).
        rows = [_values(inside, decimal) for _, inside in points]
        return [[name] * has_names + row for name, row in zip(names, rows, strict=True)]
    if not points and _POINT.search(text) and not re.search('["\n]', text):
        template = N_("“{text}” is not a point. Type them as in A(2, 10), B(5, 8).")
        raise InputError(template, text=_POINT.sub("", text).strip(" ,;")[:40])
    if points and re.search(r"\d\s*[;\n]\s*\S", points[0][1]):  # As in MATLAB's [1 2; 3 4].
        return [_values(row, decimal) for row in re.split(r"[;\n]", points[0][1])]
    text = points[0][1] if points else re.sub(r"^\w+ ?[=:]|\band\b|\.$", "", text).strip()
    values = _values(text, decimal)
    if re.search(r"[\n;]|\d\s+\S*\d,\s", text) or not all(map(_NUMBER.fullmatch, values)):
        return None
    if decimal is None and (unclear := re.match(r"(\S+,\S+)\s+\S+,\S", text)):
        template = N_("“{value}” may be one number or several. Put a semicolon between points.")
        raise InputError(template, value=unclear[1][:40])
    return [[value] for value in values]


def _bracketed(text: str) -> list[tuple[str, str]]:
    """Each point's name and what stands in its brackets, if the text holds nothing else."""
    points = _POINT.findall(text)
    return points if points and not _AROUND_POINTS.sub("", _POINT.sub("", text)) else []


def _values(text: str, decimal: str | None) -> list[str]:
    """Where semicolons or bars separate, as in (1,5; 2), a comma is a decimal mark."""
    if decimal == "," or re.search("[;|]", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return re.findall(r"[^\s,;|]+", text)


def as_lines(text: str) -> str:
    """A table on one line, as in `A 2 10; B 2 5`, `A 2 10 / B 2 5` or `A 2 10, B 2 5`."""
    if re.search(r"[^;]\n|;.*;\n.", text.strip()) or not re.search(r"\d", text):
        return text
    text = text.replace(" = ", " ")
    between = ";| / " if re.search(";| / ", text) else r", (?=[^\s,]+ )"
    return "".join(f"{row.strip()}\n" for row in re.split(between, text) if row.strip())


def typed_centres(text: str) -> list[list[float]]:
    """`2,10; 5,8`, or in brackets as points are."""
    rows = re.split(r"[;\n]", ";".join(inside for _, inside in _bracketed(text)) or text)
    centres = [_values(row, None) for row in rows if row.strip()]
    if not centres or not all(_NUMBER.fullmatch(value) for row in centres for value in row):
        raise InputError(
            N_("“{text}” is not a list of centroids. Type them as in 2,10; 5,8."), text=text[:60]
        )
    return [[float(re.sub("[−–]", "-", value)) for value in centre] for centre in centres]


def typed_rows(text: str) -> list[str]:
    """`A1, A4, A7` or `1 4 7`."""
    parts = re.split(r"[,;]", text) if set(text) & set(",;") else text.split()
    return [part.strip() for part in parts if part.strip()]
