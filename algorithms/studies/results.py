"""What a study keeps of each run, and what can be read from many such results."""

from collections.abc import Iterable
from dataclasses import dataclass
from math import log
from typing import Any, Self

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.problems import InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import method_named
from centroidlab.algorithms.core.steps import Stop
from centroidlab.algorithms.evaluation.scores import Scores
from centroidlab.algorithms.stepping.run import Run


@dataclass(frozen=True, eq=False)
class Result:
    """How one run ended. A run that failed has its settings and its error, and nothing else."""

    settings: Settings
    """`Run(dataset, settings)` is the same run again."""
    objective: float | None = None
    iterations: int | None = None
    stop: Stop | None = None
    scores: Scores | None = None
    sizes: Ints | None = None
    parameters: Any = None
    """The method's own, in the scaled units."""
    collapsed: bool = False
    """Only the floor holds up some component, so the objective flatters the fit."""
    notices: tuple[Notice, ...] = ()
    """Those of all its steps, in order."""
    error: InputError | None = None

    # Only a sweep of k fills in the rest.
    silhouette: float | None = None
    silhouette_rows: Ints | None = None
    """(m,) the sample's rows that the silhouette used: all of them, unless there are too many."""
    silhouettes: Floats | None = None
    """(m,)"""
    silhouette_labels: Ints | None = None
    """(m,)"""
    bic: float | None = None
    aic: float | None = None

    @classmethod
    def of(cls, run: Run) -> Self:
        """Finish a run."""
        end = run.finish()
        return cls(
            run.settings,
            end.objective,
            end.iteration,
            end.stop,
            end.scores,
            end.sizes,
            end.snapshot.parameters,
            any(notice.code == "collapsed" for notice in end.notices),
            notices_of(run),
        )

    @property
    def loss(self) -> float:
        """The objective, signed so that less is better. A failed run is worst of all."""
        if self.objective is None:
            return np.inf
        maximises = method_named(self.settings.algorithm).maximises
        return -self.objective if maximises else self.objective


def notices_of(run: Run) -> tuple[Notice, ...]:
    return tuple(notice for step in run.steps for notice in step.notices)


@dataclass(frozen=True)
class Optimum:
    best: Result
    count: int
    """How many runs reached it."""


def distinct_optima(results: Iterable[Result]) -> list[Optimum]:
    """Runs on the same data, grouped by the objective that they reached; the best comes first."""
    optima: list[Optimum] = []
    for result in sorted(results, key=lambda result: result.loss):
        if result.error is not None:
            break
        if optima and result.loss - optima[-1].best.loss <= _resolution(result):
            optima[-1] = Optimum(optima[-1].best, optima[-1].count + 1)
        else:
            optima.append(Optimum(result, 1))
    return optima


def _resolution(result: Result) -> float:
    """The least difference of objectives that tells two optima apart."""
    rows = 0 if result.sizes is None else int(result.sizes.sum())
    kind = method_named(result.settings.algorithm)
    return kind.precision(result.settings) * abs(result.loss) + kind.slack(result.settings, rows)


def criterion_picks(results: Iterable[Result]) -> dict[str, int]:
    """The k that each criterion prefers in a sweep. One that has no opinion is left out."""
    return {name: max(by_k, key=by_k.__getitem__) for name, by_k in _merits(results).items()}


def picks_at_limit(results: Iterable[Result]) -> list[str]:
    """The criteria that prefer the largest k that they could judge, and so have found no best."""
    return [
        name
        for name, by_k in _merits(results).items()
        # An elbow lies inside the range by its definition, so it is never at the limit.
        if name != "elbow" and max(by_k, key=by_k.__getitem__) == max(by_k)
    ]


def _merits(results: Iterable[Result]) -> dict[str, dict[int, float]]:
    """For each criterion, how good each k is."""
    sound = {
        result.settings.k: result
        for result in results
        if result.settings.k and result.error is None and not result.collapsed
    }
    merits = {
        "elbow": _sags(_on_log_scale(sound)),
        "silhouette": {k: r.silhouette for k, r in sound.items() if r.silhouette is not None},
        "bic": {k: -r.bic for k, r in sound.items() if r.bic is not None},
        "aic": {k: -r.aic for k, r in sound.items() if r.aic is not None},
    }
    return {name: by_k for name, by_k in merits.items() if by_k}


def _on_log_scale(results: dict[int, Result]) -> dict[int, float]:
    """An error curve on a log scale. Otherwise its first fall would decide the elbow alone."""
    losses = {k: result.loss for k, result in results.items()}
    if any(method_named(result.settings.algorithm).maximises for result in results.values()):
        return losses  # A log-likelihood is a logarithm already.
    # The added 1% keeps the logarithm finite where the error is 0.
    negligible = 0.01 * max(losses.values(), default=0) or 1
    return {k: log(loss + negligible) for k, loss in losses.items()}


def _sags(losses: dict[int, float]) -> dict[int, float]:
    """How far the curve hangs below the straight line between its ends, where it does."""
    if not losses:
        return {}
    ends = [min(losses), max(losses)]
    line = np.interp(list(losses), ends, [losses[k] for k in ends])
    sags = {k: float(top) - losses[k] for k, top in zip(losses, line, strict=True)}
    return {k: sag for k, sag in sags.items() if sag > 0}
