"""Which files an export makes, and those of them that need no drawing."""

import os
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from centroidlab.algorithms import InputError, State, Step
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.stepping.preparation import sample_for
from centroidlab.resources.experiment.comparison import LETTERS
from centroidlab.resources.experiment.experiment import Experiment, is_saved_file
from centroidlab.resources.report import csv_export
from centroidlab.resources.report.figure import Figure
from centroidlab.resources.report.photos import is_reduction, write_reduced

KINDS = {
    ".png": N_("Picture (PNG)"),
    ".svg": N_("Scalable picture (SVG)"),
    ".gif": N_("Animation of the run (GIF)"),
    ".pdf": N_("A page for each step (PDF)"),
    ".html": N_("Web page that plays the steps (HTML)"),
    ".csv": N_("Rows with their clusters, the trace and the centres (CSV)"),
    ".clab": N_("The whole experiment (.clab)"),
}
STILLS = (".png", ".svg")


def files_of(path: Path, runs: int = 1) -> list[Path]:
    """A run's table goes out as three: the rows, and beside them the trace and the centres.

    The further runs of a comparison have three more each, named with their letter.
    """
    if path.suffix.lower() != ".csv" or not runs:
        return [path]
    stems = [path.stem, *(f"{path.stem}-{letter}" for letter in LETTERS[1:runs])]
    return [path.with_stem(stem + part) for stem in stems for part in ("", "-trace", "-centres")]


def check_export(
    experiment: Experiment, files: Sequence[Path], kinds: Collection[str] = KINDS
) -> None:
    """Refuse, before any work is done, an export that could not or must not be written.

    The first of the `files` is the one that the user named.
    """
    path = files[0]
    if path.suffix.lower() not in kinds:
        raise InputError(
            N_("Cannot export “{file}”: its name must end in one of {kinds}."),
            file=path.name,
            kinds=", ".join(kinds),
        )
    if path.suffix.lower() == ".gif" and not has_steps(experiment):
        raise InputError(
            N_("This tab has no steps to animate. Export it as PNG, SVG or PDF, or open a run.")
        )
    source = experiment.origin and experiment.origin.source
    for file in files:
        if isinstance(source, Path) and _is_part_of(file, source):
            raise InputError(
                N_("Cannot export “{file}”: the data was read from that file."), file=file.name
            )


def check_figure(experiment: Experiment, path: Path, figure: Figure) -> None:
    """Refuse a layout or moments that such a file cannot show."""
    kind, is_grid = path.suffix.lower(), figure.layout == "grid"
    if (is_grid or figure.at) and not has_steps(experiment):
        raise InputError(N_("This tab has no steps to choose from. Open a run."))
    if is_grid and kind == ".gif":
        raise InputError(N_("A grid does not move. Export it as PNG, SVG or PDF."))
    if len(figure.at) > 1 and not is_grid and kind in STILLS:
        raise InputError(N_("One picture shows one step. For several, choose the layout “grid”."))


def has_steps(experiment: Experiment) -> bool:
    """Whether the open tab has a timeline."""
    return experiment.view.tab in ("run", "compare", "pairs")


def unnamed_losses(files: Sequence[Path]) -> list[str]:
    """The names of the files that an export would replace, other than the one that was named."""
    return [file.name for file in files[1:] if os.path.lexists(file)]


def _is_part_of(file: Path, source: Path) -> bool:
    """Whether a file is the source itself, or is among the images in a source folder."""
    try:
        real = file.resolve(strict=True)
        # Not by name, as macOS and Windows take two spellings for one.
        return any(each.samefile(source) for each in (real, *real.parents))
    except (OSError, RuntimeError):  # The second is for a loop of links, before Python 3.13.
        return False


def needs_drawing(experiment: Experiment, path: Path, figure: Figure) -> bool:
    """A photo's PNG is the reduced photo itself, unless it is given a layout or a title."""
    kind, is_run = path.suffix.lower(), experiment.view.tab == "run"
    is_photo = kind == ".png" and is_run and experiment.dataset.photo is not None
    is_photo = is_photo and not (figure.layout or figure.title)
    is_photo = is_photo and is_reduction(sample_for(*experiment.run_key))
    return kind not in (".csv", ".clab") and not is_photo


def write_experiment(experiment: Experiment, path: Path) -> None:
    from centroidlab.resources.experiment.saved import save  # Imported late, for a quick launch.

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


def write_compared(
    runs: Sequence[tuple[State, Sequence[Step], tuple[int, ...]]], path: Path
) -> None:
    """The tables of each run: its state, its steps, and its clusters' numbers on screen."""
    files = files_of(path, len(runs))
    for place, (state, steps, numbers) in enumerate(runs):
        csv_export.write_tables(replace(state, ids=numbers), steps, files[3 * place :][:3])
