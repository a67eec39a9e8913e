"""The algorithm as a textbook prints it, with the current line lit."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QFrame, QWidget

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Line
from centroidlab.gui.scene.formulas import typeset
from centroidlab.gui.scene.frame import Frame
from centroidlab.gui.style.theme import Theme, theme
from centroidlab.gui.style.widgets import Canvas, column, label, panel, set_role


class Formula(Canvas):
    def __init__(self, latex: str) -> None:
        super().__init__()
        self.setAccessibleName(latex)
        svg = typeset(latex).replace("currentColor", theme().ink)
        self._picture = QSvgRenderer(svg.encode(), self)
        self.setFixedHeight(round(self._picture.viewBoxF().height() * theme().scale) + 2)

    def draw(self, painter: QPainter) -> None:
        size = self._picture.viewBoxF().size()
        size *= min(theme().scale, self.width() / size.width())
        self._picture.render(painter, QRectF(0, 1, size.width(), size.height()))


class Recipe(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("recipe")
        self._box = column(spacing=0)
        self.setLayout(self._box)
        self._shown: tuple[tuple[Line, ...], Theme] | None = None
        self.lines: list[tuple[Line, QFrame]] = []

    def show_frame(self, frame: Frame) -> None:
        recipe, state = frame.method.recipe, frame.state
        if (recipe, theme()) != self._shown:
            self._shown = recipe, theme()
            self._write(recipe)
        lit = "stop" if state.stop else "assign" if state.phase == "edit" else state.phase
        for line, holder in self.lines:
            set_role(holder, "lit" if line.phase == lit else "")

    def _write(self, recipe: tuple[Line, ...]) -> None:
        for _line, holder in self.lines:
            holder.hide()
            holder.deleteLater()
        self.lines = []
        for number, line in enumerate(recipe, 1):
            parts: list[QWidget] = (
                [label(f"{number}. {_(line.text)}", wrap=True)] if line.text else []
            )
            parts += [Formula(line.formula)] if line.formula else []
            holder = panel(column(*parts, spacing=2, margin=(6, 4)))
            self._box.addWidget(holder)
            self.lines.append((line, holder))
