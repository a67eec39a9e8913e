"""Presenter mode's small controls, which show only while the mouse moves."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QMenu, QToolButton, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.panels.wall import Wall
from centroidlab.gui.scene.toggles import TOGGLES
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.widgets import button, clickable, icon_button, literal, row, set_role

LINGER = 2500
"""Milliseconds"""


class Controls(QFrame):
    def __init__(
        self,
        over: QWidget,
        actions: Mapping[str, QAction],
        wall: Wall,
        gestures: Gestures,
        corner: Callable[[], QPoint],
    ) -> None:
        """`corner` tells where its bottom right belongs. `over` must have `WA_Hover` set."""
        super().__init__(over)
        self.setObjectName("controls")
        set_role(self, "toast")
        self._wall, self._gestures, self._corner = wall, gestures, corner
        self._cards, self._show, tabs = QMenu(self), QMenu(self), QMenu(self)
        self._cards.aboutToShow.connect(self._list_cards)
        self._show.addActions([actions[name] for name in ("show_classes", *TOGGLES, "worksheet")])
        tabs.addActions([action for name, action in actions.items() if name.startswith("tab_")])
        box = row(spacing=2, margin=(8, 2))
        for name in ("reset", "back", "iterate", "play", "finish"):
            tool = clickable(QToolButton(), f"small_{name}", actions[name].text(), None)
            tool.setDefaultAction(actions[name])
            set_role(tool, "flat")
            box.addWidget(tool)
        menus = {"cards": (_("Cards"), self._cards), "show": (_("Show"), self._show)}
        for name, (title, menu) in (menus | {"tabs": (_("Tabs"), tabs)}).items():
            box.addSpacing(10)
            box.addWidget(button(title, f"small_{name}", partial(self._pop_up, menu), "flat"))
        box.addSpacing(10)
        box.addWidget(button(_("Lessons"), "small_lessons", actions["lessons"].trigger, "flat"))
        box.addSpacing(10)
        leave = actions["present"].trigger
        box.addWidget(icon_button("close", _("Leave presenter mode"), "small_leave", leave, "flat"))
        self.setLayout(box)
        self._timer = QTimer(self, singleShot=True, interval=LINGER)
        self._timer.timeout.connect(self._fade)
        over.installEventFilter(self)
        self.hide()

    @guarded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # Qt sends a hover event to every widget on the way up from the one under the mouse.
        if event.type() == QEvent.Type.HoverMove and self._wall.isVisible():
            self.adjustSize()
            self.move(self._corner() - QPoint(self.width(), self.height()))
            self.show()
            self.raise_()
            self._timer.start()
        return False

    def _fade(self) -> None:
        if self.underMouse() or any(menu.isVisible() for menu in self.findChildren(QMenu)):
            self._timer.start()
        else:
            self.hide()

    def _pop_up(self, menu: QMenu) -> None:
        menu.popup(self.cursor().pos())

    def _list_cards(self) -> None:
        self._cards.clear()
        for name, (title, is_open) in self._wall.choices.items():
            flip = partial(self._gestures.unfolded.emit, name, not is_open)
            action = self._cards.addAction(literal(title), flip)
            action.setCheckable(True)
            action.setChecked(is_open)
        if self._cards.isEmpty():
            self._cards.addAction(_("None")).setEnabled(False)
