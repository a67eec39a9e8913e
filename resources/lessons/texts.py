"""What a page's texts call for: figures to work out, formulas to typeset and pictures to read."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import checkpoint
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.experiment.lesson import Lesson, Page
from centroidlab.resources.lessons.figures import FIGURE, Figures
from centroidlab.resources.lessons.mistakes import at_key, backslash_hint, on_page
from centroidlab.resources.lessons.pictures import picture_file, read_picture
from centroidlab.resources.lessons.prose import Formula, Picture, Prose
from centroidlab.resources.report.formulas import check_formula

PROSE_KEYS = ("text", "question", "then")
MOST_INSERTS = 200
MOST_PARTS = 500
LONGEST_WORD = 1000
"""Past either of these, fitting a page to the screen would freeze the window."""
_PART = re.compile(r"<(?:p|li|t[dh]|h\d|br|em|strong|code|pre)\b")
_WORD = re.compile(r"[^\s\u3000-\u9fff]+")  # A line can break anywhere in Japanese.
_EATEN = re.compile(
    r"\x08|\f|\t(heta|au|ext|frac|ilde|imes)|\r(ho|ight|angle|Vert)|\$\n(abla|u(?![a-z]))"
)
"""What TOML makes of \\beta, \\frac, \\theta, \\rho and \\nu between double quotes."""


def figures_in(page: Page, figures: Figures, known: Mapping[str, str]) -> dict[str, str]:
    names = {key: Prose(getattr(page, key)).figure_names for key in PROSE_KEYS}
    names["title"] = FIGURE.findall(page.title)
    names["choices"] = FIGURE.findall(" ".join(page.choices))
    found = dict(known)
    for key, in_key in names.items():
        with at_key(key):
            found |= {name: figures.quantity(name).text for name in in_key if name not in found}
    return found


def pictures_in(page: Page, folder: Path) -> dict[str, bytes]:
    found = {}
    for key, name in dict.fromkeys(_checked(page)):
        with at_key(key):
            checkpoint()
            found[name] = read_picture(folder, name)
    return found


def check_texts(lesson: Lesson) -> None:
    """Of every page, so that a slip shows when the lesson opens, and not during the lecture."""
    for number, page in enumerate(lesson.script.pages):
        with on_page(lesson.path, number):
            for key, name in _checked(page):
                with at_key(key):
                    picture_file(lesson.path.parent, name)


def _check_length(prose: Prose) -> None:
    html = prose.html(lambda insert: " ")
    longest = max(map(len, _WORD.findall(html.replace("<", " <"))), default=0)
    if longest > LONGEST_WORD or len(_PART.findall(html)) > MOST_PARTS:
        template = N_(
            "It can have up to {parts} paragraphs, list items, cells and marked words, and a "
            "word up to {letters:,} letters. Split it."
        )
        raise InputError(template, parts=MOST_PARTS, letters=LONGEST_WORD)


def _checked(page: Page) -> Iterator[tuple[str, str]]:
    """Typesets the formulas, and gives the key and the name of each picture."""
    for key in PROSE_KEYS:
        text = getattr(page, key)
        inserts = (prose := Prose(text)).inserts
        with at_key(key):
            if "$" in text and _EATEN.search(text):
                raise backslash_hint()
            if len(inserts) > MOST_INSERTS:
                template = N_("It can have up to {most} formulas and pictures.")
                raise InputError(template, most=MOST_INSERTS)
            _check_length(prose)
            for insert in inserts:
                checkpoint()
                if isinstance(insert, Formula):
                    check_formula(*insert)
        yield from ((key, insert.file) for insert in inserts if isinstance(insert, Picture))
