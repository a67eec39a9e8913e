"""Widgets as the pages of a PDF. The same pages give the same bytes, on any day."""

import hashlib
import re

from PySide6.QtCore import QBuffer, QHashSeed, QIODevice, QMarginsF, QSizeF, QUuid
from PySide6.QtGui import QPageSize, QPainter, QPdfWriter, QTransform
from PySide6.QtWidgets import QWidget

from centroidlab.gui.export.slide import paint

LONGEST_SIDE = 960
"""Points: the width of a usual 16:9 slide."""
NO_METADATA = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'
"""In place of Qt's own, which holds the time."""
NO_ID = "00000000-0000-4000-8000-000000000000"


class Pages:
    """A PDF in memory. Each page is a widget, drawn as shapes."""

    def __init__(self, first: QWidget, title: str = "") -> None:
        QHashSeed.setDeterministicGlobalSeed()  # Qt writes the fonts in a hash table's order.
        self._buffer = QBuffer()
        self._buffer.open(QIODevice.OpenModeFlag.WriteOnly)
        self._writer = QPdfWriter(self._buffer)
        self._writer.setCreator("Centroid Lab")
        self._writer.setTitle(title)
        self._writer.setDocumentXmpMetadata(NO_METADATA)
        self._writer.setDocumentId(QUuid(NO_ID))
        self._writer.setResolution(first.logicalDpiX())
        size = QSizeF(first.size() * (LONGEST_SIDE / max(first.width(), first.height())))
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        self._writer.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
        self._writer.setPageMargins(QMarginsF())
        self._painter = QPainter(self._writer)
        self._draw(first)

    def add(self, widget: QWidget) -> None:
        self._writer.newPage()
        self._draw(widget)

    def _draw(self, widget: QWidget) -> None:
        scale = self._writer.width() / widget.width()
        self._painter.setTransform(QTransform.fromScale(scale, scale))
        paint(widget, self._painter)

    def end(self) -> bytes:
        if self._painter.isActive():
            self._painter.end()
        return _named_by_content(_undated(bytes(self._buffer.data().data())))


def _undated(pdf: bytes) -> bytes:
    """Qt always writes two dates, in the first object. Without them, all that follows moves up."""
    body, mark, table = pdf.rpartition(b"\nxref\n")
    dates = re.search(rb"/CreationDate \(.*\)\n/ModDate \(.*\)\n", body)
    if dates is None:
        return pdf

    def moved(offset: re.Match[bytes]) -> bytes:
        place = int(offset[0])
        return b"%0*d" % (len(offset[0]), place - len(dates[0]) * (place > dates.start()))

    table = re.sub(rb"\d{10}(?= 00000 n)|(?<=startxref\n)\d+", moved, table)
    return body[: dates.start()] + body[dates.end() :] + mark + table


def _named_by_content(pdf: bytes) -> bytes:
    """Viewers tell files apart by their id, which Qt writes as the hex of its text."""
    blank = NO_ID.encode().hex().encode()
    return pdf.replace(blank, hashlib.sha256(pdf).hexdigest()[:32].encode())
