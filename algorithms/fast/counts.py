"""The binomial mixture on large data."""

from collections.abc import Callable
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.families import Family, Logs, Plain


class Counts(Family):
    """A log-density is x · log-odds, a constant of the cluster's, and one of the row's."""

    def __init__(
        self, data: Sample, plain: Plain, trials: int, log_ways: Callable[[Rows, int], Floats]
    ) -> None:
        super().__init__(data, plain)
        self._trials = trials
        ways = in_order(lambda chunk: log_ways(data.x[chunk], trials), data.chunks())
        self._ways = np.concatenate(list(ways))

    def prepared(self, *parameters: Any) -> Logs:
        (chances,) = parameters
        tails = np.log1p(-chances)
        log_odds, all_tails = np.log(chances) - tails, self._trials * tails.sum(axis=1)[:, None]

        def logs(chunk: slice) -> Floats:
            found: Floats = log_odds @ self.rows(chunk).T
            found += all_tails
            found += self._ways[chunk]
            return found

        return logs
