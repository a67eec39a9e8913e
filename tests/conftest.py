"""Tests need no display, speak English, and leave the user's preferences alone."""

import os

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["LANGUAGE"] = os.environ["LC_MESSAGES"] = "en"


@pytest.fixture(autouse=True)
def english():
    from centroidlab.resources.language import set_language

    set_language("en")
