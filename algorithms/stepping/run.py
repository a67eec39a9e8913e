"""A Run is the timeline of an algorithm's half-steps on some data."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from time import perf_counter
from typing import Any

from numpy.typing import ArrayLike

from centroidlab.algorithms.base.arrays import Ints
from centroidlab.algorithms.base.chunks import checkpoint, one_blas_thread
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import Parameters
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.evaluation.scores import Tally
from centroidlab.algorithms.registry import method_named
from centroidlab.algorithms.starts import Start, choose_start
from centroidlab.algorithms.stepping.history import History, check_edit
from centroidlab.algorithms.stepping.preparation import resolved, sample_for, source_and_settings
from centroidlab.algorithms.stepping.state import Edit, State, Step, Stop, moved_rows


class Run:
    """Step, finish and seek; read `state`.

    `data` is a dataset from `load`, or an array with its `labels` if there are any. Keywords are
    the fields of `Settings`, and override `settings`, which defaults to the dataset's own.
    """

    def __init__(
        self,
        data: Dataset | Sample | ArrayLike,
        settings: Settings | None = None,
        *,
        labels: ArrayLike | None = None,
        edits: Sequence[Edit] = (),
        **keywords: Any,
    ) -> None:
        began = perf_counter()
        source = data.dataset if isinstance(data, Sample) else data
        dataset, settings = source_and_settings(source, settings, labels, keywords)
        edits = dataset.edits if settings is dataset.defaults and not edits else edits
        with one_blas_thread:
            self.data = data if isinstance(data, Sample) else sample_for(dataset, settings)
            self.settings = resolved(self.data, settings)
            self.method = method_named(settings.algorithm)(self.data, self.settings)
            self._history = History(self.method, self._choose_start(), tuple(edits))
            self.steps = [self._start_step(began)]

    @cached_property
    def state(self) -> State:
        """Where the run stands: at first, its start."""
        return self.at(0)

    def __len__(self) -> int:
        """The number of steps reached so far, the start included."""
        return len(self.steps)

    @property
    def edits(self) -> tuple[Edit, ...]:
        return self._history.edits

    @property
    def finished(self) -> bool:
        """Whether the last step has been reached."""
        return self.steps[-1].stop is not None and self._history.phase(len(self)) != "edit"

    def step(self) -> State:
        """Go on by half an iteration; at the end, stay."""
        return self.seek(self.reach(self.state.position + 1))

    def back(self) -> State:
        return self.seek(max(self.state.position - 1, 0))

    def iterate(self) -> State:
        """Go on to the next assign."""
        return self.step() if self.step().phase == "update" else self.state

    def finish(self) -> State:
        return self.seek(self.reach(None))

    def seek(self, position: int) -> State:
        """Go to any position below `len(run)`; 0 is the start."""
        self.state = self.at(position)
        return self.state

    def edit(self, centres: ArrayLike, ids: Sequence[int] | None = None) -> State:
        """Set the centres by hand, in the data's own units. The later steps are discarded."""
        values = Settings().changed(start_centres=centres).start_centres or ()
        if ids is None:
            ids = self.state.ids if len(values) == len(self.state.ids) else range(len(values))
        edit = Edit(self.state.position + 1, values, tuple(ids))
        check_edit(edit, self.data)
        self.set_edits([*(old for old in self.edits if old.position < edit.position), edit])
        return self.step()

    def set_edits(self, edits: Sequence[Edit]) -> None:
        """Take these edits, and keep the steps before the first one that differs."""
        if differing := set(edits) ^ set(self.edits):
            first = min(edit.position for edit in differing)
            self._history.branch(tuple(edits), first)
            del self.steps[first:]
            self.seek(min(self.state.position, first - 1))

    def reach(self, position: int | None) -> int:
        """Compute the steps up to `position`, or all for None. Returns how far that got."""
        with one_blas_thread:
            while not self.finished and (position is None or len(self) <= position):
                checkpoint()
                last = self.steps[-1]
                is_update = self._history.phase(len(self)) == "update"
                self.steps.append(self._update_step(last) if is_update else self._assign_step(last))
        return len(self) - 1 if position is None else min(position, len(self) - 1)

    def at(self, position: int) -> State:
        """The state at a position already reached."""
        if not 0 <= operator.index(position) < len(self):
            raise IndexError(f"position {position} is not from 0 to {len(self) - 1}")
        step, history = self.steps[position], self._history
        assigned = position - (step.phase == "update")
        with one_blas_thread:
            return State(
                **vars(step),
                method=self.method,
                parameters=history.parameters(position),
                assigned_by=history.parameters(assigned) if assigned else None,
                compact_labels=history.labels(position),
            )

    def kept_parameters(self, position: int) -> Parameters | None:
        """The parameters at a position, if they are at hand without computing."""
        return self._history.kept_parameters(position)

    def _choose_start(self) -> Start:
        if self.settings.start != "kmeans":
            return choose_start(self.data, self.settings)
        plain = Settings(k=self.settings.k, seed=self.settings.seed)
        return Start(Run(self.data, plain).finish().parameters.centres)

    def _start_step(self, began: float) -> Step:
        parameters, labels = self._history.parameters(0), self._history.labels(0)
        ids = self._history.ids(0)
        if labels is None:
            return Step(0, 0, "start", ids, None, None, None, (), None, perf_counter() - began)
        objective = self.method.partition_objective(parameters, labels)
        tally = Tally.of(self.data, labels, len(ids))
        seconds = perf_counter() - began
        return Step(0, 0, "start", ids, objective, self.data.total, tally, (), None, seconds)

    def _assign_step(self, last: Step) -> Step:
        began, position, history = perf_counter(), last.position + 1, self._history
        phase, ids, found = history.phase(position), history.ids(position), history.assign(position)
        iteration = last.iteration + (last.phase in ("start", "update"))
        tally, changed = self._tally(found.labels, ids, last)
        stop: Stop | None = None
        if phase == "assign" and self._has_converged(found.objective, changed, last):
            stop = "converged"
        elif phase == "assign" and iteration >= self.settings.iterations:
            stop = "limit"
        notices = found.notices
        if stop:
            notices += self.method.final_notices(history.parameters(position))
        notices = tuple(notice.renumbered(ids) for notice in notices)
        seconds = last.seconds + perf_counter() - began
        return Step(
            position, iteration, phase, ids, found.objective, changed, tally, notices, stop, seconds
        )

    def _update_step(self, last: Step) -> Step:
        began, position = perf_counter(), last.position + 1
        _, objective, notices = self._history.update(position)
        if objective is None:
            objective = self._history.assign(position).objective
        return replace(
            last,
            position=position,
            phase="update",
            objective=objective,
            notices=tuple(notice.renumbered(last.ids) for notice in notices),
            seconds=last.seconds + perf_counter() - began,
        )

    def _has_converged(self, objective: float, changed: int, last: Step) -> bool:
        if not self.method.soft:
            return changed == 0
        before = self.steps[last.position - 1].objective if last.phase == "update" else None
        return before is not None and abs(objective - before) < (
            self.settings.tolerance * self.data.total
        )

    def _tally(self, labels: Ints, ids: tuple[int, ...], last: Step) -> tuple[Tally, int]:
        """The counts under new labels, and how many rows changed cluster."""
        data, old = self.data, self._history.labels(last.position)
        if old is None or last.tally is None:
            return Tally.of(data, labels, len(ids)), data.total
        moved = moved_rows(old, last.ids, labels, ids)
        changed = len(moved) if data.weights is None else int(data.weights[moved].sum())
        # Counting only the rows that moved pays when they are few of many.
        if ids != last.ids or 2 * len(moved) + 1000 > len(labels):
            return Tally.of(data, labels, len(ids)), changed
        return last.tally.after(data, moved, old, labels), changed
