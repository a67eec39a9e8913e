"""The figures in a lesson's text, such as `{b.end.accuracy}`, worked out from its runs."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import cached_property

from centroidlab.algorithms import InputError, Result, Run, Step, criterion_picks, sweep_k
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_, unknown
from centroidlab.algorithms.evaluation.scores import SCORE_NAMES, score_named
from centroidlab.algorithms.studies.results import picks_at_limit
from centroidlab.resources.experiment.experiment import View
from centroidlab.resources.experiment.lesson import Quantity
from centroidlab.resources.experiment.moments import position_of

FIGURE = re.compile(r"\{([a-z][\w. ]*)\}")
LETTERS = tuple("abcd")
COUNTS = ("right", "changed", "iteration", "impossible", "noise", "clusters")
MEASURES = (*SCORE_NAMES, "objective", "lower_bound", *COUNTS)
FACTS = ("k", "seed", "rows", "distinct")
CRITERIA = ("elbow", "silhouette", "bic", "aic")


def filled(text: str, figures: Mapping[str, str]) -> str:
    """For a title or a choice, which is one line of plain text."""
    return FIGURE.sub(lambda match: figures.get(match[1], match[0]), " ".join(text.split()))


def shown_line(text: str, figures: Mapping[str, str]) -> str:
    """Such a line as a student sees it: translated, filled in, and never broken at an `=`."""
    return filled(text and _(text), figures).replace(" = ", "\xa0=\xa0")


def measured(step: Step, measure: str) -> float:
    if measure not in MEASURES:
        raise unknown(N_("measure"), measure, MEASURES)
    if measure == "impossible":
        return sum(notice.values["count"] for notice in step.notices if notice.code == measure)
    if measure == "clusters":
        return len(step.ids)
    value: float | None
    if measure == "noise":
        value = step.tally.noise if step.tally else None
    elif measure == "right":
        value = step.scores.right.sum() if step.scores else None
    elif measure in SCORE_NAMES:
        value = score_named(step.scores, measure)
    else:
        value = getattr(step, measure)
    if value is None:
        raise InputError(N_("There is no {measure} at that step."), measure=measure)
    return float(value)


def written(step: Step, measure: str) -> str:
    value = measured(step, measure)
    if measure in SCORE_NAMES:
        return numbers.score(measure, value)
    return f"{value:,.0f}" if measure in COUNTS else numbers.number(value)


def usual_tolerance(value: float) -> float:
    """One part in a hundred; below 1, enough for two significant digits."""
    two_digits = 0.05 * 10 ** math.floor(math.log10(abs(value))) if 0 < abs(value) < 1 else 0
    return max(abs(value) / 100, two_digits)


class Figures:
    """A figure is `[run.][moment.]measure`. The run is `a` unless said, and the moment `now`."""

    def __init__(self, runs: Sequence[Run], moments: Mapping[str, int], view: View) -> None:
        self._runs, self._moments, self._view = runs, moments, view

    def quantity(self, name: str) -> Quantity:
        """Its value is NaN where it has none."""
        *path, measure = name.split(".")
        letters = LETTERS[: len(self._runs)]
        if path and path[0] in LETTERS and path[0] not in letters:
            raise unknown(N_("run"), path[0], letters)
        run = self._runs[letters.index(path.pop(0)) if path and path[0] in letters else 0]
        if measure in FACTS:
            facts = run.settings.k, run.settings.seed, run.data.total, len(run.data)
            return _count(facts[FACTS.index(measure)])
        if measure in CRITERIA:
            k = criterion_picks(self._sweep).get(measure)
            if measure in picks_at_limit(self._sweep):
                return Quantity(math.nan, _("{k} or more (it found no best k)").format(k=k))
            return _count(k)
        if measure not in MEASURES:
            raise unknown(N_("figure"), measure, (*MEASURES, *FACTS, *CRITERIA))
        moment = ".".join(path) or "now"
        step = run.steps[position_of(run, self._moments.get(moment, moment))]
        value, text = measured(step, measure), written(step, measure)
        if text.endswith("%"):
            return Quantity(100 * value, text, 0.5)
        return Quantity(value, text, 0 if measure in COUNTS else usual_tolerance(value))

    @cached_property
    def _sweep(self) -> list[Result]:
        run = self._runs[0]
        return list(
            sweep_k(
                run.data.dataset, run.settings, k_max=self._view.k_max, runs=self._view.k_restarts
            )
        )


def _count(value: int | None) -> Quantity:
    return Quantity(math.nan, numbers.DASH) if value is None else Quantity(value, f"{value:,}")
