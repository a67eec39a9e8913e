"""A preview of how a table was understood, with the means to correct it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QGridLayout, QPlainTextEdit, QTableWidget, QTableWidgetItem, QWidget

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Dialog
from centroidlab.gui.panels.fields import CountChoice
from centroidlab.gui.style.widgets import Choice, button, column, label, say
from centroidlab.resources.experiment.experiment import Origin
from centroidlab.resources.reading import Preview, preview
from centroidlab.resources.reading.notices import NOTICES
from centroidlab.resources.report.sentences import error_text, without_flags

MOST_COLUMNS = 250
MOST_NOTES = 8
ENCODINGS = "utf-8", "utf-16", "cp932", "cp1252", "euc-jp", "gb18030", "cp949", "cp1251", "cp1250"
ROLES = {
    "cluster": N_("Clustered"),
    "label": N_("Label"),
    "name": N_("Row names"),
    "ignore": N_("Ignore"),
}
OPTIONS: dict[str, tuple[str, dict[Any, str]]] = {
    "sheet": (N_("Sheet"), {}),
    "separator": (
        N_("Separator"),
        {
            ",": N_("Comma"),
            ";": N_("Semicolon"),
            "\t": N_("Tab"),
            " ": N_("Spaces"),
            "|": N_("Bar"),
        },
    ),
    "decimal": (N_("Decimal mark"), {".": N_("Point (1.5)"), ",": N_("Comma (1,5)")}),
    "encoding": (N_("Encoding"), {name: name for name in ENCODINGS}),
    "header": (N_("Header line (0: none)"), {}),
    "missing": (N_("Missing code"), {}),
    "matrix": (N_("Rows hold"), {False: N_("Coordinates"), True: N_("Distances")}),
}


class ReadingDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        controller: Controller,
        origin: Origin,
        read: Callable[[Origin], None],
    ) -> None:
        super().__init__(parent, "reading", _("How the data is read"))
        self._controller, self._origin, self._read = controller, origin, read
        self._worker = Worker(self)
        self.finished.connect(self._worker.close)
        self._choices: dict[str, tuple[QWidget, Choice]] = {}
        grid = QGridLayout()
        grid.setVerticalSpacing(2)
        for place, (name, (title, _values)) in enumerate(OPTIONS.items()):
            kind = CountChoice if name in ("header", "missing") else Choice
            self._choices[name] = (
                label(_(title), "small"),
                kind(_(title), name, partial(self._set, name)),
            )
            for line, part in enumerate(self._choices[name]):
                grid.addWidget(part, line, place)
        self._problem = label(role="notice", name="reading_problem", wrap=True)
        self.table, self._raw = QTableWidget(), QPlainTextEdit()
        self.table.setAccessibleName(_("As understood"))
        self.table.setEditTriggers(self.table.EditTrigger.NoEditTriggers)
        self.table.horizontalHeader().setMinimumSectionSize(120)
        self._raw.setAccessibleName(_("As it stands in the file"))
        self._raw.setReadOnly(True)
        self._raw.setLineWrapMode(self._raw.LineWrapMode.NoWrap)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self._raw.setStyleSheet(f'font-family: "{fixed.family()}"')
        self._raw.setMaximumHeight(110)
        titles = label(_("As understood"), "title"), label(_("As it stands in the file"), "title")
        self.resize(860, 600)
        self._use = button(_("Read it this way"), "use_reading", self._apply, "main")
        self.fill(
            column(grid, self._problem, titles[0], self.table, titles[1], self._raw), self._use
        )
        self._show_options(None)
        self._look()

    def _set(self, name: str, value: object) -> None:
        changes: dict[str, Any] = {name: value}
        if name in ("sheet", "separator", "header", "encoding", "matrix"):
            changes["roles"] = ()  # They name columns that may no longer be there.
        try:
            self._origin = replace(self._origin, options=replace(self._origin.options, **changes))
        except InputError as error:
            self._fail(error)
        else:
            self._look()

    def _set_role(self, name: str, role: str) -> None:
        is_single = role in ("label", "name")
        kept = [
            pair
            for pair in self._origin.options.roles
            if pair[0] != name and not (is_single and pair[1] == role)
        ]
        self._set("roles", (*kept, (name, role)))

    def _look(self) -> None:
        self._worker.submit(
            Job(partial(preview, self._origin.source, self._origin.options), self._show, self._fail)
        )

    def _fail(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            self._controller.tell(error)
            return
        say(self._problem, without_flags(error_text(error)))
        self._use.setEnabled(False)
        self._show_options(None)

    def _show(self, found: Preview | None) -> None:
        self._use.setEnabled(found is not None)
        if found is None:
            say(self._problem, _("This is not a table, so there is nothing to correct."))
            return
        notes = (_(NOTICES[each.code]).format(**each.values) for each in found.notices[:MOST_NOTES])
        say(self._problem, without_flags(" ".join(notes)))
        self._show_options(found)
        names = found.names[:MOST_COLUMNS]
        self._raw.setPlainText("\n".join(found.lines))
        self.table.clear()
        self.table.setColumnCount(len(names))
        self.table.setRowCount(len(found.rows) + 1)
        self.table.setHorizontalHeaderLabels(names)
        self.table.setVerticalHeaderLabels(
            [_("Role"), *(str(i + 1) for i in range(len(found.rows)))]
        )
        for place, name in enumerate(names):
            roles = [
                (role, _(text))
                for role, text in ROLES.items()
                if found.numeric[place] or role != "cluster"
            ]
            choice = Choice(name, f"role_{place}", partial(self._set_role, name))
            choice.offer(roles, found.roles[place])
            self.table.setCellWidget(0, place, choice)
            for line, cells in enumerate(found.rows, 1):
                self.table.setItem(line, place, QTableWidgetItem(cells[place]))

    def _show_options(self, found: Preview | None) -> None:
        """What was worked out; or, if that failed, what the user has set."""
        options = found.options if found else self._origin.options
        for name, (title, choice) in self._choices.items():
            value, listed = getattr(options, name), OPTIONS[name][1]
            if name == "missing":
                far = [each for each in found.notices if each.code == "far-value"] if found else []
                codes: dict[Any, str] = {
                    (each.values["value"],): each.values["value"] for each in far
                }
                codes |= {value: ", ".join(value), (): _("Automatic"), ("none",): _("None")}
                choice.offer(list(codes.items()), value)
                is_shown = True
            elif name == "sheet" and found is None:
                is_shown = choice.count() > 1
            else:
                sheets = (
                    {sheet: sheet for sheet in found.sheets} if found and name == "sheet" else {}
                )
                known = {key: _(text) for key, text in listed.items()} | sheets
                known |= {} if value is None or value in known else {value: str(value)}
                is_shown = (
                    len(sheets) > 1 if name == "sheet" else found is None or value is not None
                )
                if isinstance(choice, CountChoice):
                    choice.offer_counts(range(6), (None, _("Automatic")), value)
                else:
                    choice.offer([*known.items(), (None, _("Automatic"))], value)
            title.setVisible(is_shown)
            choice.setVisible(is_shown)

    def _apply(self) -> None:
        self._read(self._origin)
        self.close()
