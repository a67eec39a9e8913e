"""A run for the terminal and the log: as text to read, or as JSON."""

import json
from collections.abc import Iterable, Sequence
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from centroidlab.algorithms import Method, Sample, Settings, State, Step
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _, in_english, ngettext
from centroidlab.algorithms.base.settings import setting_names
from centroidlab.algorithms.evaluation.scores import Scores, score_named
from centroidlab.resources.report import sentences
from centroidlab.resources.report.names import SCORES, describe, term_of, written
from centroidlab.resources.report.printable import escaped, one_line


def aligned(rows: Iterable[Sequence[object]], left: int = 0) -> str:
    """A table in plain text. The first `left` columns are set left, and the others right."""
    cells = [[escaped(" ".join(str(cell).split())) for cell in row] for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - _width(cell))
        return cell + space if column < left else space + cell

    return "\n".join("  ".join(map(padded, range(len(row)), row)).rstrip() for row in cells)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(letter) in "WF" else 1 for letter in text)


def as_json(value: object) -> str:
    return json.dumps(value, allow_nan=False)


def settings_record(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in setting_names()}


def data_record(data: Sample) -> dict[str, Any]:
    return {
        "name": data.dataset.name,
        "rows": data.total,
        "columns": data.columns,
        "classes": data.classes,
        "dropped_rows": data.dropped,
        "rows_without_class": data.derived(_without_class),
    }


def _without_class(data: Sample) -> int:
    return int(np.count_nonzero(data.truth == len(data.classes))) if data.classes else 0


def unscored_note(data: Sample, step: Step) -> str:
    """The rows that the scores leave out, or count as wrong because they are in no cluster."""
    count = step.tally.noise if step.tally else 0
    noise = _("In no cluster, so counted as wrong: {count:,}.").format(count=count)
    return f"{no_class_note(data)} {noise * bool(count)}".strip()


def no_class_note(data: Sample) -> str:
    """For wherever scores are shown. Empty if they count every row."""
    count = data.derived(_without_class)
    text = ngettext(
        "{count:,} row has no class, so no score counts it.",
        "{count:,} rows have no class, so no score counts them.",
        count,
    )
    return text.format(count=count) if count else ""


def run_record(state: State, steps: Sequence[Step]) -> dict[str, Any]:
    """Everything about a finished run, in English."""
    with in_english():
        notices = all_notices(state.method, steps)
    record = {
        "settings": settings_record(state.method.settings),
        "data": data_record(state.method.data),
        "trace": [
            {"iteration": step.iteration, "objective": step.objective, "changed": step.changed}
            | {"lower_bound": _bound_reached(steps, step)}
            | (step.scores.as_dict() if step.scores else {})
            for step in steps
            if step.is_traced
        ],
        "stop": state.stop,
        "clusters": state.ids,
        "centres": None if state.centres is None else state.centres.tolist(),
        "noise": state.tally.noise if state.tally and state.centres is None else None,
        "merges": None,
        "sizes": None if state.sizes is None else state.sizes.tolist(),
        "table": state.scores and state.scores.table.tolist(),
        "right": state.scores and state.scores.right.tolist(),
        "notices": notices,
        "seconds": state.seconds,
    }
    for name, fact in state.facts.items():
        if np.size(fact) <= 1_000_000:
            record[name] = np.asarray(fact).tolist()
    return record


def _bound_reached(steps: Sequence[Step], step: Step) -> float | None:
    """At this line's parameters: where the M-step that made them, if one did, left the bound."""
    before = steps[step.position - 1]
    return (
        before.lower_bound
        if (before.phase, step.phase) == ("update", "assign")
        else step.lower_bound
    )


def all_notices(method: Method, steps: Sequence[Step]) -> list[str]:
    """The data's notices, then the run's. One that repeats is given where it first arose."""
    data = method.data
    first: dict[str, int] = {}
    for step in steps:
        for notice in step.notices:
            first.setdefault(sentences.notice_text(notice, data), step.iteration)
    return [sentences.notice_text(notice, data) for notice in data.notices] + [
        _("{notice} (Iteration {number})").format(notice=text, number=iteration)
        for text, iteration in first.items()
    ]


def run_text(last: State, steps: Sequence[Step], majority: bool = False) -> str:
    """The settings, each iteration, the clusters and the time, up to the state `last`."""
    method, steps = last.method, steps[: last.position + 1]
    shown = ("accuracy", "f_value", *(("majority_accuracy", "majority_f_value") * majority))
    parts = [
        settings_text(method),
        _trace_text(method, steps, shown if method.data.classes else ()),
        sentences.stop_text(method, last),
        _clusters_text(method, last),
        _centres_text(last),
        _scores_text(last.scores),
        no_class_note(method.data),
        "\n".join(map(one_line, all_notices(method, steps))),
        _("Time: {time}").format(time=numbers.duration(last.seconds)),
    ]
    return "\n\n".join(part for part in parts if part)


def settings_text(method: Method) -> str:
    data, settings = method.data, method.settings
    columns = ", ".join(data.columns) if len(data.columns) <= 16 else describe(settings, "columns")
    rows = [(_("Data"), f"{data.dataset.name} · {sentences.data_summary(data)}")]
    unused = ("distance", "scale") * (data.dataset.distances is not None)
    rows += [(_(term_of("sample").name), settings.sample)] * (settings.sample != Settings.sample)
    rows += [(_("Columns"), columns)] * (not unused)
    shared: list[str] = [name for name in ("k", "start", "seed") if name in method.reads]
    shared[2:2] = ["per_class"] * ("start" in shared)
    options = {option.name: option for option in method.options}
    for name in ("algorithm", *shared, "iterations", *options, "scale", "threshold", "classes"):
        value = None if name in unused else getattr(settings, name)
        if value not in (None, ()) and value is not False:
            if name in options and isinstance(value, tuple):
                value = written(options[name], value)
            text = _(method.title) if name == "algorithm" else _plainly(value)
            rows.append((_(term_of(name, settings.algorithm).name), text))
    return aligned(rows, left=2)


def _plainly(value: object) -> str:
    if isinstance(value, tuple):
        return ", ".join(value)
    return _("yes") if value is True else str(value)


def _trace_text(method: Method, steps: Sequence[Step], scores: Sequence[str]) -> str:
    head = [_("Iteration"), _(method.objective_name), _("Changed")]
    rows = [[*head, *(_(SCORES[name].name) for name in scores), _("Time")]]
    for step in steps:
        if step.is_traced:
            rows.append([
                f"{step.iteration}{'*' * (step.phase == 'edit')}",
                numbers.number(step.objective, 6),
                f"{step.changed:,}",
                *(numbers.score(name, score_named(step.scores, name)) for name in scores),
                numbers.duration(step.seconds),
            ])  # fmt: skip
    return aligned(rows if method.objective_name else [[row[0], *row[2:]] for row in rows])


def _clusters_text(method: Method, step: Step) -> str:
    if (tally := step.tally) is None:
        return ""
    rows = [[_("Cluster"), _("Members")]]
    rows += [[str(j), f"{size:,}"] for j, size in zip(step.ids, tally.sizes, strict=True)]
    rows += [[_("Noise"), f"{tally.noise:,}"]] * bool(tally.noise)
    rows.append([_("Total"), f"{method.data.total:,}"])
    if scores := step.scores:
        rows[0] += [_("Right"), _("Accuracy"), "|", *method.data.classes]
        noise = [(0, scores.class_sizes - scores.table.sum(axis=0))] * bool(tally.noise)
        whole = scores.right.sum(), scores.class_sizes
        lines = [*zip(scores.right, scores.table, strict=True), *noise, whole]
        for row, (right, cells) in zip(rows[1:], lines, strict=True):
            share = right / cells.sum() if cells.any() else None
            row += [f"{right:,}", numbers.percent(share), "|", *(f"{cell:,}" for cell in cells)]
    return aligned(rows)


def _scores_text(scores: Scores | None) -> str:
    values = scores.as_dict() if scores else {}
    return aligned([(_(SCORES[n].name), numbers.score(n, v)) for n, v in values.items()], left=1)


def _centres_text(state: State) -> str:
    """The centroids in the data's own units, where they fit on a line."""
    data = state.method.data
    if len(data.columns) > 16 or state.centres is None:
        return ""
    low, high = map(data.own_units, data.extent)
    decimals = [numbers.decimals_for(span, 4) for span in np.where(high > low, high - low, high)]
    rows = [
        [j, *map(numbers.plain, centre, decimals)]
        for j, centre in zip(state.ids, state.centres.tolist(), strict=True)
    ]
    if (places := state.method.centre_rows(state.snapshot)) is None:
        return aligned([[_("Centroid"), *data.columns], *rows])
    named = ([j, data.row_name(row), *rest] for (j, *rest), row in zip(rows, places, strict=True))
    return aligned([[_("Cluster"), _("Row"), *data.columns], *named])
