"""Seeking, memory and scaling through the API. The "peer" of each row is its budget."""

import resource
import sys
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.common import Row, finished
from centroidlab.resources import load

NUMBA_MB = 150
"""What a memory budget grows by once Numba is loaded."""


def peak_megabytes() -> float:
    status = Path("/proc/self/status")
    if status.exists():  # On Linux, getrusage would report the parent's peak as well.
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak * (1 if sys.platform == "darwin" else 1024) / 1e6


def run_and_seek(name: str, settings: dict[str, object], seeks: int) -> tuple[float, float, float]:
    """Seconds an iteration, the slowest of some seeks in a random order, and the peak memory."""
    finished(load(name, **settings | {"iterations": 1}))  # Imports and Numba's load are not timed.
    began = perf_counter()
    run = finished(load(name, **settings))
    each, slowest = (perf_counter() - began) / run.state.iteration, 0.0
    for position in np.random.default_rng(0).permutation(len(run))[:seeks]:
        began = perf_counter()
        state = run.seek(position)
        _ = state.labels, state.centres, state.scores
        slowest = max(slowest, perf_counter() - began)
    return each, slowest, peak_megabytes()


def alone(name: str, seeks: int = 0, **settings: object) -> tuple[float, float, float]:
    """In a fresh process, so that the peak is this run's."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(run_and_seek, name, settings, seeks).result()


def measure() -> list[Row]:
    rows = []
    for method in ("kmeans", "bernoulli", "gaussian"):
        _, slowest, peak = alone("mnist", seeks=1000, rows="all", algorithm=method)
        rows.append((f"Slowest seek, MNIST 70,000, {method}", "budget", slowest, 0.2, 1))
        rows.append((f"Peak MB, MNIST 70,000, {method}", "budget", peak, 600 + NUMBA_MB, 1))
    em = {"algorithm": "gaussian", "k": 10, "tolerance": 0}
    peak = alone("blobs", rows=1_000_000, **em)[2]
    rows.append(("Peak MB, 300 iterations of EM, 1,000,000 × 2", "budget", peak, 800 + NUMBA_MB, 1))
    for settings in ({"algorithm": "kmeans", "k": 10}, em):
        small, large = (alone("blobs", rows=n, iterations=30, **settings) for n in (10**5, 10**6))
        for what, place in (("An iteration", 0), ("Peak MB", 2)):
            work = f"{what}, 1,000,000 × 2, {settings['algorithm']}"
            rows.append((work, "10 × ours at 100,000", large[place], 10 * small[place], 1))
    return rows
