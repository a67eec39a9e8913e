"""A whole iteration of EM in one pass over the rows, with no (n, k) array."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints
from centroidlab.algorithms.base.chunks import for_each, in_order, slices
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.densities import BernoulliDensity, Density, normalise
from centroidlab.algorithms.fast.normal import DiagonalNormal, FullNormal, TiedNormal
from centroidlab.algorithms.fast.sparse import GreyPixels, PackedBits, Sparse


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
    def __init__(
        self,
        data: Sample,
        prepare: Callable[[Floats, Floats | None], Density],
        width: Callable[[int], int],
        form: type[Sparse] | None,
        lowest: float = -np.inf,
    ) -> None:
        """A log(weight × density) below `lowest` counts as impossible."""
        self._data, self._prepare, self._width = data, prepare, width
        self._form, self._lowest = form, lowest
        self._sparse: dict[int, Sparse] = {}

    def sweep(self, weights: Floats, means: Floats, covariances: Floats | None) -> Sweep:
        data, k, density = self._data, len(means), self._prepare(means, covariances)
        form = self._form if self._form and self._form.suits(data.x, k) else None
        labels = np.empty(len(data), dtype=LABEL)

        def expect(chunk: slice) -> tuple[Floats, ...]:
            if form and chunk.start not in self._sparse:
                self._sparse[chunk.start] = form(data.x[chunk])
            features = density.features(self._sparse[chunk.start] if form else data.x[chunk])
            shares, likelihood, labels[chunk] = self._e_step(weights, density.log_density(features))
            impossible = likelihood == -np.inf
            likelihood[impossible] = 0
            if data.weights is not None:
                shares *= data.weights[chunk]
                likelihood *= data.weights[chunk]
            counts = np.array([likelihood.sum(), impossible.sum()])
            return counts, shares.sum(axis=1), *density.moments(features, shares)

        chunks = slices(len(data), form.chunk_rows) if form else data.chunks(self._width(k))
        parts = in_order(expect, chunks)
        total = next(parts)
        for part in parts:
            total = tuple(a + b for a, b in zip(total, part, strict=True))
        counts, sizes, *sums = total
        moments, by = density.gathered(tuple(sums)), np.maximum(sizes, 1e-300)[:, None]
        if covariances is None:
            return Sweep(labels, counts[0], int(counts[1]), sizes, moments[0] / by, None)
        pivots, moves, products = moments[0], moments[1] / by, moments[2]
        if products.ndim == 3:
            spreads = products / by[:, :, None] - moves[:, :, None] * moves[:, None, :]
        else:
            spreads = np.maximum(products / by - moves**2, 0)
        return Sweep(labels, counts[0], int(counts[1]), sizes, pivots + moves, spreads)

    def responsibilities(
        self,
        weights: Floats,
        means: Floats,
        covariances: Floats | None,
        take: Callable[[slice, Floats], object],
    ) -> None:
        """Hand each chunk of rows, with its (m, k) responsibilities, to `take`, on any thread."""
        density = self._prepare(means, covariances)

        def part(chunk: slice) -> None:
            logs = density.log_density(density.features(self._data.x[chunk]))
            take(chunk, self._e_step(weights, logs)[0].T)

        for_each(part, self._data.chunks(self._width(len(means))))

    def _e_step(self, weights: Floats, logs: Floats) -> tuple[Floats, Floats, Ints]:
        with np.errstate(divide="ignore"):
            logs += np.log(weights)[:, None]
        if self._lowest > -np.inf:
            logs[logs < self._lowest] = -np.inf
        return normalise(logs)


def gaussian_sweeper(data: Sample, covariance: str) -> Sweeper:
    families: dict[str, type[FullNormal]] = {"full": FullNormal, "tied": TiedNormal}
    family, mean = families.get(covariance) or DiagonalNormal, data.moments[0]
    # Bytes lie near enough to 0 as they are, and blank pixels then stay 0.
    origin = np.zeros_like(mean) if data.x.dtype == np.uint8 else mean

    def prepare(means: Floats, covariances: Floats | None) -> Density:
        assert covariances is not None
        # An empty or hand-made component has a covariance of its own.
        is_untied = family is TiedNormal and (covariances != covariances[0]).any()
        with np.errstate(over="ignore"):  # A component that remote is computed directly.
            return (FullNormal if is_untied else family)(origin, means, covariances)

    form = GreyPixels if family is DiagonalNormal else None
    return Sweeper(data, prepare, lambda k: family.width(k, len(mean)), form)


def bernoulli_sweeper(data: Sample, lowest: float) -> Sweeper:
    d = len(data.columns)
    return Sweeper(
        data, lambda means, _: BernoulliDensity(means), lambda k: max(k, d), PackedBits, lowest
    )
