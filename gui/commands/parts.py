"""The parts of a window that its commands work on."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtWidgets import QMainWindow

from centroidlab.gui.commands.check import Checking
from centroidlab.gui.commands.export import Exporting
from centroidlab.gui.commands.open import Opening
from centroidlab.gui.commands.present import Presenting
from centroidlab.gui.commands.save import Saving
from centroidlab.gui.control.clicker import Clicker
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.editing import Editing
from centroidlab.gui.control.player import Player
from centroidlab.gui.style.appearance import Appearance
from centroidlab.gui.style.preferences import Preferences
from centroidlab.gui.tabs.workspace import Workspace


@dataclass(frozen=True)
class Parts:
    window: QMainWindow
    controller: Controller
    player: Player
    clicker: Clicker
    editing: Editing
    opening: Opening
    saving: Saving
    exporting: Exporting
    checking: Checking
    presenting: Presenting
    appearance: Appearance
    preferences: Preferences
    workspace: Callable[[], Workspace]
    """A change of language makes a new one, so it is asked for each time."""
    escape: Callable[[], None]
