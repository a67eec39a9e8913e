"""An experiment with its Undo and Redo stacks, frozen together so that a refusal restores all."""

from dataclasses import dataclass, field, replace
from typing import Self

from centroidlab.resources.experiment.choices import with_work_of
from centroidlab.resources.experiment.experiment import Experiment

UNDO_DEPTH = 100


@dataclass(frozen=True)
class Session:
    experiment: Experiment
    past: tuple[Experiment, ...] = ()
    future: tuple[Experiment, ...] = ()
    before_preview: Experiment | None = None
    notebook: object = field(default_factory=object)
    """The same for as long as the drawing and the notes are the same ones, carried along."""

    @property
    def settled(self) -> Experiment:
        """The experiment without any preview."""
        return self.before_preview or self.experiment

    def adjusted(self, experiment: Experiment) -> Self:
        return replace(self, experiment=experiment, before_preview=None)

    def committed(self, experiment: Experiment) -> Self:
        if experiment == self.settled:
            return self.adjusted(experiment)
        past = (*self.past, self.settled)[-UNDO_DEPTH:]
        return replace(self.adjusted(experiment), past=past, future=())

    def previewing(self, experiment: Experiment) -> Self:
        return replace(self, experiment=experiment, before_preview=self.settled)

    def opening(self, experiment: Experiment) -> "Session":
        """A saved file brings its own drawing and notes, so Undo does not reach back past it."""
        if experiment.saved_file is not None:
            return Session(experiment)
        return self.committed(with_work_of(self.settled, experiment))

    def undone(self) -> Self:
        if not self.past:
            return self
        stacks = replace(self, past=self.past[:-1], future=(self.settled, *self.future))
        return stacks.adjusted(self.past[-1]).having(notes=self.settled.notes)

    def redone(self) -> Self:
        if not self.future:
            return self
        stacks = replace(self, past=(*self.past, self.settled), future=self.future[1:])
        return stacks.adjusted(self.future[0]).having(notes=self.settled.notes)

    def having(self, notes: str) -> Self:
        """Notes stand outside Undo and previews. Their own field has an Undo."""
        before = None if self.before_preview is None else replace(self.before_preview, notes=notes)
        return replace(
            self, experiment=replace(self.experiment, notes=notes), before_preview=before
        )

    def with_work_from(self, latest: "Session") -> Self:
        """Going back to what is on screen takes back no word and no stroke."""
        if latest.notebook is not self.notebook:
            return self
        drawn = replace(self.experiment, drawing=latest.settled.drawing)
        return replace(self, experiment=drawn).having(latest.settled.notes)
