"""Reading a lesson from its TOML file."""

import tomllib
from functools import cache
from pathlib import Path

import msgspec

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.experiment.lesson import Lesson, Script
from centroidlab.resources.lessons import course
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
        try:
            text = content.decode(encoding).removeprefix("\ufeff")
            return Lesson(path, msgspec.convert(tomllib.loads(text), Script))
        except (RecursionError, ValueError) as error:
            raise InputError("{slip}", slip=error) from error


@cache
def builtin_lesson(name: str) -> Lesson:
    return read_lesson(course()[name])
