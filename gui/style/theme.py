"""The look: light or dark, at desk size or at lecture-hall size."""

import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache, lru_cache
from pathlib import Path
from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPen, QPixmap
from PySide6.QtWidgets import QWidget

ASSETS = Path(__file__).parent / "assets"


@dataclass(frozen=True)
class Theme:
    window: str
    surface: str
    line: str
    edge: str
    faint: str
    muted: str
    ink: str
    accent: str
    link: str
    glow: str
    wrong: str
    notice: str
    good: str
    scale: float = 1.0
    """How much larger than at desk size type, marks and lines are drawn."""

    @property
    def is_dark(self) -> bool:
        return QColor(self.surface).lightness() < 128

    def font(self, size: float, bold: bool = False) -> QFont:
        return self.fixed_font(size * self.scale, bold)

    @staticmethod
    def fixed_font(pixels: float, bold: bool = False) -> QFont:
        """For words that are sized to a shape, or drawn by a painter that enlarges them."""
        return _font(round(pixels), bold)

    def pen(self, colour: QColor | str, width: float = 1.0, dashed: bool = False) -> QPen:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return QPen(QColor(colour), width * self.scale, style, Qt.PenCapStyle.FlatCap)

    def tint(self, colour: QColor | str, strength: float) -> QColor:
        """The colour, thinned with the background."""
        return _mixed(_channels(colour), self.surface, strength)


@lru_cache(4096)
def _mixed(paint: tuple[int, int, int], paper: str, strength: float) -> QColor:
    pairs = zip(paint, _channels(paper), strict=True)
    return rgb(round(under + (over - under) * strength) for over, under in pairs)


LIGHT = Theme(
    window="#f4f5f7",
    surface="#ffffff",
    line="#e6e9ee",
    edge="#d9dde5",
    faint="#aab2c0",
    muted="#5d687c",
    ink="#1b212c",
    accent="#2456d6",
    link="#2456d6",
    glow="#e6edfd",
    wrong="#c9291b",
    notice="#935800",
    good="#0a7550",
)
DARK = Theme(
    window="#14171d",
    surface="#1e222b",
    line="#2d333f",
    edge="#3a4150",
    faint="#616b7f",
    muted="#a3adbf",
    ink="#edf0f5",
    accent="#3d6fee",
    link="#8fb0ff",
    glow="#28365a",
    wrong="#ff7b6e",
    notice="#f0b557",
    good="#55d0a0",
)
_current = LIGHT


def theme() -> Theme:
    """The theme in force. Views ask each time that they paint."""
    return _current


def use_theme(chosen: Theme) -> None:
    global _current
    _current = chosen


def dress(window: QWidget, zoom: float = 1) -> None:
    """Give a widget, and all inside it, the theme in force, with its type enlarged by `zoom`."""
    look, role = theme(), QPalette.ColorRole
    palette = QPalette(QColor(look.surface), QColor(look.window))
    for roles, colour in [
        ((role.WindowText, role.Text, role.ButtonText), look.ink),
        ((role.Base,), look.surface),
        ((role.Highlight,), look.accent),
        ((role.PlaceholderText,), look.faint),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    window.setPalette(palette)
    rules = (ASSETS / "style.qss").read_text(encoding="utf-8").partition("*/")[2]
    rules = f'QWidget {{ font-family: "{_family()}"; font-size: [14]; }}' + rules
    scale = look.scale * zoom
    rules = re.sub(r"\[(\d+)\]", lambda size: f"{round(int(size[1]) * scale)}px", rules)
    window.setStyleSheet(Template(rules).substitute(asdict(look), assets=ASSETS.as_posix()))


@cache
def _family() -> str:
    """A font of our own gives the same layout on every machine."""
    for file in sorted(ASSETS.glob("*.otf")):
        QFontDatabase.addApplicationFont(str(file))
    return "Inter"


@lru_cache(64)
def _font(pixels: int, bold: bool) -> QFont:
    font = QFont(_family())
    font.setPixelSize(max(pixels, 1))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    return font


def icon(name: str) -> QIcon:
    return QIcon(str(ASSETS / f"{name}.svg"))


def dimmable_icon(name: str) -> QIcon:
    """Qt greys a disabled icon for a light background, which on a dark one makes it brighter."""
    made, faded = icon(name), QPixmap(48, 48)
    faded.fill(Qt.GlobalColor.transparent)
    with QPainter(faded) as painter:
        painter.setOpacity(0.5)
        made.paint(painter, faded.rect())
    made.addPixmap(faded, QIcon.Mode.Disabled)
    return made


def rgb(channels: Iterable[int]) -> QColor:
    red, green, blue = map(int, channels)
    return QColor(red, green, blue)


def _channels(colour: QColor | str) -> tuple[int, int, int]:
    colour = QColor(colour)
    return colour.red(), colour.green(), colour.blue()


def text_on(colour: QColor) -> QColor:
    """Black or white, whichever reads better on a colour."""
    red, green, blue = _channels(colour)
    return QColor("#14171d" if 0.299 * red + 0.587 * green + 0.114 * blue > 150 else "#ffffff")
