"""EM's worksheet can be followed with a calculator, and ends at the run's own numbers."""

import re
from decimal import Decimal

import numpy as np
import pytest
from scipy import stats

from centroidlab.algorithms import Run
from centroidlab.resources import load

FAITHFUL = {"algorithm": "gaussian", "k": 2, "start": "points", "rows": 40}
RUNS = [
    ("exercise-seven-numbers", {}),
    ("exercise-seven-numbers", {"hard": True, "floor": 0.01}),
    ("exercise-seven-numbers", {"fixed": "centres"}),
    ("exercise-means-only", {}),
    ("exercise-two-coins", {}),
    ("exercise-three-coins", {"floor": 0.42}),
    *(("faithful", FAITHFUL | {"covariance": c}) for c in ("full", "tied", "diag", "spherical")),
]
every_run = pytest.mark.parametrize(("source", "settings"), RUNS)


def calculated(working):
    """What a calculator makes of `a / b + c`, `a / (m × b)` or `min(a / b, c)`."""
    a, *rest = map(float, re.findall(r"-?[\d.]+(?:e[-+]\d+)?", working))
    if "×" in working:
        rest[:2] = [rest[0] * rest[1]]
    join = {"min": min, "max": max}.get(working[:3], sum)
    return join([a / rest[0], *rest[1:]])


def is_printed_as(value, text):
    return abs(value - float(text)) <= 0.5001 * 10.0 ** Decimal(text).as_tuple().exponent


def tables(run, state):
    return [list(table.lines())[1:] for table in run.method.worksheet(state.snapshot)]


def test_the_first_row_and_cluster_of_the_seven_numbers():
    run = Run(load("exercise-seven-numbers"))
    rows, fits = tables(run, run.step())
    densities = stats.norm.pdf(-1, [-4, 0, 8], np.sqrt([1, 0.2, 3]))
    assert list(map(float, rows[2][2:5])) == pytest.approx(densities, rel=1e-3)
    assert rows[2][9:] == ["0.0571", "0.9429", "0.0000", "1"]
    assert [line[1:4] for line in fits[1:4]] == [
        ["π", "0.333333", "N / n"],
        ["μ", "-4", "Σ r x / N"],
        ["σ²", "1", "Σ r (x − μ)² / N + floor"],
    ]
    assert [round(float(line[5]), 4) for line in fits[1:4]] == [0.2939, -2.7012, 0.1440]


@every_run
def test_the_e_step_adds_up_as_printed(source, settings):
    run = Run(load(source), **settings)
    run.iterate()
    rows, fits = tables(run, state := run.iterate())
    weights, k = [float(line[2]) for line in fits if line[1] == "π"], len(state.ids)
    for row, shares in zip(rows, state.responsibilities, strict=True):
        cells = row[1 + len(run.data.columns) : -1]
        assert list(map(float, cells[-k:])) == pytest.approx(shares, abs=5.01e-5)
        for weight, density, product in zip(weights, cells, cells[k:], strict=False):
            assert is_printed_as(weight * float(density), product)
        if not run.settings.hard:
            products = list(map(float, cells[k : 2 * k]))
            assert is_printed_as(sum(products), cells[2 * k])
            assert [f"{p / float(cells[2 * k]):.4f}" for p in products] == cells[-k:]


@every_run
def test_the_m_step_adds_up_as_printed_and_gives_the_next_state(source, settings):
    run = Run(load(source), **settings)
    assigned, updated = run.step(), run.step()
    fits = tables(run, assigned)[1]
    assert fits == tables(run, updated)[1]
    expected = []
    for j, size in enumerate(assigned.responsibilities.sum(axis=0)):
        expected += [size, updated.weights[j], *updated.centres[j]]
        if (spread := updated.covariances) is None:
            continue
        if spread.ndim == 3:
            expected += [*spread[j].diagonal(), *spread[j][0, 1:]]
        else:
            expected += [*spread[j][: 1 if run.settings.covariance == "spherical" else None]]
    for (*_, working, after), value in zip(fits, expected, strict=True):
        assert float(after) == pytest.approx(value, rel=1e-5, abs=1e-5)
        assert not working or is_printed_as(calculated(working), after)


@pytest.mark.parametrize("shape", ["full", "tied", "diag", "spherical"])
def test_the_inspector_works_out_a_cluster_in_the_datas_own_units(shape):
    run = Run(load("faithful"), **FAITHFUL, covariance=shape, scale="standard")
    found, updated = run.method.explain_cluster(run.step().snapshot, 1), run.step()
    spread = updated.covariances[1]
    spread = [*spread.diagonal(), spread[0, 1]] if spread.ndim == 2 else spread
    results = [float(line.result) for line in found.sums[1:]]
    assert results == pytest.approx([updated.weights[1], *updated.centres[1], *spread], rel=1e-3)
    for line in found.sums[1:]:
        assert is_printed_as(calculated(line.working.partition(" = ")[2]), line.result)
    assert found.mean == pytest.approx(updated.scaled_centres[1])


def test_densities_too_small_for_a_float_are_still_written():
    run = Run([0, 1, 100], algorithm="gaussian", start=[[0], [1]], start_variances=[1, 1])
    row = tables(run, run.step())[0][2]
    assert float(Decimal(row[2]).ln()) == pytest.approx(stats.norm.logpdf(100), abs=1e-3)
    assert row[-3:] == ["0.0000", "1.0000", "1"]
