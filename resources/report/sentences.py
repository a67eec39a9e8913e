"""A run in words. The window, the terminal, JSON and the logs all say what this says."""

import re
from collections.abc import Sequence
from typing import Any

from centroidlab.algorithms import InputError, Method, Notice, Sample, Step
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.resources.reading.notices import NOTICES, listed


def error_text(error: InputError | MemoryError) -> str:
    if isinstance(error, MemoryError):
        return _("There is not enough memory for this. Try fewer rows.")
    values = {
        name: error_text(value) if isinstance(value, InputError) else value
        for name, value in error.values.items()
    }
    if "kind" in values:
        values["kind"] = _(str(values["kind"]))
    return _(error.template).format(**values)


def without_flags(text: str) -> str:
    """The window has controls where a message names flags, as in `(--sheet)`."""
    return re.sub(r" ?[(（]--[^)）]*[)）]", "", text)


def notice_text(notice: Notice, data: Sample) -> str:
    values: dict[str, Any] = data.nouns | dict(notice.values)
    if clusters := notice.values.get("clusters"):
        subject = ngettext("Cluster {numbers}", "Clusters {numbers}", len(clusters))
        values["clusters"] = subject.format(numbers=listed(clusters, 12))
    return _(notice.text or NOTICES[notice.code]).format(**values)


def phase_name(method: Method, phase: str) -> str:
    if phase in method.phases:
        return _(method.phases[phase].title)
    return _("Start") if phase == "start" else _("Edited by hand")


def heading_parts(method: Method, step: Step) -> tuple[str, str]:
    """Such as `Iteration` and `3 · Assign`. A phase that only repeats the first is left out."""
    (counted, count), phase = method.counter(step), phase_name(method, step.phase)
    return counted, count if counted.startswith(phase) else f"{count} · {phase}"


def heading(method: Method, step: Step) -> str:
    return " ".join(heading_parts(method, step))


def stop_text(method: Method, step: Step) -> str:
    if step.stop == "limit":
        return _("Stopped at the limit: iteration {limit:,}.").format(limit=step.iteration)
    if step.stop == "cycle":
        return _("Stopped in a cycle: the centroids have been here before.")
    return method.convergence() if step.stop else ""


def before_objective(method: Method, steps: Sequence[Step], position: int) -> Step | None:
    """What the objective's change is measured from: the step before, as in the sentence.

    A step that cannot change the objective goes on showing the change before it.
    """
    phase = method.phases.get(steps[position].phase)
    position -= 2 if phase and phase.keeps_objective else 1
    return steps[position] if position >= 0 else None


def previous_iteration(steps: Sequence[Step], position: int) -> Step | None:
    """The step that a score's change is measured from: the same half of the last iteration."""
    step = steps[position]
    for earlier in reversed(steps[:position]):
        same_half = earlier.is_traced == step.is_traced
        if earlier.iteration < step.iteration and (same_half or earlier.phase == "start"):
            return earlier
    return None


def remarks(method: Method, steps: Sequence[Step], position: int, classes: bool) -> list[str]:
    """A step's notices, and, if the `classes` are shown, a fall in accuracy worth noticing."""
    step = steps[position]
    found = [notice_text(notice, method.data) for notice in step.notices]
    before = previous_iteration(steps, position)
    is_assign = step.is_traced and step.phase in method.phases
    if classes and is_assign and before and _fit_beats_truth(method, before, step):
        found.append(_("The fit improved but accuracy fell: the algorithm cannot see the classes."))
    return found


def _fit_beats_truth(method: Method, before: Step, step: Step) -> bool:
    if not (before.scores and step.scores) or before.objective is None or step.objective is None:
        return False
    gain = (step.objective - before.objective) * (1 if method.maximises else -1)
    # A fall too small to show in the readout is not worth a sentence.
    return gain > 0 and before.scores.accuracy - step.scores.accuracy >= 0.001


def data_summary(data: Sample) -> str:
    """Such as `600 of 70,000 rows · 10 classes`."""
    whole = len(data.dataset.values)
    if data.dataset.photo:
        pixels = ngettext("{pixels:,} pixel", "{pixels:,} pixels", data.total)
        colours = ngettext("{colours:,} colour", "{colours:,} colours", len(data))
        return f"{pixels} · {colours}".format(pixels=data.total, colours=len(data))
    rows = ngettext("{rows:,} row", "{rows:,} rows", len(data))
    if len(data) < whole:
        rows = _("{rows:,} of {whole:,} rows")
    classes = ngettext("{count:,} class", "{count:,} classes", len(data.classes))
    return f"{rows} · {classes if data.classes else _('no classes')}".format(
        rows=len(data), whole=whole, count=len(data.classes)
    )
