"""A sheet of an Excel or OpenDocument workbook as a grid."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.resources.reading.notices import others_than
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.refusals import damaged, no_rows
from centroidlab.resources.reading.tables import decoder
from centroidlab.resources.reading.tables.cells import cell_of, is_number
from centroidlab.resources.reading.tables.grid import Grid, Row


def sheet_grid(path: Path, options: ReadOptions) -> Grid:
    """Unless one is asked for, the first visible sheet with rows of numbers."""
    is_visible: dict[str, bool] = dict(map(json.loads, decoded("workbook", path).splitlines()))
    if not (sheets := tuple(is_visible)):
        raise no_rows()
    wanted = options.chosen_among(sheets)
    candidates = [*filter(is_visible.get, sheets), sheets[0]] if wanted is None else [wanted]
    for name in candidates:
        lines = decoded("workbook", path, name).splitlines()
        rows = islice((row for row in _rows(lines) if row.texts), 100)
        has_numbers = [any(map(is_number, row.cells)) for row in rows]
        if len(sheets) == 1 or sum(has_numbers) >= max(2, len(has_numbers) / 3):
            break
    found = replace(options, separator=None, encoding=None, sheet=name)
    notices = others_than([name], sheets) if wanted is None else ()
    return Grid(_rows(lines), found, len(lines), sheets=sheets, notices=notices)


def _rows(lines: list[bytes]) -> Iterator[Row]:
    for line, values in enumerate(map(json.loads, lines), 1):
        yield Row(line, [cell_of(value) for value in values])


def decoded(job: str, path: Path, argument: object = None) -> bytes:
    """What a function of `decoder.py` writes."""
    command = [sys.executable, "-P", decoder.__file__, json.dumps([job, str(path), argument])]
    pipe, output = subprocess.PIPE, None
    with (
        path.open("rb") as file,
        subprocess.Popen(command, stdin=file, stdout=pipe, stderr=pipe) as process,
    ):
        try:
            while output is None:
                checkpoint()
                with suppress(subprocess.TimeoutExpired):
                    output = process.communicate(timeout=0.1)
        finally:
            process.kill()
    if not process.returncode:
        return output[0]
    complaint = output[1].decode(errors="replace").strip()
    kind, _, detail = complaint.rpartition("\n")[2].partition(": ")
    if kind == "PasswordError":
        raise InputError(N_("It has a password. Save a copy without one."))
    if process.returncode == 1 and kind != "MemoryError":
        raise RuntimeError(complaint)
    if process.returncode == decoder.REFUSED and not re.search("MemoryE|Cell limit", complaint):
        raise damaged(detail[1:-1] or kind)
    # It aborted. A sheet is loaded as one full rectangle.
    raise InputError(N_("It is damaged or too large to load. Clear any cell far from the table."))
