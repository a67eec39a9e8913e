"""What stands beside the picture in presenter mode, in the cards' place."""

from PySide6.QtWidgets import QWidget

from centroidlab.gui.panels.inspector import Inspector
from centroidlab.gui.panels.readouts import Readouts
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import column, label, panel, say, scrolling
from centroidlab.resources.report.printout import unscored_note

WORKING_WIDTH = 236


class Podium(QWidget):
    """The readouts; and while a point or a centroid is inspected, its working."""

    def __init__(self) -> None:
        super().__init__()
        self._readouts, self._inspector = Readouts(upright=True), Inspector()
        self._title = label(role="title", wrap=True)
        self._working = scrolling(panel(column(self._title, self._inspector, None, spacing=4)))
        self._note = label(role="small", wrap=True)
        box = column(self._readouts, self._note, self._working)
        box.setStretch(2, 1)
        self.setLayout(box)

    def show_frame(self, frame: Frame) -> None:
        self._readouts.show_frame(frame)
        say(self._note, unscored_note(frame.data, frame.state) * frame.shows_classes)
        self._working.setVisible(frame.explanation is not None)
        if frame.explanation is not None:
            self._working.setFixedWidth(round(WORKING_WIDTH * theme().scale))
            self._title.setText(frame.explanation.title)
            self._inspector.show_explanation(frame, frame.explanation)
