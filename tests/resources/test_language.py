"""Everything that users read is there in Japanese too."""

import ast
import json
import re
from pathlib import Path

import polib
import pytest

from centroidlab.main import main
from centroidlab.resources.language import CATALOGUES
from centroidlab.resources.lessons import course
from centroidlab.resources.lessons.script import builtin_lesson

ROOT = Path(__file__).parents[2]


def marked_in(file):
    calls = (node for node in ast.walk(ast.parse(file.read_bytes())) if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: call.lineno):
        texts = [argument.value for argument in call.args if isinstance(argument, ast.Constant)]
        if texts and getattr(call.func, "id", "") in ("_", "N_", "ngettext"):
            yield tuple(texts) if len(texts) > 1 else texts[0]


def english():
    """Each text; for one with a plural, both forms."""
    folders = (ROOT / name for name in ("algorithms", "resources", "gui"))
    files = [
        ROOT / "main.py",
        *(file for folder in folders for file in sorted(folder.rglob("*.py"))),
    ]
    found = [text for file in files for text in marked_in(file)]
    found += [text for name in course() for text in builtin_lesson(name).script.texts()]
    return list(dict.fromkeys(found))


def japanese():
    return {
        (entry.msgid, entry.msgid_plural) if entry.msgid_plural else entry.msgid: (
            entry.msgstr or entry.msgstr_plural.get(0, "")
        )
        for entry in polib.pofile(str(CATALOGUES / "ja.po"))
    }


def last(forms):
    return forms if isinstance(forms, str) else forms[-1]


def test_no_text_is_untranslated_and_no_translation_is_left_over():
    translated = {text for text, translation in japanese().items() if last(translation)}
    assert set(english()) == translated


def test_every_translation_keeps_its_placeholders():
    for text, translation in japanese().items():
        wanted, found = (set(re.findall(r"\{[^}]*\}", last(each))) for each in (text, translation))
        assert found == wanted, text


@pytest.mark.parametrize(
    ("term", "translation"),
    [("K-means", "K平均法"), ("Centroid", "重心"), ("Accuracy", "正解率"), ("F-value", "F値")],
)
def test_the_textbook_terms_are_used(term, translation):
    assert japanese()[term] == translation


def test_the_terminal_follows_the_system_but_json_stays_english(monkeypatch, capsys):
    monkeypatch.setenv("LANGUAGE", "ja_JP")
    main(["run", "penguins"])
    assert "正解率" in capsys.readouterr().out
    main(["run", "penguins", "--json"])
    assert json.loads(capsys.readouterr().out)["notices"][0].startswith("Rows left out")
    main(["run", "iris", "--columns", "petals"])
    assert capsys.readouterr().err.startswith("centroidlab: 列「petals」")
