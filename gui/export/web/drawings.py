"""The pictures of a web page: the SVG that Qt draws, with each style and shape stored once."""

import re
from base64 import b64decode, b64encode
from collections.abc import Iterator, Sequence
from functools import lru_cache
from hashlib import sha256
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from PIL import Image
from PySide6.QtGui import QFontMetricsF, QImage

from centroidlab.gui.export.svg import font_of

Attributes = dict[str, str]

TAGS = "path", "polygon", "polyline", "circle", "ellipse", "rect", "line", "text", "image"
GEOMETRY = "d", "points", "cx", "cy", "r", "rx", "ry", "x", "y", "width", "height"
GEOMETRY_OF_LINES = "x1", "y1", "x2", "y2"
PAINT = "fill", "stroke", "transform", "opacity", "font-size", "font-weight", "vector-effect"
"""The beginnings of the names of the attributes that make up a style."""
HREF = "{http://www.w3.org/1999/xlink}href"
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]?\d+)?")


class Drawings:
    def __init__(self) -> None:
        self._styles: dict[tuple[tuple[str, str], ...], int] = {}
        self._shapes: dict[tuple[str, tuple[tuple[str, str], ...], str], int] = {}
        self._pictures: dict[tuple[tuple[int, ...], ...], int] = {}
        self._large: dict[str, tuple[str, int]] = {}
        """By their digests, the images that have stand-ins, as `_webp` gives them."""
        self.length = 0
        """Roughly the bytes that all this takes, before it is compressed."""

    def add(self, looks: Sequence[bytes]) -> int:
        """The number of a picture, given as an SVG for each look of the page."""
        picture = tuple(self._flattened(fromstring(svg)) for svg in looks)
        self.length += 2 * sum(map(len, picture))
        return self._pictures.setdefault(picture, len(self._pictures))

    def stand_in(self, image: QImage) -> QImage:
        """Keep a large image, and give one pixel that names it.

        On its way to SVG, Qt would compress the image twice as PNG, which takes most of the time.
        """
        digest = sha256(image.constBits()).hexdigest()
        if digest not in self._large:
            plain = image.convertToFormat(QImage.Format.Format_RGBA8888)
            size = plain.width(), plain.height()
            self._large[digest] = _webp(Image.frombytes("RGBA", size, bytes(plain.constBits())))
        pixel = QImage(1, 1, QImage.Format.Format_RGB32)
        pixel.fill(0)
        pixel.setText("digest", digest)
        return pixel

    def record(self) -> dict[str, Any]:
        """One look's pictures stand together, since neighbours that are alike compress well."""
        return {
            "styles": [dict(style) for style in self._styles],
            "shapes": [(tag, dict(geometry), text) for tag, geometry, text in self._shapes],
            "pictures": list(zip(*self._pictures, strict=True)),
        }

    def _flattened(self, svg: Element) -> tuple[int, ...]:
        """The width and the height, then the numbers of a style and a shape for each mark."""
        clips = {
            f"url(#{clip.get('id')})": _bounds(clip[0].get("d", ""))
            for clip in svg.iterfind(".//{*}clipPath")
        }
        numbers = [round(float(side)) for side in svg.attrib["viewBox"].split()[2:]]
        for tag, given, text in _marks(svg, {}):
            style = {name: value for name, value in given.items() if name.startswith(PAINT)}
            style["clip"] = clips.get(given.get("clip-path", ""), "")
            names = (*GEOMETRY, *GEOMETRY_OF_LINES)
            geometry = {name: _rounded(given[name]) for name in names if name in given}
            if tag == "text":  # The reader's font is fitted to the room that ours takes.
                geometry["textLength"] = (
                    f"{QFontMetricsF(font_of(given)).horizontalAdvance(text):.1f}"
                )
            elif tag == "image":
                small, digest = _embedded(given[HREF])
                text, pixels = self._large.get(digest, small)
                is_enlarged = pixels < float(given["width"])
                style["image-rendering"] = "pixelated" if is_enlarged else "auto"
            shape = tag, tuple(geometry.items()), text
            self.length += len(str(shape)) * (shape not in self._shapes)
            numbers.append(self._styles.setdefault(tuple(style.items()), len(self._styles)))
            numbers.append(self._shapes.setdefault(shape, len(self._shapes)))
        return tuple(numbers)


def _marks(group: Element, inherited: Attributes) -> Iterator[tuple[str, Attributes, str]]:
    """All that is drawn, in order, with its groups' attributes. Qt never nests transforms."""
    for element in group:
        tag = element.tag.rpartition("}")[2]
        if tag == "g":
            yield from _marks(element, inherited | element.attrib)
        elif tag in TAGS:
            yield tag, inherited | element.attrib, element.text or ""


@lru_cache(20_000)
def _rounded(numbers: str) -> str:
    return NUMBER.sub(lambda number: f"{round(float(number[0]), 2):g}", numbers).strip()


def _bounds(path: str) -> str:
    """The left, top, width and height of a path."""
    numbers = [float(number) for number in NUMBER.findall(path)] or [0, 0]
    xs, ys = numbers[::2], numbers[1::2]
    return f"{min(xs):g} {min(ys):g} {max(xs) - min(xs):g} {max(ys) - min(ys):g}"


@lru_cache(4000)
def _embedded(address: str) -> tuple[tuple[str, int], str]:
    """An embedded PNG as `_webp` gives it and, if it is a stand-in, the digest that it holds."""
    image = Image.open(BytesIO(b64decode(address.partition(",")[2])))
    return _webp(image), image.info.get("digest", "")


def _webp(image: Image.Image) -> tuple[str, int]:
    """The image as a data address, and its width. With few colours, it stays exact."""
    file = BytesIO()
    image.save(file, "WEBP", lossless=image.getcolors(256) is not None, quality=80, method=2)
    return f"data:image/webp;base64,{b64encode(file.getvalue()).decode()}", image.width
