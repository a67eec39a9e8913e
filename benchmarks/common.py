"""The clock, the data and our side of a race, for every section."""

import time
import warnings
from collections.abc import Callable

import numpy as np
from threadpoolctl import threadpool_limits

from centroidlab.algorithms import Run
from centroidlab.algorithms.base.chunks import thread_count

Row = tuple[str, str, float, float, float]
"""The work, the peer, our seconds, the peer's seconds and the target ratio."""


def best_time(work: Callable[[], object], repeats: int = 3, patience: float = 6.0) -> float:
    """The least of a few timings. Repeating stops once `patience` seconds have gone."""
    times: list[float] = []
    with warnings.catch_warnings(action="ignore"), threadpool_limits(thread_count()):
        while len(times) < repeats and sum(times) < patience:
            time.sleep(0.15)  # Lets the last contestant's threads stop spinning.
            began = time.perf_counter()
            work()
            times.append(time.perf_counter() - began)
    return min(times)


def blobs(n: int, d: int, k: int, spread: float, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Rows about k centres in a box of side 20, and their classes."""
    rng = np.random.default_rng(seed)
    classes = rng.integers(k, size=n)
    return rng.uniform(-10, 10, (k, d))[classes] + spread * rng.normal(size=(n, d)), classes


def some_rows(x: np.ndarray, k: int) -> np.ndarray:
    """A start that every contestant is given."""
    return x[np.random.default_rng(0).choice(len(x), k, replace=False)].astype(np.float64)


def finished(data: object, **settings: object) -> Run:
    """A whole run through the public API, with every step's scores read."""
    run = Run(data, **settings)
    run.finish()
    for step in run.steps:
        if step.scores is not None:
            step.scores.as_dict()
    return run
