"""What the commands `run`, `study` and `list` do, once their flags are parsed."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from centroidlab.algorithms import feature_pairs, restarts, sweep_k
from centroidlab.algorithms.stepping.preparation import sample_for
from centroidlab.resources.experiment import choices, comparison
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.report import exports, printout, study_report
from centroidlab.resources.report.worksheet import worksheets_text


@dataclass(frozen=True)
class Output:
    """What a command was asked to give."""

    json: bool = False
    worksheet: bool = False
    files: Sequence[Path] = ()
    size: tuple[int, int] | None = None
    figures: Path | None = None
    """A folder for each iteration's picture."""


Draw = Callable[[Experiment, Output], None]
"""Writes the files that are pictures. It needs Qt, so it is handed in."""


def print_run(experiment: Experiment, output: Output, draw: Draw) -> None:
    experiment = experiment.at(END)
    for path in output.files:
        exports.check_export(experiment, path)
    run = experiment.run()
    state = run.finish()
    drawn = [path for path in output.files if exports.needs_drawing(experiment, path)]
    for path in output.files:
        if path not in drawn:
            exports.write_undrawn(experiment, state, tuple(run.steps), path)
    if drawn or output.figures:
        draw(experiment, replace(output, files=drawn))
    if output.json:
        print(printout.as_json(printout.run_record(run)))
        return
    for worksheet in worksheets_text(run) if output.worksheet else ():
        print(worksheet)
    print(printout.run_text(state, run.steps, choices.shows_majority_scores(experiment)))


def print_study(
    experiment: Experiment, kind: str, runs: int | None, k_max: int, output: Output, draw: Draw
) -> None:
    data, settings = experiment.dataset, experiment.settings
    runs = (5 if kind == "k" else 100) if runs is None else runs
    for path in output.files:
        exports.check_export(experiment, path, exports.STILLS)
    if kind == "k":
        results = list(sweep_k(data, settings, k_max=k_max, runs=runs))
    elif kind == "pairs":
        results = list(feature_pairs(data, settings))
    else:
        results = list(restarts(data, settings, runs=runs))
    if output.files:
        draw(comparison.as_study(experiment, kind, runs, k_max), output)
    if output.json:
        print(printout.as_json(study_report.study_record(results, kind)))
    else:
        print(study_report.study_text(results, kind, runs, len(sample_for(data, settings))))


def print_catalogue(catalogue: dict[str, dict[str, str]]) -> None:
    groups = (
        f"{title}\n{printout.aligned(names.items(), left=2)}" for title, names in catalogue.items()
    )
    print("\n\n".join(groups))


def print_error(message: str) -> None:
    print(f"centroidlab: {message}", file=sys.stderr)
