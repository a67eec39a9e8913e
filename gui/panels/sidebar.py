"""The left side: the data, and the settings of the run."""

from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.panels.form import SettingsForm
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.widgets import (
    Choice,
    Count,
    button,
    column,
    label,
    panel,
    say,
    scrolling,
)
from centroidlab.resources.data.builtin import BUILTINS
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.data.replays import REPLAYS
from centroidlab.resources.experiment.choices import from_data_menu, scale_hog
from centroidlab.resources.experiment.comparison import chosen_pane
from centroidlab.resources.experiment.study import Study, study_of
from centroidlab.resources.report import sentences
from centroidlab.resources.report.names import column_list, title_of

WIDTH = 228
PLAIN_ROLES = ("label-by-name", "label-by-values", "naming-column")
"""Notices that even a clean file gets, so they are not coloured as warnings."""


class Sidebar(QWidget):
    wants_placing = Signal()
    wants_file = Signal()
    wants_preview = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._scene: Scene | None = None
        self._subject: tuple[object, ...] = ()
        self._data = Choice(_("Data"), "data", self._choose_data)
        self._summary = label(role="small", name="data_summary", wrap=True)
        self._task = label(name="exercise_task", wrap=True)
        self._roles = label(role="small", name="data_roles", wrap=True)
        self._notes = label(role="note", name="data_notes", wrap=True)
        self._standardise = button(
            _("Standardise the columns"), "standardise", self._choose_standard, "flat"
        )
        self.form = SettingsForm(self._choose, controller.new_seed, controller.slide)
        self._study: Study | None = None
        for more in self.form.findChildren(QPushButton, "more_settings"):
            more.clicked.connect(self._show_varied)  # The form has just shown its values afresh.
        self._check = button(
            _("Check how it was read…"), "check_reading", self.wants_preview.emit, "flat"
        )
        parts = (
            label(_("Data"), "title"),
            self._data,
            self._summary,
            self._task,
            self._check,
            self._roles,
            self._notes,
            self._standardise,
        )
        content = panel(column(*parts, self.form, None, spacing=6, margin=(14, 16)))
        self.setLayout(column(scrolling(content)))
        self.setFixedWidth(WIDTH)

    def show_scene(self, scene: Scene) -> None:
        experiment = scene.experiment
        # The last of the pairs is the run on all their columns.
        frame = scene.frames[-1 if experiment.view.tab == "pairs" else chosen_pane(experiment)]
        study = study_of(experiment, scene.main.settings)
        # Shown again, the same scene undoes whatever the user set and was refused.
        subject = (frame.method, experiment.replay, len(frame.numbers), study)
        is_again = scene is self._scene
        self._scene = scene
        if subject == self._subject and not is_again:
            return
        self._subject, self._study = subject, study
        options = [(name, _(each.title), _(each.summary)) for name, each in BUILTINS.items()]
        if not experiment.source:
            options.insert(0, ("", title_of(experiment.dataset, ""), ""))
        self._data.offer([*options, (None, _("Open a file…"), "")], experiment.source)
        summary = sentences.data_summary(frame.data)
        if experiment.replay:
            summary += "\n" + _("Replay · {title}").format(
                title=_(REPLAYS[experiment.replay].title)
            )
        if exercise := EXERCISES.get(experiment.dataset.name):
            summary += f"\n{_(exercise.source)}"
        self._summary.setText(summary)
        say(self._task, _(exercise.task) if exercise else "")
        roles: list[str] = []
        notes: list[str] = []
        for notice in frame.data.notices:
            told = roles if notice.code in PLAIN_ROLES else notes
            told.append(sentences.notice_text(notice, frame.data))
        say(self._roles, "\n".join(roles))
        if also := tuple(n for n in frame.settings.complete or () if n not in frame.data.columns):
            text = _("To match other runs, a row also needs a value in: {columns}.")
            notes.append(text.format(columns=column_list(also)))
        hog = scale_hog(frame.data, frame.settings)
        if hog:
            notes.append(
                _("“{column}” has so wide a scale that it drowns the rest.").format(column=hog)
            )
        if frame.edited and (k := len(frame.numbers)) != frame.settings.k:
            notes.append(_("After your edits, k is {k}.").format(k=k))
        say(self._notes, sentences.without_flags("\n".join(notes)))
        was_read = experiment.origin is not None and not experiment.saved_file
        self._check.setVisible(was_read and experiment.dataset.is_table)
        self._standardise.setVisible(bool(hog))
        is_swept = study is not None and study.kind != "pairs"
        self.form.display(frame.data, study.settings if study and is_swept else frame.settings)
        self._show_varied()

    def _show_varied(self) -> None:
        """The setting that a study varies has no one value, and is not the user's to choose."""
        study = self._study
        start, k = self.form.findChild(Choice, "start"), self.form.findChild(Count, "k")
        columns, kind = self.form.findChild(QWidget, "columns"), study and study.kind
        assert start is not None
        assert k is not None
        assert columns is not None
        if kind == "pairs":  # The tab has a list of its own.
            columns.hide()
        start.setEnabled(kind != "restarts")
        if kind == "restarts":
            start.offer([("", _("Each kind in turn"))], "")
        # A spin box shows this text in place of its least value.
        k.setSpecialValueText(f"1–{study.k_max}" if study and kind == "k" else "")
        if kind == "k":
            k.display(k.minimum())
            k.setEnabled(False)

    def _choose(self, **changes: Any) -> None:
        if changes == {"start": "centres"}:
            self._controller.show_again()
            self.wants_placing.emit()
        else:
            self._controller.choose(**changes)

    def _choose_standard(self) -> None:
        self._controller.choose(scale="standard")

    def _choose_data(self, name: str | None) -> None:
        if name is None:
            self._controller.show_again()
            self.wants_file.emit()
        elif name:
            self._controller.open(lambda: from_data_menu(name))
