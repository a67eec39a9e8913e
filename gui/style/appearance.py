"""How the window looks: the theme, the language, motion and presenter mode."""

from dataclasses import replace

from PySide6.QtCore import QLibraryInfo, QLocale, QObject, Qt, QTranslator, Signal
from PySide6.QtGui import QFontDatabase, QGuiApplication, QScreen

from centroidlab.gui.style.preferences import Preferences
from centroidlab.gui.style.theme import DARK, LIGHT, use_theme
from centroidlab.resources.language import known_language, language, set_language

PRESENTER_SIZE = 780, 560
"""In presenter mode, type and marks are as large as on a screen of so many pixels."""
NO_JAPANESE_FONT = (
    "Japanese needs a font that this system lacks, so Centroid Lab stays in English. "
    "On Debian or Ubuntu: sudo apt-get install fonts-noto-cjk"
)


class Appearance(QObject):
    restyled = Signal()
    reworded = Signal()

    def __init__(self, parent: QObject, preferences: Preferences) -> None:
        super().__init__(parent)
        self._preferences = preferences
        self._presenter_scale: float | None = None
        self.lacks_font = False
        self._qt_words = QTranslator(self)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._apply_theme()
        self._apply_language()

    def choice(self, name: str) -> str:
        """The `theme` or the `language`; empty to follow the system."""
        return self._preferences.text(name)

    def choose(self, name: str, value: str) -> None:
        self._preferences.put(name, value)
        if name == "language":
            self._apply_language()
        else:
            self._apply_theme()

    @property
    def reduces_motion(self) -> bool:
        return self.choice("motion") == "reduced"

    @property
    def is_presenting(self) -> bool:
        return self._presenter_scale is not None

    def present(self, screen: QScreen | None) -> None:
        """Size type and marks for an audience of this screen, or with None for a desk."""
        scale = None
        if screen is not None:
            size = screen.size()
            scale = min(size.width() / PRESENTER_SIZE[0], size.height() / PRESENTER_SIZE[1])
            scale = round(max(scale, 1.2), 1)
        if scale != self._presenter_scale:
            self._presenter_scale = scale
            self._apply_theme()

    def _apply_theme(self) -> None:
        system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        look = {"light": LIGHT, "dark": DARK}.get(
            self.choice("theme"), DARK if system_is_dark else LIGHT
        )
        use_theme(replace(look, scale=self._presenter_scale or 1.0))
        self.restyled.emit()

    def _apply_language(self) -> None:
        code = known_language(self.choice("language") or QLocale.system().uiLanguages()[0])
        self.lacks_font = code == "ja" and not QFontDatabase.families(
            QFontDatabase.WritingSystem.Japanese
        )
        set_language("en" if self.lacks_font else code)
        # Qt's own words, as in its file dialog and a text field's menu.
        QGuiApplication.removeTranslator(self._qt_words)
        if self._qt_words.load(
            f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        ):
            QGuiApplication.installTranslator(self._qt_words)
        self.reworded.emit()
