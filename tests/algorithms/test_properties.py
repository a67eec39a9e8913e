"""What holds for any table: duplicates, constant columns, one row, k = n, wide, tiny and huge."""

from dataclasses import replace
from itertools import pairwise
from unittest.mock import patch

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal

from centroidlab.algorithms import Run
from centroidlab.algorithms.base.settings import SCALES
from centroidlab.algorithms.fast import choice
from centroidlab.algorithms.gaussian import COVARIANCE
from centroidlab.resources.experiment import saved
from centroidlab.resources.sources import experiment_of, open_source

from .runs import assigns, bits
from .textbook import distances

quick = settings(max_examples=120, derandomize=True, deadline=None, database=None)
UNITS = st.sampled_from([1e-100, 1e-7, 1.0, 3.0, 1e9, 1e100])


@st.composite
def cases(draw, algorithms=("kmeans", "gaussian", "bernoulli"), units=UNITS):
    """A table, and settings that suit it."""
    method = draw(st.sampled_from(algorithms))
    shape = draw(st.integers(1, 14)), draw(st.integers(1, 6))
    if method == "bernoulli":
        x = draw(arrays(bool, shape))
    else:
        values = st.integers(-3, 3) | st.integers(-9999, 9999).map(lambda value: value / 1000)
        x = draw(arrays(float, shape, elements=values)) * draw(units)
    return x, {
        "algorithm": method,
        "covariance": draw(st.sampled_from(list(COVARIANCE.choices))),
        "k": draw(st.integers(1, len(np.unique(x + 0, axis=0)))),
        "start": draw(st.sampled_from(["kmeans++", "points", "partition", "noise", "farthest"])),
        "seed": draw(st.integers(0, 99)),
        "iterations": 10,
    }


@quick
@given(cases())
def test_the_objective_never_gets_worse(case):
    x, chosen = case
    run = Run(x, **chosen)
    run.finish()
    objectives = [step.objective for step in run.steps if step.objective is not None]
    assert np.isfinite(objectives).all()
    for before, after in pairwise(objectives):
        if run.method.maximises:
            assert after >= before - 1e-3 * x.size  # The floor moves a fit off its optimum.
        else:
            assert after <= before * (1 + 1e-9) + 1e-30 * (x**2).sum()


@quick
@given(cases(["gaussian", "bernoulli"]))
def test_responsibilities_and_weights_sum_to_one(case):
    for state in assigns(Run(case[0], **case[1])):
        assert_allclose(state.responsibilities.sum(axis=1), 1)
        assert_allclose(state.weights.sum(), 1)


@quick
@given(cases(["kmeans"]))
def test_labels_are_those_of_plain_differences(case):
    with patch.object(choice, "is_large", lambda *work: True):  # Small tables would run plainly.
        tuned = assigns(Run(case[0], **case[1]))
    states = [*tuned, *assigns(Run(case[0], **case[1]))]
    for state in states:
        assert_array_equal(state.labels, distances(case[0], state.centres).argmin(axis=1))


@quick
@given(cases())
def test_back_then_step_gives_the_same_bits(case):
    run = Run(case[0], **case[1])
    while not run.finished:
        first = bits(run.step())
        run.back()
        assert bits(run.step()) == first


@quick
@given(cases(["kmeans", "gaussian"], st.just(1.0)), UNITS, st.integers(-1000, 1000))
def test_shifting_and_rescaling_changes_no_label_away_from_ties(case, unit, shift):
    x, chosen = case
    run = Run(x, **chosen | {"empty": "keep", "iterations": 4})
    moved = Run((x + shift) * unit, run.settings, start=(run.state.centres + shift) * unit)
    for ours, theirs in zip(assigns(run), assigns(moved), strict=False):
        costs = np.sort(run.method.costs(ours.snapshot.parameters, x)).T
        if (np.diff(costs[:2], axis=0) < 1e-5).any():
            break
        assert_array_equal(ours.labels, theirs.labels)


@quick
@given(cases(), st.sampled_from(SCALES), st.integers(0, 3), st.booleans())
def test_saving_and_opening_changes_nothing(tmp_path_factory, case, scale, steps, is_edited):
    x, chosen = case
    run = Run(x, **chosen, scale="none" if x.dtype == bool else scale)
    state = run.seek(run.reach(steps))
    if is_edited:
        state = run.edit(state.centres[::-1] / 3)
    run.finish()
    kept = replace(experiment_of(x), settings=run.settings, edits=run.edits).at(state.position)
    saved.save(kept, path := tmp_path_factory.getbasetemp() / "any.clab")
    opened = open_source(path)
    again = opened.run()
    again.finish()
    assert (opened.settings, opened.position) == (run.settings, state.position)
    assert [bits(again.at(i)) for i in range(len(again))] == [
        bits(run.at(i)) for i in range(len(run))
    ]
