"""A worksheet shows the student's own numbers, and arithmetic that follows from them."""

import pytest

from centroidlab.algorithms import Run
from centroidlab.resources import load


def sheet(run):
    return [
        [list(line) for line in table.lines()][1:]
        for table in run.method.worksheet(run.step().snapshot)
    ]


def test_typed_numbers_are_not_rounded():
    run = Run([1.0001, 1.0002, 1.0007, 1700000001.25], start=[[1.0001], [1.00065], [1.7e9]])
    rows, centres = sheet(run)
    assert [row[1] for row in rows] == ["1.0001", "1.0002", "1.0007", "1700000001.25"]
    assert rows[1][2:4] == ["0.0001", "0.00045"]
    assert centres[:2] == [["0", "1.0001", "2", "1.00015"], ["1", "1.00065", "1", "1.0007"]]
    assert run.method.explain_row(run.state.snapshot, 1).sums[0].working.startswith("(1.0002 − ")


def test_scaled_numbers_get_a_few_decimals_that_still_give_the_distances():
    rows, centres = sheet(Run(load("faithful"), k=2, scale="standard"))
    for row in rows:
        assert max(len(cell) for cell in row) <= 10
        across, up = (float(row[i]) - float(centres[0][i]) for i in (1, 2))
        assert float(row[5]) == pytest.approx(across**2 + up**2, abs=0.01)
