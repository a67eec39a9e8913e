"""Two published study-group experiments, as starts and settings for the ordinary engine."""

import json
from dataclasses import dataclass
from functools import cache
from typing import Any

from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.stepping.preparation import THRESHOLD
from centroidlab.resources.data.builtin import DATA

_DIGITS = {"rows": 600, "threshold": THRESHOLD, "iterations": 20}
ORIGINAL_ARITHMETIC = {"divide_start": True, "floor": 0.0, "underflow": True, "tolerance": 0.0}
"""How the digit experiment computed EM, and why EM seemed to lose to K-means there."""
_EM = _DIGITS | {"algorithm": "bernoulli"} | ORIGINAL_ARITHMETIC


@dataclass(frozen=True)
class Replay:
    title: str
    data: str
    keywords: dict[str, Any]

    @property
    def shows_majority(self) -> bool:
        """The Iris experiment printed its own two scores."""
        return self.data == "iris-uci"


def _iris(title: str, *columns: int) -> Replay:
    return Replay(title, "iris-uci", {"columns": columns})


REPLAYS: dict[str, Replay] = {
    "replay-kmeans-noise": Replay(
        N_("Digits: K-means from noise"), "mnist", _DIGITS | {"start": "noise"}
    ),
    "replay-kmeans-20": Replay(N_("Digits: K-means from 20 of each digit"), "mnist", _DIGITS),
    "replay-kmeans-all": Replay(
        N_("Digits: K-means from all of each digit"), "mnist", _DIGITS | {"start": "class-means"}
    ),
    "replay-em-noise": Replay(N_("Digits: EM from noise"), "mnist", _EM | {"start": "noise"}),
    "replay-em-20": Replay(N_("Digits: EM from 20 of each digit"), "mnist", _EM),
    "replay-em-all": Replay(
        N_("Digits: EM from all of each digit"), "mnist", _EM | {"start": "class-means"}
    ),
    "replay-iris-01": _iris(N_("Iris: sepal length and sepal width"), 0, 1),
    "replay-iris-02": _iris(N_("Iris: sepal length and petal length"), 0, 2),
    "replay-iris-03": _iris(N_("Iris: sepal length and petal width"), 0, 3),
    "replay-iris-12": _iris(N_("Iris: sepal width and petal length"), 1, 2),
    "replay-iris-13": _iris(N_("Iris: sepal width and petal width"), 1, 3),
    "replay-iris-23": _iris(N_("Iris: petal length and petal width"), 2, 3),
    "replay-iris-0123": _iris(N_("Iris: all four columns"), 0, 1, 2, 3),
}


@cache
def replay_settings(name: str) -> Settings:
    settings = Settings().changed(**REPLAYS[name].keywords)
    start = json.loads((DATA / "replay-starts.json").read_text(encoding="utf-8")).get(name)
    if isinstance(start, str):
        return settings.changed(start_labels=[int(cluster) for cluster in start])
    return settings if start is None else settings.changed(start_rows=start)
