"""A run in words. The window, the terminal, JSON and the logs all say what this says."""

import re
from collections.abc import Sequence
from typing import Any

from centroidlab.algorithms import InputError, Method, Notice, Sample, Step
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.reading.notices import NOTICES as READING_NOTICES
from centroidlab.resources.reading.notices import listed

_NOTICES = {
    "empty-relocate": N_("{clusters}: empty, so moved onto the {row} farthest from any centroid."),
    "empty-keep": N_("{clusters}: empty, so left in place."),
    "empty-weightless": N_("{clusters}: no share of any {row}, so left in place with weight 0."),
    "collapsed": N_(
        "{clusters}: collapsed to almost no width in some direction; only the floor keeps the "
        "likelihood finite."
    ),
    "twins": N_(
        "{clusters}: almost identical, so EM stopped before it pulled them apart. "
        "Try another start, such as k-means++ or the K-means result."
    ),
    "impossible": N_(
        "Impossible under every cluster: {count:,} of the {rows}. They are left out of the fit "
        "and put in cluster 0."
    ),
    "dropped": N_("Rows left out because they lack a clustered value: {count:,}."),
} | READING_NOTICES

_STARTS = {
    "kmeans++": N_("k-means++ picked the centroids one by one, favouring distant {rows}."),
    "points": N_("Each centroid starts on a different {row}, picked at random."),
    "partition": N_(
        "Each {row} joined a random cluster, so the centroids all start near the middle."
    ),
    "noise": N_("Each centroid starts as random noise."),
    "farthest": N_("After a random first {row}, each centroid took the farthest {row} left."),
    "class-means": N_(
        "Each centroid starts at the mean of a true class, so this start has seen the labels."
    ),
    "kmeans": N_("The centroids start where a whole run of K-means ended."),
    "centres": N_("The centroids start where they were placed."),
    "rows": N_("Each centroid starts at the mean of its chosen {rows}."),
    "labels": N_("Each centroid starts at the mean of its given group."),
}


def nouns(data: Sample) -> dict[str, str]:
    """What one row, and several, are called in this data."""
    if data.dataset.photo:
        return {"row": _("pixel"), "rows": _("pixels")}
    if data.image_shape:
        return {"row": _("image"), "rows": _("images")}
    return {"row": _("point"), "rows": _("points")}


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
    values: dict[str, Any] = nouns(data) | dict(notice.values)
    if clusters := notice.values.get("clusters"):
        subject = ngettext("Cluster {numbers}", "Clusters {numbers}", len(clusters))
        values["clusters"] = subject.format(numbers=listed(clusters, 12))
    return _(_NOTICES[notice.code]).format(**values)


def phase_name(method: Method, phase: str) -> str:
    names = {"assign": method.assign_name, "update": method.update_name}
    return _(names.get(phase) or (N_("Start") if phase == "start" else N_("Edited by hand")))


def heading(method: Method, step: Step) -> str:
    iteration = _("Iteration {number}").format(number=step.iteration)
    return f"{iteration} · {phase_name(method, step.phase)}"


def sentence(method: Method, steps: Sequence[Step], position: int) -> str:
    """What happened at a step, with its numbers."""
    step, words, settings = steps[position], nouns(method.data), method.settings
    if step.phase == "start":
        is_noise = settings.start == "class-means" and settings.per_class == 0
        if settings.start_rows and all(len(rows) == 1 for rows in settings.start_rows):
            return _("Each centroid starts on its chosen {row}.").format(**words)
        return _(_STARTS["noise" if is_noise else settings.start]).format(**words)
    before = steps[position - 1]
    if step.phase == "update":
        story = _(method.update_story).format(**words)
        return f"{story} {_objective_change(method, before, step)}".strip()
    story = _(method.assign_story).format(**words)
    if step.phase == "edit":
        story = f"{_('The centroids were set by hand.')} {story}"
    if before.tally is None:
        return story
    if not step.changed:
        return f"{story} {_('None changed cluster.')}"
    if method.soft:
        moved = ngettext(
            "{count:,} changed its likeliest cluster.",
            "{count:,} changed their likeliest cluster.",
            step.changed,
        )
    else:
        moved = _("{count:,} changed cluster.")
    return f"{story} {moved.format(count=step.changed)}"


def pick_sentence(method: Method, picked: int) -> str:
    """What comes next, while a start is watched pick by pick."""
    words = nouns(method.data)
    if method.settings.start == "centres":
        return _(_STARTS["centres"])
    if picked == 0:
        return _("No centroids yet. Any {row} is as likely as any other to be the first.").format(
            **words
        )
    if picked >= (method.settings.k or 0):
        return _("All centroids are picked. The run can begin.")
    if method.settings.start == "farthest":
        text = _("A {row} is larger the farther it is from the centroids. The farthest is next.")
    else:
        text = _(
            "A {row}'s size is its chance of being drawn: its squared distance from the nearest "
            "centroid. A few are drawn, and the best is kept."
        )
    return text.format(**words)


def _objective_change(method: Method, before: Step, step: Step) -> str:
    if before.objective is None or step.objective is None:
        return ""
    old, new = numbers.number(before.objective), numbers.number(step.objective)
    if old == new:
        text = _("{name} stayed at about {new}.")
    elif step.objective < before.objective:
        text = _("{name} fell from {old} to {new}.")
    else:
        text = _("{name} rose from {old} to {new}.")
    return text.format(name=_(method.objective_name), old=old, new=new)


def stop_text(method: Method, step: Step) -> str:
    settings, words = method.settings, nouns(method.data)
    if step.stop == "limit":
        return _("Stopped at the limit: iteration {limit:,}.").format(limit=settings.iterations)
    if step.stop is None:
        return ""
    if method.soft:
        return _("Converged: {name} moved < {tolerance:g} per {row}.").format(
            name=_(method.objective_name).lower(), tolerance=settings.tolerance, **words
        )
    return _("Converged: no further step would change anything.")


def previous_iteration(steps: Sequence[Step], position: int) -> Step | None:
    """The step that a readout's change is measured from: the same half of the last iteration."""
    step = steps[position]
    for earlier in reversed(steps[:position]):
        same_half = (earlier.phase == "update") == (step.phase == "update")
        if earlier.iteration < step.iteration and (same_half or earlier.phase == "start"):
            return earlier
    return None


def remarks(method: Method, steps: Sequence[Step], position: int, classes: bool) -> list[str]:
    """A step's notices, and, if the `classes` are shown, a fall in accuracy worth noticing."""
    step = steps[position]
    notices = list(step.notices)
    if step.stop:  # The run ends on the fit that its last update made, collapsed or not.
        notices += [each for each in steps[position - 1].notices if each.code == "collapsed"]
    found = [notice_text(notice, method.data) for notice in notices]
    before = previous_iteration(steps, position)
    if classes and step.phase == "assign" and before and _fit_beats_truth(method, before, step):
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
        return _("{pixels:,} pixels · {colours:,} colours").format(
            pixels=data.total, colours=len(data)
        )
    rows = ngettext("{rows:,} row", "{rows:,} rows", len(data))
    if len(data) < whole:
        rows = _("{rows:,} of {whole:,} rows")
    classes = ngettext("{count:,} class", "{count:,} classes", len(data.classes))
    return f"{rows} · {classes if data.classes else _('no classes')}".format(
        rows=len(data), whole=whole, count=len(data.classes)
    )
