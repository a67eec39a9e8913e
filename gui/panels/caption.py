"""Under the picture: which step this is, and what has just happened."""

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QSizePolicy, QWidget

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.working.starts import pick_sentence
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import OneLine, column, label, row, say, set_role, tip
from centroidlab.resources.report import sentences


class Caption(QFrame):
    def __init__(self) -> None:
        super().__init__()
        set_role(self, "card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self._iteration = label(role="heading", name="iteration")
        self._iteration.setAccessibleName(_("Iteration"))
        self._stop = OneLine("done", "stop")
        self._time = label(role="small", name="time")
        self._time.setToolTip(tip(_("The computing time from the start to this step.")))
        self._sentence = label(role="sentence", name="sentence", wrap=True)
        self._remarks = label(role="notice", name="notices", wrap=True)
        self._counted = label(role="heading")
        self._head = head = row(
            self._counted, self._iteration, 8, self._stop, self._time, spacing=5
        )
        head.setStretch(3, 1)
        words = column(head, self._sentence, self._remarks, None, spacing=2)
        self._box = row(words, spacing=16, margin=(15, 9))
        self._box.setStretch(0, 1)
        self.setLayout(self._box)
        self._method: object = None
        self._tallest: tuple[object, int] = (None, 0)

    def add_beside(self, part: QWidget) -> None:
        self._box.addWidget(part)

    def heading_height(self) -> int:
        return self._sentence.y()

    def show_frame(self, frame: Frame) -> None:
        method, state = frame.method, frame.state
        counted, count = sentences.heading_parts(method, state)
        self._counted.setText(counted)
        self._iteration.setText(count)
        self._stop.display(sentences.stop_text(method, state))
        self._time.setText(numbers.duration(state.seconds))
        if frame.picked is None:
            self._sentence.setText(method.sentence(frame.steps, state.snapshot))
        else:
            self._sentence.setText(pick_sentence(frame.data, frame.settings, frame.picked))
        remarks = sentences.remarks(method, frame.steps, state.position, frame.shows_classes)
        say(self._remarks, "\n".join(remarks))
        self._head.setSpacing(round(5 * theme().scale))
        across, down = round(15 * theme().scale), round(9 * theme().scale ** 0.5)
        self._box.setContentsMargins(across, down, across, down)
        self._method = method
        self._hold_height()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._hold_height()

    def _hold_height(self) -> None:
        """Within a run the caption never shrinks, so that the picture above it holds still."""
        run = self._method, self.width(), theme()
        lines = 2 * self._sentence.fontMetrics().lineSpacing() + self._head.sizeHint().height()
        lines += 2 * self._box.contentsMargins().top() + 6
        needed = max(self._box.heightForWidth(max(self.width(), 400) - 2) + 2, lines)
        self._tallest = run, max(needed, self._tallest[1] * (run == self._tallest[0]))
        self.setMinimumHeight(self._tallest[1])
