"""Each cluster's size and sum of rows, kept up by adding and removing only the rows that move.

Floating-point sums would then depend on the path taken. So the sums are fixed-point numbers:
each value is cut into limbs, which are integers, and integers add up the same in any order.
"""

from functools import cached_property, reduce
from math import frexp

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows, frozen, total
from centroidlab.algorithms.base.chunks import in_order, slices
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.compiling import kernel


class Totals:
    def __init__(self, sizes: Ints, limbs: dict[int, Ints]) -> None:
        self.sizes = sizes
        """(k,)"""
        self.limbs = limbs
        """From a power of two to the (k, d) number of times that the sums contain it."""

    def __add__(self, other: "Totals") -> "Totals":
        added = {power: self.limbs.get(power, 0) + limb for power, limb in other.limbs.items()}
        return Totals(self.sizes + other.sizes, self.limbs | added)

    @cached_property
    def sums(self) -> Floats:
        return np.asarray(total(self.limbs[power] * 2.0**power for power in sorted(self.limbs)))

    def means(self, fallback: Floats) -> Floats:
        """(k, d), with the row of `fallback` for an empty cluster."""
        sizes = self.sizes[:, None]
        return np.divide(self.sums, sizes, out=fallback.copy(), where=sizes > 0)


def totals_of(data: Sample, rows: Ints, new: Ints, old: Ints | None, k: int) -> Totals:
    """What the totals gain as `rows` join their `new` clusters, and leave any `old` ones."""
    # The bits in one limb: few enough that the sum over all rows fits in an int64.
    bits = 62 - data.total.bit_length()
    top = frexp(data.magnitude)[1]

    def part(chunk: slice) -> Totals:
        some, weights = rows[chunk], data.weights
        times = np.ones(len(some), np.int64) if weights is None else weights[some].astype(np.int64)
        if old is None:
            return _summed(data.x, some, new[some], times, k, top, bits)
        twice = np.concatenate([some, some])
        clusters, times = np.concatenate([new[some], old[some]]), np.concatenate([times, -times])
        return _summed(data.x, twice, clusters, times, k, top, bits)

    chunks = slices(len(rows) or 1, 2**18 // (data.x.shape[1] + 16) + 4 * k)
    return reduce(Totals.__add__, in_order(part, chunks))


def _summed(
    x: Rows, rows: Ints, clusters: Ints, times: Ints, k: int, top: int, bits: int
) -> Totals:
    """Each of `rows`, added so many `times` to its cluster. Values are below 2 ** `top`."""
    sizes, high, low, cut = _add(x, rows, clusters, times, k, 2.0 ** (bits - top), 2.0**bits)
    totals = Totals(sizes, {top - bits: high, top - 2 * bits: low})
    # Two limbs hold all but the last digits of very small values. Those get two more, and so on.
    if len(cut) and (top := top - 2 * bits) > -900:
        rest = frozen(np.fmod(x[rows[cut]], 2.0**top))
        finer = _summed(rest, np.arange(len(cut)), clusters[cut], times[cut], k, top, bits)
        totals += Totals(0 * sizes, finer.limbs)
    return totals


@kernel
def _add(
    x: Rows, rows: Ints, clusters: Ints, times: Ints, k: int, scale: float, base: float
) -> tuple[Ints, Ints, Ints, Ints]:
    """The sizes, the sums' two limbs, and which of `rows` had digits to spare."""
    d = x.shape[1]
    sizes, high, low = np.zeros(k, np.int64), np.zeros((k, d), np.int64), np.zeros((k, d), np.int64)
    cut, count = np.empty(len(rows), np.int64), 0
    for r in range(len(rows)):
        i, j, weight, is_cut = np.uint32(rows[r]), np.uint16(clusters[r]), times[r], False
        sizes[j] += weight
        for c in range(d):
            value = x[i, c] * scale
            fraction = (value - np.trunc(value)) * base
            high[j, c] += weight * np.int64(value)
            low[j, c] += weight * np.int64(fraction)
            is_cut |= fraction != np.trunc(fraction)
        if is_cut:
            cut[count] = r
            count += 1
    return sizes, high, low, cut[:count]
