"""What every picture of a frame can do."""

from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QWidget

from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame


class FrameView(QWidget):
    def __init__(self, gestures: Gestures | None = None) -> None:
        """Without `gestures`, the picture can only be looked at."""
        super().__init__()
        self.gestures = gestures

    def show_frame(self, frame: Frame) -> None:
        raise NotImplementedError

    def set_fade(self, fade: float) -> None:
        """Show the moment this far, from 0 to 1, between the last frame and the present one."""
        raise NotImplementedError

    def gliding_region(self) -> QRegion:
        """The part that `set_fade` changes."""
        return QRegion(self.rect())

    def reset_zoom(self) -> None:
        """Show all of the data again."""

    def zoom(self, factor: float) -> None:
        """Come nearer, to whatever is being inspected or else to the middle."""

    def zoom_like(self, other: "FrameView") -> None:
        """Show the same part of the data as another view of the same kind."""
