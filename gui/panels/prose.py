"""A lesson's prose in the window: Markdown, with its formulas and pictures."""

import math
import re
from collections.abc import Mapping

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFontMetricsF,
    QImage,
    QPainter,
    QPalette,
    QTextCursor,
    QTextDocument,
)
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy

from centroidlab.gui.style.theme import theme
from centroidlab.gui.style.widgets import Canvas
from centroidlab.resources.lessons.prose import Formula, Insert, Prose
from centroidlab.resources.report.formulas import SIZE, box_of, typeset

TYPE_SIZE = 14
FORMULA_SCALE = 1.15
"""The formulas' letters are smaller than the text's of the same size."""
TALLEST = 24
"""Of a picture or a formula, in ems."""
LINE, TALLEST_IN_LINE = 1.34, 2.1
"""In ems. A small formula is padded to the second, and its padding overlaps other lines."""
JOIN = "\N{WORD JOINER}"
"""No line breaks here, as it would between a formula and its full stop."""


class ProseView(Canvas):
    """Like a label that wraps. It takes no room while it has nothing to say."""

    def __init__(self, name: str, bold: bool = False) -> None:
        super().__init__()
        self.setObjectName(name)
        self._is_bold, self._size = bold, TYPE_SIZE * theme().scale
        self._prose = Prose("")
        self._pictures: dict[str, QImage] = {}
        self._documents: dict[tuple[object, ...], QTextDocument] = {}
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def show_prose(self, prose: Prose, pictures: Mapping[str, bytes]) -> None:
        self._prose, self._documents = prose, {}
        self._pictures = {name: QImage.fromData(data) for name, data in pictures.items()}
        self.setAccessibleName(prose.words())
        self.setVisible(bool(self.text() or prose.inserts))
        self.updateGeometry()
        self.update()

    def set_type_size(self, pixels: float) -> None:
        if pixels != self._size:
            self._size = pixels
            self.updateGeometry()
            self.update()

    def text(self) -> str:
        return self.accessibleName()

    def heightForWidth(self, width: int) -> int:
        return math.ceil(self._document(width).size().height())

    def sizeHint(self) -> QSize:
        return QSize(self.width(), self.heightForWidth(self.width()))

    def draw(self, painter: QPainter) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        palette = QPalette()
        palette.setColor(QPalette.ColorRole.Text, QColor(theme().ink))
        context.palette = palette
        self._document(self.width()).documentLayout().draw(painter, context)

    def _document(self, width: int) -> QTextDocument:
        """Laid out anew for each width, as a formula that is too wide is drawn smaller."""
        key = width, self._size, theme(), self.devicePixelRatioF()
        if key not in self._documents:
            if len(self._documents) > 16:
                self._documents.clear()
            self._documents[key] = self._laid_out(max(width, 40))
        return self._documents[key]

    def _laid_out(self, width: int) -> QTextDocument:
        document, em = QTextDocument(), round(self._size)
        document.setDefaultFont(theme().fixed_font(em, self._is_bold))
        document.setDocumentMargin(0)
        document.setIndentWidth(1.4 * em)
        document.setDefaultStyleSheet(_style_sheet(em))
        images: list[QImage] = []
        inks: dict[str, float] = {}

        def tag(insert: Insert) -> str:
            if isinstance(insert, Formula):
                image = self._formula(insert, width - 1.4 * em * insert.is_inline)
            else:
                image = self._picture(self._pictures.get(insert.file, QImage()), width)
            if isinstance(insert, Formula) and insert.is_inline:
                height = box_of(typeset(insert.latex, True))[3]
                inks[f"insert:{len(images)}"] = height * FORMULA_SCALE * em / SIZE
            images.append(image)
            size = image.deviceIndependentSize()
            return (
                f'<img src="insert:{len(images) - 1}" width="{size.width()}" '
                f'height="{size.height()}" style="vertical-align: middle">{JOIN}'
            )

        html = self._prose.html(tag)
        for number, image in enumerate(images):
            document.addResource(
                QTextDocument.ResourceType.ImageResource, QUrl(f"insert:{number}"), image
            )
        document.setHtml(_unbroken(html))
        _space_evenly(document, em, inks)
        document.setTextWidth(width)
        return document

    def _formula(self, formula: Formula, room: float) -> QImage:
        svg = typeset(formula.latex, formula.is_inline)
        _left, top, width, height = box_of(svg)
        scale = FORMULA_SCALE * self._size / SIZE
        scale = min(scale, room / max(width, 1), TALLEST * self._size / max(height, 1))
        top, size = top * scale, QSizeF(width, height) * scale
        if formula.is_inline:
            # Qt centres an image a quarter of the x-height above the baseline. Padding it evenly
            # about that line puts the formula's baseline on the text's, as long as it is the
            # tallest thing in its line.
            top += QFontMetricsF(theme().fixed_font(self._size)).xHeight() / 4 + 0.5
            least = int(TALLEST_IN_LINE * round(self._size) / 2)
            half = max(math.ceil(max(-top, top + size.height())), least)
            image, corner = self._blank(size.width(), 2 * half), (0.0, half + top)
        else:  # As wide as the text, so that it has a line to itself.
            image = self._blank(room, size.height() + 0.6 * self._size)
            corner = (room - size.width()) / 2, 0.3 * self._size
        with QPainter(image) as painter:
            renderer = QSvgRenderer(svg.replace("currentColor", theme().ink).encode())
            renderer.render(painter, QRectF(*corner, size.width(), size.height()))
        return image

    def _picture(self, picture: QImage, room: int) -> QImage:
        ratio = self.devicePixelRatioF()
        size = picture.size() * (self._size / TYPE_SIZE)
        size = size.boundedTo(QSize(room, round(TALLEST * self._size))) * ratio
        if size.isEmpty():
            return self._blank(1, 1)
        keep, smooth = (
            Qt.AspectRatioMode.KeepAspectRatio,
            Qt.TransformationMode.SmoothTransformation,
        )
        scaled = picture.scaled(size, keep, smooth)
        scaled.setDevicePixelRatio(ratio)
        return scaled

    def _blank(self, width: float, height: float) -> QImage:
        ratio = self.devicePixelRatioF()
        size = QSize(max(math.ceil(width), 1), max(math.ceil(height), 1)) * ratio
        image = QImage(size, QImage.Format.Format_ARGB32_Premultiplied)
        image.setDevicePixelRatio(ratio)
        image.fill(Qt.GlobalColor.transparent)
        return image


def _unbroken(html: str) -> str:
    """A name such as K-means stays on one line, and so does a place such as (5, 8)."""
    html = re.sub(r"\b([Kkc]-)(?=me)", rf"\1{JOIN}", html)
    return re.sub(r"(\(-?[\d.]+,) ", "\\1\N{NO-BREAK SPACE}", html)


def _space_evenly(document: QTextDocument, em: int, inks: Mapping[str, float]) -> None:
    """Qt would open up each line that has a formula by its padding. Only its ink needs room.

    `inks` has the height of each inline formula without padding, by its image's name.
    """
    block = document.begin()
    while block.isValid():
        parts = block.textFormats()  # They own their formats, so they must be kept meanwhile.
        names = [each.format.toImageFormat().name() for each in parts]
        tallest = max([LINE * em, *(inks.get(name, math.inf) for name in names if name)])
        if tallest <= TALLEST_IN_LINE * em:
            spacing = block.blockFormat()
            spacing.setLineHeight(round(tallest), spacing.LineHeightTypes.FixedHeight.value)
            QTextCursor(block).setBlockFormat(spacing)
        block = block.next()


def _style_sheet(em: int) -> str:
    look, gap = theme(), round(0.6 * em)
    return f"""
        p, ul, ol, pre, table, blockquote {{ margin-top: {gap}px; margin-bottom: 0; }}
        p, li {{ line-height: {round(0.12 * em)}px; -qt-line-height-type: line-distance; }}
        h1, h2, h3, h4, h5, h6 {{ font-size: medium; margin-top: {em}px; margin-bottom: 0; }}
        h1, h2, h3, h4, h5, h6, strong, th {{ font-weight: 600; }}
        blockquote {{ margin-left: {em}px; margin-right: 0; color: {look.muted}; }}
        pre {{ white-space: pre-wrap; }}
        code, pre {{ background-color: {look.window}; }}
        table {{ border-collapse: collapse; }}
        th, td {{ padding: 2px {gap}px; border-bottom: 1px solid {look.edge}; }}
    """
