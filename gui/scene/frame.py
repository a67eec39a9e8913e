"""A Frame is one run at one step, ready to draw. A Scene is all the frames on screen."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from centroidlab.algorithms import Method, Sample, Settings, State, Step
from centroidlab.algorithms.base.arrays import Ints
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Explanation
from centroidlab.algorithms.evaluation.scores import Scores
from centroidlab.algorithms.stepping.state import Timeline
from centroidlab.gui.scene.cards import Shown
from centroidlab.gui.scene.members import Members
from centroidlab.gui.scene.palette import Colours
from centroidlab.gui.scene.planes import Plane
from centroidlab.gui.scene.points import Points
from centroidlab.resources.experiment.experiment import Experiment, View
from centroidlab.resources.report import names

if TYPE_CHECKING:
    from centroidlab.resources.checking.beside import Verdict


@dataclass(frozen=True, eq=False)
class Frame:
    state: State
    steps: tuple[Step, ...]
    """All steps reached so far, which may go beyond the state."""
    is_finished: bool
    """The last of `steps` is the run's last."""
    view: View
    picture: str
    """The view's picture, or the data's own kind."""
    numbers: tuple[int, ...]
    """Each cluster's number on screen: its id, or in a comparison its counterpart's."""
    colours: Colours
    edited: tuple[int, ...] = ()
    """The positions of the run's hand edits."""
    points: Points | None = None
    planes: tuple[Plane, ...] = ()
    members: Members | None = None
    tiles: NDArray[np.float64] | None = None
    """(k, d) each cluster's image, from 0 to 1."""
    photo: tuple[NDArray[np.uint8], NDArray[np.uint8]] | None = None
    """The original and the reduced picture, at screen size."""
    change: NDArray[np.float64] | None = None
    """(k, d) how each centre moved in the last update, where the tiles are to show it."""
    explanation: Explanation | None = None
    cards: tuple[Shown, ...] = ()
    marked: Ints | None = None
    """The rows on which compared runs disagree, where they are to be marked."""
    picked: int | None = None
    """While the start is watched, how many of its centres to show."""
    guess: NDArray[np.float64] | None = None
    """(d,) where a student expected a centroid to go."""

    @property
    def method(self) -> Method:
        return self.state.method

    @property
    def data(self) -> Sample:
        return self.method.data

    @property
    def settings(self) -> Settings:
        return self.method.settings

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.method, self.steps, self.edited)

    @property
    def shows_classes(self) -> bool:
        return self.view.show_classes and bool(self.data.classes)

    @property
    def scores(self) -> Scores | None:
        return self.state.scores if self.shows_classes else None

    @property
    def is_at_end(self) -> bool:
        return self.is_finished and self.state.position == len(self.steps) - 1

    @cached_property
    def focused_cluster(self) -> int | None:
        """The index of the centroid that is being inspected."""
        focus = self.view.focus
        if focus is None or focus.true_class is not None or focus.cluster not in self.state.ids:
            return None
        return self.state.ids.index(focus.cluster)

    def continues(self, earlier: "Frame | None") -> bool:
        """Whether the views can glide here from an earlier frame."""
        return earlier is not None and earlier.method is self.method


@dataclass(frozen=True, eq=False)
class Scene:
    experiment: Experiment
    """As shown: its position is the one that was reached."""
    main: Frame
    panes: tuple[Frame, ...]
    """The runs of the Compare or Feature pairs tab, while it is open."""
    verdict: "Verdict | None" = None
    """On a student's code, while Compare shows it."""

    @property
    def frames(self) -> tuple[Frame, ...]:
        """The runs that the transport drives."""
        return self.panes or (self.main,)

    @property
    def longest(self) -> Frame:
        """The run whose steps the timeline shows."""
        return max(self.frames, key=lambda frame: (len(frame.steps), not frame.is_finished))

    @property
    def is_at_end(self) -> bool:
        return all(frame.is_at_end for frame in self.frames)

    @property
    def played(self) -> list[int]:
        """The positions so far that Play would show, with the first and the last."""
        positions = {
            step.position
            for frame in self.frames
            for step in frame.steps
            if frame.method.is_played(step.phase, step.position)
        }
        return sorted(positions | {0, len(self.longest.steps) - 1})

    @property
    def titles(self) -> list[str]:
        """What tells each of the frames from the others."""
        if len(frames := self.frames) == 1:
            return [""]
        if self.verdict and (file := self.experiment.student):
            return [_("Reference"), file.path.name]
        return names.titles([each.settings for each in frames], [bool(f.edited) for f in frames])
