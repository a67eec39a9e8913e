"""Weka's ARFF, dense or sparse, as a grid."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.tables.grid import Grid, Row, ragged
from centroidlab.resources.reading.tables.roles import Table

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_VALUE = re.compile(rf"{_QUOTED}|%.*|[^\s,{{}}%]+")
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(\S.*)", re.I)
_WEIGHT = re.compile(r"[,}\s]\{\s*([-+\d.eE]+)\s*\}\s*(%[^'\"]*)?$")
_ANSWERS = ({"0", "1"}, {"true", "false"}, {"yes", "no"})


def is_arff(start: str) -> bool:
    return bool(re.match(r"(?:\s|%.*)*+@relation", start, re.I))


def arff_grid(pieces: Iterable[str], options: ReadOptions) -> Grid:
    lines = enumerate((line.strip() for piece in pieces for line in piece.split("\n")[:-1]), 1)
    names, texts, zeros = list[str](), set[int](), list[str]()
    for line, content in lines:
        if content.lower().startswith("@data") and names:
            options = replace(options, separator=None, decimal=".", header=None, sheet=None)
            return Grid(_rows(lines, zeros), options, 0, [*names, ""], texts)
        if not content or content.lower().startswith(("%", "@relation")):
            continue
        found = _ATTRIBUTE.fullmatch(content)
        if not found or found[2].lower().startswith("relational"):
            raise InputError(N_("Line {line:,} is not a plain ARFF attribute."), line=line)
        is_numeric = found[2].lower().startswith(("numeric", "real", "integer"))
        levels = _values(found[2]) if found[2].startswith("{") else []
        names.append(_unquoted(found[1]))
        if not is_numeric and set(map(str.lower, levels)) not in _ANSWERS:
            texts.add(len(zeros))
        zeros.append("0" if is_numeric else next(iter(levels), ""))  # Where a sparse row omits it.
        limits.check_size(1, len(names))
    raise InputError(N_("It is cut short: it has no @data line."))


def _rows(lines: Iterator[tuple[int, str]], zeros: list[str]) -> Iterator[Row]:
    """Each row's last cell is its weight, if it has one."""
    for line, content in lines:
        weight = _WEIGHT.search(content)
        cells = _values(content[: weight.start()] if weight else content)
        if content.startswith("{"):  # Positions, each followed by its value.
            places, values, cells = cells[::2], cells[1::2], list(zeros)
            for place, value in zip_longest(places, values):
                if value is None or not place.isdecimal() or int(place[:20]) >= len(cells):
                    raise InputError(N_("Line {line:,} is not a sparse ARFF row."), line=line)
                cells[int(place[:20])] = value
        if len(cells) not in (0, len(zeros)):
            raise ragged(Row(line, cells), len(zeros))
        yield Row(line, [*cells, weight[1] if weight and cells else ""])


def _values(content: str) -> list[str]:
    return [_unquoted(value) for value in _VALUE.findall(content) if value[0] != "%"]


def _unquoted(value: str) -> str:
    if value[0] not in "'\"":
        return value
    return re.sub(r"\\(.)", lambda found: " " if found[1] in "nrt" else found[1], value[1:-1])


def with_weights(table: Table) -> Table:
    """The last column, if it is there and has no name, holds the rows' weights."""
    dataset = table.dataset
    if not dataset.columns or (column := dataset.columns[-1]) not in table.unnamed:
        return table
    weights = np.nan_to_num(dataset.values[:, -1], nan=1, posinf=0)
    is_usable = (weights % 1 == 0).all() and 1 <= weights.min() <= weights.max() <= 10_000
    notice = Notice("weights" if is_usable else "odd-weights", {"column": column})
    counts = frozen(weights.astype(np.int64)) if is_usable else None
    return table._replace(
        dataset=replace(dataset, weights=counts, notices=(*dataset.notices, notice)),
        options=replace(table.options, roles=((column, "ignore"), *table.options.roles)),
    )
