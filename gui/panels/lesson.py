"""A lesson's page, in the sidebar's place: its text, its question, and the way on."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout, QLineEdit, QPushButton, QSizePolicy, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.gui.control import teaching
from centroidlab.gui.control.controller import Controller
from centroidlab.gui.panels.prose import TYPE_SIZE, ProseView
from centroidlab.gui.style.guard import guarded
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import (
    button,
    clickable,
    column,
    icon_button,
    label,
    panel,
    row,
    say,
    scrolling,
    set_role,
)
from centroidlab.resources.experiment.lesson import GAVE_UP, Progress
from centroidlab.resources.lessons.answering import is_right
from centroidlab.resources.lessons.figures import filled
from centroidlab.resources.lessons.prose import Prose

WIDTH, MARGIN = 286, (13, 10)
SMALLEST = 10
"""The least size of type, before the theme's scale."""


class ChoiceButton(QPushButton):
    """A button whose text wraps."""

    def __init__(self, text: str, name: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        clickable(self, name, text, clicked)
        words = label(text, wrap=True)
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(words, margin=(8, 7)))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)


class LessonPanel(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self._controller = controller
        self._progress: Progress | None = None
        self._lesson = label(role="small", wrap=True)
        self._title = label(role="heading", name="page_title", wrap=True)
        self._text = ProseView("page_text")
        self._question = ProseView("question", bold=True)
        self._verdict = label(role="done", name="lesson_verdict", wrap=True)
        self._then = ProseView("then")
        self._grid, self._choices = QGridLayout(), list[ChoiceButton]()
        self._typed = QLineEdit(maxLength=40, placeholderText=_("Your answer"))
        self._typed.setObjectName("typed_answer")
        self._typed.setAccessibleName(_("Your answer"))
        self._typed.returnPressed.connect(self._check)
        self._checking = button(_("Check"), "check_answer", self._check)
        self._number = panel(row(self._typed, self._checking, spacing=5))
        give_up = partial(teaching.answer, controller, GAVE_UP)
        self._give_up = button(_("Show me"), "show_me", give_up, "flat")
        leave = icon_button(
            "close",
            _("Leave the lesson, and explore freely"),
            "leave_lesson",
            partial(teaching.leave, controller),
            "flat",
        )
        head = row(self._lesson, leave)
        head.setStretch(0, 1)
        parts = (
            self._title,
            self._text,
            self._question,
            self._grid,
            self._number,
            self._give_up,
            self._verdict,
            self._then,
        )
        self._previous = button(
            _("Previous"), "previous_page", partial(teaching.turn, controller, -1)
        )
        self._next = button(_("Next"), "next_page", partial(teaching.turn, controller, 1))
        dice = icon_button(
            "dice",
            _("Another exercise, from a new seed"),
            "new_exercise",
            partial(teaching.new_seed, controller),
        )
        self._count = label(role="small", name="page_number")
        foot = row(self._previous, dice, None, self._count, None, self._next, spacing=5)
        self._page = panel(column(*parts, None, spacing=10))
        self._body = scrolling(self._page)
        self._body.verticalScrollBar().rangeChanged.connect(
            self._scroll, Qt.ConnectionType.QueuedConnection
        )
        card = panel(column(head, self._body, foot, spacing=6, margin=MARGIN), "card")
        self.setLayout(column(card))
        self._zoom = 1.0

    def stand_at_desk(self) -> None:
        self.setFixedWidth(WIDTH)
        self.setContentsMargins(9, 9, 9, 9)
        self._zoom = 1.0

    def stand_on_wall(self, zoom: float) -> None:
        """In presenter mode, which gives it its place, and its cards' zoom."""
        self.setContentsMargins(0, 0, 0, 0)
        self._zoom = zoom

    def needed_height(self, width: int) -> int:
        """For the whole page, in type that has not shrunk."""
        self._set_type_size(round(TYPE_SIZE * theme().scale * self._zoom))
        frame = self.minimumSizeHint().height() - self._body.minimumSizeHint().height()
        return frame + self._page.heightForWidth(width - 2 * MARGIN[0] - 2)

    def show_progress(self, progress: Progress) -> None:
        if progress is not self._progress:
            self._write(progress)
        self.fit_type()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_type()

    def fit_type(self) -> None:
        """A clicker cannot scroll, so the type of a long page shrinks, as far as is legible."""
        scale, room = theme().scale, self._body.maximumViewportSize()
        largest, smallest = round(TYPE_SIZE * scale * self._zoom), max(round(SMALLEST * scale), 13)
        for size in range(largest, min(smallest, largest) - 1, -1):
            self._set_type_size(size)
            if self._page.heightForWidth(room.width()) <= room.height():
                break

    def _set_type_size(self, size: int) -> None:
        for view in (self._text, self._question, self._then):
            view.set_type_size(size)

    def _scroll(self) -> None:
        """A page opens at its top. Once it is answered, the answer comes into view."""
        bar, progress = self._body.verticalScrollBar(), self._progress
        if progress is None or progress.answer is None:
            bar.setValue(0)
        else:
            bar.setValue((self._then if self._verdict.isHidden() else self._verdict).y())

    def _write(self, progress: Progress) -> None:
        self._progress, page, question = progress, progress.page, progress.question
        is_open = progress.open_question is not None

        def words(text: str) -> str:
            return filled(_(text), progress.figures).replace(
                " = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}"
            )

        # A title such as "Better fit, lower accuracy" would answer the question.
        self._lesson.setText(_("Your prediction") if is_open else _(progress.lesson.script.title))
        self._title.setText(words(page.title))
        texts = page.text, page.question, "" if is_open else page.then
        for view, text in zip((self._text, self._question, self._then), texts, strict=True):
            view.show_prose(Prose(text and _(text), progress.figures), progress.pictures)
        self._show_number(progress)
        self._give_up.setVisible(is_open)
        verdict = ""
        if question is not None and progress.answer not in (None, GAVE_UP):
            assert progress.answer is not None
            was_right = is_right(question, progress.answer)
            verdict = _("Right.") if was_right else _("Not quite.")
            set_role(self._verdict, "done" if was_right else "wrong")
        if question is not None and question.number is not None and not is_open:
            solution = _("The answer is {number}.").format(number=question.number.text)
            if not verdict:
                set_role(self._verdict, "title")
            verdict = f"{verdict} {solution}".strip()
        say(self._verdict, verdict)
        self._show_choices(progress, [words(text) for text in question.choices] if question else [])
        self._scroll()
        self._count.setText(f"{progress.number + 1} / {progress.page_count}")
        self._previous.setEnabled(progress.number > 0)
        self._next.setText(_("Next") if progress.has_next else _("Done"))

    def _show_number(self, progress: Progress) -> None:
        question, is_open = progress.question, progress.open_question is not None
        typed = progress.answer if isinstance(progress.answer, str) else ""
        self._typed.clearFocus()  # Or the arrows and Space would not reach the run.
        self._typed.setText(typed)
        self._typed.setEnabled(is_open)
        self._checking.setVisible(is_open)
        self._number.setVisible(bool(question and question.number and (is_open or typed)))

    def _check(self) -> None:
        teaching.answer(self._controller, self._typed.text())

    def _show_choices(self, progress: Progress, texts: list[str]) -> None:
        for choice in self._choices:
            choice.hide()
            choice.deleteLater()
        self._choices = [
            ChoiceButton(text, f"choice_{place}", partial(teaching.answer, self._controller, place))
            for place, text in enumerate(texts)
        ]
        across = 4 if all(len(text) <= 3 for text in texts) else 1
        for place, choice in enumerate(self._choices):
            if progress.question is not None and progress.answer is not None:
                is_good = is_right(progress.question, place)
                set_role(choice, "right" if is_good else "wrong" * (place == progress.answer))
            self._grid.addWidget(choice, place // across, place % across)
            choice.show()  # Until then it would not be measured.
