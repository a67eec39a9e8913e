"""Tests need no display, speak English, and leave the user's preferences alone."""

import os
import sys

import pytest
from PySide6.QtCore import QSettings

from centroidlab.gui.style.theme import ASSETS
from centroidlab.resources.language import set_language

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = "en"
if sys.platform == "win32":  # There, the offscreen platform knows of no fonts, and warns.
    os.environ.setdefault("QT_QPA_FONTDIR", str(ASSETS))


@pytest.fixture(autouse=True)
def english():
    set_language("en")


@pytest.fixture(autouse=True)
def preferences(tmp_path_factory):
    ini, scope = QSettings.Format.IniFormat, QSettings.Scope.UserScope
    QSettings.setPath(ini, scope, str(tmp_path_factory.mktemp("preferences")))
