"""A program that decodes a workbook or a MATLAB file, and writes the result to its output.

It runs as a process of its own, because those libraries cannot be cancelled, and some damaged
files make them abort.
"""

import json
import sys
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from xml.etree import ElementTree

REFUSED = 3
"""The exit status once a library has refused the file. A fault of our own gives 1."""
MOST_COLUMNS = 2**14
"""No spreadsheet program writes more."""
Range = tuple[tuple[int, int], tuple[int, int]]


@contextmanager
def _library() -> Iterator[None]:
    """Put around a library's call, to report its failure as a refusal. Rust's panics are no
    `Exception`.
    """
    try:
        yield
    except BaseException as error:
        print(f"\n{type(error).__name__}: {str(error)[:200]!r}", file=sys.stderr)
        sys.exit(REFUSED)


def workbook(path: str, name: str | None) -> None:
    """A line of JSON for each row of a sheet; or, with no name, for each sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with _library():
        try:
            book = CalamineWorkbook.from_filelike(sys.stdin.buffer)  # Goes by the content.
        except CalamineError:
            book = CalamineWorkbook.from_path(path)  # Goes by the suffix, and names the cause.
    if name is None:
        for entry in book.sheets_metadata:
            if entry.typ == SheetTypeEnum.WorkSheet:
                print(json.dumps([entry.name, entry.visible == SheetVisibleEnum.Visible]))
        return
    with _library():
        is_ods = zipfile.is_zipfile(path) and "content.xml" in zipfile.ZipFile(path).namelist()
        sheet = book.get_sheet_by_name(name, load_merged_cells=not is_ods)
        if sheet.total_width >= MOST_COLUMNS:
            raise ValueError(f"{sheet.total_width + 1:,} columns")
        rows = sheet.iter_rows() if sheet.start else ()
        merged = sorted(_ods_merged(path, name) if is_ods else sheet.merged_cell_ranges)
    encode = json.JSONEncoder(default=str).encode  # Dates and times become text.
    left, filling = sheet.start[1] if sheet.start else 0, list[tuple[int, range, Any]]()
    merged.reverse()
    for place, row in enumerate(rows):
        while merged and merged[-1][0][0] <= place:
            (_, first), (bottom, last) = merged.pop()
            if first >= left and (columns := range(len(row))[first - left : last - left + 1]):
                filling.append((bottom, columns, row[columns[0]]))
        filling = [each for each in filling if each[0] >= place]
        for _, columns, value in filling:
            row[columns.start : columns.stop] = [value] * len(columns)
        sys.stdout.write(encode(row if row.count("") < len(row) else [""]) + "\n")


def _ods_merged(path: str, name: str) -> Iterator[Range]:
    """Calamine does not read OpenDocument's merged cells."""
    key, row, column, sheet = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}", 0, 0, None
    with zipfile.ZipFile(path).open("content.xml") as file:
        for event, node in ElementTree.iterparse(file, ("start", "end")):
            kinds = ("rows-spanned", "columns-spanned", "rows-repeated", "columns-repeated")
            high, wide, rows, columns = (int(node.get(f"{key}number-{kind}", 1)) for kind in kinds)
            if (event, node.tag) == ("start", f"{key}table"):
                sheet, row = node.get(f"{key}name"), 0
            elif (event, node.tag) == ("end", f"{key}table-row"):
                row, column = row + rows, 0
                node.clear()
            elif event == "end" and node.tag.endswith("table-cell"):
                if sheet == name and high * wide > 1:
                    yield (row, column), (row + high - 1, column + wide - 1)
                column += columns


def matlab(path: str, most_values: int) -> None:
    """The file's arrays of numbers and of text, as an .npz."""
    import numpy as np
    from scipy import io

    with _library(), warnings.catch_warnings(action="ignore"):
        if sum(np.prod(shape, dtype=float) for _, shape, _ in io.whosmat(path)) > most_values:
            raise MemoryError
        found = io.loadmat(path, squeeze_me=True)
        arrays = {name: a.toarray() if hasattr(a, "toarray") else a for name, a in found.items()}
    for name, array in list(arrays.items()):
        if getattr(array, "dtype", None) == "O" and all(isinstance(v, str) for v in array.flat):
            arrays[name] = array.astype(str)  # A cell array of class names.
        elif not isinstance(array, np.ndarray) or array.dtype.hasobject:
            del arrays[name]
    with zipfile.ZipFile(sys.stdout.buffer, "w") as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array)


if __name__ == "__main__":
    job, *arguments = json.loads(sys.argv[1])
    globals()[job](*arguments)
