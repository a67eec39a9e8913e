"""Every command, with its menu entry and its shortcut."""

import sys
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from centroidlab.algorithms import METHODS
from centroidlab.algorithms.base.language import _
from centroidlab.gui.commands.parts import Parts
from centroidlab.gui.commands.states import CommandStates
from centroidlab.gui.control import teaching
from centroidlab.gui.dialogs.digit_pad import DigitDialog
from centroidlab.gui.dialogs.help import show_about, show_shortcuts
from centroidlab.gui.dialogs.tables import TableDialog
from centroidlab.gui.dialogs.typing import TypingDialog
from centroidlab.gui.dialogs.worksheet import WorksheetDialog
from centroidlab.gui.scene.toggles import TOGGLES
from centroidlab.gui.style.theme import dimmable_icon, icon
from centroidlab.gui.style.widgets import literal
from centroidlab.gui.tabs.tabs import TABS
from centroidlab.resources.checking.tasks import TASKS_OF
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.data.replays import REPLAYS
from centroidlab.resources.experiment.experiment import END
from centroidlab.resources.language import LANGUAGES
from centroidlab.resources.lessons import lectures
from centroidlab.resources.sources import catalogue

Role = QAction.MenuRole
ROLES = {"about": Role.AboutRole, "quit": Role.QuitRole}
"""For macOS. All else has no role, or Qt would take a title such as "Settings…" for its own."""


def with_f_key(f_keys: str, other: str) -> str:
    """A menu shows the first shortcut. On a Mac, F-keys are taken for brightness and sound."""
    return f"{other} {f_keys}" if sys.platform == "darwin" else f"{f_keys} {other}"


class Menus(QObject):
    def __init__(self, parts: Parts) -> None:
        super().__init__(parts.window)
        self._parts, self._controller, self._player = parts, parts.controller, parts.player
        self.actions: dict[str, QAction] = {}
        self.bar = QMenuBar()
        self._file_menu(self.bar.addMenu(_("File")))
        self._edit_menu(self.bar.addMenu(_("Edit")))
        self._run_menu(self.bar.addMenu(_("Run")))
        self._view_menu(self.bar.addMenu(_("View")))
        self._lessons_menu(self.bar.addMenu(_("Lessons")))
        self._exercises_menu(self.bar.addMenu(_("Exercises")))
        self._homework_menu(self.bar.addMenu(_("Homework")))
        add = partial(self._add, self.bar.addMenu(_("Help")))
        add(
            "shortcuts",
            _("Shortcuts"),
            with_f_key("F1", "Ctrl+/"),
            lambda: show_shortcuts(parts.window, self.actions.values()),
        )
        add("about", _("About Centroid Lab"), "", partial(show_about, parts.window))
        for menu in self.bar.findChildren(QMenu):
            menu.menuAction().setMenuRole(Role.NoRole)
        # Shortcuts work with the bar hidden too.
        parts.window.addActions(list(self.actions.values()))
        CommandStates(parts, self.actions, self)

    def _add(
        self, menu: QMenu, name: str, text: str, keys: str, do: Callable[[], object], hint: str = ""
    ) -> QAction:
        action = self.actions[name] = QAction(text, self)
        action.setObjectName(f"{name}_action")
        action.setData(name)
        action.setMenuRole(ROLES.get(name, Role.NoRole))
        action.setShortcuts([QKeySequence(key) for key in keys.split()])
        action.setStatusTip(hint)
        action.triggered.connect(lambda: do())
        menu.addAction(action)
        return action

    def _add_switch(self, menu: QMenu, name: str, text: str, keys: str) -> None:
        def flip() -> None:
            self._controller.adjust(lambda now: now.viewed(**{name: not getattr(now.view, name)}))

        self._add(menu, name, text, keys, flip).setCheckable(True)

    def _file_menu(self, menu: QMenu) -> None:
        parts, controller, add = self._parts, self._controller, partial(self._add, menu)
        opening, exporting = parts.opening, parts.exporting
        add("open", _("Open…"), "Ctrl+O", opening.choose_file)
        add("open_folder", _("Open a folder of images…"), "", opening.choose_folder)
        recent = menu.addMenu(_("Open recent"))
        recent.aboutToShow.connect(partial(self._list_recent, recent))
        add("check_reading", _("Check how it was read…"), "", opening.check_reading)
        add(
            "type_points",
            _("Type points…"),
            "Ctrl+T",
            partial(TypingDialog, parts.window, controller, True),
        )
        add("draw", _("Draw your own data"), "Ctrl+D", partial(controller.set_view, tab="draw"))
        menu.addSeparator()
        add("save", _("Save"), "Ctrl+S", parts.saving.save)
        add("save_as", _("Save as…"), "Ctrl+Shift+S", parts.saving.save_as)
        add("save_picture", _("Save the picture…"), "Ctrl+P", exporting.choose_file)
        add("export", _("Export…"), "Ctrl+E", exporting.choose_export)
        add(
            "record", _("Save each iteration in a folder…"), "", exporting.toggle_recording
        ).setCheckable(True)
        menu.addSeparator()
        add("quit", _("Quit"), "Ctrl+Q", parts.window.close)

    def _list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path in self._parts.preferences.recent:
            menu.addAction(literal(path.name), partial(self._parts.opening.open, path))
        if menu.isEmpty():
            menu.addAction(_("None")).setEnabled(False)

    def _edit_menu(self, menu: QMenu) -> None:
        parts, controller, add = self._parts, self._controller, partial(self._add, menu)
        editing = parts.editing

        def in_turn(do: Callable[..., None], *arguments: int) -> Callable[[], None]:
            return partial(controller.once_arrived, partial(do, *arguments))

        add("undo", _("Undo"), "Ctrl+Z", self._paused(controller.undo))
        add("redo", _("Redo"), "Ctrl+Shift+Z Ctrl+Y", self._paused(controller.redo))
        add("copy", _("Copy the picture"), "Ctrl+C", parts.exporting.copy_picture)
        add("paste", _("Paste a table"), "Ctrl+V", parts.opening.paste)
        menu.addSeparator()
        add("place", _("Place the start by clicking"), "P", in_turn(editing.start_placing))
        add(
            "type_start",
            _("Type the start…"),
            "",
            partial(TypingDialog, parts.window, controller, False),
        )
        menu.addSeparator()
        add("next_row", _("Explain the next point"), ".", in_turn(editing.next_row, 1))
        add("last_row", _("Explain the previous point"), ",", in_turn(editing.next_row, -1))
        add("next_centroid", _("Explain the next centroid"), "C", in_turn(editing.next_centroid))
        nudges = menu.addMenu(_("Move that centroid"))
        for key, text, move in (
            ("Left", _("Move it left"), (-1, 0)),
            ("Right", _("Move it right"), (1, 0)),
            ("Up", _("Move it up"), (0, 1)),
            ("Down", _("Move it down"), (0, -1)),
        ):
            self._add(
                nudges, f"nudge_{key.lower()}", text, f"Alt+{key}", in_turn(editing.nudge, *move)
            )
        add(
            "make_centroid",
            _("Make that point its cluster's centroid"),
            "K",
            in_turn(editing.make_centroid),
        )
        add("add_centroid", _("Add a centroid"), "+ Ins", in_turn(editing.add_centroid))
        add(
            "remove_centroid",
            _("Remove a centroid"),
            "- Del Backspace",
            in_turn(editing.remove_centroid),
        )
        add("escape", _("Cancel"), "Esc", parts.escape)

    def _run_menu(self, menu: QMenu) -> None:
        parts, controller, add = self._parts, self._controller, partial(self._add, menu)
        for name, text, keys, do, hint in (
            ("step", _("Step"), "Right", controller.step, _("Take the next half-step")),
            (
                "iterate",
                _("Iterate"),
                "Shift+Right I",
                controller.iterate,
                _("Go on to the next iteration"),
            ),
            ("back", _("Back"), "Left", controller.back, _("Go back by a half-step")),
            ("play", _("Play or pause"), "Space", self._player.toggle, _("Step by itself")),
            ("finish", _("Finish"), "End", partial(controller.seek, END), _("Run to the end")),
            ("reset", _("Reset"), "Home", partial(controller.seek, 0), _("Go back to the start")),
        ):
            action = add(name, text, keys, do if name == "play" else self._paused(do), hint)
            if name != "step":
                action.setIcon(dimmable_icon(name))
        new_seed = add("new_seed", _("New seed"), "N", partial(teaching.new_seed, controller))
        new_seed.setIcon(icon("dice"))
        menu.addSeparator()
        add("faster", _("Faster"), "]", partial(self._player.change_speed, 1))
        add("slower", _("Slower"), "[", partial(self._player.change_speed, -1))
        add(
            "timeline",
            _("Go to the timeline"),
            "G",
            lambda: parts.workspace().transport.timeline.setFocus(),
        )
        menu.addSeparator()
        add("watch", _("Watch the start, pick by pick"), "S", parts.editing.watch_start)
        add("worksheet", _("Worksheet…"), "W", partial(WorksheetDialog, parts.window, controller))
        add("table", _("The whole table…"), "", partial(TableDialog, parts.window, controller))
        add("digit", _("Draw a digit…"), "", partial(DigitDialog, parts.window, controller))

    def _view_menu(self, menu: QMenu) -> None:
        parts, add = self._parts, partial(self._add, menu)
        for number, (tab, (title, _page)) in enumerate(list(TABS.items())[:-1], 1):
            add(
                f"tab_{tab}",
                _(title),
                f"Ctrl+{number}",
                partial(self._controller.set_view, tab=tab),
            )
        menu.addSeparator()
        self._add_switch(menu, "show_classes", _("Show true classes"), "H")
        for name, toggle in TOGGLES.items():
            self._add_switch(menu, name, _(toggle.title), toggle.shortcut)
        self._add_switch(menu, "notes", _("Notes"), "O")
        add("zoom_in", _("Zoom in"), "Ctrl++ Ctrl+=", lambda: parts.workspace().stage.zoom(1.5))
        add("zoom_out", _("Zoom out"), "Ctrl+-", lambda: parts.workspace().stage.zoom(1 / 1.5))
        add("reset_zoom", _("Reset the zoom"), "0", lambda: parts.workspace().stage.reset_zoom())
        menu.addSeparator()
        keys = with_f_key("F5 F11", "Ctrl+Shift+F")
        add("present", _("Presenter mode"), keys, parts.presenting.toggle).setCheckable(True)
        add("motion", _("Reduce motion"), "", self._toggle_motion).setCheckable(True)
        self._add_choices(
            menu.addMenu(_("Theme")), "theme", {"light": _("Light"), "dark": _("Dark")}
        )
        self._add_choices(menu.addMenu(_("Language")), "language", LANGUAGES)

    def _add_choices(self, menu: QMenu, name: str, titles: dict[str, str]) -> None:
        appearance, group = self._parts.appearance, QActionGroup(self)
        for value, title in {"": _("Follow the system"), **titles}.items():
            action = self._add(
                menu,
                f"{name}_{value or 'system'}",
                title,
                "",
                partial(appearance.choose, name, value),
            )
            action.setCheckable(True)
            action.setChecked(appearance.choice(name) == value)
            group.addAction(action)

    def _lessons_menu(self, menu: QMenu) -> None:
        turn = partial(teaching.turn, self._controller)
        self._add(menu, "lessons", _("All lessons…"), "Ctrl+L", self._show_lessons)
        adding = self._parts.exporting.choose_lesson
        self._add(menu, "add_to_lesson", _("Add this to a lesson…"), "", adding)
        clicker = self._parts.clicker
        self._add(menu, "click_on", _("Clicker: forward"), "PgDown", self._paused(clicker.forward))
        self._add(menu, "click_back", _("Clicker: back"), "PgUp", self._paused(clicker.back))
        self._add(menu, "next_page", _("Next page"), "Ctrl+Right", partial(turn, 1))
        self._add(menu, "previous_page", _("Previous page"), "Ctrl+Left", partial(turn, -1))
        menu.addSeparator()
        menu.aboutToShow.connect(
            partial(self._list_lessons, menu), Qt.ConnectionType.SingleShotConnection
        )

    def _list_lessons(self, menu: QMenu) -> None:
        titles = catalogue()[_("Lessons")]
        for lecture, lessons in lectures().items():
            submenu = menu.addMenu(_(lecture))
            submenu.menuAction().setMenuRole(Role.NoRole)
            for name, number in lessons.items():
                do = partial(self._parts.opening.open_named, name)
                submenu.addAction(f"{number}. {titles[name]}", do).setMenuRole(Role.NoRole)

    def _show_lessons(self) -> None:
        # Imported late, for a quick launch.
        from centroidlab.gui.dialogs.lessons import LessonsDialog

        LessonsDialog(self._parts.window, self._controller, self._parts.opening.open_named)

    def _exercises_menu(self, menu: QMenu) -> None:
        opening = self._parts.opening
        for name, exercise in EXERCISES.items():
            self._add(menu, name, _(exercise.title), "", partial(opening.open_named, name))
        menu.addSeparator()
        replays = menu.addMenu(_("Replays"))
        for name, replay in REPLAYS.items():
            self._add(replays, name, _(replay.title), "", partial(opening.open_named, name))

    def _homework_menu(self, menu: QMenu) -> None:
        parts, add = self._parts, partial(self._add, menu)
        sheets = _("A different problem for each student…")
        add("homework_sheets", sheets, "", parts.exporting.choose_homework)
        add("web_page", _("Export a web page…"), "", partial(parts.exporting.choose_file, ".html"))
        menu.addSeparator()
        checking, starters = parts.checking, menu.addMenu(_("Save a starter file"))
        for method in TASKS_OF:
            title, do = f"{_(METHODS[method].title)}…", partial(checking.save_starter, method)
            self._add(starters, f"starter_{method}", title, "", do)
        add("check_code", _("Check my code…"), "", checking.choose_to_check)
        add("compare_code", _("Run my code in Compare…"), "", checking.choose_to_compare)

    def _toggle_motion(self) -> None:
        appearance = self._parts.appearance
        appearance.choose("motion", "" if appearance.reduces_motion else "reduced")

    def _paused(self, do: Callable[[], object]) -> Callable[[], None]:
        def paused() -> None:
            self._player.pause()
            do()

        return paused
