"""Which images to show under each tile."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import State
from centroidlab.algorithms.base.arrays import Ints
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.core.steps import NOISE
from centroidlab.algorithms.em import Mixture
from centroidlab.resources.experiment.experiment import View
from centroidlab.resources.report.explain import rows_in_focus

USUAL_COUNT = 120
"""For each cluster, where the view shows as many as fit."""


@dataclass(frozen=True, eq=False)
class Members:
    kind: str
    """One of the view's kinds, or "cell" for the rows of one cell of the table."""
    ranked: list[Ints]
    """For each cluster, all its rows: the most typical first, or at random."""
    generated: list[NDArray[np.float64]] | None = None
    """For each cluster, new images drawn from its distribution."""


def members_of(state: State, view: View) -> Members:
    method, labels, k = state.method, state.snapshot.labels, len(state.ids)
    nobody: list[Ints] = [np.empty(0, dtype=np.intp)] * k
    kind: str = view.members
    if kind == "generated":
        if isinstance(method, Mixture):
            count = min(view.member_count or USUAL_COUNT, max(6000 // k, 1))
            seed = method.settings.seed
            rngs = (np.random.default_rng([seed, j]) for j in range(k))
            drawn = [
                method.generate(state.snapshot.parameters, j, count, rng)
                for j, rng in enumerate(rngs)
            ]
            return Members(kind, nobody, drawn)
        kind = "both"
    if labels is None or not k:
        return Members(kind, nobody)
    if kind == "random":
        order = np.random.default_rng(method.settings.seed).permutation(len(labels))
    else:
        order = np.argsort(-_likeness(state, labels))
    chosen = rows_in_focus(state, view)
    if chosen is not None and view.focus is not None and view.focus.true_class is not None:
        kind, order = "cell", order[chosen[order]]
    order = order[labels[order] != NOISE]
    order = order[np.argsort(labels[order], kind="stable")]
    return Members(kind, np.split(order, np.cumsum(np.bincount(labels[order], minlength=k))[:-1]))


def _likeness(state: State, labels: Ints) -> NDArray[np.float32]:
    """The cosine of each image with its tile. By likelihood, thin 1s would top every list."""
    data = state.method.data
    tiles = data.scaled(state.typical) / data.magnitude
    tiles = (tiles / np.maximum(np.linalg.norm(tiles, axis=1, keepdims=True), 1e-30)).astype("f4")

    def part(chunk: slice) -> NDArray[np.float32]:
        rows = data.x[chunk].astype(np.float32)
        lengths = np.sqrt(np.maximum(np.vecdot(rows, rows), 1e-30))
        return np.asarray(np.vecdot(rows, tiles.take(labels[chunk], axis=0)) / lengths)

    return np.concatenate(list(in_order(part, data.chunks(len(data.columns) // 4))))
