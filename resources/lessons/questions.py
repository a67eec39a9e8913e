"""A page's question, with the answer that the engine gives."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms import InputError, Run
from centroidlab.algorithms.base.arrays import spread_over
from centroidlab.algorithms.base.problems import N_, check_choice, unknown
from centroidlab.algorithms.centroids import CentroidMethod
from centroidlab.algorithms.starts import row_named
from centroidlab.resources.experiment.experiment import Focus
from centroidlab.resources.experiment.lesson import Page, Quantity, Question
from centroidlab.resources.experiment.moments import position_of
from centroidlab.resources.lessons.figures import (
    FIGURE,
    LETTERS,
    MEASURES,
    Figures,
    measured,
    usual_tolerance,
    written,
)
from centroidlab.resources.lessons.mistakes import at_key
from centroidlab.resources.lessons.typed_numbers import readings
from centroidlab.resources.report.names import titles

TRENDS = N_("It rises"), N_("It stays the same"), N_("It falls")
MOST_CHOICES = 12


class Asked(NamedTuple):
    question: Question
    focus: Focus | None = None
    figures: tuple[tuple[str, str], ...] = ()


def ask(page: Page, runs: Sequence[Run], at: int) -> Asked:
    with at_key("measure"):
        check_choice(N_("measure"), page.measure, MEASURES)
    with at_key("ask"):
        return _KINDS[page.ask](page, runs, at)


def _reveal(page: Page, run: Run, usual: int | str) -> int:
    with at_key("reveal"):
        return position_of(run, usual if page.reveal is None else page.reveal)


def _cluster(page: Page, runs: Sequence[Run], at: int) -> Asked:
    """Unless the page names a row: one that changes cluster, or else the closest call."""
    run, data = runs[0], runs[0].data
    reveal = _reveal(page, run, at + 1 + at % 2)
    before, after = run.at(at), run.at(reveal)
    method = run.method
    is_possible = isinstance(method, CentroidMethod) and 2 <= len(after.ids) <= MOST_CHOICES
    if after.labels is None or not is_possible:
        raise InputError(N_("Asking for a cluster needs an assign, and 2 to 12 clusters."))
    if page.row is not None:
        with at_key("row"):
            row = row_named(data, page.row)
    else:
        assert isinstance(method, CentroidMethod)
        rows = np.arange(len(data))[spread_over(len(data), 2000)]
        best, second = np.sort(method.costs(after.snapshot.parameters, data.x[rows])).T[:2]
        moved = (
            0
            if before.labels is None or after.is_soft
            else before.labels[rows] != after.labels[rows]
        )
        lead = (second - best) / (1 if after.is_soft else np.maximum(second + best, 1e-300))
        # A near tie is no fair question. In EM, a lead of 0.7 is a share of two to one.
        lead[lead < (0.7 if after.is_soft else 0.04)] = np.inf
        row = int(rows[np.lexsort((lead, np.zeros(len(rows)) - moved, np.isinf(lead)))[0]])
    right = int(after.labels[row])
    question = Question(at, reveal, tuple(map(str, after.ids)), (right,))
    figures = ("row", data.row_name(row)), ("answer", question.choices[right])
    return Asked(question, Focus(row=row), figures)


def _centroid(page: Page, runs: Sequence[Run], at: int) -> Asked:
    """Unless the page names a cluster: the one that moves farthest."""
    run, data = runs[0], runs[0].data
    if len(data.columns) > 2:
        raise InputError(N_("Asking where a centroid goes needs one or two clustered columns."))
    reveal = _reveal(page, run, at + 2 - at % 2)
    before, after = run.at(at), run.at(reveal)
    if after.centres is None:
        raise InputError(N_("This method has no centroids to move."))
    if before.ids != after.ids:
        raise InputError(N_("Asking where a centroid goes needs the same clusters at both steps."))
    moves = np.linalg.norm(after.scaled_centres - before.scaled_centres, axis=1)
    cluster = after.ids[moves.argmax()] if page.cluster is None else page.cluster
    if cluster not in after.ids:
        with at_key("cluster"):
            raise unknown(N_("cluster"), cluster, after.ids)
    place = after.ids.index(cluster)
    extent = float(np.linalg.norm(data.extent[1] - data.extent[0])) or 1.0
    reach = np.clip(moves[place] / 3, 0.03 * extent, 0.08 * extent) * data.unit
    target = tuple(after.centres[place].tolist())
    answer = f"({', '.join(f'{value:.3g}' for value in target)})"
    question = Question(at, reveal, target=target, reach=tuple(reach.tolist()))
    return Asked(question, Focus(cluster=cluster), (("cluster", str(cluster)), ("answer", answer)))


def _trend(page: Page, runs: Sequence[Run], at: int) -> Asked:
    """As the readouts print it, so that "the same" is what the student then sees."""
    run = runs[0]
    reveal = _reveal(page, run, at + 1)
    before, after = run.steps[at], run.steps[reveal]
    is_same = written(before, page.measure) == written(after, page.measure)
    falls = measured(after, page.measure) < measured(before, page.measure)
    return Asked(Question(at, reveal, TRENDS, (1 if is_same else 2 * falls,)))


def _best(page: Page, runs: Sequence[Run], at: int) -> Asked:
    choices = page.choices or tuple(titles([run.settings for run in runs], [False] * len(runs)))
    if not 2 <= len(choices) == len(runs):
        raise InputError(N_("Asking for the best run needs `others`, and a choice for each run."))
    ends = [run.steps[_reveal(page, run, "end")] for run in runs]
    sign = -1 if page.measure == "objective" and not runs[0].method.maximises else 1
    best = written(max(ends, key=lambda end: sign * measured(end, page.measure)), page.measure)
    right = tuple(place for place, end in enumerate(ends) if written(end, page.measure) == best)
    return Asked(Question(at, max(end.position for end in ends), choices, right))


def _choice(page: Page, runs: Sequence[Run], at: int) -> Asked:
    if (answer := str(page.answer)) not in page.choices:
        with at_key("answer"):
            raise unknown(N_("answer"), answer, page.choices)
    right = (page.choices.index(answer),)
    return Asked(Question(at, _reveal(page, runs[0], at), page.choices, right))


def _number(page: Page, runs: Sequence[Run], at: int) -> Asked:
    """An answer that is a figure of a later moment is revealed there. `number_asked` gives it."""
    run, *path = runs[0], *str(page.answer).strip("{} ").split(".")[:-1]
    if path and path[0] in LETTERS[: len(runs)]:
        run = runs[LETTERS.index(path.pop(0))]
    moment = path[0] if path and FIGURE.fullmatch(str(page.answer).strip()) else "now"
    with at_key("answer"):
        usual = position_of(run, {"now": at, "then": at + 1}.get(moment, moment))
    return Asked(Question(at, _reveal(page, run, max(usual, at))))


def number_asked(page: Page, figures: Figures) -> Quantity:
    """A whole number must be met exactly, unless the page says how near is near enough."""
    text = str(page.answer).strip()
    if figure := FIGURE.fullmatch(text):
        answer = figures.quantity(figure[1])
    else:
        value = next((value for value, _has_percent in readings(text)), math.nan)
        is_whole = text.lstrip("-").isdigit()
        answer = Quantity(value, text, 0 if is_whole else usual_tolerance(value))
    if not math.isfinite(answer.value):
        template = N_("It needs a number, or a figure such as {example}, but is “{answer}”.")
        raise InputError(template, example='"{then.objective}"', answer=answer.text)
    return answer if page.within is None else replace(answer, within=page.within)


_KINDS: dict[str, Callable[[Page, Sequence[Run], int], Asked]] = {
    "cluster": _cluster,
    "centroid": _centroid,
    "trend": _trend,
    "best": _best,
    "choice": _choice,
    "number": _number,
}
