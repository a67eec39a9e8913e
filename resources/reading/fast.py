"""The ordinary stretches of a large CSV, through Arrow's parser.

It is only a shortcut. Whatever is out of the ordinary, such as a stray word or a ragged row, is
declined here and read cell by cell, with the same result for the rest.
"""

from itertools import compress
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from pyarrow import csv

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.chunks import thread_count
from centroidlab.resources.reading.cells import USUAL_MARKS
from centroidlab.resources.reading.grid import Body, Parsed
from centroidlab.resources.reading.separators import Dialect


def parsed(piece: str, line: int, dialect: Dialect, body: Body) -> Parsed | None:
    mark, is_quoted = dialect.separator, '"' in piece
    if dialect.wide_gaps or not mark.isascii() or not any(body.is_numeric):
        return None
    if is_quoted and (piece.count('"') % 2 or (mark != " " and f'{mark} "' in piece)):
        return None
    if mark == " ":
        piece = "\n".join(map(" ".join, map(str.split, piece.split("\n"))))
    try:
        table = _table(piece.encode(), mark, body)
    except (pa.ArrowInvalid, UnicodeError):
        return None
    if is_quoted and table.num_rows != piece.removesuffix("\n").count("\n") + 1:
        return None

    columns = [column.combine_chunks() for column in table.columns]
    numeric = list(compress(columns, body.is_numeric))
    values = np.column_stack([_numbers(column) for column in numeric])
    texts = {place: _text(columns[place]) for place, flag in enumerate(body.is_numeric) if not flag}
    has_no_number = numeric[0].null_count and np.isnan(values).all(axis=1).any()
    if has_no_number and all(not all(map(str.strip, cells)) for cells, _ in texts.values()):
        return None  # There may be a blank row.
    return Parsed(range(line, line + table.num_rows), values, texts)


def _table(data: bytes, separator: str, body: Body) -> pa.Table:
    # Until the decimal mark is known, only whole numbers are beyond doubt.
    number = pa.float64() if body.decimal else pa.int64()
    text = pa.dictionary(pa.int32(), pa.string())
    types = {str(place): number if flag else text for place, flag in enumerate(body.is_numeric)}
    block_size = max(2**19, 500 * body.width)
    return csv.read_csv(
        pa.py_buffer(data),
        csv.ReadOptions(
            column_names=list(types), use_threads=thread_count() > 1, block_size=block_size
        ),
        csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        csv.ConvertOptions(
            column_types=types, null_values=USUAL_MARKS, decimal_point=body.decimal or "."
        ),
    )


def _numbers(column: pa.Array) -> Floats:
    values = _data(column, np.float64 if column.type == pa.float64() else np.int64)
    if not column.null_count:
        return values.astype(np.float64, copy=False)
    is_present = np.unpackbits(np.frombuffer(column.buffers()[0], np.uint8), bitorder="little")
    return np.where(is_present[: len(values)], values, np.nan)


def _text(column: pa.Array) -> tuple[list[str], Ints]:
    return column.dictionary.to_pylist(), _data(column.indices, np.int32)


def _data(column: pa.Array, dtype: type[np.generic]) -> NDArray[Any]:
    """Arrow's own `to_numpy` would first import pandas, where that is installed."""
    return np.frombuffer(column.buffers()[1], dtype, len(column))
