"""Time: the glide from one step to the next, and Play."""

from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from centroidlab.gui.control.controller import Controller

SPEEDS = (0.25, 0.5, 1.0, 2.0, 4.0, 8.0)
STEP_SECONDS = 0.8
"""How long a half-step takes to play at 1×."""
FRAME_MS = 14


class Player(QObject):
    glided = Signal(float)
    """How far the views are between the last scene and this one, from 0 to 1."""
    changed = Signal()

    def __init__(self, controller: Controller) -> None:
        super().__init__(controller)
        self._controller = controller
        self.is_playing = False
        self.speed = 1.0
        self.reduced_motion = False
        self._began, self._seconds = 0.0, STEP_SECONDS
        self._is_gliding = False
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        controller.refused.connect(self.pause)
        controller.crashed.connect(self.pause)

    def glide(self) -> None:
        """A new step is on screen: bring the views to it."""
        # A head start of one frame, so that the very first picture has already moved.
        began, usual = perf_counter() - FRAME_MS / 1000, STEP_SECONDS / self.speed
        # When steps come quickly, as in scrubbing, each glide lasts only until the next is due.
        hurried = min(0.7 * usual, began - self._began + 2 * FRAME_MS / 1000)
        self._began, self._is_gliding = began, True
        self._seconds = usual if self.is_playing else hurried
        self._timer.start()
        self._move_views()

    def toggle(self) -> None:
        if self.is_playing:
            self.pause()
            return
        scene = self._controller.scene
        self._set_playing(True)
        if scene.is_at_end:
            self._controller.seek(0)
        else:
            self._controller.play_on()

    def pause(self) -> None:
        self._set_playing(False)

    def set_speed(self, speed: float) -> None:
        self.speed = speed
        self.changed.emit()

    def change_speed(self, by: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)])

    def stop(self) -> None:
        self.is_playing = False
        self._timer.stop()

    def _set_playing(self, playing: bool) -> None:
        if playing != self.is_playing:
            self.is_playing = playing
            self._timer.start()
            self.changed.emit()

    def _move_views(self) -> None:
        done = min((perf_counter() - self._began) / self._seconds, 1.0)
        if self.reduced_motion or self._controller.is_previewing:
            done = 1.0
        self._is_gliding = done < 1
        self.glided.emit(1 - (1 - done) ** 2)

    def _tick(self) -> None:
        scene = self._controller.scene
        is_due = perf_counter() - self._began >= STEP_SECONDS / self.speed
        if self.is_playing and not self._controller.worker.is_busy:
            if scene.is_at_end:
                self.pause()
            elif is_due:
                self._controller.play_on()
        if self._is_gliding:
            self._move_views()
        elif not self.is_playing:
            self._timer.stop()
