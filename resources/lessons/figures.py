"""The figures in a lesson's text, such as `{b.end.accuracy}`, worked out from its runs."""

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

FIGURE = re.compile(r"\{([a-z][\w. ]*)\}")
LETTERS = tuple("abcd")
MEASURES = (*SCORE_NAMES, "objective", "right", "changed", "iteration", "impossible")
CRITERIA = ("elbow", "silhouette", "bic", "aic")
MOMENTS = ("start", "end", "best")


def filled(text: str, figures: Mapping[str, str]) -> str:
    """Single line breaks are only the file's; an empty line starts a paragraph."""
    paragraphs = (" ".join(paragraph.split()) for paragraph in re.split(r"\n\s*\n", text.strip()))
    return FIGURE.sub(lambda match: figures.get(match[1], match[0]), "\n\n".join(paragraphs))


def position_of(run: Run, moment: int | str) -> int:
    """The position of a moment, or the last if the run ends sooner."""
    named = re.fullmatch(r"(\w+) ([1-9]\d{0,5})", str(moment))
    if named and named[1] in run.method.phases:
        position, left = 0, int(named[2])
        while left and run.reach(position + 1) > position:
            position += 1
            left -= run.steps[position].phase == named[1]
        return position
    if isinstance(moment, int) or moment == "start":
        return run.reach(moment if isinstance(moment, int) else 0)
    if moment not in ("end", "best"):
        raise unknown(
            N_("moment"), moment, (*MOMENTS, *(f"{name} N" for name in run.method.phases))
        )
    end = run.reach(None)
    if moment == "end":
        return end
    return max(run.steps, key=lambda step: step.scores.accuracy if step.scores else -1).position


def measured(step: Step, measure: str) -> float:
    if measure not in MEASURES:
        raise unknown(N_("measure"), measure, MEASURES)
    if measure == "impossible":
        return sum(notice.values["count"] for notice in step.notices if notice.code == measure)
    if measure == "right":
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
    return numbers.number(value) if measure == "objective" else f"{value:,.0f}"


class Figures:
    """A figure is `[run.][moment.]measure`. The run is `a` unless said, and the moment `now`."""

    def __init__(self, runs: Sequence[Run], moments: Mapping[str, int], view: View) -> None:
        self._runs, self._moments, self._view = runs, moments, view

    def in_text(self, text: str, known: Mapping[str, str]) -> dict[str, str]:
        return {name: known.get(name) or self._figure(name) for name in FIGURE.findall(text)}

    def _figure(self, name: str) -> str:
        *path, measure = name.split(".")
        letters = LETTERS[: len(self._runs)]
        run = self._runs[letters.index(path.pop(0)) if path and path[0] in letters else 0]
        facts = {"k": run.settings.k, "seed": run.settings.seed, "rows": run.data.total}
        facts["distinct"] = len(run.data)
        if measure in facts:
            return numbers.DASH if facts[measure] is None else f"{facts[measure]:,}"
        if measure in CRITERIA:
            k = criterion_picks(self._sweep).get(measure, numbers.DASH)
            is_at_limit = measure in picks_at_limit(self._sweep)
            return _("{k} or more (it found no best k)").format(k=k) if is_at_limit else str(k)
        moment = ".".join(path) or "now"
        return written(run.steps[position_of(run, self._moments.get(moment, moment))], measure)

    @cached_property
    def _sweep(self) -> list[Result]:
        run = self._runs[0]
        return list(
            sweep_k(
                run.data.dataset, run.settings, k_max=self._view.k_max, runs=self._view.k_restarts
            )
        )
