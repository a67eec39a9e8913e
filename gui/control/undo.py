"""An experiment with its Undo and Redo stacks, frozen together so that a refusal restores all."""

from dataclasses import dataclass, field, replace
from typing import Self

from centroidlab.resources.checking.naming import with_code_of
from centroidlab.resources.experiment.choices import with_work_of
from centroidlab.resources.experiment.experiment import Experiment
from centroidlab.resources.experiment.work import bytes_in, left_behind

UNDO_DEPTH = 100
UNDO_BYTES = 10**8
"""The most earlier data that Undo keeps. The data before the present is kept whatever its size."""


@dataclass(frozen=True)
class Session:
    experiment: Experiment
    past: tuple[Experiment, ...] = ()
    future: tuple[Experiment, ...] = ()
    before_preview: Experiment | None = None
    notebook: object = field(default_factory=object)
    """An identity for the drawing and the notes. It stays the same as they move to other data."""

    @property
    def settled(self) -> Experiment:
        """The experiment without any preview."""
        return self.before_preview or self.experiment

    def adjusted(self, experiment: Experiment) -> Self:
        return replace(self, experiment=experiment, before_preview=None)

    def committed(self, experiment: Experiment) -> Self:
        if experiment == self.settled:
            return self.adjusted(experiment)
        past = _trimmed((*self.past, self.settled), experiment)
        return replace(self.adjusted(experiment), past=past, future=())

    def previewing(self, experiment: Experiment) -> Self:
        return replace(self, experiment=experiment, before_preview=self.settled)

    def opening(self, experiment: Experiment) -> "Session":
        """A saved file brings its own drawing and notes, so Undo does not reach back past it."""
        if experiment.saved_file is not None:
            return Session(experiment)
        now = self.settled
        # A lesson's data may be a saved file, whose notes must not replace the user's own.
        if experiment.lesson:
            drawing, notes = now.drawing or experiment.drawing, now.notes or experiment.notes
            experiment = replace(experiment, drawing=drawing, notes=notes)
        else:
            experiment = with_code_of(now, experiment)
        return self.committed(with_work_of(now, experiment))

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
        """Keep the newest notes and drawing when going back to the experiment on screen."""
        if latest.notebook is not self.notebook:
            return self
        drawn = replace(self.experiment, drawing=latest.settled.drawing)
        return replace(self, experiment=drawn).having(latest.settled.notes)


def _trimmed(past: tuple[Experiment, ...], now: Experiment) -> tuple[Experiment, ...]:
    """Forget what is too old or too large, unless it is the only way back to the user's work."""
    tables = dict.fromkeys(each.dataset for each in reversed(past) if not each.source)
    tables.pop(now.dataset, None)
    kept, room = {now.dataset}, UNDO_BYTES
    for table in tables:
        if (size := bytes_in(table)) <= room or len(kept) == 1:
            kept.add(table)
            room -= size if size <= room else 0
    recent = (each for each in past[-UNDO_DEPTH:] if each.source or each.dataset in kept)
    wanted = {*map(id, recent), *map(id, left_behind(past, now))}
    return tuple(each for each in past if id(each) in wanted)
