"""From a grid to a table: its columns named, and each one read as numbers or as text."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats, frozen
from centroidlab.algorithms.base.problems import Notice
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.resources.reading.cells import is_missing, is_number, number, tidy
from centroidlab.resources.reading.columns import Columns
from centroidlab.resources.reading.grid import Body, Grid
from centroidlab.resources.reading.layout import Layout, is_mostly_numbers, layout_of
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.roles import given_roles, is_label_name, spread

PREVIEW_CELLS = 60_000
_CODE = re.compile(r"0\d+")
_LONG = re.compile(r"\d{16,}")


@dataclass(frozen=True)
class Table:
    """A dataset whose columns have no roles yet, and how it was read."""

    dataset: Dataset
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    lines: tuple[str, ...] = ()
    unnamed: frozenset[str] = frozenset()
    """The columns whose names were made up."""


def table_of(grid: Grid, name: str, is_preview: bool) -> Table:
    layout = layout_of(grid)
    if not is_preview:
        limits.check_size(grid.height - layout.first_line, layout.width)
    is_numeric = [flag for _, flag in grid.declared] or _first_kinds(layout)
    columns = _gather(grid, layout, is_numeric, is_preview)
    names = _names(layout, columns)
    # The first rows can mislead, and the user may know better. Then the rows are read again.
    if (kinds := _final_kinds(grid, columns, names)) != is_numeric:
        del columns
        columns = _gather(grid, layout, kinds, is_preview)

    kept = [column for column, place in enumerate(columns.numeric) if place in names]
    values = columns.values if len(kept) == len(columns.numeric) else columns.values.take(kept, 1)
    dataset = Dataset(
        name,
        frozen(values),
        tuple(names[columns.numeric[column]] for column in kept),
        {names[place]: text for place, text in columns.texts.items() if place in names},
        header=tuple(names.values()),
        notices=(*grid.notices, *layout.notices, *_notices(columns, names)),
    )
    options = replace(grid.options, decimal=columns.body.decimal or ".", header=layout.header.line)
    if grid.declared:
        options = replace(options, decimal=None, header=None)
    unnamed = frozenset(names[place] for place in names if not _given_name(layout, place))
    return Table(dataset, options, grid.sheets, grid.lines, unnamed)


def _gather(grid: Grid, layout: Layout, is_numeric: list[bool], is_preview: bool) -> Columns:
    can_pad = grid.options.separator != " " and not grid.declared
    header = layout.header.cells if not any(map(is_number, layout.header.cells)) else []
    body = Body(layout.first_line, is_numeric, grid.options.decimal, header, can_pad)
    body.skipped += layout.skipped
    return Columns(grid, body, PREVIEW_CELLS if is_preview else None)


def _first_kinds(layout: Layout) -> list[bool]:
    """Whether each column is numeric, by the first rows. An empty one may yet be."""
    kinds = []
    for place in range(layout.width):
        cells = [row.cells[place].strip() for row in layout.sample if place < len(row.cells)]
        is_code = _is_code(cells, _given_name(layout, place))
        kinds.append(all(map(is_missing, cells)) or (is_mostly_numbers(cells) and not is_code))
    return kinds


def _is_code(cells: Sequence[str], name: str) -> bool:
    """Digits that a number would not keep: a postcode's first 0, or the end of a long id."""
    if name.casefold().endswith("id") and any(map(_LONG.fullmatch, cells)):
        return True
    lengths = {len(cell) if cell.isdecimal() else 0 for cell in cells if not is_missing(cell)}
    return len(lengths) == 1 and min(lengths) > 2 and any(map(_CODE.fullmatch, cells))


def _final_kinds(grid: Grid, columns: Columns, names: dict[int, str]) -> list[bool]:
    roles = given_roles(tuple(names.values()), grid.options.roles)
    kinds = list(columns.body.is_numeric)
    for place, name in names.items():
        role, decimal = roles.get(name), columns.body.decimal or "."
        if role == "name":
            kinds[place] = False
        elif place in columns.texts:
            cells = spread(columns.texts[place])
            values = [cell for cell in cells if number(cell, decimal) is not None]
            if role == "cluster":
                kinds[place] = any(map(is_number, cells))
            elif role is None and not grid.declared and not is_label_name(name):
                kinds[place] = 2 * len(values) > len(cells) and is_mostly_numbers(cells)
                kinds[place] &= not _is_code(cells, name)
        elif role != "cluster" and (strays := columns.strays.get(place)):
            found = np.count_nonzero(~np.isnan(columns.values[:, columns.numeric.index(place)]))
            has_more_numbers = bool(found >= len(strays.words))
            kinds[place] = role is None and not is_label_name(name) and has_more_numbers
    return kinds


def _given_name(layout: Layout, place: int) -> str:
    return tidy(layout.header.cells[place]) if layout.header.cells else ""


def _names(layout: Layout, columns: Columns) -> dict[int, str]:
    """A name of its own for each column, other than those with no name and no values."""
    given = {place: _given_name(layout, place) for place in range(layout.width)}
    for column, place in enumerate(columns.numeric):
        is_empty = np.isnan(columns.values[0, column]) and np.isnan(columns.values[:, column]).all()
        if is_empty and not given[place] and place not in columns.strays:
            del given[place]
    numeric = [place for place in columns.numeric if place in given]
    if not layout.header.cells and len(numeric) == 2:
        given |= dict(zip(numeric, "xy", strict=True))
    names: dict[int, str] = {}
    typed, used = set(given.values()), set()
    for position, (place, text) in enumerate(given.items()):
        name = stem = text or (
            "name" if place in columns.texts and not position else f"x{position}"
        )
        copy = 1
        while name in used or (name != text and name in typed):
            copy += 1
            name = f"{stem} {copy}"
        used.add(name)
        names[place] = name
    return names


def _notices(columns: Columns, names: dict[int, str]) -> Iterator[Notice]:
    body = columns.body
    yield from columns.notices
    if body.skipped:
        yield Notice("skipped-lines", {"lines": listed(sorted(body.skipped))})
    if body.short:
        yield Notice("short-lines", {"lines": listed(body.short)})
    yield from _stray_notices(columns, names)
    if _ends_in_sums(columns.values):
        yield Notice("sum-row")


def _stray_notices(columns: Columns, names: dict[int, str]) -> Iterator[Notice]:
    """They carry the words themselves, for `stray_words` to find."""
    places = sorted(columns.strays)
    kept = {names[place]: list(columns.strays[place].words.items()) for place in places}
    for place in places[:5]:
        name, line = names[place], columns.strays[place].first_line
        row, word = kept[name][0]
        first = {"value": word[:40], "column": name, "number": row + 1, "line": line}
        yield Notice("stray", {**first, "count": len(kept[name]), "words": {name: kept.pop(name)}})
    if kept:
        yield Notice("more-strays", {"columns": listed(list(kept)), "words": kept})


def _ends_in_sums(values: Floats) -> bool:
    height, width = values.shape
    if not 3 < height < 100_000:
        return False
    with np.errstate(all="ignore"):
        is_sum = (abs(np.nansum(values[:-1], axis=0) / values[-1] - 1) < 1e-9) & (values[-1] != 1)
    return bool(is_sum.sum() > max(width / 2, 1))
