"""Moments of a run by name, such as `update 2` or `end`, for lessons and for `--at`."""

import re
from collections.abc import Sequence

from centroidlab.algorithms import Run
from centroidlab.algorithms.base.problems import N_, unknown

MOMENTS = ("start", "end", "best")


def position_of(run: Run, moment: int | str) -> int:
    """The position of a moment, or the last if the run ends sooner."""
    named = re.fullmatch(r"(\w+) ([1-9]\d{0,5})", str(moment))
    if named and named[1] in run.method.phases:
        position, left = 0, int(named[2])
        while left and run.reach(position + 1) > position:
            position += 1
            left -= run.steps[position].phase == named[1]
        return position
    if isinstance(moment, int) or moment == "start":
        return run.reach(moment if isinstance(moment, int) else 0)
    if moment not in ("end", "best"):
        raise unknown(
            N_("moment"), moment, (*MOMENTS, *(f"{name} N" for name in run.method.phases))
        )
    end = run.reach(None)
    if moment == "end":
        return end
    return max(run.steps, key=lambda step: step.scores.accuracy if step.scores else -1).position


def furthest(runs: Sequence[Run], moment: int | str) -> int:
    """The position at which every one of the runs has reached a moment."""
    return max(position_of(run, moment) for run in runs)
