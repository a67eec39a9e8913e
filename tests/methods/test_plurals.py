"""Nothing that a method says puts a plural after the number one."""

import re

import pytest

from centroidlab.algorithms import Run
from centroidlab.algorithms.core.cards import Moment
from centroidlab.algorithms.core.method import METHODS
from centroidlab.resources.report import sentences

PLURAL = re.compile(r"(?<![\d.,])(?<!luster )(?<!entroid )(?<!oint )\b1 (?!is|was|has)[a-z]+s\b")
LONER = [[0], [1], [2], [3], [40]]


def all_said(run):
    method = run.method
    for position in range(len(run.steps)):
        now, steps = run.at(position).snapshot, run.steps[: position + 1]
        yield method.sentence(steps, now)
        yield from sentences.remarks(method, run.steps, position, False)
        explained = [method.explain_cluster(now, j) for j in range(len(now.ids))]
        for each in [*explained, method.explain_row(now, 4)]:
            yield from (each.how, each.footnote, *(line.working for line in each.sums))
        for card in method.cards(Moment(now, steps, lambda at: run.at(at).snapshot)):
            yield from (card.title, card.make().words())


@pytest.mark.parametrize("k", [1, 2])
@pytest.mark.parametrize("algorithm", [name for name in METHODS if name != "bernoulli"])
def test_one_point_is_never_points(algorithm, k):
    run = Run(LONER, algorithm=algorithm, k=k, trials=40, neighbours=2, min_points=1, eps=1)
    run.finish()
    assert PLURAL.search("The mean of its 1 points")
    assert [text for text in all_said(run) if PLURAL.search(text)] == []
