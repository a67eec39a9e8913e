"""A Run is the timeline of a method's steps on some data."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from time import perf_counter
from typing import Any

from numpy.typing import ArrayLike

from centroidlab.algorithms.base.chunks import one_blas_thread
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.base.settings import Edit, Settings
from centroidlab.algorithms.core.method import Method, method_named
from centroidlab.algorithms.core.steps import Snapshot, Start, Step, Stop
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.evaluation.scores import Tally
from centroidlab.algorithms.starts import choose_start
from centroidlab.algorithms.stepping.history import History, check_edit
from centroidlab.algorithms.stepping.preparation import resolved, sample_for, source_and_settings
from centroidlab.algorithms.stepping.state import State, Timeline, moved_rows


class Run:
    """Step, finish and seek; read `state`.

    `data` is a dataset from `load`, an array, or another run's `data`; `labels` are true classes.
    Keywords are the settings and the method's options. They override `settings`, which defaults
    to the data's own.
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
        dataset, settings = source_and_settings(data, settings, labels, keywords)
        edits = dataset.edits if settings is dataset.defaults and not edits else edits
        with one_blas_thread:
            known = data if isinstance(data, Sample) and data.dataset is dataset else None
            self.data = sample_for(dataset, settings, known)
            self.settings = resolved(self.data, settings)
            self.method = method_named(settings.algorithm)(self.data, self.settings)
            self._history = History(self.method, self.method.first(self._start), tuple(edits))
            self.steps: list[Step] = []
            self._take_step(began)

    @cached_property
    def state(self) -> State:
        """Where the run stands: at first, its start."""
        return self.at(0)

    def __len__(self) -> int:
        """The number of steps reached so far, the start included."""
        return len(self.steps)

    @property
    def edits(self) -> tuple[Edit, ...]:
        return tuple(self._history.edits.values())

    @property
    def timeline(self) -> Timeline:
        return Timeline(self.method, tuple(self.steps), tuple(self._history.edits))

    @property
    def finished(self) -> bool:
        """Whether the last step has been reached."""
        return self.steps[-1].stop is not None and len(self) not in self._history.edits

    def step(self) -> State:
        """Go on by one step, which is half an iteration; at the end, stay."""
        return self.seek(self.reach(self.state.position + 1))

    def back(self) -> State:
        return self.seek(max(self.state.position - 1, 0))

    def iterate(self) -> State:
        """Go on to the next assign."""
        return self.seek(self.reach(self.timeline.stride_from(self.state.position)))

    def finish(self) -> State:
        return self.seek(self.reach(None))

    def seek(self, position: int) -> State:
        """Go to any position below `len(run)`; 0 is the start."""
        self.state = self.at(position)
        return self.state

    def edit(
        self,
        centres: ArrayLike | None = None,
        ids: Sequence[int] | None = None,
        *,
        weights: ArrayLike | None = None,
        variances: ArrayLike | None = None,
    ) -> State:
        """Set parameters by hand, in the data's own units. The later steps are discarded."""
        now, centres = self.state, self.state.centres if centres is None else centres
        if centres is None:
            raise InputError(N_("This method has no centroids to move."))
        values = Settings().changed(start_centres=centres).start_centres or ()
        if ids is None:
            ids = now.ids if len(values) == len(now.ids) else range(len(values))
        given = Settings().changed(start_weights=weights, start_variances=variances)
        edit = Edit(
            now.position + 1, values, tuple(ids), given.start_weights, given.start_variances
        )
        check_edit(edit, self.method)
        with one_blas_thread:
            self.method.edited(now.snapshot, edit)  # If it is refused, the later steps stay.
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
                self._take_step(perf_counter())
        return len(self) - 1 if position is None else min(position, len(self) - 1)

    def at(self, position: int) -> State:
        """The state at a position already reached."""
        if not 0 <= operator.index(position) < len(self):
            raise IndexError(f"position {position} is not from 0 to {len(self) - 1}")
        with one_blas_thread:
            snapshot = self._history.at(position)
        return State(**vars(self.steps[position]), method=self.method, snapshot=snapshot)

    def kept(self, position: int) -> Snapshot | None:
        """A position's parameters, if they are at hand without computing."""
        return self._history.kept(position)

    def _start(self) -> Start:
        if self.settings.start != "kmeans":
            return choose_start(self.data, self.settings)
        plain = for_kmeans_start(self.data, self.settings)
        return Start(Run(self.data, plain).finish().scaled_centres)

    def _take_step(self, began: float) -> None:
        method, steps, last = self.method, self.steps, self.steps[-1] if self.steps else None
        before = self._history.at(last.position) if last else None
        now = self._history.at(len(steps))
        phase = method.phases.get(now.phase)
        is_traced = phase.assigns if phase else now.labels is not None
        iteration, tally, changed = (
            (last.iteration, last.tally, last.changed) if last else (0, None, None)
        )
        if last and is_traced:  # An edit straight after an assign takes that assign's place.
            iteration += not (now.phase == "edit" and last.is_traced and last.position > 0)
        if is_traced:
            tally, changed = self._count(before, now, tally)
        step = Step(
            now.position,
            iteration,
            now.phase,
            now.ids,
            now.objective,
            is_traced,
            changed,
            tally,
            now.notices,
            None,
            0.0,
            lower_bound=now.lower_bound,
        )
        steps.append(step)
        try:
            stop = stop_at(method, steps, now) if phase else None
            notices = now.notices + (method.final_notices(steps, now) if stop else ())
        finally:  # If that was cancelled, the step is not half taken.
            steps.pop()
        seconds = (last.seconds if last else 0) + perf_counter() - began
        steps.append(replace(step, stop=stop, notices=notices, seconds=seconds))

    def _count(
        self, before: Snapshot | None, now: Snapshot, old: Tally | None
    ) -> tuple[Tally, int]:
        """The counts under new labels, and how many rows changed cluster."""
        data, labels = self.data, now.labels
        assert labels is not None
        if before is None or before.labels is None or old is None:
            return Tally.of(data, labels, len(now.ids)), data.total
        moved = moved_rows(before, now)
        changed = len(moved) if data.weights is None else int(data.weights[moved].sum())
        # Counting only the rows that moved pays when they are few of many.
        if now.ids != before.ids or 2 * len(moved) + 1000 > len(labels):
            return Tally.of(data, labels, len(now.ids)), changed
        return old.after(data, moved, before.labels, labels), changed


def for_kmeans_start(data: Sample, settings: Settings) -> Settings:
    """The settings of the K-means run that the start `kmeans` stands for."""
    distance = method_named(settings.algorithm).distance_in(settings)
    return Settings(k=settings.k, seed=settings.seed, **data.chosen_by).changed(distance=distance)


def stop_at(method: Method, steps: Sequence[Step], now: Snapshot) -> Stop | None:
    """Why a run ends with `now`, which is the last of the steps, if it does."""
    if method.has_converged(steps, now):
        return "converged"
    if method.has_cycled(steps, now):
        return "cycle"
    limit, step = method.settings.iterations, steps[-1]
    return "limit" if limit and step.is_traced and step.iteration >= limit else None
