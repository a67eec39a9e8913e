"""Hand edits of the parameters. Each takes the state shown, and gives the edit that follows it."""

from dataclasses import replace
from itertools import count

import numpy as np
from numpy.typing import ArrayLike

from centroidlab.algorithms import Edit, InputError, State
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.experiment.experiment import Experiment


def moved(state: State, cluster: int, centre: Floats) -> Edit:
    """`cluster` is an index, and `centre` is in the algorithm's units."""
    centres = _centres(state).copy()
    centres[cluster] = centre
    return _edit(state, centres, state.ids)


def added(state: State, centre: Floats) -> Edit:
    """The new cluster takes the lowest free number, so the others keep their colours."""
    number = next(number for number in count() if number not in state.ids)
    place = sum(other < number for other in state.ids)
    centres = np.insert(_centres(state), place, centre, axis=0)
    return _edit(state, centres, (*state.ids[:place], number, *state.ids[place:]))


def removed(state: State, cluster: int) -> Edit:
    if len(state.ids) == 1:
        raise InputError(N_("The last centroid cannot be removed."))
    centres = np.delete(_centres(state), cluster, axis=0)
    return _edit(state, centres, state.ids[:cluster] + state.ids[cluster + 1 :])


def reshaped(state: State, cluster: int, variances: ArrayLike) -> Edit:
    """One variance, one for each column, or the matrix, in the data's own units."""
    row = tuple(np.asarray(variances, dtype=np.float64).ravel().tolist())
    rows = tuple(row if j == cluster else () for j in range(len(state.ids)))
    return replace(_edit(state, _centres(state), state.ids), variances=rows)


def _centres(state: State) -> Floats:
    if state.centres is None:
        raise InputError(N_("This method has no centroids to move."))
    return state.scaled_centres


def _edit(state: State, centres: Floats, ids: tuple[int, ...]) -> Edit:
    own = state.method.own_centres(centres)
    return Edit(state.position + 1, tuple(map(tuple, own.tolist())), ids)


def with_edit(experiment: Experiment, edit: Edit) -> Experiment:
    """The timeline branches at the edit: what came after it is gone."""
    earlier = tuple(old for old in experiment.edits if old.position < edit.position)
    return replace(experiment.viewed(pick=None), edits=(*earlier, edit), position=edit.position)
