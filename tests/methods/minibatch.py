"""A throwaway method with an option, randomness and a stop rule of its own: mini-batch K-means."""

from dataclasses import dataclass

import numpy as np

from centroidlab.algorithms import kmeans
from centroidlab.algorithms.base.options import Whole
from centroidlab.algorithms.centroids import CentroidMethod, Parameters, Update
from centroidlab.algorithms.core.method import register


@dataclass(frozen=True, eq=False)
class Counted(Parameters):
    seen: np.ndarray


@register("minibatch")
class MiniBatch(CentroidMethod):
    title = "Mini-batch K-means"
    options = (Whole("batch", "Batch", "Rows in each update.", default=20, high=10_000),)

    def initial(self, centres):
        return Counted(centres, np.zeros(len(centres)))

    def costs(self, parameters, x):
        return kmeans.squared_distances(x, parameters.centres)

    def update(self, now):
        centres, seen = now.parameters.centres.copy(), now.parameters.seen.copy()
        for row in self.random(now).integers(len(self.data), size=self.settings.batch):
            j = now.labels[row]
            seen[j] += 1
            centres[j] += (self.data.x[row] - centres[j]) / seen[j]
        return Update(Counted(centres, seen))

    def has_converged(self, steps, now):
        return now.phase == "assign" and now.parameters.seen.sum() >= 5 * self.settings.batch

    def convergence(self):
        return "Five batches are enough."
