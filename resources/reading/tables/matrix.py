"""Recognises a distance matrix: a square or a triangle, with or without its names and diagonal."""

import csv
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

import numpy as np

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.matrix import from_distances
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.tables.cells import is_missing, parsed, tidy
from centroidlab.resources.reading.tables.grid import LONGEST_CELL, check_names

Cells = Sequence[Sequence[str]]
SPARE_LINES = 5
"""For titles and names, above a matrix."""
_UNCLEAR_MARK = N_(
    "“{value}” may have a decimal mark or a thousands separator. Set the decimal mark (--decimal)."
)


def is_wanted(options: ReadOptions) -> bool:
    return not options.roles if options.matrix is None else options.matrix


def in_text(text: str, options: ReadOptions) -> Dataset | None:
    """A triangle's lines differ in length, which hides its separator, so each is tried."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("# ")]
    if not (lines and len(lines) - SPARE_LINES <= max(map(len, lines)) <= LONGEST_CELL):
        return None
    for mark in options.separator or "\t;|, ":
        if mark != " " and abs(len(lines) - max(line.count(mark) for line in lines)) > SPARE_LINES:
            continue
        splits: list[Cells] = [list(csv.reader(lines, delimiter=mark, skipinitialspace=True))]
        if mark == " ":  # Aligned text may have single spaces in its names.
            splits.append([re.split(r"\s{2,}", line.strip()) for line in lines])
        for rows in splits:
            cells = [row[mark == "|" and not row[0] :] for row in rows]
            if found := in_cells(cells, replace(options, separator=mark)):
                return found
    return None


def in_cells(cells: Cells, options: ReadOptions) -> Dataset | None:
    if abs(len(cells) - max(map(len, cells), default=0)) > SPARE_LINES + 1:
        return None
    rows = [row for row in cells if not all(map(is_missing, row))]
    # Of the lines at the top that hold no numbers, the last may name the columns.
    top = next((at for at, row in enumerate(rows) if any(map(parsed, row))), len(rows))
    headings: list[tuple[Sequence[str], Cells]] = [(rows[top - 1] if top else [], rows[top:])]
    if top < len(rows) and _are_names([cell for cell in rows[top] if parsed(cell)]):
        headings.append((rows[top], rows[top + 1 :]))
    for (header, body), is_named in product(headings, (True, False)):
        names = [tidy(row[0]) for row in body] * is_named
        is_numbered = any(map(parsed, names))
        if not _are_names(names) or (is_numbered and not header and _is_triangle(body)):
            continue
        numbers = [row[is_named:] for row in body]
        for values in _readings(numbers, options):
            if found := _matrix(values, names, [tidy(cell) for cell in header], options):
                _check_notation([cell.strip() for row in numbers for cell in row], options)
                return found
    return None


def in_table(table: Dataset, options: ReadOptions) -> Dataset | None:
    """An array, or a table so large that it has been read the quick way."""
    if table.distances is not None:
        return table
    height, width = table.values.shape
    if not is_wanted(options) or width < 2 or abs(height - width) > 1:
        return None
    texts = [[*map(text.at, range(len(table.values)))] for text in table.texts.values()]
    names = next((each for each in texts if _are_names(each)), [])
    header = [name for name in table.columns if not re.fullmatch(r"x\d+", name)]  # Not made up.
    found = _matrix(table.values.astype(float), names, header, options)
    if found is None and _are_names(ids := [f"{value:.15g}" for value in table.values[:, 0]]):
        return _matrix(table.values[:, 1:].astype(float), ids, header, options)
    return found


def as_table(found: Dataset) -> Dataset:
    """With its distances as columns, for a preview."""
    assert found.distances is not None
    rows, names = range(len(found.values)), found.texts.get("name")
    columns = tuple(f"→ {names.at(row) if names else row + 1}" for row in rows)
    header = (*found.texts, *columns)
    return replace(found, values=found.distances, columns=columns, header=header, clustered=columns)


def refusal() -> InputError:
    return InputError(
        N_(
            "It is not a distance matrix: a symmetric square or a triangle of numbers, with at "
            "least three rows, whose diagonal is zero, empty or left out."
        )
    )


def _are_names(cells: Sequence[str]) -> bool:
    """Words that all differ, or numbers that count up."""
    if cells and all(cell.strip().isdecimal() and len(cell) < 10 for cell in cells):
        return all(int(b) - int(a) == 1 for a, b in pairwise(cells))
    return len(set(cells)) == len(cells) and all(cell and not parsed(cell) for cell in cells)


def _is_triangle(rows: Cells) -> bool:
    """Even with no cell set aside as a name."""
    return all(len(row) == at for at, row in enumerate(rows, 1))


def _readings(rows: Cells, options: ReadOptions) -> Iterator[Floats]:
    """The numbers, with NaN for none, by each decimal mark that can read them all."""
    for decimal in options.decimal or ".,":
        values = np.full((len(rows), max(map(len, rows), default=0)), np.nan)
        for i, j in ((i, j) for i, row in enumerate(rows) for j in range(len(row))):
            if found := parsed(rows[i][j], decimal):
                values[i, j] = found[0]
            elif not (is_missing(rows[i][j]) or rows[i][j].strip() in options.missing):
                break
        else:
            yield values


def _check_notation(cells: list[str], options: ReadOptions) -> None:
    """Refuses mixed units, and what can mean two things: 1,650, or 1.650 beside 850."""
    if len(units := {found[1] for found in map(parsed, cells) if found} - {""}) > 1:
        template = N_("Its distances mix units: {units}. Write them all in one.")
        raise InputError(template, units=listed(sorted(units)))
    if options.decimal or options.separator == ",":
        return
    unclear = []
    for cell in cells:
        if (point := parsed(cell, ".")) != (comma := parsed(cell, ",")):
            if not (point and comma):
                return  # This cell settles it.
            unclear.append(cell)
    has_whole = options.separator == ";" or any(re.fullmatch(r"\d\d\d?", cell) for cell in cells)
    if unclear and ("," in unclear[0] or has_whole):
        raise InputError(_UNCLEAR_MARK, value=unclear[0])


def _square(values: Floats) -> Floats | None:
    """The whole table, from the values in each line. How many they are shows the shape."""
    is_known = ~np.isnan(values)
    counts, flat = np.trim_zeros(is_known.sum(axis=1)), values[is_known]
    n = len(counts)
    if n < 2 or n < len(values) - 1:
        return None
    if (counts == n).all():
        table = flat.reshape(n, n)
        is_half = np.count_nonzero(table) == n * (n - 1) // 2  # Zeros may fill the other half.
        is_half &= n > 3 and not (np.triu(table).any() and np.tril(table).any())
        return table + table.T if is_half else table
    if (counts == n - 1).all() and np.array_equal(is_known[:, :n], 1 - np.eye(n)):
        return np.where(is_known, values, 0)[:, :n]
    is_lower = bool(counts[0] == 1)
    if not np.array_equal(counts if is_lower else counts[::-1], np.arange(1, n + 1)):
        return None
    ends = counts.cumsum()
    has_diagonal = not flat[ends - 1 if is_lower else ends - counts].any()
    skip = int(not has_diagonal)
    table = np.zeros((n + skip, n + skip))
    table[np.tril_indices(n + skip, -skip) if is_lower else np.triu_indices(n + skip, skip)] = flat
    return table + table.T


def _by_names(values: Floats, names: list[str], header: list[str]) -> Floats | None:
    """A square with the same names on both edges. Its columns may be in another order, and a
    cell or two may be missing, which the other half then supplies.
    """
    n, gaps = len(names), np.count_nonzero(np.isnan(values))
    if values.shape != (n, n) or sorted(header[-n:]) != sorted(names) or gaps >= n:
        return None
    table = values[:, [header[-n:].index(name) for name in names]]
    np.fill_diagonal(table, np.nan_to_num(table.diagonal()))
    return None if not gaps and header[-n:] == names else np.where(np.isnan(table), table.T, table)


def _may_be_a_table(values: Floats, table: Floats, names: list[str], header: list[str]) -> bool:
    """Whether an ordinary table could have this shape by chance, and no names say otherwise."""
    n, shared = len(table), set(names) & set(header)
    if np.isin(table, (0, 1)).all():
        return not shared
    if np.count_nonzero(values == 0) >= n:  # The diagonal is there, which chance seldom does.
        return False
    if (table.diagonal(1) == 1).all() and abs(table).max() == 1:
        return True  # Half a table of correlations.
    if names and len(header) > 1:
        # With the same n − 1 names on both edges, the diagonal is there and is not 0.
        return not shared or len(shared) == len(header) == n - 1
    return len(header) == n - 1 or (len(values) == 2 and not names and not np.isnan(values[0, -1]))


def _matrix(
    values: Floats, names: list[str], header: list[str], options: ReadOptions
) -> Dataset | None:
    header = [name for name in header if not is_missing(name)]
    named = _by_names(values, names, header)
    if (table := _square(values) if named is None else named) is None or (n := len(table)) < 3:
        return None
    is_lower = np.count_nonzero(~np.isnan(values[0])) == 1
    if not options.matrix and _may_be_a_table(values, table, names, header):
        return None
    # One with a slip in it is still meant as a matrix, and the slip is reported.
    is_labelled = len(names) == n and sorted(header[-n:]) == sorted(names)
    mirrored = np.isclose(table, table.T, 1e-6, 0) & (table >= 0)
    is_symmetric = mirrored.all() or (n > 3 and np.mean(mirrored[table != 0]) > 0.8)
    slips = np.count_nonzero(abs(table.diagonal()) > 1e-7 * np.nanmax(abs(table)))
    if not (options.matrix or (table.any() and not slips and (is_symmetric or is_labelled))):
        return None
    if len(names) == n - 1:  # A triangle without its diagonal has no line for one of its rows.
        other = [str(1 if is_lower else n), *(name for name in header if name not in names)][-1]
        names = [other, *names] if is_lower else [*names, other]
    names = names[:n] or header[-n:]  # Any further line is a note.
    check_names(names)
    dataset = from_distances(table, names if len(set(names)) == len(names) == n else ())
    return replace(dataset, defaults=Settings("hierarchical", k=2), notices=(Notice("matrix"),))
