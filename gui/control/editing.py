"""Turns gestures and keys into changes: inspect, move, add and remove, place the start."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, Signal

from centroidlab.algorithms import Edit, InputError
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.centroids import CentroidMethod
from centroidlab.algorithms.core.cards import Choose, Inspect, Request
from centroidlab.algorithms.starts import PICKERS
from centroidlab.gui.control import teaching
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.control.player import Player
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.resources.experiment import edits
from centroidlab.resources.experiment.choices import with_choice
from centroidlab.resources.experiment.experiment import Experiment, Focus

NUDGE = 0.04
"""How far one press of a key moves a centroid, as a share of half the data's extent."""


class Editing(QObject):
    instructed = Signal(str)

    def __init__(self, controller: Controller, player: Player) -> None:
        super().__init__(controller)
        self._controller, self._player = controller, player
        self._centres: Floats | None = None
        """While the start is being placed: its centres, of which the first `_placed` are."""
        self._placed = 0
        self.gestures = Gestures(self)
        self.gestures.focused.connect(self._focus)
        self.gestures.dragging.connect(self._preview)
        self.gestures.edited.connect(self._edit)
        self.gestures.placed.connect(self._place)
        self.gestures.hinted.connect(controller.remarked)
        self.gestures.requested.connect(self._grant)
        self.gestures.unfolded.connect(self._unfold)
        controller.shown.connect(self._follow)

    @property
    def _frame(self) -> Frame:
        return self._controller.scene.main

    def escape(self) -> bool:
        """Cancel the most recent unfinished action. Returns whether there was one."""
        if self._controller.is_previewing:
            self._stop_placing()
            self.gestures.dragging.emit(None)
        elif self._frame.explanation is not None:
            self._focus(None)
        else:
            return False
        return True

    def start_placing(self) -> None:
        self._player.pause()
        frame = self._frame
        if frame.state.centres is None:
            self._controller.refuse(_("This method has no centroids to move."))
            return
        picture = "scatter" if frame.picture == "tiles" else frame.view.picture
        self._controller.set_view(tab="run", picture=picture, focus=None)
        self._centres, self._placed = frame.state.centres.copy(), 0
        self._show_placed()

    def watch_start(self) -> None:
        """Go back to the start, and take its picks one Step at a time."""

        def watched(now: Experiment) -> Experiment:
            start = now.settings.start if now.settings.start in PICKERS else "kmeans++"
            restarted = with_choice(now, start=start)
            return restarted.viewed(tab="run", pick=0).at(0)

        self._player.pause()
        self._controller.commit(watched)

    def next_centroid(self) -> None:
        ids, current = self._frame.state.ids, self._frame.focused_cluster
        if ids:
            self._focus(Focus(cluster=ids[0 if current is None else (current + 1) % len(ids)]))

    def next_row(self, by: int) -> None:
        focus = self._frame.view.focus
        row = 0 if focus is None or focus.row is None else focus.row + by
        self._focus(Focus(row=row % len(self._frame.data)))

    def nudge(self, across: int, up: int) -> None:
        frame, cluster = self._frame, self._frame.focused_cluster
        if cluster is None or not frame.planes or frame.state.centres is None:
            self._controller.refuse(
                _("First choose a centroid on a scatter plot: click it, or press C.")
            )
            return
        plane = frame.planes[0]
        x, y = plane.centres[cluster] + NUDGE * np.array([across, up])
        centre = plane.ground.moved(frame.state.scaled_centres[cluster], (x, y))
        self._edit(partial(edits.moved, frame.state, cluster, centre))

    def add_centroid(self) -> None:
        """On the inspected row, or else in the middle of the data."""
        frame, row = self._frame, self._inspected_row()
        centre = frame.data.moments[0] if row is None else frame.data.x[row].astype(np.float64)
        self._edit(partial(edits.added, frame.state, centre))

    def remove_centroid(self) -> None:
        cluster = self._frame.focused_cluster
        last = len(self._frame.numbers) - 1
        self._edit(partial(edits.removed, self._frame.state, last if cluster is None else cluster))

    def make_centroid(self) -> None:
        """Put the inspected row's centroid on that row."""
        state, row = self._frame.state, self._inspected_row()
        if row is None:
            self._controller.refuse(
                _("First choose a point or an image: click it, or press the . key.")
            )
            return
        x = self._frame.data.x[row].astype(np.float64)
        labels, cluster = state.snapshot.labels, 0
        if labels is not None:
            cluster = labels[row]
        elif isinstance(state.method, CentroidMethod):
            cluster = int(state.method.costs(state.snapshot.parameters, x[None]).argmin())
        self._edit(partial(edits.moved, state, int(cluster), x))

    def _inspected_row(self) -> int | None:
        focus = self._frame.view.focus
        return (
            focus.row
            if focus and focus.row is not None and focus.row < len(self._frame.data)
            else None
        )

    def _focus(self, focus: Focus | None) -> None:
        self._controller.set_view(focus=focus)

    def _grant(self, make: Callable[[], Request], is_final: bool) -> None:
        try:
            request = make()
        except InputError as error:
            self._controller.tell(error)
            return
        match request:
            case Inspect(row, cluster):
                self._focus(None if request == Inspect() else Focus(row, cluster))
            case Choose(settings, stay=True, finish=finish):
                self._player.pause()
                self._controller.slide(settings, is_final, finish)
            case Choose(settings):
                self._controller.choose(**settings)
            case Edit() as edit if is_final:
                self._edit(lambda: edit)
            case Edit() as edit:
                self._preview(edit)

    def _unfold(self, name: str, is_open: bool) -> None:
        def change(now: Experiment) -> Experiment:
            folded, unfolded = (
                tuple(other for other in names if other != name)
                for names in (now.view.folded, now.view.unfolded)
            )
            if is_open:
                return now.viewed(folded=folded, unfolded=(*unfolded, name))
            return now.viewed(folded=(*folded, name), unfolded=unfolded)

        self._controller.adjust(change)

    def _preview(self, edit: Edit | None) -> None:
        self._player.pause()
        if edit is None:
            self._controller.adjust()
        else:
            self._controller.preview(self._on_this_run(lambda: edit))

    def _edit(self, make: Callable[[], Edit]) -> None:
        self._player.pause()
        self._controller.commit(self._on_this_run(make))

    def _on_this_run(self, make: Callable[[], Edit]) -> Callable[[Experiment], Experiment]:
        """An edit belongs to the run on screen. If another is on its way, the edit is dropped."""
        shown = self._controller.scene.experiment

        def change(now: Experiment) -> Experiment:
            return edits.with_edit(now, make()) if now.run_key == shown.run_key else now

        return change

    def _place(self, centre: Floats) -> None:
        if self._centres is None:
            teaching.answer(self._controller, tuple(centre.tolist()))
            return
        self._centres[self._placed] = centre
        self._placed += 1
        if self._placed < len(self._centres):
            self._show_placed()
        else:
            change = partial(with_choice, start_centres=self._centres)
            self._stop_placing()
            self._controller.commit(change)

    def _show_placed(self) -> None:
        """The start, with the centres that are still to be placed kept out of sight."""
        assert self._centres is not None
        centres, placed = self._centres.copy(), self._placed
        self._controller.preview(
            lambda now: with_choice(now, start_centres=centres).viewed(pick=placed).at(0)
        )
        if self._controller.is_previewing:
            self.gestures.is_placing = True
            text = _("Click the plot to place centroid {number} ({left} to go). Esc gives up.")
            self.instructed.emit(text.format(number=placed, left=len(centres) - placed))

    def _stop_placing(self) -> None:
        if self._centres is not None:
            self._centres, self.gestures.is_placing = None, False
            self.instructed.emit("")

    def _follow(self, scene: Scene) -> None:
        """Any other change ends the placing. A lesson's question may want a click of its own."""
        if not self._controller.is_previewing:
            self._stop_placing()
        question = scene.experiment.open_question
        self.gestures.is_placing = self._centres is not None or bool(question and question.target)
