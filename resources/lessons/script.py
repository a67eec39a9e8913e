"""A lesson as it is written: a TOML file."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from centroidlab.algorithms import InputError
from centroidlab.algorithms.problems import N_
from centroidlab.resources.lessons import course
from centroidlab.resources.reading.refusals import naming
from centroidlab.resources.reading.text import encoding_of

LARGEST_FILE = 10**6

_Value = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | float | bool | str
Table = dict[str, _Value | list[_Value | list[_Value]] | dict[str, _Value]]
"""Settings or view options. Whole numbers are held to TOML's own range."""
Moment = Annotated[int, Meta(ge=0)] | str
"""A position, or `start`, `end`, `best`, `assign 2` or `update 2`."""


class Scope(Struct, forbid_unknown_fields=True, kw_only=True):
    """What a lesson can set for all its pages, and a page for itself."""

    data: Annotated[str, Meta(pattern=r"^[^\0]*$")] = ""  # No path can hold that character.
    points: str = ""
    run: Table = {}
    view: Table = {}


class Page(Scope, kw_only=True):
    title: str
    text: str
    others: Annotated[tuple[Table, ...], Meta(max_length=3)] = ()
    find: Literal["", "best", "worst"] = ""
    at: Moment = "start"
    ask: Literal["", "cluster", "centroid", "trend", "best", "choice"] = ""
    question: str = ""
    row: int | str | None = None
    cluster: int | None = None
    measure: str = "accuracy"
    choices: Annotated[tuple[str, ...], Meta(max_length=8)] = ()
    answer: str = ""
    reveal: Moment | None = None
    then: str = ""


class Script(Scope, kw_only=True):
    title: str
    summary: str = ""
    cover: Annotated[int, Meta(ge=1)] = 1
    pages: Annotated[tuple[Page, ...], Meta(min_length=1)] = msgspec.field(name="page")

    def texts(self) -> list[str]:
        """All that a student reads."""
        parts = [(p.title, p.text, p.question, *p.choices, p.then) for p in self.pages]
        return [text for part in [(self.title, self.summary), *parts] for text in part if text]


@dataclass(frozen=True, eq=False)
class Lesson:
    path: Path
    script: Script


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
