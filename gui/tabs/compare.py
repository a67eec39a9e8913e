"""Compare: two to four runs side by side, on one transport."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QGridLayout, QMenu, QSizePolicy, QWidget

from centroidlab.algorithms import Method
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.stepping.preparation import sample_key
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.panels.chart import Series
from centroidlab.gui.panels.curves import SCORE_STEP, Curve, objective_series, score_series
from centroidlab.gui.panels.readouts import reading
from centroidlab.gui.panels.verdict import VerdictPanel
from centroidlab.gui.scene.frame import Frame, Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import (
    MenuButton,
    OneLine,
    button,
    checkbox,
    column,
    elided,
    icon_button,
    label,
    literal,
    panel,
    row,
    say,
    set_role,
    tick,
    tip,
)
from centroidlab.gui.tabs.page import Page
from centroidlab.gui.views.stage import Stage
from centroidlab.resources.experiment import comparison
from centroidlab.resources.experiment.comparison import LETTERS
from centroidlab.resources.report import names, sentences
from centroidlab.resources.report.printout import no_class_note

ACROSS, DOWN = QBoxLayout.Direction.LeftToRight, QBoxLayout.Direction.TopToBottom


def run_colours() -> list[str]:
    """For the runs' curves. None is a cluster's colour."""
    return [theme().accent, theme().ink, theme().wrong, theme().tint(theme().muted, 0.7).name()]


class Pane(QFrame):
    def __init__(self, controller: Controller, place: int) -> None:
        super().__init__()
        self._controller, self._place = controller, place
        self._key = label(f"— {LETTERS[place]}", "title")
        self._title = button("", f"pane_{place}", self._select, "fold")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._scores = label(role="title", name=f"pane_scores_{place}")
        self._numbers = OneLine("small", f"pane_numbers_{place}")
        self.notice = label(role="note", name=f"pane_notice_{place}", wrap=True)
        self.notice.setAlignment(Qt.AlignmentFlag.AlignTop)
        enlarge = icon_button(
            "expand", _("Open in the Run tab"), f"open_pane_{place}", self._open, "flat"
        )
        self._close = icon_button(
            "close", _("Remove"), f"remove_pane_{place}", self._remove, "flat"
        )
        self.stage = Stage()
        self.stage.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.buttons = panel(row(enlarge, self._close, spacing=6))
        policy = self.buttons.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # So that titles in any script are equally tall.
        self.buttons.setSizePolicy(policy)
        head = row(self._key, self._title, self.buttons, spacing=6)
        head.setStretch(1, 1)
        self._figures = row(self._scores, self._numbers)
        self._figures.setStretch(1, 1)
        box = column(head, self._figures, self.notice, self.stage, spacing=1, margin=(9, 5))
        box.setStretchFactor(self.stage, 1)
        self.setLayout(box)

    def show_frame(self, frame: Frame, title: str, is_chosen: bool, is_alone: bool) -> None:
        state, method = frame.state, frame.method
        set_role(self, "chosen" if is_chosen else "card")
        if (style := f"color: {run_colours()[self._place]}") != self._key.styleSheet():
            self._key.setStyleSheet(style)
        self._title.setAccessibleName(title)
        self._fit_title()
        self._close.setVisible(not is_alone)
        scores = f"{_('Accuracy')} {reading(state, 'accuracy')} · F {reading(state, 'f_value')}"
        say(self._scores, scores * frame.shows_classes)
        parts = [f"{_(method.objective_name)} {reading(state, 'objective')}"]
        if state.tally is None or not method.objective_name:
            parts = [sentences.heading(method, state)]
        if state.stop:
            ending = _("stopped at {number}")
            if state.stop == "converged":
                has_plain_end = method.ending != Method.ending
                ending = _("done at {number}") if has_plain_end else _("converged at {number}")
            parts.append(ending.format(number=state.iteration))
        self._numbers.display(" · ".join(parts))
        self.notice.setMinimumHeight(2 * self.notice.fontMetrics().lineSpacing())
        self.notice.setText(" ".join(sentences.remarks(method, frame.steps, state.position, False)))
        self.stage.show_frame(frame)

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        is_wide = self.width() >= 440 * theme().scale
        self._figures.setDirection(ACROSS if is_wide else DOWN)
        self._figures.setSpacing(8 * is_wide)
        self._fit_title()

    def _fit_title(self) -> None:
        title, room = self._title.accessibleName(), self._title.width() - 4
        self._title.setText(literal(elided(self._title, title, room)))
        self._title.setToolTip(
            tip(f"{title}\n" + _("Click to change this run's settings, on the left."))
        )

    def _select(self) -> None:
        self._controller.set_view(pane=self._place)

    def _open(self) -> None:
        self._controller.commit(
            lambda now: comparison.opened_in_run_tab(
                now, comparison.runs_of(now)[: self._place + 1][-1]
            )
        )

    def _remove(self) -> None:
        self._controller.commit(partial(comparison.without_pane, pane=self._place))


class TitledCurve(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.title, self.curve = OneLine("small", "curve_title"), Curve("compared_curve", "")
        self.curve.setMinimumSize(100, 66)
        self.setLayout(column(self.title, self.curve, spacing=0))


class ComparePage(Page):
    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._copy = button(
            _("Copy this run"), "copy_run", lambda: controller.commit(comparison.with_copy)
        )
        menu = QMenu()
        presets = MenuButton(_("Ready-made"), "presets", menu)
        self._presets = {}
        for name, title in comparison.PRESETS.items():
            self._presets[name] = menu.addAction(
                _(title), partial(controller.commit, partial(comparison.with_preset, preset=name))
            )
        self._mark = checkbox(
            "", "disagreement", lambda is_on: controller.set_view(disagreement=is_on)
        )
        self._hint = label(role="small", wrap=True)
        self._grid, self._charts = QGridLayout(), row(spacing=18)
        self._grid.setSpacing(8)
        self.panes: list[Pane] = []
        self.curves: list[TitledCurve] = []
        self._controls = panel(row(self._copy, presets))
        self._head = panel(head := row(self._controls, self._mark, self._hint))
        head.setStretch(2, 1)
        self._verdict = VerdictPanel(controller)
        self._box = column(self._grid, self._charts)
        self._box.setStretchFactor(self._grid, 5)
        self._box.setStretchFactor(self._charts, 1)
        results = column(self._verdict, self._box)
        results.setStretch(1, 1)
        self.fill(row(self._head, self._verdict.controls), results)

    def show_scene(self, scene: Scene) -> None:
        frames, chosen = scene.frames, comparison.chosen_pane(scene.experiment)
        edited = [bool(frame.edited) for frame in frames]
        titles = names.titles([frame.settings for frame in frames], edited)
        if is_code := scene.verdict is not None:
            titles = scene.titles
        self._head.setVisible(not is_code)
        self._verdict.show_scene(scene)
        self._arrange(len(frames))
        # All panes keep room for notices once one has had any, so that the plots hold still.
        has_notices = any(step.notices for frame in frames for step in frame.steps)
        for place, (pane, frame) in enumerate(zip(self.panes, frames, strict=False)):
            pane.notice.setVisible(has_notices)
            pane.show_frame(frame, titles[place], place == chosen, len(frames) == 1)
            pane.buttons.setVisible(not is_code)
        has_coordinates = scene.experiment.dataset.distances is None
        for name, action in self._presets.items():
            applies = name != "seed" or "seed" in frames[0].method.reads
            action.setVisible(applies and (has_coordinates or name in ("linkage", "seed")))
        self._copy.setEnabled(len(frames) < comparison.MOST_RUNS)
        tick(self._mark, scene.experiment.view.disagreement)
        marked = frames[0].marked
        self._mark.setText(
            _("Mark disagreement") + ("" if marked is None else f" ({len(marked):,})")
        )
        self._mark.setAccessibleName(self._mark.text())
        self._mark.setVisible(len(frames) > 1)
        hint = _("The settings on the left change run {letter}.").format(letter=LETTERS[chosen])
        self._hint.setText(hint if len(frames) > 1 else _("Copy the run, then change one thing."))
        if scene.experiment.lesson is not None:
            self._hint.setText(_("Leave the lesson to add runs.") * (len(frames) == 1))
        self._controls.setVisible(scene.experiment.lesson is None)
        first = frames[0]
        # Only a lesson or a file that spells out other rows for a run can bring this about.
        differ = any(not np.array_equal(frame.data.rows, first.data.rows) for frame in frames[1:])
        self.show_notices(
            _("These runs cluster different rows, so their numbers cannot be compared.") * differ,
            no_class_note(first.data) * first.shows_classes,
        )
        self._show_curves(() if is_code else frames)  # Two equal curves would only take room.
        self._box.setStretchFactor(self._charts, int(not is_code))

    def set_fade(self, fade: float) -> None:
        for pane in self.panes:
            pane.stage.set_fade(fade)

    def _arrange(self, count: int) -> None:
        if count == sum(not pane.isHidden() for pane in self.panes):
            return
        self.panes += [Pane(self.controller, place) for place in range(len(self.panes), count)]
        # Two rows of panes need all the height, so then the curves stand beside them.
        self._box.setDirection(ACROSS if count > 2 else DOWN)
        self._charts.setDirection(DOWN if count > 2 else ACROSS)
        self._charts.setSpacing(4 if count > 2 else 18)
        for place, pane in enumerate(self.panes):
            self._grid.removeWidget(pane)
            self._grid.addWidget(pane, place // 2, place % 2)
            pane.setVisible(place < count)

    def _show_curves(self, frames: tuple[Frame, ...]) -> None:
        colours, groups = run_colours(), dict[object, list[int]]()
        for place, frame in enumerate(frames):
            if frame.method.objective_name:
                groups.setdefault(_measure(frame), []).append(place)
        charts: list[tuple[str, list[Series], Callable[[float], str]]] = []
        if any(frame.shows_classes for frame in frames):
            for name, title in (("accuracy", _("Accuracy")), ("f_value", _("F-value"))):
                series = [score_series(f, name, colours[place]) for place, f in enumerate(frames)]
                charts.append((title, series, partial(numbers.score, name)))
        for places in groups.values():
            title = _(frames[places[0]].method.objective_name)
            if len(groups) > 1:
                title += " · " + ", ".join(LETTERS[place] for place in places)
            charts.append(
                (title, [objective_series(frames[p], colours[p]) for p in places], numbers.number)
            )
        while len(self.curves) < len(charts):
            self.curves.append(TitledCurve())
            self.curves[-1].curve.sought.connect(self.controller.seek)
            self._charts.addWidget(self.curves[-1], 1)
        for place, titled in enumerate(self.curves):
            titled.setVisible(place < len(charts))
        for titled, (title, series, y_text) in zip(self.curves, charts, strict=False):
            titled.title.display(title)
            titled.curve.setAccessibleName(title)
            titled.curve.steps = max((frame.steps for frame in frames), key=len)
            titled.curve.y_text = y_text
            titled.curve.y_step = 0 if y_text is numbers.number else SCORE_STEP
            titled.curve.plot(series)


def _measure(frame: Frame) -> object:
    """A key that is equal for runs whose objectives measure the same thing on the same rows."""
    if any(notice.code == "impossible" for step in frame.steps for notice in step.notices):
        return frame  # Its likelihood leaves some rows out.
    settings, name = frame.settings, frame.method.objective_name
    return settings.algorithm, name, sample_key(frame.data.dataset, settings)
