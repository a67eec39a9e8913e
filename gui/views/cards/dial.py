"""A slider, over a sentence that says what it has done."""

from functools import partial

from PySide6.QtGui import QPainter

from centroidlab.algorithms.core.cards import Dial
from centroidlab.gui.control.gestures import Gestures
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.slider import Slider
from centroidlab.gui.style.widgets import button, column, label, literal
from centroidlab.gui.views.cards.base import CardView


class DialView(CardView[Dial]):
    def __init__(self, gestures: Gestures | None) -> None:
        super().__init__(gestures)
        self._slider, self._text = Slider("", "card"), label(role="small", wrap=True)
        self._slider.slid.connect(self._slide)
        self._button = button("", "card_button", self._press, "flat")
        self._box = column(self._slider, self._text, self._button, None, spacing=2)
        self.setLayout(self._box)

    def show_content(self, frame: Frame, content: Dial) -> None:
        self._slider.display(content.value, content.ends)
        self._slider.setAccessibleName(content.text)
        self._text.setText(content.text)
        # Two lines' room, so that the slider holds still as the words change.
        self._text.setMinimumHeight(2 * self._text.fontMetrics().lineSpacing())
        self._button.setVisible(content.button is not None and self.gestures is not None)
        if content.button is not None:
            self._button.setText(literal(content.button[0]))
            self._button.setAccessibleName(content.button[0])
        super().show_content(frame, content)

    def needed_height(self, width: float) -> float:
        return self._box.heightForWidth(round(width * self.scale)) / self.scale

    def paint(self, painter: QPainter) -> None:
        """Its parts paint themselves."""

    def _slide(self, value: float, is_final: bool) -> None:
        self.ask(partial(self.content.slid, value), is_final)

    def _press(self) -> None:
        if (pressed := self.content.button) is not None:
            self.ask(lambda: pressed[1])
