"""Messages and progress, floating inside the window. Nothing here blocks the user."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.panels.caption import Caption
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import button, icon_button, label, row, set_role

LONGEST_MESSAGE = 1000

Progress = tuple[str, float | None]
"""What is being done, and how far it is from 0 to 1 if that is known."""


class _Floating(QFrame):
    """Stays centred over its parent, `lift` pixels above the sentence, which it never covers."""

    def __init__(self, parent: QWidget, lift: int) -> None:
        super().__init__(parent)
        (self._caption,) = parent.findChildren(Caption)
        self._over, self._lift = parent, lift
        set_role(self, "toast")
        for followed in (parent, self._caption):
            followed.installEventFilter(self)
        self.hide()

    @guarded
    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.Move) and not self.isHidden():
            self.present()
        return False

    def present(self) -> None:
        self.ensurePolished()
        width = min(self.wanted_width(), self._over.width() - 40)
        height = max(self.heightForWidth(width), self.minimumSizeHint().height())
        left = (self._over.width() - width) // 2
        floor = self._over.height() - 70
        if not self._caption.isHidden():
            floor = self._caption.mapTo(self._over, QPoint()).y()
        self.setGeometry(left, floor - round(self._lift * theme().scale) - height, width, height)
        self.show()
        self.raise_()

    def wanted_width(self) -> int:
        return round(440 * theme().scale)


class Toast(_Floating):
    """A problem stays until the user goes on. A remark fades by itself."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, lift=16)
        self._text = label(name="message", wrap=True)
        self._text.setAccessibleName(_("Message"))
        close = icon_button("close", _("Close"), "close_message", self.clear, "flat")
        self._remedy: Callable[[], None] | None = None
        self._offer = button("", "remedy", self._take_offer)
        self.setLayout(row(self._text, self._offer, close, margin=(14, 9)))
        self._timer = QTimer(self, singleShot=True, interval=7000)
        self._timer.timeout.connect(self.clear)

    def remark(self, text: str) -> None:
        self._say(text, "toast")
        self._timer.start()

    def instruct(self, text: str) -> None:
        self._say(text, "toast")

    def problem(self, text: str) -> None:
        self._say(text, "problem")

    def offer(self, text: str, remedy: Callable[[], None]) -> None:
        """Add a button to the message that is showing."""
        self._timer.stop()
        self._remedy = remedy
        self._offer.setText(text)
        self._offer.setAccessibleName(text)
        self._offer.show()
        self.present()

    def _take_offer(self) -> None:
        self.clear()
        if self._remedy is not None:
            self._remedy()

    def clear(self) -> None:
        self._say("", "toast")

    def withdraw(self, text: str) -> None:
        if self._text.text() == text:
            self.clear()

    def clear_problem(self) -> None:
        if self.property("role") == "problem":
            self.clear()

    def wanted_width(self) -> int:
        offer = 0 if self._offer.isHidden() else self._offer.sizeHint().width() + 8
        text, scale = self._text.fontMetrics().horizontalAdvance(self._text.text()), theme().scale
        return round(min(text + 80 * scale, 600 * scale)) + offer

    def _say(self, text: str, role: str) -> None:
        self._timer.stop()
        self._offer.hide()
        set_role(self, role)
        half = LONGEST_MESSAGE // 2  # A message may quote a name of any length.
        self._text.setText(text if len(text) <= 2 * half else f"{text[:half]}…{text[-half:]}")
        if text:
            self.present()
        else:
            self.hide()


class ProgressToast(_Floating):
    """Asks what is going on a few times a second, and appears only for work that lasts."""

    def __init__(
        self, parent: QWidget, progress: Callable[[], Progress | None], cancel: Callable[[], None]
    ) -> None:
        super().__init__(parent, lift=76)
        self._progress = progress
        self._idle_at = perf_counter()
        self._text, self._bar = label(name="progress_text"), QProgressBar()
        self._bar.setObjectName("progress")
        self._bar.setAccessibleName(_("Progress"))
        self._bar.setTextVisible(False)
        # An opaque bar spares Qt from painting the plot behind it at each frame of its animation.
        self._bar.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setLayout(
            row(self._text, self._bar, button(_("Cancel"), "cancel", cancel), margin=(14, 7))
        )
        timer = QTimer(self, interval=100)
        timer.timeout.connect(self._look)
        timer.start()

    def _look(self) -> None:
        if (progress := self._progress()) is None:
            self._idle_at = perf_counter()
            self.hide()
        elif perf_counter() - self._idle_at > 0.35:
            text, fraction = progress
            self._text.setText(text)
            self._bar.setRange(0, 0 if fraction is None else 1000)
            self._bar.setValue(round(1000 * (fraction or 0)))
            if self.isHidden():
                self.present()
