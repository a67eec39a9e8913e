"""Which commands are on, ticked or showing, and what the main button is called."""

from collections.abc import Mapping

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.studies.runs import applies
from centroidlab.gui.commands.parts import Parts
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.scene.toggles import TOGGLES
from centroidlab.gui.style.theme import icon
from centroidlab.resources.report import sentences

ARROWS = (
    ("step", "click_on", QKeySequence("Right"), QKeySequence("PgDown")),
    ("back", "click_back", QKeySequence("Left"), QKeySequence("PgUp")),
)
CENTROID_COMMANDS = (
    "place",
    "type_start",
    "watch",
    "make_centroid",
    "add_centroid",
    "remove_centroid",
)


class CommandStates(QObject):
    def __init__(self, parts: Parts, actions: Mapping[str, QAction], owner: QObject) -> None:
        super().__init__(owner)
        self._parts, self._actions = parts, actions
        self._controller, self._player = parts.controller, parts.player
        self._controller.asked.connect(self._enable_transport)
        changes = self._player.changed, parts.exporting.changed, parts.appearance.restyled
        for signal in (self._controller.shown, *changes):
            signal.connect(self.refresh)

    def refresh(self) -> None:
        """Set the state of every command."""
        scene = self._controller.scene
        actions, parts, frame = self._actions, self._parts, scene.frames[0]
        self._refresh_transport(scene)
        self._give_out_arrows()
        checked = {name: getattr(frame.view, name) for name in (*TOGGLES, "show_classes", "notes")}
        checked |= {
            "record": parts.exporting.figures is not None,
            "present": parts.appearance.is_presenting,
            "motion": parts.appearance.reduces_motion,
        }
        for name, is_checked in checked.items():
            actions[name].setChecked(is_checked)
        for name, toggle in TOGGLES.items():
            actions[name].setVisible(toggle.applies(frame))
        for name, is_enabled in {
            **{
                f"tab_{tab}": applies(tab, scene.main.settings.algorithm, scene.experiment.dataset)
                for tab in ("restarts", "k", "pairs")
            },
            "undo": self._controller.can_undo,
            "redo": self._controller.can_redo,
            "show_classes": bool(frame.data.classes),
            "table": frame.shows_classes,
            "digit": bool(frame.data.image_shape),
            "check_reading": bool(scene.experiment.origin) and not scene.experiment.saved_file,
            **dict.fromkeys(CENTROID_COMMANDS, frame.state.centres is not None),
            "worksheet": scene.experiment.open_question is None,
            "next_page": scene.experiment.lesson is not None,
            "previous_page": scene.experiment.lesson is not None,
        }.items():
            actions[name].setEnabled(is_enabled)

    def _give_out_arrows(self) -> None:
        """Some clickers send the arrow keys, so in presenter mode those are the clicker's."""
        is_presenting = self._parts.appearance.is_presenting
        for name, clicker, arrow, page in ARROWS:
            self._actions[name].setShortcuts([] if is_presenting else [arrow])
            self._actions[clicker].setShortcuts([page, arrow] if is_presenting else [page])

    def _enable_transport(self) -> None:
        """While a scene is on its way, no button is off: a quick click must not be lost."""
        for name in ("step", "iterate", "finish", "back", "reset", "undo", "redo"):
            self._actions[name].setEnabled(True)

    def _refresh_transport(self, scene: Scene) -> None:
        frame, wanted = scene.longest, self._controller.experiment
        if frame.picked is not None and frame.picked < len(frame.numbers):
            name = _("Pick centroid {number}").format(number=frame.picked)
        elif scene.is_at_end:
            name = _(frame.method.ending) if frame.state.stop == "converged" else _("Stopped")
        else:
            name = _upcoming(scene)
        self._actions["step"].setIconText(name)
        play = self._actions["play"]
        if play.iconText() != (text := _("Pause") if self._player.is_playing else _("Play")):
            play.setIconText(text)
            play.setIcon(icon("pause" if self._player.is_playing else "play"))
        is_settled = wanted == scene.experiment and not self._controller.is_opening
        at_start = scene.experiment.position == 0 and not frame.picked
        for name in ("step", "iterate", "finish"):
            self._actions[name].setEnabled(not (is_settled and scene.is_at_end))
        for name in ("back", "reset"):
            self._actions[name].setEnabled(not (is_settled and at_start))


def _upcoming(scene: Scene) -> str:
    """The step that comes next, in every run on screen that has one left."""
    frames = [frame for frame in scene.frames if not frame.is_at_end]
    phases = [frame.timeline.phase_at(frame.state.position + 1) for frame in frames]
    if len(set(phases)) > 1:
        return _("Step")
    names = {sentences.phase_name(frame.method, phases[0]) for frame in frames}
    if phases[0] == "edit":
        return _("Your edit")
    if len(names) > 1:  # The methods have their own words for it.
        return {"assign": _("Assign"), "update": _("Update")}.get(phases[0], _("Step"))
    return names.pop()
