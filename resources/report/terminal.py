"""What the commands `run`, `study` and `list` do, once their flags are parsed."""

import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from centroidlab.algorithms import InputError, Result, Run
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.stepping.preparation import sample_for
from centroidlab.resources.experiment import choices
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.experiment.moments import position_of
from centroidlab.resources.experiment.study import Study
from centroidlab.resources.report import exports, printout, study_report
from centroidlab.resources.report.figure import Figure
from centroidlab.resources.report.printable import escaped, one_line
from centroidlab.resources.report.worksheet import worksheets_text


@dataclass(frozen=True)
class Output:
    """What a command was asked to give."""

    json: bool = False
    worksheet: bool = False
    files: Sequence[Path] = ()
    figure: Figure = field(default_factory=Figure)
    figures: Path | None = None
    """A folder for each iteration's picture."""


Computed = tuple[Run, list[Result]]
"""What drawing has computed: the main run, perhaps not to its end, and a study's results."""

Draw = Callable[..., Computed]
"""`gui.headless.save_pictures`. It needs Qt, so it is handed in."""


def print_run(experiment: Experiment, output: Output, draw: Draw) -> None:
    if experiment.view.tab == "draw":
        experiment = experiment.viewed(tab="run")
    experiment, figure = experiment.at(END), output.figure
    for path in output.files:
        files = exports.files_of(path)
        exports.check_export(experiment, files)
        exports.check_figure(experiment, path, figure)
        # Whoever names a table that exists means to replace it, and the two beside it.
        if (lost := exports.unnamed_losses(files)) and not os.path.lexists(path):
            text = N_("Cannot export “{file}”: it would replace “{other}”. Choose another name.")
            raise InputError(text, file=path.name, other=lost[0])
    drawn = [path for path in output.files if exports.needs_drawing(experiment, path, figure)]
    if drawn or output.figures:
        run, _results = draw(experiment, replace(output, files=drawn))
    else:
        run = experiment.run()
    state, steps = run.finish(), tuple(run.steps)
    for path in output.files:
        if path not in drawn:
            chosen = run.at(position_of(run, figure.at[-1])) if figure.at else state
            exports.write_undrawn(experiment, chosen, steps, path)
    if output.json:
        _print(printout.as_json(printout.run_record(state, steps)))
        return
    if output.worksheet:
        for worksheet in worksheets_text(run):
            _print(worksheet)
    _print(printout.run_text(state, steps, choices.shows_majority_scores(experiment)))


def print_study(
    experiment: Experiment, kind: str, runs: int | None, k_max: int, output: Output, draw: Draw
) -> None:
    for path in output.files:
        exports.check_export(experiment, [path], exports.STILLS)
    runs = (5 if kind == "k" else 100) if runs is None else runs
    study = Study(kind, experiment.dataset, experiment.settings, runs, k_max)
    data = sample_for(study.dataset, study.settings)
    if output.files:
        shown = experiment.viewed(tab=kind, paired=data.columns).at(END if kind == "pairs" else 0)
        _run, results = draw(shown, output, study)
    else:
        results = list(study.results())
    if output.json:
        _print(printout.as_json(study_report.study_record(study, results, data)))
    else:
        _print(study_report.study_text(study, results, data))


def print_catalogue(catalogue: dict[str, dict[str, str]]) -> None:
    groups = (
        f"{title}\n{printout.aligned(names.items(), left=2)}" for title, names in catalogue.items()
    )
    _print("\n\n".join(groups))


def print_error(message: str) -> None:
    print(f"centroidlab: {one_line(message)}", file=sys.stderr)


def _print(text: str) -> None:
    """All output passes here, so no name can give the terminal a command."""
    print(escaped(text))
