"""JSON as a grid: a list of records or of rows, one on each line, or a list for each column."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.refusals import check_bytes
from centroidlab.resources.reading.tables.cells import cell_of
from centroidlab.resources.reading.tables.grid import Grid, Row

LARGEST_JSON = 200_000_000
_SPACE = re.compile(r"(?:\s|```.*|//.*|#.*)*+")
"""With the fences and comments that pasted JSON may have around it."""


def is_json(start: str) -> bool:
    return bool(re.match(_SPACE.pattern + r'((\[\s*)?\{\s*["\']|\[\s*[-\d\["][^\]]*,)', start))


def json_grid(pieces: Iterable[str], options: ReadOptions) -> Grid:
    text = ""
    for piece in pieces:
        text += piece
        check_bytes(len(text), LARGEST_JSON)
    # Reading numbers in Python, not inside the decoder, lets the GUI thread run meanwhile.
    decoder = json.JSONDecoder(parse_float=lambda digits: float(digits))
    documents, end = [], 0
    while (space := _SPACE.match(text, end)) and (end := space.end()) < len(text):
        checkpoint()
        try:
            document, end = decoder.raw_decode(text, end)
        except (ValueError, RecursionError) as error:
            raise InputError(N_("It is not valid JSON ({detail})."), detail=str(error)) from error
        documents.append(document)
    records = documents if len(documents) > 1 else _records(documents[0])
    names = list(dict.fromkeys(name for record in records for name, _ in _fields(record)))
    limits.check_size(len(records), len(names))
    cells = (dict(_fields(record)) for record in records)
    rows = (Row(at, [cell_of(row.get(name)) for name in names]) for at, row in enumerate(cells, 1))
    has_names = bool(records) and isinstance(records[0], dict)
    options = replace(options, separator=None, sheet=None, header=None)
    return Grid(rows, options, len(records), names if has_names else ())


def _records(document: Any) -> list[Any]:
    """A list is the records. An object holds such a list, or holds the columns."""
    if isinstance(document, list):
        return document
    parts = {key: part for key, part in document.items() if part and isinstance(part, dict | list)}
    lists = [p for p in parts.values() if isinstance(p, list) and isinstance(p[0], dict | list)]
    if lists and isinstance(names := document.get("columns"), list):  # pandas' "split".
        return [names, *lists[-1]]
    if lists:
        return max(lists, key=len)
    rows: dict[Any, dict[str, Any]] = {}
    for name, part in parts.items():
        for row, value in _items(part):
            rows.setdefault(row, {})[name] = value
    return list(rows.values())


def _items(part: dict[str, Any] | list[Any]) -> Iterable[tuple[Any, Any]]:
    return part.items() if isinstance(part, dict) else enumerate(part)


def _fields(value: Any, path: str = "", depth: int = 0) -> Iterator[tuple[str, Any]]:
    """A record's values by name. {"at": {"x": 1}} has `at.x`, and {"at": [1]} has `at.0`."""
    if depth > 9 or not isinstance(value, dict | list):
        yield path[1:], value
        return
    checkpoint()
    for key, inner in _items(value):
        yield from _fields(inner, f"{path}.{key}", depth + 1)
