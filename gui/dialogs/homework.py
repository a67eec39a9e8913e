"""Choosing what homework to make, for whom, and where."""

from collections.abc import Callable
from functools import partial
from os.path import lexists
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QFormLayout, QLineEdit, QWidget

from centroidlab.algorithms import METHODS, InputError, Settings
from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import Number, OneOf, all_options, typed_number
from centroidlab.algorithms.base.problems import N_
from centroidlab.gui.control.worker import Job, Worker
from centroidlab.gui.dialogs.base import Dialog, Role, ask, ask_for_path
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Choice, Count, button, column, label, panel, row, say
from centroidlab.resources.homework.class_list import MOST_STUDENTS, ClassList, read_class_list
from centroidlab.resources.homework.kind import HAND_DISTANCES
from centroidlab.resources.homework.output import FILES
from centroidlab.resources.homework.variants import KINDS, Homework
from centroidlab.resources.report.names import term_of
from centroidlab.resources.report.sentences import error_text, without_flags

TITLES = {"rows": N_("Points"), "iterations": N_("Iterations")}
"""Of the settings that mean something else here than in a run."""


class HomeworkDialog(Dialog):
    def __init__(
        self, parent: QWidget, now: Settings, chosen: Callable[[Homework, Path], None]
    ) -> None:
        """It opens on the method in `now`, if that has homework."""
        super().__init__(parent, "homework_dialog", _("A different problem for each student"))
        self._chosen, self._worker = chosen, Worker(self)
        self._given: dict[str, Any] = {}
        self._list: ClassList | None = None
        self._form, self._who = QFormLayout(), label(role="small", name="homework_who", wrap=True)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._problem = label(role="notice", name="homework_problem", wrap=True)
        self._count = Count(_("Students"), "homework_count", 1, MOST_STUDENTS, self._use_count)
        self._count.display(30)
        self._seed = Count(_("Seed"), "homework_seed", 0, min(limits.SEED, 2**31 - 1), int)
        self._seed.display(now.seed)
        algorithm = now.algorithm if now.algorithm in KINDS else next(iter(KINDS))
        self._method = method = Choice(_("Method"), "homework_method", self._choose_method)
        method.offer([(name, _(METHODS[name].title)) for name in KINDS], algorithm)
        names = button(_("Class list…"), "homework_names", self._choose_list)
        names.setAutoDefault(False)
        students = row(self._count, names)
        students.setStretch(0, 1)
        self._form.addRow(label(_("Students"), "muted"), students)
        self._form.addRow(self._who)
        self._form.addRow(label(_("Seed"), "muted"), self._seed)
        self._form.addRow(label(_("Method"), "muted"), method)
        self._shared_rows = self._form.rowCount()
        text = _(
            "Makes a sheet to print for each student, a worked key, and a table for marking. "
            "Keep the seed to yourself: it makes the same key again."
        )
        about = label(text, wrap=True)
        for each in (about, self._who):
            each.setFixedWidth(round(470 * theme().scale))
        self._form.setContentsMargins(0, 0, 0, 0)
        self._form.setVerticalSpacing(8)
        fields = panel(self._form)
        self._choose_method(algorithm)
        self._use_count()
        save = button(_("Save in a folder…"), "homework_save", self._check, "main")
        self.fill(column(about, fields, self._problem, spacing=12), save)
        save.setDefault(True)
        if box := self.layout():  # It grows and shrinks with the fields and the messages.
            box.setSizeConstraint(box.SizeConstraint.SetFixedSize)
        self.finished.connect(self._worker.close)

    def _choose_method(self, algorithm: str) -> None:
        """Shows a field for each of its settings. A start's lists are left to the command line."""
        while self._form.rowCount() > self._shared_rows:
            self._form.removeRow(self._shared_rows)
        kind, options = KINDS[algorithm], all_options(algorithm)
        self._given = {"algorithm": algorithm}
        self._problem.hide()
        previous: QWidget = self._method
        for name in (*kind.spans, *kind.options):
            title = _(TITLES.get(name) or term_of(name, algorithm).name)
            key, keep = f"homework_{name}", partial(self._keep, name)
            field: Count | Choice | QLineEdit
            if (span := kind.spans.get(name)) and span.low < span.high:
                field = Count(title, key, span.low, span.high, keep)
                field.display(span.usual)
            elif isinstance(option := options.get(name), OneOf):
                field = Choice(title, key, keep)
                offered = HAND_DISTANCES if name == "distance" else option.choices
                usual = [(None, _("Automatic"))] * (kind.options[name] is None)
                titles = [(value, _(option.choices[value].name)) for value in offered]
                field.offer([*usual, *titles], kind.options[name])
            elif isinstance(option, Number):
                field = QLineEdit(f"{kind.options[name]:g}")
                field.setObjectName(key)
                field.setAccessibleName(title)
                field.textChanged.connect(lambda text, keep=keep: keep(typed_number(text)))
            else:
                continue
            self._form.addRow(label(title, "muted"), field)
            self.setTabOrder(previous, field)
            previous = field

    def _keep(self, name: str, value: object) -> None:
        self._given[name] = value
        self._problem.hide()

    def _use_count(self, count: int = 0) -> None:
        self._list = None
        self._say_who(_("The sheets are numbered. With a class list, they carry the names."))

    def _say_who(self, text: str) -> None:
        self._who.setText(text)
        self._who.setMinimumHeight(0)  # Or it would count in the height that is needed.
        self._who.setMinimumHeight(self._who.heightForWidth(self._who.width()))  # A form clips it.

    def _choose_list(self) -> None:
        def read(path: Path) -> None:
            self._worker.submit(Job(partial(read_class_list, path), self._use_list, self._refuse))

        ask_for_path(self, _("Class list"), read, f"{_('All files')} (*)")

    def _use_list(self, found: ClassList) -> None:
        self._list, names = found, found.names
        self._count.display(len(names))
        some = names if len(names) < 4 else [*names[:2], "…", names[-1]]
        self._say_who("\n".join([" · ".join(some), *found.notes[:5]]))
        self._problem.hide()

    def _refuse(self, error: Exception) -> None:
        if not isinstance(error, InputError):
            raise error
        say(self._problem, without_flags(error_text(error)))

    def _check(self) -> None:
        for field in self.findChildren(Count):
            field.interpretText()  # A number that was typed, with no Enter after it.
        given = self._given | {"seed": self._seed.value()}
        plan = partial(Homework, given, self._list or self._count.value())
        self._worker.submit(Job(plan, self._choose_folder, self._refuse))

    def _choose_folder(self, homework: Homework) -> None:
        ask_for_path(self, _("A folder for the homework"), partial(self._confirm, homework), None)

    def _confirm(self, homework: Homework, folder: Path) -> None:
        def go_on() -> None:
            self.close()
            self._chosen(homework, folder)

        if lost := [name for name in FILES if lexists(folder / name)]:
            question = _("This folder already holds {files}.").format(files=", ".join(lost))
            replace = _("Replace"), Role.DestructiveRole, go_on
            ask(self, question, replace, (_("Cancel"), Role.RejectRole, lambda: None))
        else:
            go_on()
