"""The language of everything that users read."""

import gettext
import locale
import os
from functools import cache
from io import BytesIO
from pathlib import Path

from centroidlab.algorithms.base.language import ENGLISH, use_catalogue

CATALOGUES = Path(__file__).parent / "locale"
LANGUAGES = {"en": "English", "ja": "日本語"}

_chosen = "en"


def language() -> str:
    return _chosen


def system_language() -> str:
    """The language that the environment asks of terminal programs, if there is a catalogue."""
    names = (os.environ.get(name, "") for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    # With no name, `setlocale` only asks. `getlocale` raises on names such as Windows' `en-DE`.
    return known_language(next(filter(None, names), locale.setlocale(locale.LC_CTYPE)))


def known_language(name: str) -> str:
    """From a locale's name, such as `ja_JP` or Windows' `Japanese_Japan`."""
    code = name[:2].lower()
    return code if code in LANGUAGES else "en"


def set_language(code: str) -> None:
    global _chosen
    _chosen = code
    use_catalogue(_catalogue(code))


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Compiled in memory, so that a checkout needs no build step."""
    if code == "en":
        return ENGLISH
    import polib

    compiled = polib.pofile(str(CATALOGUES / f"{code}.po"), encoding="utf-8").to_binary()
    return gettext.GNUTranslations(BytesIO(compiled))
