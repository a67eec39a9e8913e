"""From an experiment to its scene. The builder alone holds runs, and only one thread uses it."""

import time
from dataclasses import replace
from functools import cached_property
from importlib import import_module
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from centroidlab.algorithms import Dataset, InputError, Run, Sample, Settings, State
from centroidlab.algorithms.base.arrays import Floats, Ints
from centroidlab.algorithms.base.chunks import checkpoint, one_blas_thread
from centroidlab.algorithms.centroids import CentroidMethod
from centroidlab.algorithms.core.steps import NOISE
from centroidlab.algorithms.evaluation.scores import best_matching
from centroidlab.algorithms.starts import PICKERS, Pick, picks
from centroidlab.algorithms.stepping.preparation import sample_for, sample_key
from centroidlab.algorithms.studies.runs import applies
from centroidlab.gui.scene.cards import cards_of
from centroidlab.gui.scene.embedding import embedded_plane
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.scene.hulls import FEW
from centroidlab.gui.scene.members import members_of
from centroidlab.gui.scene.palette import UNASSIGNED, cluster_colours
from centroidlab.gui.scene.photos import photo_pair
from centroidlab.gui.scene.planes import Grounds, plane_of
from centroidlab.gui.scene.points import MARKER_ROWS, points_of, sized_by_pull, with_marks
from centroidlab.resources.experiment.comparison import rivals_of
from centroidlab.resources.experiment.experiment import Experiment, Rival, StudentFile, View
from centroidlab.resources.language import language
from centroidlab.resources.lessons.answering import without_hints
from centroidlab.resources.report.explain import explain
from centroidlab.resources.report.formulas import typeset
from centroidlab.resources.report.photos import is_reduction, palette_of

if TYPE_CHECKING:
    from centroidlab.resources.checking.beside import Verdict


def picture_choices(data: Sample) -> list[str]:
    """The pictures that suit the data, its own kind first."""
    if data.image_shape:
        return ["tiles", "scatter"]
    if is_reduction(data):
        return ["photo", "scatter", "matrix"]
    return ["scatter", "matrix"] if len(data.columns) > 2 else ["scatter"]


class _Live:
    """A run, and what its views keep between steps."""

    def __init__(self, run: Run, grounds: Grounds) -> None:
        self.run, self.grounds = run, grounds
        self._tried: tuple[object, Verdict, list[_Live]] | None = None

    def beside(self, file: StudentFile) -> tuple["Verdict", list["_Live"]]:
        """This run and the student's, up to where they part. The code runs once for each save."""
        from centroidlab.resources.checking.beside import StoppedRun, compare

        key = file, self.run.edits, language()
        if self._tried is None or self._tried[0] != key:
            verdict = compare(self.run, file.path)
            runs = [StoppedRun(self.run, verdict.last, swap) for swap in (None, verdict.swap)]
            self._tried = key, verdict, [_Live(run, self.grounds) for run in runs]
        return self._tried[1:]

    def at(self, position: int) -> State:
        return self.run.at(min(position, len(self.run) - 1))

    @cached_property
    def picks(self) -> list[Pick]:
        settings = self.run.settings
        return list(picks(self.run.data, settings)) if settings.start in PICKERS else []


class SceneBuilder:
    def __init__(self) -> None:
        self._live: dict[tuple[Dataset, Settings, int], _Live] = {}

    @property
    def runs(self) -> list[Run]:
        """Those of the last scene: the main run, then its rivals."""
        return [live.run for live in self._live.values()]

    @one_blas_thread
    def build(self, experiment: Experiment, patience: float | None = None) -> Scene:
        """The scene at the experiment's position, or as near as `patience` seconds get."""
        if not applies(experiment.view.tab, experiment.settings.algorithm, experiment.dataset):
            experiment = experiment.viewed(tab="run")
        is_asking = experiment.open_question is not None
        view = without_hints(experiment.view) if is_asking else experiment.view
        own = Rival(experiment.settings, experiment.edits)
        first, *others = self._lives(experiment.dataset, [own, *rivals_of(experiment)], view.tab)
        shown = [first, *others] if view.tab == "compare" else others
        verdict = None
        if view.tab == "compare" and experiment.student:
            verdict, shown = first.beside(experiment.student)
        runs = [live.run for live in shown or [first]]
        position = _advance(runs, experiment.position, patience)

        main = _frame(first, first.at(position), view)
        if view.tab == "run":
            main = _drawn(first, main)
            if main.picked is None:
                main = replace(main, cards=cards_of(first.run, main.state, view, is_asking))
        plain = replace(view, colour="cluster", focus=None, pick=None)
        if verdict is not None:
            marked = verdict.marked if position == verdict.last and not verdict.agrees else None
            panes = [_drawn(live, _frame(live, live.at(position), plain), marked) for live in shown]
        elif view.tab == "compare":
            panes = _compared(shown, position, plain)
        else:
            plain = replace(plain, across=None, up=None, picture="scatter")
            panes = [_drawn(live, _frame(live, live.at(position), plain)) for live in shown]
        if is_asking:
            main, *panes = map(_without_future, (main, *panes))
        if experiment.lesson is not None and isinstance(experiment.lesson.answer, tuple):
            main = replace(main, guess=main.data.scaled(np.array(experiment.lesson.answer)))
        return Scene(experiment.at(position), main, tuple(panes), verdict)

    def _lives(self, dataset: Dataset, wanted: list[Rival], tab: str) -> list[_Live]:
        """The runs, reusing the last scene's runs and samples. A refusal leaves those intact."""
        grounds = {sample_key(*key[:2]): live.grounds for key, live in self._live.items()}

        def new(settings: Settings) -> _Live:
            if (key := sample_key(dataset, settings)) not in grounds:
                grounds[key] = Grounds(sample_for(dataset, settings), settings.scale)
                _warm(grounds[key].data)
            return _Live(Run(grounds[key].data, settings), grounds[key])

        found = {}
        for place, rival in enumerate(wanted):
            checkpoint()
            key = dataset, rival.settings, place
            try:
                found[key] = self._live.get(key) or new(rival.settings)
                found[key].run.set_edits(rival.edits)
            except InputError:
                if tab != "pairs" or not place:  # A pair that fails is reported by its study.
                    raise
        self._live = found
        return list(found.values())


def _warm(data: Sample) -> None:
    """Work out here what the GUI thread will ask of a sample, so that it need not wait."""
    _ = data.ink if data.dataset.image_shape else (data.moments, data.is_binary)
    if len(data) > MARKER_ROWS:
        import_module("scipy.sparse")


def _advance(runs: list[Run], wanted: int, patience: float | None) -> int:
    """Step the runs in unison. Returns the position reached."""
    began, reached = time.perf_counter(), 0
    while behind := [run for run in runs if not run.finished and len(run) <= wanted]:
        if reached and patience is not None and time.perf_counter() - began > patience:
            return reached
        reached = min(map(len, behind))
        for run in behind:
            run.reach(reached)
    return min(wanted, max(map(len, runs)) - 1)


def _frame(live: _Live, state: State, view: View, numbers: tuple[int, ...] = ()) -> Frame:
    """A frame with its numbers, but no picture yet."""
    run = live.run
    for step in run.steps:  # Scores are worked out when first read: let that be on this thread.
        if step.scores:
            _ = step.scores.accuracy, step.scores.f_value
    choices = picture_choices(run.data)
    picture = view.picture if view.picture in choices else choices[0]
    is_photo = choices[0] == "photo"  # Its clusters have colours of their own, to match no other's.
    numbers = numbers if numbers and not is_photo else state.ids
    colours = palette_of(state) if is_photo else cluster_colours(numbers)
    if len(numbers) > FEW and state.sizes is not None and state.centres is None:
        # Single rows stay grey, as a colour for each would hide the real clusters.
        colours[state.sizes == 1] = UNASSIGNED
    edited = tuple(edit.position for edit in run.edits)
    return Frame(state, tuple(run.steps), run.finished, view, picture, numbers, colours, edited)


def _drawn(live: _Live, frame: Frame, marked: Ints | None = None) -> Frame:
    """The frame with its picture."""
    run, state, view = live.run, frame.state, frame.view
    is_picked = "start" in run.method.reads and run.settings.start in (*PICKERS, "centres")
    picked = view.pick if is_picked and state.position == 0 else None
    for line in run.method.recipe if view.recipe or view.code else ():
        typeset(line.formula)
    frame = replace(frame, explanation=explain(state, view), marked=marked, picked=picked)
    has_no_tiles = frame.picture == "tiles" and not state.ids and not view.picture
    if (embedded := embedded_plane(state)) or has_no_tiles:
        frame = replace(frame, picture="scatter")
    if frame.picture == "tiles":
        method, change = run.method, _last_change(run, state) if view.changes else None
        tiles = state.typical / run.data.ink
        if isinstance(method, CentroidMethod):
            tiles = method.tiles(state.snapshot)
        return replace(frame, members=members_of(state, view), tiles=tiles, change=change)
    if frame.picture == "photo":
        frame = replace(frame, photo=photo_pair(state, marked))
    points = with_marks(
        points_of(run, state, view, frame.colours, marked), state, marked is not None
    )
    if picked is not None and picked < len(live.picks):
        points = sized_by_pull(points, live.picks[picked])
    if embedded:
        return replace(frame, points=points, planes=(embedded,))
    grounds = live.grounds.for_view(view, frame.picture)
    planes = tuple(plane_of(run, state, view, ground) for ground in grounds)
    return replace(frame, points=points, planes=planes)


def _without_future(frame: Frame) -> Frame:
    steps = frame.steps[: frame.state.position + 1]
    return replace(frame, steps=steps, is_finished=frame.is_at_end, explanation=None)


def _last_change(run: Run, state: State) -> Floats:
    moved_at = state.position - (state.phase == "assign")
    before = run.at(max(moved_at - 1, 0))
    return state.typical - (before if before.ids == state.ids else state).typical


def _compared(lives: list[_Live], position: int, view: View) -> list[Frame]:
    """Frames whose clusters take the numbers, and so the colours, of the first run's."""
    states = [live.at(position) for live in lives]
    numberings = [_numbered_after(states[0], state) for state in states]
    marked = None
    if view.disagreement and all(_comparable(states[0], state) for state in states):
        named = [np.array([*n, NOISE])[s.labels] for n, s in zip(numberings, states, strict=True)]
        marked = np.flatnonzero((np.array(named) != named[0]).any(axis=0))
    return [
        _drawn(live, _frame(live, state, view, numbers), marked)
        for live, state, numbers in zip(lives, states, numberings, strict=True)
    ]


def _comparable(first: State, other: State) -> bool:
    """Whether both frames have labels, for the same rows."""
    a, b = first.method.data, other.method.data
    same_rows = a is b or (a.dataset is b.dataset and np.array_equal(a.rows, b.rows))
    return same_rows and first.tally is not None and other.tally is not None


def _numbered_after(first: State, other: State) -> tuple[int, ...]:
    """Each of `other`'s clusters takes the number of the one that it shares most rows with."""
    if other is first or not _comparable(first, other) or not (first.ids and other.ids):
        return other.ids
    assert first.labels is not None
    assert other.labels is not None
    shape = len(other.ids), len(first.ids)
    if shape[0] * shape[1] > 10**6:  # Too many to match quickly, or to tell apart by colour.
        return other.ids
    cells = (other.labels + 1) * (shape[1] + 1) + first.labels + 1  # Noise comes first.
    counts = np.bincount(cells, first.method.data.weights, (shape[0] + 1) * (shape[1] + 1))
    shared = counts.reshape(shape[0] + 1, -1)[1:, 1:]
    spare = (number for number in count() if number not in first.ids)
    matched = best_matching(2 * shared.astype(np.int64) + np.eye(*shape, dtype=np.int64))
    return tuple(first.ids[j] if j >= 0 else next(spare) for j in matched)
