"""The one place that chooses between the textbook functions and the tuned path.

Each function gives None for small work, and the caller then runs its plain function. The
compiled modules are imported only here, when they are chosen, so small work never loads Numba.
"""

from collections.abc import Callable
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.counts import Counts
from centroidlab.algorithms.fast.families import Chances, Family, Plain, Terms
from centroidlab.algorithms.fast.linking import Merges, spanning_tree
from centroidlab.algorithms.fast.mixtures import Sweeper
from centroidlab.algorithms.fast.repeats import STUDIED, Distances

MOST_TERMS = 2**21
"""Up to this many values, EM by matrix products ends sooner than Numba could load and run it."""


def is_large(data: Sample, k: int) -> bool:
    """Whether the work is worth the tuned path. Iris and 600 digits are not.

    The 20 stands for NumPy's overhead on each row, which is as much as 20 more columns.
    """
    n, d = len(data), len(data.columns)
    return n > 20_000 or n * d > 500_000 or n * k * (d + 20) > 30_000_000


def tuned_kmeans(data: Sample, k: int, assign: Callable[[Rows, Floats], Ints]) -> Any:
    """`assign` is the plain function, which settles ties."""
    if is_large(data, k) and find_spec("numba"):
        from centroidlab.algorithms.fast.kmeans import Partitioner

        return Partitioner(data, assign)
    return _for_study(data, k)


def tuned_distances(data: Sample, k: int) -> Any:
    """For the k-means++ start. A photo's EM needs no Numba, and its start alone is not worth
    loading it.
    """
    if is_large(data, k) and data.x.size * k > 5_000_000 and find_spec("numba"):
        from centroidlab.algorithms.fast.candidates import Candidates

        return Candidates(data.x)
    return _for_study(data, k)


def tuned_gaussian(data: Sample, k: int, covariance: str, plain: Plain) -> Sweeper | None:
    if is_large(data, k) or data in STUDIED:
        return Sweeper(data.derived(_gaussians(covariance, plain)))
    return None


def tuned_bernoulli(data: Sample, k: int, lowest: float, plain: Plain) -> Sweeper | None:
    if is_large(data, k) or data in STUDIED:
        return Sweeper(data.derived(_bernoullis(plain)), lowest)
    return None


def tuned_binomial(data: Sample, k: int, *family: Any) -> Sweeper | None:
    return Sweeper(Counts(data, *family)) if is_large(data, k) else None


def tuned_measurer(data: Sample, k: int, measure: str) -> Any:
    if is_large(data, k) and find_spec("numba"):
        from centroidlab.algorithms.fast.measuring import Measurer

        return Measurer(data, measure)
    return None


def tuned_middles(data: Sample, k: int) -> Callable[[Rows, Ints, Ints | None], Floats] | None:
    is_countable = data.x.dtype == "uint8" and data.total < 2**31
    if is_large(data, k) and (is_countable or data.weights is None) and find_spec("numba"):
        from centroidlab.algorithms.fast.middles import middle_values

        return middle_values
    return None


def has_large_tree(n: int) -> bool:
    """The textbook's way takes n³ time."""
    return n > 600


def tuned_tree(data: Sample, linkage: str, distance: str) -> Callable[[Floats], Merges] | None:
    """From the rows' counts, with no table of distances. With long rows, a table is quicker."""
    if data.dataset.distances is not None or len(data.columns) > 32:
        return None
    if linkage == "ward" and len(data) > 2000 and find_spec("numba"):
        from centroidlab.algorithms.fast.ward import ward_merges

        return partial(ward_merges, data.x - data.origin)
    if linkage == "single" and distance in ("euclidean", "manhattan"):
        metric = "cityblock" if distance == "manhattan" else distance
        return lambda _counts: spanning_tree(data.x.astype(float), metric)
    return None


def has_many_pairs(n: int, d: int) -> bool:
    return n * n * (d + 20) > 30_000_000


def tuned_swaps(to_medoids: Floats, counts: Floats) -> Callable[[Floats], Floats] | None:
    if to_medoids.size * len(counts) > 30_000_000 and find_spec("numba"):
        from centroidlab.algorithms.fast.swaps import saver

        return saver(to_medoids, counts)
    return None


@cache
def _gaussians(covariance: str, plain: Plain) -> Callable[[Sample], Family]:
    def family(data: Sample) -> Family:
        is_matrix, (n, d) = covariance in ("full", "tied"), data.x.shape
        if n * (d * (d + 3) // 2 if is_matrix else 2 * d) <= MOST_TERMS:
            return Terms(data, plain, is_matrix)
        if not find_spec("numba"):
            return Family(data, plain, is_matrix)
        from centroidlab.algorithms.fast.blocks import Blocks, TiedBlocks

        return (TiedBlocks if covariance == "tied" else Blocks)(data, plain, is_matrix)

    return family


@cache
def _bernoullis(plain: Plain) -> Callable[[Sample], Family]:
    def family(data: Sample) -> Family:
        if data.x.size <= MOST_TERMS:
            return Chances(data, plain)
        if not find_spec("numba"):
            return Family(data, plain)
        from centroidlab.algorithms.fast.bits import BitChances

        return BitChances(data, plain)

    return family


def _for_study(data: Sample, k: int) -> Distances | None:
    return data.derived(Distances) if data in STUDIED and not is_large(data, k) else None
