"""A widget as SVG."""

import re
from html import escape
from xml.etree.ElementTree import fromstring

from PySide6.QtCore import QBuffer, QIODevice
from PySide6.QtGui import QFont, QPainter, QPainterPath, QPicture
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QWidget

from centroidlab.gui.export.slide import paint
from centroidlab.gui.style.theme import Theme
from centroidlab.resources.report.printable import marked

Element = QPainterPath.ElementType
COMMANDS = {Element.MoveToElement: "M", Element.LineToElement: "L", Element.CurveToElement: "C"}
"""The further points of a curve follow with a space alone."""


def svg_of(widget: QWidget, title: str = "") -> bytes:
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    generator.setOutputDevice(buffer)
    generator.setSize(widget.size())
    generator.setViewBox(widget.rect())
    generator.setResolution(widget.logicalDpiX())
    generator.setTitle(title or "Centroid Lab")
    generator.setDescription("")
    recording = QPicture()  # Straight onto SVG, Qt clips a widget wrongly.
    with QPainter(recording) as painter:
        paint(widget, painter)
    with QPainter(generator) as painter:
        painter.drawPicture(0, 0, recording)
    # Qt copies a name's control characters into the file, where XML forbids them.
    return marked(bytes(buffer.data().data()).decode(errors="replace")).encode()


def font_of(attributes: dict[str, str]) -> QFont:
    """That of a <text>."""
    is_bold = attributes["font-weight"] not in ("400", "normal")
    return Theme.fixed_font(float(attributes["font-size"]), is_bold)


def outlined(svg: bytes) -> bytes:
    """With its letters as shapes, so that it looks the same where the font is not installed.

    The words stay under the shapes, unpainted, for searching and for screen readers.
    """
    return re.sub(rb"(?s)<text .*?</text>", lambda text: _outline(text[0]).encode(), svg)


def _outline(source: bytes) -> str:
    text, path = fromstring(source), QPainterPath()
    given, words = text.attrib, text.text or ""
    path.addText(float(given["x"]), float(given["y"]), font_of(given), words)
    points = map(path.elementAt, range(path.elementCount()))
    shape = "".join(f"{COMMANDS.get(each.type, ' ')}{each.x:.2f},{each.y:.2f}" for each in points)
    return (
        '<text x="{x}" y="{y}" font-size="{font-size}" fill="none" stroke="none">{words}</text>'
        '<path fill="{fill}" fill-opacity="{fill-opacity}" fill-rule="nonzero" stroke="none" '
        'd="{shape}"/>'
    ).format(**given, words=escape(words, quote=False), shape=shape)
