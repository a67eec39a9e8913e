"""The working of a row adds up as it is printed."""

import re

import pytest

from centroidlab.algorithms import Run
from centroidlab.resources import load


@pytest.mark.parametrize("source", ["faithful", "iris"])
def test_products_their_sum_and_the_shares_agree_as_printed(source):
    run = Run(load(source), algorithm="gaussian", start="points", k=3)
    state = run.step()
    for row in range(len(run.data)):
        explanation = run.method.explain_row(state.snapshot, row)
        whole = float(re.search(r"sum, (.*)\.", explanation.footnote)[1])
        lines = [list(map(float, re.split(" [×=] ", line.working))) for line in explanation.sums]
        assert sum(line[2] for line in lines) == pytest.approx(whole, rel=5e-3)
        for (weight, density, product), line in zip(lines, explanation.sums, strict=True):
            assert weight * density == pytest.approx(product, rel=5e-3)
            assert f"{product / whole:.1%}" == line.result
