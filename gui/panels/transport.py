"""The bottom bar: the buttons that drive the run, the timeline and the speed."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QPointF, QRectF, QSignalBlocker, Qt, QTimer
from PySide6.QtGui import QAction, QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QPushButton, QSlider

from centroidlab.algorithms import Step
from centroidlab.algorithms.base.language import _
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.control.player import SPEEDS, Player
from centroidlab.gui.scene.frame import Scene
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Choice, clickable, keys_of, label, row, set_role, tip
from centroidlab.gui.views.markers import draw_shape

HANDLE = 18
DIAMOND = 3
SCRUB_MS = 45
"""A drag asks for a step this often. The views glide between them at the full frame rate."""


class Timeline(QSlider):
    """Its value is the position in half-steps. Iterations are numbered, and edits marked."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setObjectName("timeline")
        self.setAccessibleName(_("Timeline"))
        self.setToolTip(tip(_("Drag to any step reached so far. A diamond marks a hand edit.")))
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setRange(0, 0)
        self.setMinimumSize(120, 46)
        self._steps: Sequence[Step] = ()

    def show_steps(self, steps: Sequence[Step], position: int | None) -> None:
        self._steps = steps
        with QSignalBlocker(self):
            self.setMaximum(len(steps) - 1)
            if position is not None:
                self.setValue(position)
        self.update()

    def x_of(self, position: int) -> float:
        return HANDLE / 2 + (self.width() - HANDLE) * position / max(self.maximum(), 1)

    @guarded
    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    @guarded
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            share = (event.position().x() - HANDLE / 2) / (self.width() - HANDLE)
            self.setValue(round(share * self.maximum()))

    @guarded
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    @guarded
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self._steps:
            return
        look, last = theme(), self._steps[-1].iteration
        rounds = (step * 10**power for power in range(6) for step in (1, 2, 5))
        every = next(each for each in rounds if each * self.width() >= 42 * last)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(look.fixed_font(11))
            numbered = -1
            for step in self._steps:
                if step.phase == "edit":
                    colour, at = QColor(look.notice).rgba(), QPointF(self.x_of(step.position), 7)
                    draw_shape(painter, at, DIAMOND, 4, colour, colour)
                if step.iteration > numbered and step.iteration % every == 0:
                    numbered, x = step.iteration, self.x_of(step.position)
                    painter.setPen(QColor(look.muted))
                    box = QRectF(x - 20, self.height() - 14, 40, 14)
                    painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(numbered))


class ActionButton(QPushButton):
    """A button that follows its action's text, icon and state."""

    def __init__(self, action: QAction) -> None:
        super().__init__()
        self._action = action
        clickable(self, action.data(), action.iconText(), action.trigger)
        set_role(self, "transport")
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        action = self._action
        self.setText(action.iconText())
        self.setAccessibleName(action.iconText())
        self.setIcon(action.icon())
        self.setEnabled(action.isEnabled())
        self.setToolTip(tip(f"{action.statusTip()} ({keys_of(action)})"))


class Transport(QFrame):
    def __init__(
        self, controller: Controller, player: Player, actions: Mapping[str, QAction]
    ) -> None:
        super().__init__()
        set_role(self, "bar")
        self._controller, self._player = controller, player
        names = "reset", "back", "step", "iterate", "play", "finish"
        buttons = {name: ActionButton(actions[name]) for name in names}
        buttons["step"].setMinimumWidth(168)
        buttons["play"].setMinimumWidth(92)
        self.timeline = Timeline()
        self.timeline.valueChanged.connect(self._seek)
        self.timeline.sliderReleased.connect(self._send)
        self._unsought: int | None = None
        self._pace = QTimer(
            self, singleShot=True, interval=SCRUB_MS, timerType=Qt.TimerType.PreciseTimer
        )
        self._pace.timeout.connect(self._send)
        self._speed = Choice(_("Speed"), "speed", player.set_speed)
        self._speed.setFixedWidth(82)
        speed = label(_("Speed"), "muted"), self._speed
        box = row(*buttons.values(), 14, self.timeline, 10, *speed, spacing=7, margin=(14, 6))
        box.setStretchFactor(self.timeline, 1)
        self.setLayout(box)
        player.changed.connect(self._show_speed)
        self._show_speed()

    def show_scene(self, scene: Scene) -> None:
        """While later positions are on their way, the handle stays where the user put it."""
        wanted, steps = self._controller.experiment, scene.longest.steps
        is_same = wanted.settings == scene.experiment.settings
        position = wanted.position if is_same else scene.experiment.position
        position = position if position < len(steps) else scene.experiment.position
        self.timeline.show_steps(steps, None if self.timeline.isSliderDown() else position)

    def _seek(self, position: int) -> None:
        self._player.pause()
        self._unsought = position
        if not (self.timeline.isSliderDown() and self._pace.isActive()):
            self._send()

    def _send(self) -> None:
        position, self._unsought = self._unsought, None
        if position is not None:
            self._pace.start()
            self._controller.seek(position)

    def _show_speed(self) -> None:
        self._speed.offer([(speed, f"{speed:g}×") for speed in SPEEDS], self._player.speed)
