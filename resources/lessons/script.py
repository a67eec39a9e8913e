"""Reading a lesson from its TOML file."""

import tomllib
from functools import cache
from pathlib import Path

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.experiment.lesson import Lesson, Page, Script
from centroidlab.resources.lessons import course
from centroidlab.resources.lessons.mistakes import bad_toml, converted, on_page
from centroidlab.resources.reading.refusals import naming
from centroidlab.resources.reading.streams import encoding_of

LARGEST_FILE = 10**6


def read_lesson(path: Path) -> Lesson:
    with naming(path.name):
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise InputError(N_("A lesson can have up to {most:,} bytes."), most=LARGEST_FILE)
        encoding = encoding_of(content)
        text = ""
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
            table = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise bad_toml(text, error) from error
        except (RecursionError, ValueError) as error:
            raise InputError("{slip}", slip=error) from error
    pages = table.get("page")
    for number, page in enumerate(pages if isinstance(pages, list) else []):
        with on_page(path, number):  # Each by itself first, so that a mistake has its page.
            converted(page, Page)
    with naming(path.name):
        return Lesson(path, converted(table, Script))


@cache
def builtin_lesson(name: str) -> Lesson:
    return read_lesson(course()[name])
