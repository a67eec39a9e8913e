"""A sheet of an Excel or OpenDocument workbook as a grid."""

import json
import subprocess
import sys
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.resources.reading.cells import cell_of, is_number
from centroidlab.resources.reading.grid import Grid, Row
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.refusals import damaged, decoding

DECODER = Path(__file__).with_name("workbook.py")


def sheet_grid(path: Path, options: ReadOptions) -> Grid:
    _check_archive(path)
    is_visible: dict[str, bool] = dict(map(json.loads, _decoded(path, None)))
    name, lines = _chosen_sheet(path, is_visible, options)
    others = [other for other in is_visible if other != name]
    tell = others and options.sheet is None
    return Grid(
        lambda: _rows(lines),
        len(lines),
        replace(options, separator=None, encoding=None, sheet=name),
        tuple("\t".join(row.cells) for row in islice(_rows(lines), 100)),
        tuple(is_visible),
        (Notice("sheet", {"sheet": name, "others": listed(others)}),) if tell else (),
    )


def _check_archive(path: Path) -> None:
    if zipfile.is_zipfile(path):
        with decoding(), zipfile.ZipFile(path) as archive:
            names = archive.namelist()
        if "content.xml" not in names and not any(name.startswith("xl/") for name in names):
            raise InputError(N_("It is an archive or a document, not a workbook. Unpack it first."))


def _chosen_sheet(
    path: Path, is_visible: dict[str, bool], options: ReadOptions
) -> tuple[str, list[str]]:
    """Unless one is asked for, the first visible sheet with rows of numbers."""
    names = list(is_visible)
    if not names:
        raise InputError(N_("It holds no rows of data."))
    if (wanted := options.sheet_among(names)) is not None:
        return wanted, _decoded(path, wanted)
    for name in filter(is_visible.get, names):
        lines = _decoded(path, name)
        rows = islice((row for row in _rows(lines) if not row.is_blank), 100)
        has_numbers = [any(map(is_number, row.cells)) for row in rows]
        if len(names) == 1 or sum(has_numbers) >= max(2, len(has_numbers) / 3):
            return name, lines
    return names[0], _decoded(path, names[0])


def _rows(lines: list[str]) -> Iterator[Row]:
    for line, values in enumerate(map(json.loads, lines), 1):
        yield Row(line, [cell_of(value) for value in values])


def _decoded(path: Path, sheet: str | None) -> list[str]:
    """The lines that `workbook.py` prints."""
    request, pipe = json.dumps([str(path), sheet]), subprocess.PIPE
    command = [sys.executable, "-P", str(DECODER), request]
    with (
        path.open("rb") as file,
        subprocess.Popen(command, stdin=file, stdout=pipe, stderr=pipe) as process,
    ):
        try:
            printed, complaint = _output(process)
        finally:
            process.kill()
    if process.returncode:
        raise _refusal(process.returncode, complaint.decode(errors="replace"))
    return printed.decode().splitlines()


def _output(process: "subprocess.Popen[bytes]") -> tuple[bytes, bytes]:
    while True:
        checkpoint()
        with suppress(subprocess.TimeoutExpired):
            return process.communicate(timeout=0.1)


def _refusal(status: int, traceback: str) -> InputError:
    """An exception ends the decoder with status 1, and an abort with another."""
    kind, _, detail = traceback.strip().rpartition("\n")[2].partition(": ")
    if kind.endswith("PasswordError"):
        return InputError(N_("It has a password. Save a copy without one."))
    if status != 1 or kind == "MemoryError" or detail.startswith("Cell limit"):
        # A sheet is loaded as one full rectangle.
        return InputError(
            N_(
                "It is damaged, or a sheet is too large to load. If a cell far from the table has "
                "a value, clear it."
            )
        )
    return damaged(detail or kind)
