"""Which files an export makes, and those of them that need no drawing."""

import os
import re
from collections.abc import Collection
from pathlib import Path

from centroidlab.algorithms import InputError, State, Step
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.stepping.preparation import sample_for
from centroidlab.resources.experiment.experiment import Experiment, is_saved_file
from centroidlab.resources.report import csv_export
from centroidlab.resources.report.photos import is_reduction, write_reduced

KINDS = {
    ".png": N_("Picture (PNG)"),
    ".svg": N_("Scalable picture (SVG)"),
    ".gif": N_("Animation of the run (GIF)"),
    ".pdf": N_("A page for each step (PDF)"),
    ".csv": N_("Rows with their clusters, the trace and the centres (CSV)"),
    ".clab": N_("The whole experiment (.clab)"),
}
STILLS = (".png", ".svg")


def files_of(path: Path) -> list[Path]:
    """A table goes out as three: the rows, and beside them the trace and the centres."""
    parts = ("trace", "centres") if path.suffix.lower() == ".csv" else ()
    return [path, *(path.with_stem(f"{path.stem}-{part}") for part in parts)]


def check_export(experiment: Experiment, path: Path, kinds: Collection[str] = KINDS) -> None:
    """Refuse, before any work is done, an export that could not or must not be written."""
    if path.suffix.lower() not in kinds:
        raise InputError(
            N_("Cannot export “{file}”: its name must end in one of {kinds}."),
            file=path.name,
            kinds=", ".join(kinds),
        )
    source = experiment.origin and experiment.origin.source
    for file in files_of(path):
        if isinstance(source, Path) and _is_part_of(file, source):
            raise InputError(
                N_("Cannot export “{file}”: the data was read from that file."), file=file.name
            )
        # Whoever names a table that exists means to replace it, and the two beside it.
        if os.path.lexists(file) and not os.path.lexists(path):
            raise InputError(
                N_("Cannot export “{file}”: it would replace “{other}”. Choose another name."),
                file=path.name,
                other=file.name,
            )


def _is_part_of(file: Path, source: Path) -> bool:
    """Whether a file is the source itself, or is among the images in a source folder."""
    try:
        real = file.resolve(strict=True)
        # Not by name, as macOS and Windows take two spellings for one.
        return any(each.samefile(source) for each in (real, *real.parents))
    except (OSError, RuntimeError):  # The second is for a loop of links, before Python 3.13.
        return False


def needs_drawing(experiment: Experiment, path: Path) -> bool:
    """A photo's PNG is the reduced photo itself, rather than a picture of the window's."""
    kind, is_run = path.suffix.lower(), experiment.view.tab == "run"
    is_photo = kind == ".png" and is_run and experiment.dataset.photo is not None
    is_photo = is_photo and is_reduction(sample_for(*experiment.run_key))
    return kind not in (".csv", ".clab") and not is_photo


def write_experiment(experiment: Experiment, path: Path) -> None:
    from centroidlab.resources.experiment.saved import save  # Not needed for a launch.

    save(experiment, path)


def write_undrawn(
    experiment: Experiment, state: State, steps: tuple[Step, ...], path: Path
) -> None:
    if is_saved_file(path):
        write_experiment(experiment.at(state.position), path)
    elif path.suffix.lower() == ".png":
        write_reduced(state, path)
    else:
        csv_export.write_tables(state, steps, files_of(path))


def typed_size(text: str) -> tuple[int, int]:
    """`1920x1080`, or a width alone for the same shape."""
    match = re.fullmatch(r"(\d{1,6})(?:\s*[x×]\s*(\d{1,6}))?", text.strip().lower())
    width = int(match[1]) if match else 0
    height = int(match[2]) if match and match[2] else round(width * 9 / 16)
    if not (160 <= width <= 8000 and 90 <= height <= 8000 and 0.4 <= width / height <= 3):
        raise InputError(
            N_("“{text}” is not a picture size. Give one such as 1920x1080, up to 8000 a side."),
            text=text[:60],
        )
    return width, height
