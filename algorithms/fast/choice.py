"""The one place that chooses between the textbook functions and the tuned path.

Each function gives None for small work, and the caller then runs its plain function.
"""

from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.mixtures import Sweeper, bernoulli_sweeper, gaussian_sweeper
from centroidlab.algorithms.fast.partitioner import Partitioner
from centroidlab.algorithms.fast.products import Centred


def is_large(data: Sample, k: int) -> bool:
    """Iris and 600 digits are small. A row costs NumPy as much as 20 more columns would."""
    n, d = len(data), len(data.columns)
    return n > 20_000 or n * d > 500_000 or n * k * (d + 20) > 30_000_000


def tuned_kmeans(data: Sample, k: int) -> Partitioner | None:
    return Partitioner(data) if is_large(data, k) else None


def tuned_distances(data: Sample, k: int) -> Centred | None:
    return data.derived(_centred) if is_large(data, k) else None


def tuned_gaussian(data: Sample, k: int, covariance: str) -> Sweeper | None:
    return gaussian_sweeper(data, covariance) if is_large(data, k) else None


def tuned_bernoulli(data: Sample, k: int, lowest: float) -> Sweeper | None:
    return bernoulli_sweeper(data, lowest) if is_large(data, k) else None


def _centred(data: Sample) -> Centred:
    return Centred(data.x, data.origin)
