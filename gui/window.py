"""The main window puts the parts together, and does nothing else."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QMainWindow,
    QTabBar,
)

from centroidlab.gui.commands.activity import Activity
from centroidlab.gui.commands.check import Checking
from centroidlab.gui.commands.export import Exporting
from centroidlab.gui.commands.menus import Menus
from centroidlab.gui.commands.open import Opening, source_in
from centroidlab.gui.commands.parts import Parts
from centroidlab.gui.commands.present import Presenting
from centroidlab.gui.commands.save import Saving
from centroidlab.gui.control.clicker import Clicker
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.editing import Editing
from centroidlab.gui.control.player import Player
from centroidlab.gui.control.worker import Worker
from centroidlab.gui.dialogs.help import show_crash
from centroidlab.gui.panels.toast import ProgressToast
from centroidlab.gui.scene.builder import SceneBuilder
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.appearance import NO_JAPANESE_FONT, Appearance
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.preferences import Preferences
from centroidlab.gui.style.theme import dress, icon
from centroidlab.gui.tabs.board import Board
from centroidlab.gui.tabs.page import StudyPage
from centroidlab.gui.tabs.workspace import Workspace
from centroidlab.resources.report.names import title_of
from centroidlab.resources.report.printable import marked

Key = Qt.Key
OWN_KEYS = {
    Key.Key_Space: (QAbstractButton, QComboBox, QAbstractItemView, Board),
    Key.Key_Left: (QTabBar, Board),
    Key.Key_Right: (QTabBar, Board),
}
"""Keys that drive the run, unless the keyboard is on a control that needs them."""


class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, builder: SceneBuilder, scene: Scene) -> None:
        super().__init__()
        self._is_shut = False
        self.setWindowIcon(icon("app"))
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.preferences = Preferences()
        self.appearance = Appearance(self, self.preferences)
        self.controller = Controller(self, builder, scene)
        self.player = Player(self.controller)
        self.clicker = Clicker(self.controller, self.player)
        self.editing = Editing(self.controller, self.player)
        self.saving = Saving(self, self.controller, self.preferences.folder)
        self.saving.saved.connect(self.preferences.add_recent)
        self.opening = Opening(self, self.controller, self.preferences, self.saving.unless_unsaved)
        self.exporting = Exporting(self, self.controller, lambda: self.workspace)
        self.checking = Checking(self, self.controller)
        self.presenting = Presenting(
            self, self.controller, self.appearance, self.preferences, lambda: self.workspace
        )
        self.activity = Activity(self.controller, self.player, self.saving, self.exporting)
        self.appearance.restyled.connect(self._restyle)
        self.appearance.reworded.connect(self._rebuild, Qt.ConnectionType.QueuedConnection)
        self.controller.crashed.connect(self.report_crash)
        self.controller.shown.connect(self._show_title)
        dress(self)
        self._build()
        self.presenting.restore_size()
        self.controller.show_again()

    def escape(self) -> None:
        """Esc: cancel the most recent unfinished action."""
        page = self.workspace.page
        (page or self.workspace.stage).setFocus()  # Out of any field, so that the keys step again.
        if self.activity.progress() is not None and not self.controller.is_previewing:
            self.activity.cancel()
        elif isinstance(page, StudyPage) and page.worker.is_busy:
            page.stop()
        elif not self.editing.escape():
            self.workspace.toast.clear()
            if self.appearance.is_presenting:
                self.presenting.toggle()

    def report_crash(self, error: BaseException) -> None:
        self.player.pause()
        show_crash(self, error)

    @guarded
    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            event.setAccepted(isinstance(self.focusWidget(), OWN_KEYS.get(Key(event.key()), ())))
            return event.isAccepted()
        return super().event(event)

    @guarded
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(source_in(event.mimeData()) is not None)

    @guarded
    def dropEvent(self, event: QDropEvent) -> None:
        if (source := source_in(event.mimeData())) is not None:
            self.opening.open(source)

    @guarded
    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._is_shut:
            self.exporting.unless_exporting(lambda: self.saving.unless_unsaved(self.shut))
        event.setAccepted(self._is_shut)

    def shut(self) -> None:
        """Stop all work and close for good, with no questions asked."""
        if self._is_shut:
            return
        self._is_shut = True
        self.presenting.remember_size()
        self.player.stop()
        self.clicker.stop()
        self.saving.close()
        self.exporting.cancel()
        self.exporting.stop_recording()
        for worker in self.findChildren(Worker):
            worker.close()
        self.close()
        # The caller may still hold the window. Without its parts, nothing else does.
        for part in self.children():
            if part is not self.layout():
                part.deleteLater()
        self.closed.emit()

    def _build(self) -> None:
        self.menus = Menus(
            Parts(
                self,
                self.controller,
                self.player,
                self.clicker,
                self.editing,
                self.opening,
                self.saving,
                self.exporting,
                self.checking,
                self.presenting,
                self.appearance,
                self.preferences,
                lambda: self.workspace,
                self.escape,
            )
        )
        self.workspace = Workspace(self.controller, self.player, self.editing, self.menus.actions)
        self.setMenuBar(self.menus.bar)
        self.setCentralWidget(self.workspace)
        ProgressToast(self.workspace, self.activity.progress, self.activity.cancel)
        self.workspace.sidebar.wants_file.connect(self.opening.choose_file)
        self.workspace.sidebar.wants_preview.connect(self.opening.check_reading)
        self.workspace.cards.wants_table.connect(self.menus.actions["table"].trigger)
        self.opening.offered.connect(self.workspace.toast.offer)
        self.workspace.stage.setFocus()
        self.player.reduced_motion = self.appearance.reduces_motion
        if self.appearance.lacks_font:
            self.workspace.toast.instruct(NO_JAPANESE_FONT)

    def _rebuild(self) -> None:
        """Build the widgets anew in another language. They hold no state, so nothing is lost."""
        for worker in self.workspace.findChildren(Worker):
            worker.close()
        for action in self.actions():
            self.removeAction(action)
        self.menus.deleteLater()
        self._build()
        self._restyle()
        self.controller.adjust()
        self.controller.show_again()

    def _restyle(self) -> None:
        dress(self)
        self.player.reduced_motion = self.appearance.reduces_motion
        self.menus.bar.setVisible(not self.appearance.is_presenting)
        self.workspace.present(self.appearance.is_presenting)

    def _show_title(self, scene: Scene) -> None:
        title = title_of(scene.experiment.dataset, scene.experiment.source)
        self.setWindowTitle(f"{marked(title)} – Centroid Lab")
