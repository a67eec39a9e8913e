"""Which steps of a run go into a figure or a film."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.resources.experiment.experiment import END, Experiment
from centroidlab.resources.experiment.moments import furthest
from centroidlab.resources.report.figure import PANEL_LETTERS, Figure

LONGEST_FILM = 1200
"""Steps."""
MOST_TILES = 20


def every_step(builder: SceneBuilder, experiment: Experiment) -> Iterator[Scene]:
    """The scenes of the open tab's runs, in order. Each knows how long the runs are."""
    whole = _plain(experiment)
    yield from _scenes(builder, whole, builder.build(whole.at(END)).played)


def chosen_steps(builder: SceneBuilder, experiment: Experiment, figure: Figure) -> Iterator[Scene]:
    """Those at the figure's moments. With none, a few for a grid, and all for a film."""
    whole = _plain(experiment)
    if figure.at:
        first = builder.build(whole.at(0))
        runs = builder.runs[-len(first.frames) :] if first.panes else builder.runs[:1]
        found = (furthest(runs, moment) for moment in figure.at)
        positions = list(dict.fromkeys(found))
    else:
        first = builder.build(whole.at(END))
        positions = _telling(first) if figure.layout == "grid" else first.played
    if figure.layout == "grid" and (count := len(positions) * len(first.frames)) > len(
        PANEL_LETTERS
    ):
        text = N_("This grid would have {count:,} panels, but it can have only {most}.")
        raise InputError(text, count=count, most=len(PANEL_LETTERS))
    if len(positions) > LONGEST_FILM:
        text = N_("This run has {length:,} steps, but a GIF or PDF can have only {most:,}.")
        raise InputError(text, length=len(positions), most=LONGEST_FILM)
    yield from _scenes(builder, whole, positions)


def scene_at(builder: SceneBuilder, experiment: Experiment, position: int) -> Scene:
    """A hierarchy of images begins with a tile for each, which no page holds. It is plotted."""
    experiment = replace(experiment, position=position)
    scene = builder.build(experiment)
    for frame in scene.frames:
        is_crowded = len(frame.numbers) > max(MOST_TILES, frame.settings.k or 0)
        if frame.picture == "tiles" and is_crowded and not experiment.view.picture:
            return builder.build(experiment.viewed(picture="scatter"))
    return scene


def _plain(experiment: Experiment) -> Experiment:
    return replace(experiment, lesson=None).viewed(pick=None)


def _scenes(builder: SceneBuilder, whole: Experiment, positions: list[int]) -> Iterator[Scene]:
    for done, position in enumerate(positions):
        checkpoint(done / len(positions))
        yield scene_at(builder, whole, position)


def _telling(end: Scene) -> list[int]:
    """Six steps: the first three, the last, and two that share out the changes between them.

    With no centres to move, the first steps look alike, so all six are evenly spread.
    Several runs have three each: the start, the end of the first round, and the last.
    """
    played, steps = end.played, end.longest.steps
    if len(end.frames) > 1:
        return sorted({0, *played[:3][-1:], played[-1]})
    if len(played) <= 6:
        return played
    if end.longest.state.centres is None:
        method = end.longest.method
        strides = [p for p in played[1:-1] if method.ends_stride(steps[p].phase, p)]
        some = [0, *strides, played[-1]] if len(strides) >= 4 else played
        return [some[place] for place in np.linspace(0, len(some) - 1, 6).round().astype(int)]
    between = played[3:-1]
    changes = np.cumsum([(steps[position].changed or 0) + 0.01 for position in between])
    first, second = np.searchsorted(changes, changes[-1] * np.array([1 / 3, 2 / 3])).tolist()
    first = min(first, len(between) - 2)
    return [*played[:3], between[first], between[max(second, first + 1)], played[-1]]
