"""Ways to read a run that several test files share."""

from dataclasses import replace

import numpy as np

from centroidlab.algorithms import Dataset


def assigns(run):
    """The state at every assign of the finished run."""
    run.finish()
    return [run.at(step.position) for step in run.steps if step.phase == "assign"]


def bits(state):
    """Everything that a state holds, in a form that compares exactly."""
    arrays = [state.centres, state.weights, state.covariances, state.labels, state.sizes]
    return state.objective, state.changed, [None if a is None else a.tobytes() for a in arrays]


def codes(step):
    return [notice.code for notice in step.notices]


def weighted(x, weights):
    return replace(Dataset.of(x), weights=np.asarray(weights))
