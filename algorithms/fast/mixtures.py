"""A whole iteration of EM in one pass over the rows, with no (n, k) array.

Each chunk of rows gets an E-step and an M-step of its own, and the M-steps are then pooled.
Arrays are (k, m) here, not (m, k), because NumPy is quickest along long lines.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints
from centroidlab.algorithms.base.chunks import CHUNK_CELLS, for_each, in_order, one_blas_thread
from centroidlab.algorithms.fast.families import Family, Fit

TIE = 1e-9
"""Log joints this close, for their size, are compared again by the plain functions."""


class Sweep(NamedTuple):
    """An E-step, and what `m_step` would make of it. An empty cluster's values mean nothing."""

    labels: Ints
    log_likelihood: float
    impossible: int
    """Rows of probability 0. They get label 0, and no share in any cluster."""
    sizes: Floats
    means: Floats
    covariances: Floats | None


class Sweeper:
    """With `hard`, a row goes wholly to its likeliest cluster, and only that joint is summed."""

    def __init__(self, family: Family, lowest: float = -np.inf) -> None:
        """A log(weight × density) below `lowest` counts as impossible."""
        self.family, self.lowest = family, lowest

    def sweep(
        self, weights: Floats, means: Floats, covariances: Floats | None, hard: bool = False
    ) -> Sweep:
        return self.sweeps(weights[None], means, covariances, hard)[0]

    def runs_at_once(self, k: int) -> int:
        """As many as one chunk holds. On small data they then share the cost of calling NumPy."""
        return max(1, min(CHUNK_CELLS // (k * max(len(self.family.x), self.family.width)), 100))

    @one_blas_thread
    def sweeps(
        self, weights: Floats, means: Floats, covariances: Floats | None, hard: bool = False
    ) -> list[Sweep]:
        """For several runs at once: `weights` is (runs, k), and their clusters come end to end."""
        family, (runs, k) = self.family.suiting(covariances), weights.shape
        e_step = self._e_step(family, weights, means, covariances, hard)
        labels = np.empty((runs, len(family.x)), LABEL)

        def part(chunk: slice) -> tuple[Floats, Ints, Fit]:
            counts = 1.0 if family.counts is None else family.counts[chunk].astype(np.float64)
            shares, labels[:, chunk], each = e_step(chunk, counts)
            impossible = each == -np.inf
            each[impossible] = 0
            fit = family.m_step(chunk, shares.reshape(runs * k, -1))
            return (each * counts).sum(axis=1), impossible.sum(axis=1), fit

        parts = in_order(part, family.chunks(runs * k))
        total, lost, fit = next(parts)
        for more, more_lost, more_fit in parts:
            total, lost, fit = total + more, lost + more_lost, fit.pooled(more_fit)
        fit = family.with_constants(fit)
        return [
            Sweep(labels[run], total[run], int(lost[run]), *fit.of(slice(run * k, run * k + k)))
            for run in range(runs)
        ]

    @one_blas_thread
    def responsibilities(
        self,
        weights: Floats,
        means: Floats,
        covariances: Floats | None,
        take: Callable[[slice, Floats], object],
        hard: bool = False,
    ) -> None:
        """Hand each chunk of rows, with its (m, k) responsibilities, to `take`, on any thread."""
        family = self.family.suiting(covariances)
        e_step = self._e_step(family, weights[None], means, covariances, hard)
        for_each(lambda at: take(at, e_step(at, 1.0)[0][0].T), family.chunks(len(means)))

    def _e_step(
        self, family: Family, weights: Floats, means: Floats, covariances: Floats | None, hard: bool
    ) -> Callable[[slice, Floats | float], tuple[Floats, Ints, Floats]]:
        """For a chunk: (runs, k, m) shares × counts, and (runs, m) labels and log-likelihoods."""
        parameters, (runs, k) = family.without_constants(means, covariances), weights.shape
        with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
            log_weights, log_densities = np.log(weights)[..., None], family.prepared(*parameters)
        clusters = np.arange(k, dtype=np.uint8 if k < 256 else LABEL)[:, None]

        @np.errstate(divide="ignore", over="ignore")
        def e_step(chunk: slice, counts: Floats | float) -> tuple[Floats, Ints, Floats]:
            logs = log_densities(chunk).reshape(runs, k, -1)
            logs += log_weights
            if self.lowest > -np.inf:
                logs[logs < self.lowest] = -np.inf
            top = logs.max(axis=1, initial=-1e300)
            is_top = (logs >= (top - TIE * (1 + abs(top)))[:, None]).view(np.uint8)
            labels, is_tie = (is_top * clusters).max(axis=1), is_top.sum(1, clusters.dtype) > 1
            for run in np.flatnonzero(is_tie.any(axis=1)):
                own = (array[run * k : run * k + k] for array in parameters)
                exact = family.plain_logs(family.rows(chunk, run * k)[is_tie[run]], *own)
                labels[run, is_tie[run]] = (exact + log_weights[run]).argmax(axis=0)
            logs -= top[:, None]  # Log-sum-exp.
            if hard:
                logs[labels[:, None] != clusters] = -np.inf
            totals = _exp(logs, flush=covariances is not None).sum(axis=1)
            logs *= (counts / (totals + (totals == 0)))[:, None]
            return logs, labels, top + np.log(totals)

        return e_step


def sweep_all(runs: Sequence[tuple[Any, ...]], hard: bool = False) -> list[Sweep]:
    """Each run is a sweeper with its weights, means and covariances. All have the same rows."""
    sweepers, weights, means, covariances = zip(*runs, strict=True)
    if not (family := sweepers[0].family.joined([each.family for each in sweepers], len(means[0]))):
        return [sweeper.sweep(*parameters, hard) for sweeper, *parameters in runs]
    spreads = None if covariances[0] is None else np.concatenate(covariances)
    sweeper = Sweeper(family, sweepers[0].lowest)
    return sweeper.sweeps(np.array(weights), np.concatenate(means), spreads, hard)


def _exp(logs: Floats, flush: bool) -> Floats:
    """In place. Below -700 exp is ten times slower, and so is multiplying by its result.

    A Gaussian cannot tell such a share from 0, so it is flushed to 0. A chance can, because one
    of exactly 0 stays 0 for good, so there it is exp(x / 2) squared.
    """
    if logs.min() > -700:
        return np.exp(logs, out=logs)
    if flush:
        counts = logs > -700
        return np.multiply(np.exp(logs.clip(-700, 0, out=logs), out=logs), counts, out=logs)
    logs *= 0.5
    return np.square(np.exp(logs.clip(-500, 0, out=logs), out=logs), out=logs)
