"""The one place that chooses between the textbook functions and the tuned path.

Each function gives None for small work, and the caller then runs its plain function. The
compiled modules are imported only here, when they are chosen, so small work never loads Numba.
"""

from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.mixtures import Sweeper, bernoulli_sweeper, gaussian_sweeper


def is_large(data: Sample, k: int) -> bool:
    """Iris and 600 digits are small. A row costs NumPy as much as 20 more columns would."""
    n, d = len(data), len(data.columns)
    return n > 20_000 or n * d > 500_000 or n * k * (d + 20) > 30_000_000


def tuned_kmeans(data: Sample, k: int, assign: Callable[[Rows, Floats], Ints]) -> Any:
    """`assign` is the plain function, which settles ties."""
    if is_large(data, k) and find_spec("numba"):
        from centroidlab.algorithms.fast.kmeans import Partitioner

        return Partitioner(data, assign)
    return None


def tuned_distances(data: Sample, k: int) -> Any:
    if is_large(data, k) and find_spec("numba"):
        from centroidlab.algorithms.fast.candidates import Candidates

        return Candidates(data.x)
    return None


def tuned_gaussian(data: Sample, k: int, covariance: str) -> Sweeper | None:
    return gaussian_sweeper(data, covariance) if is_large(data, k) else None


def tuned_bernoulli(data: Sample, k: int, lowest: float) -> Sweeper | None:
    return bernoulli_sweeper(data, lowest) if is_large(data, k) else None
