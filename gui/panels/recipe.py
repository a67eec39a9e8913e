"""The algorithm as a textbook prints it, and as Python, with the current line lit."""

import keyword
import re
from textwrap import wrap

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QColor, QFontDatabase, QFontMetricsF, QPainter
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Line
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.scene.listing import listing
from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Flowing, column, label, panel, set_role
from centroidlab.gui.views.cards.base import maths

CODE_SIZE, CODE_LINE = 12, 15
TOKEN = re.compile(r"#.*|\w+|\W")


class Formula(Flowing):
    def __init__(self, latex: str) -> None:
        super().__init__()
        self.setAccessibleName(latex)
        self._latex = latex

    def _box(self, width: float) -> QRectF:
        size = maths(self._latex, theme().ink).viewBoxF().size()
        return QRectF(QPointF(0, 1), size * min(1, width / size.width()))

    def needed_height(self, width: float) -> float:
        return self._box(width).height() + 2

    def paint(self, painter: QPainter) -> None:
        maths(self._latex, theme().ink).render(painter, self._box(self.room.width()))


class Python(Flowing):
    """Source code. A long line wraps at a space, and goes on further in."""

    def __init__(self, source: str) -> None:
        super().__init__()
        self.setObjectName("code")
        self.setAccessibleName(source)
        self._source = source
        self._font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        self._font.setPixelSize(CODE_SIZE)
        self._font.setHintingPreference(self._font.HintingPreference.PreferNoHinting)
        self._letter = QFontMetricsF(self._font).horizontalAdvance("m")

    def _lines(self, width: float) -> list[str]:
        lines, letters = [], max(int(width / self._letter), 30)
        for line in self._source.split("\n"):
            indent = " " * min(len(line) - len(line.lstrip()) + 6, letters // 2)
            lines += wrap(line, letters, subsequent_indent=indent, break_on_hyphens=False) or [""]
        return lines

    def needed_height(self, width: float) -> float:
        return CODE_LINE * len(self._lines(width)) + 4

    def paint(self, painter: QPainter) -> None:
        look = theme()
        painter.setFont(self._font)
        for number, line in enumerate(self._lines(self.room.width()), 1):
            for token in TOKEN.finditer(line):
                colour = look.link if keyword.iskeyword(token[0]) else look.ink
                painter.setPen(QColor(look.muted if token[0].startswith("#") else colour))
                painter.drawText(
                    QPointF(token.start() * self._letter, number * CODE_LINE), token[0]
                )


class Recipe(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("recipe")
        self._box = column(spacing=0)
        self.setLayout(self._box)
        self._note = label(
            _("This Python is what runs. Large data takes a quicker way to the same result."),
            "small",
            wrap=True,
        )
        self._box.addWidget(self._note)
        self._shown: tuple[tuple[Line, ...], dict[str, str]] | None = None
        self._lit = ""
        self.lines: list[tuple[Line, QFrame]] = []

    def show_frame(self, frame: Frame) -> None:
        recipe, state = frame.method.recipe, frame.state
        code = frame.method.code() if frame.view.code else {}
        sources = {phase: "\n".join(map(listing, parts)) for phase, parts in code.items()}
        if (recipe, sources) != self._shown:
            self._shown, self._lit = (recipe, sources), ""
            self._write(recipe, sources)
        lit = "stop" if state.stop else "assign" if state.phase == "edit" else state.phase
        for line, holder in self.lines:
            set_role(holder, "lit" if line.phase == lit else "")
        if sources and lit != self._lit:  # Once the card has been laid out.
            QTimer.singleShot(50, self, self._scroll_to_lit)
        self._lit = lit

    def _write(self, recipe: tuple[Line, ...], sources: dict[str, str]) -> None:
        for _line, holder in self.lines:
            holder.hide()
            holder.deleteLater()
        self.lines = []
        last = {line.phase: line for line in recipe}
        for place, line in enumerate(recipe):
            text = f"{place + 1}. {_(line.text)}"
            parts: list[QWidget] = [label(text, wrap=True)] if line.text else []
            parts += [Formula(line.formula)] if line.formula else []
            if line.phase in sources and line is last[line.phase]:
                parts.append(Python(sources[line.phase]))
            holder = panel(column(*parts, spacing=2, margin=(6, 4)))
            self._box.insertWidget(place, holder)
            holder.show()  # Until then it would not be measured.
            self.lines.append((line, holder))
        self._note.setVisible(bool(sources))

    def _scroll_to_lit(self) -> None:
        lit = [holder for line, holder in self.lines if line.phase == self._lit]
        for area in self.window().findChildren(QScrollArea) if lit else ():
            if (content := area.widget()) and content.isAncestorOf(self):
                # Its end and then its beginning, which wins if it cannot all show.
                for corner in (
                    lit[-1].mapTo(content, lit[-1].rect().bottomLeft()),
                    lit[0].mapTo(content, lit[0].rect().topLeft()),
                ):
                    area.ensureVisible(0, corner.y(), 0, 8)
