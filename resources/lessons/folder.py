"""A lesson reads only from its own folder and below.

It may come from anyone, and an export would carry whatever file it had named.
"""

import os
from collections.abc import Iterator
from pathlib import Path

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.reading.refusals import naming


def file_within(folder: Path, name: str) -> Path:
    """The path of a lesson's data, if all that would be read for it lies within the folder."""
    folder = folder.absolute()
    path, home = folder / name, os.path.realpath(folder)
    # The drive is compared first: on Windows, merely resolving \\host\file would call that host.
    with naming(path.name):
        is_inside = path.anchor == folder.anchor and all(
            Path(os.path.realpath(each)).is_relative_to(home) for each in _read_for(path)
        )
    if not is_inside:
        raise InputError(
            N_(
                "“{name}” leads outside the lesson's folder, where a lesson may not read. "
                "Move the file itself beside the lesson, and name it there."
            ),
            name=name,
        )
    return path


def _read_for(path: Path) -> Iterator[Path]:
    """The path, and all else that a reader may open for it. A folder comes before its content."""
    yield path
    # IDX images and labels are two files, whose names differ in that word.
    for word, other in (("images", "labels"), ("labels", "images")):
        if word in path.name and path.is_file():
            yield from (each for each in path.parent.glob(f"*{other}*") if each.is_file())
    seen = set()
    for parent, folders, files in os.walk(path, followlinks=True):
        checkpoint()
        is_new = (real := os.path.realpath(parent)) not in seen  # A link may lead in a circle.
        seen.add(real)
        folders[:] = (name for name in folders if is_new and not name.startswith("."))
        entries = (Path(parent, name) for name in (*folders, *files) if not name.startswith("."))
        yield from (each for each in entries if each.is_symlink() or each.name in folders)
