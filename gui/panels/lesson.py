"""A lesson's page, in the sidebar's place: its text, its question, and the way on."""

from collections.abc import Callable
from functools import partial
from textwrap import wrap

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
from centroidlab.resources.lessons import next_in_lecture
from centroidlab.resources.lessons.answering import is_right
from centroidlab.resources.lessons.figures import shown_line
from centroidlab.resources.lessons.prose import Prose

WIDTH, MARGIN, SPACING = 286, (13, 10), 10
SMALLEST, LARGEST = 10, 16
"""Sizes of type on the wall, before the theme's scale."""


def _fit_side_by_side(texts: list[str]) -> bool:
    """In a row of up to four, no word is cut, and no choice takes more than two lines."""
    letters = 27 // max(min(len(texts), 4), 1)
    return all(len(wrap(text, letters)) <= 2 for text in texts) and all(
        len(word) <= letters for text in texts for word in text.split()
    )


class ChoiceButton(QPushButton):
    """A button whose text wraps."""

    def __init__(self, text: str, name: str, clicked: Callable[[], object]) -> None:
        super().__init__()
        clickable(self, name, text, clicked)
        words = label(text, wrap=True)
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setLayout(column(words, margin=(3, 7)))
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
        back, on = (partial(teaching.turn, controller, by) for by in (-1, 1))
        self._previous = button(_("Previous"), "previous_page", back)
        self._next = button(_("Next"), "next_page", on)
        self._count = label(role="small", name="page_number")
        another = _("Another exercise, from a new seed")
        new_seed = partial(teaching.new_seed, controller)
        dice = icon_button("dice", another, "new_exercise", new_seed)
        self._foot = panel(row(self._previous, dice, None, self._next, spacing=5))
        # On the wall the clicker turns the pages, so small buttons in the heading are enough.
        self._small_previous = icon_button("back", _("Previous"), "small_previous", back, "flat")
        turning = row(
            icon_button("dice", another, "small_exercise", new_seed, "flat"),
            self._small_previous,
            icon_button("right", _("Next"), "small_next", on, "flat"),
            spacing=0,
        )
        self._small = panel(turning)
        leaving = _("Leave the lesson, and explore freely")
        leave = partial(teaching.leave, controller)
        close = icon_button("close", leaving, "leave_lesson", leave, "flat")
        head = row(self._lesson, self._count, self._small, close, spacing=4)
        head.setStretch(0, 1)
        self._page = panel(column(*parts, None, spacing=SPACING))
        self._body = scrolling(self._page)
        self._body.verticalScrollBar().rangeChanged.connect(
            self._scroll, Qt.ConnectionType.QueuedConnection
        )
        self._box = column(head, self._body, self._foot, spacing=6, margin=MARGIN)
        self.setLayout(column(panel(self._box, "card")))
        self._zoom: float | None = None
        """That of the wall's cards, or None at the desk."""
        self._heights: dict[tuple[object, ...], int] = {}
        self._type_size = 0

    def stand_at_desk(self) -> None:
        self.setFixedWidth(WIDTH)
        self.setContentsMargins(9, 9, 9, 9)
        self._box.setContentsMargins(*MARGIN * 2)
        self._stand(None)

    def stand_on_wall(self, zoom: float) -> None:
        """In presenter mode, which gives it its place, and its cards' zoom."""
        self.setContentsMargins(0, 0, 0, 0)
        scale = theme().scale * zoom
        self._box.setContentsMargins(*(round(MARGIN[0] * scale) - 2, round(6 * scale)) * 2)
        self._stand(zoom)

    def _stand(self, zoom: float | None) -> None:
        self._zoom = zoom
        self._foot.setVisible(zoom is None)
        self._small.setVisible(zoom is not None)

    def needed_height(self, width: int) -> int:
        """For the whole page with its answer, in type as large as the other cards'."""
        margins = self._box.contentsMargins()
        inner = width - margins.left() - margins.right() - 2
        head = self._box.itemAt(0)
        assert head is not None
        frame = head.heightForWidth(inner) + self._box.spacing() + 2 * margins.top() + 2
        return frame + self._height(inner, round(TYPE_SIZE * theme().scale * (self._zoom or 1)))

    def show_progress(self, progress: Progress) -> None:
        if progress is not self._progress:
            self._write(progress)
            self._heights.clear()
        if self._zoom is None:  # The wall does this once it has placed the page.
            self.fit_type()

    @guarded
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.fit_type()

    def fit_type(self) -> None:
        """A clicker cannot scroll, so the type is the largest that fits, as far as is legible."""
        scale, room = theme().scale, self._body.maximumViewportSize()
        largest = TYPE_SIZE if self._zoom is None else round(LARGEST * scale)
        smallest = min(max(round(SMALLEST * scale), 13), largest)
        sizes = range(largest, smallest, -max(round(scale / 2), 1))
        fitting = (size for size in sizes if self._height(room.width(), size) <= room.height())
        size = next(fitting, smallest)
        # A bar left from the page before would narrow the text, and so keep itself needed.
        bars, scrolls = Qt.ScrollBarPolicy, self._height(room.width(), size) > room.height()
        self._body.setVerticalScrollBarPolicy(
            bars.ScrollBarAsNeeded if scrolls else bars.ScrollBarAlwaysOff
        )
        self._set_type_size(size)

    def _height(self, width: int, size: int) -> int:
        """On the wall, room is kept for the answer, so that nothing moves when it is shown."""
        key = width, size, theme(), self._zoom
        if key not in self._heights:
            self._set_type_size(size)
            height = self._page.heightForWidth(width)
            if self._zoom is not None and self._give_up.isVisibleTo(self):
                # The verdict takes the place of “Show me”.
                height += self._then.heightForWidth(width) + SPACING
            self._heights[key] = height
        return self._heights[key]

    def _set_type_size(self, size: int) -> None:
        for view in (self._text, self._question, self._then):
            view.set_type_size(size)
        if size != self._type_size:
            self._type_size = size
            self._page.setStyleSheet(
                f"QLabel {{ font-size: {size}px }} #page_title {{ font-size: {size * 8 // 7}px }}"
            )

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
            return shown_line(text, progress.figures)

        # A title such as "Better fit, lower accuracy" would answer the question.
        self._lesson.setText(_("Your prediction") if is_open else _(progress.lesson.script.title))
        self._title.setText(words(page.title))
        texts = page.text, page.question, page.then
        for view, text in zip((self._text, self._question, self._then), texts, strict=True):
            view.show_prose(Prose(text and _(text), progress.figures), progress.pictures)
        if is_open:
            self._then.hide()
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
        for previous in (self._previous, self._small_previous):
            previous.setEnabled(progress.number > 0)
        ending = _("Next lesson") if next_in_lecture(progress.lesson.path) else _("Done")
        self._next.setText(_("Next") if progress.has_next else ending)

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
        across = min(len(texts), 4) if _fit_side_by_side(texts) else 1
        for place, choice in enumerate(self._choices):
            if progress.question is not None and progress.answer is not None:
                is_good = is_right(progress.question, place)
                set_role(choice, "right" if is_good else "wrong" * (place == progress.answer))
            self._grid.addWidget(choice, place // across, place % across)
            choice.show()  # Until then it would not be measured.
