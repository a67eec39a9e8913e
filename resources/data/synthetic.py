"""Two-column sets with known shapes, drawn at any size from a seed."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator

from centroidlab.algorithms.base.arrays import Floats, Ints, frozen
from centroidlab.algorithms.data.dataset import Dataset, Text

USUAL_ROWS = 600

Shape = Callable[[int, Generator], tuple[Floats, Ints | None]]


def _blobs(n: int, rng: Generator) -> tuple[Floats, Ints]:
    centres = np.array([[-6.0, -2.5], [-3.5, 3.0], [0.0, -1.5], [4.0, 3.0], [6.0, -2.5]])
    classes = np.arange(n) % len(centres)
    return centres[classes] + 0.85 * rng.normal(size=(n, 2)), classes


def _stretched(n: int, rng: Generator) -> tuple[Floats, Ints]:
    classes = np.arange(n) % 3
    along, across = 3.0 * rng.normal(size=n), 0.3 * rng.normal(size=n) + 2.0 * (classes - 1)
    return np.column_stack([0.92 * along - 0.39 * across, 0.39 * along + 0.92 * across]), classes


def _unequal(n: int, rng: Generator) -> tuple[Floats, Ints]:
    classes = np.array([0, 1, 2, 0, 0, 0, 0, 0])[np.arange(n) % 8]
    centres, spreads = np.array([[0.0, 0.0], [5.2, 1.6], [5.2, -1.6]]), np.array([1.7, 0.35, 0.35])
    return centres[classes] + spreads[classes, None] * rng.normal(size=(n, 2)), classes


def _rings(n: int, rng: Generator) -> tuple[Floats, Ints]:
    classes, angles = np.arange(n) % 2, rng.uniform(0, 2 * np.pi, n)
    radii = 1.5 + 2.0 * classes + 0.18 * rng.normal(size=n)
    return np.column_stack([radii * np.cos(angles), radii * np.sin(angles)]), classes


def _moons(n: int, rng: Generator) -> tuple[Floats, Ints]:
    classes, angles = np.arange(n) % 2, rng.uniform(0, np.pi, n)
    arcs = np.column_stack([np.cos(angles) - 0.5, np.sin(angles) - 0.25])
    return arcs * (1 - 2 * classes[:, None]) + 0.07 * rng.normal(size=(n, 2)), classes


def _uniform(n: int, rng: Generator) -> tuple[Floats, None]:
    return rng.uniform(0, 10, (n, 2)), None


SHAPES: dict[str, Shape] = {
    "blobs": _blobs,
    "stretched": _stretched,
    "unequal": _unequal,
    "rings": _rings,
    "moons": _moons,
    "uniform": _uniform,
}


def synthetic(name: str, rows: int | None = None, seed: int = 0) -> Dataset:
    # The extra key keeps these numbers apart from those that a start draws with the same seed.
    values, classes = SHAPES[name](rows or USUAL_ROWS, np.random.default_rng([seed, 1]))
    texts = {}
    if classes is not None:
        texts["class"] = Text(tuple("ABCDE"[: classes.max() + 1]), classes.astype(np.int8))
    return Dataset(
        name,
        frozen(values),
        ("x", "y"),
        texts,
        label="class" if texts else None,
        draw=partial(synthetic, name),
    )
