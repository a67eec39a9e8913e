"""Reading a lesson from its TOML file."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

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
        content = content_of(path)
    return lesson_from(path, content)


def content_of(path: Path) -> bytes:
    """Of a file that is too large, only enough to tell that it is."""
    with path.open("rb") as file:
        return file.read(LARGEST_FILE + 1)


def table_in(content: bytes) -> dict[str, Any]:
    if len(content) > LARGEST_FILE:
        raise InputError(N_("A lesson can have up to {most:,} bytes."), most=LARGEST_FILE)
    encoding = encoding_of(content)
    try:
        text = content.decode(encoding).removeprefix("\ufeff")
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise bad_toml(text, error) from error
    except (RecursionError, ValueError) as error:
        raise InputError("{slip}", slip=error) from error


def lesson_from(path: Path, content: bytes) -> Lesson:
    with naming(path.name):
        table = table_in(content)
    pages = table.get("page")
    for number, page in enumerate(pages if isinstance(pages, list) else []):
        with on_page(path, number):  # Each by itself first, so that a mistake has its page.
            converted(page, Page)
    with naming(path.name):
        return Lesson(path, converted(table, Script))


@cache
def builtin_lesson(name: str) -> Lesson:
    return read_lesson(course()[name])
