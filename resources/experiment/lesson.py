"""A lesson as it is written, where a student is in it, and what they have answered."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from centroidlab.resources.experiment import schema

Words = Annotated[str, Meta(max_length=50_000)]
"""Any one text that a student reads: some twenty printed pages."""
_Value = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | float | bool | Words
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


class HandEdit(schema.Edit, forbid_unknown_fields=True):
    run: Literal["a", "b", "c", "d"] = "a"


class Page(Scope, kw_only=True):
    title: Words
    text: Words
    others: Annotated[tuple[Table, ...], Meta(max_length=3)] = ()
    edits: tuple[HandEdit, ...] = ()
    find: Literal["", "best", "worst"] = ""
    at: Moment = "start"
    stops: Annotated[tuple[Moment, ...], Meta(max_length=100)] | None = None
    ask: Literal["", "cluster", "centroid", "trend", "best", "choice", "number"] = ""
    question: Words = ""
    row: int | str | None = None
    cluster: int | None = None
    measure: str = "accuracy"
    choices: Annotated[tuple[Words, ...], Meta(max_length=8)] = ()
    answer: Words | int | float = ""
    within: Annotated[float, Meta(ge=0, le=1e300)] | None = None
    reveal: Moment | None = None
    then: Words = ""


class Script(Scope, kw_only=True):
    title: Words
    summary: Words = ""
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


Answer = int | tuple[float, ...] | str
"""The index of a choice, a clicked point in the data's own units, or a number as it was typed."""
GAVE_UP = -1


@dataclass(frozen=True)
class Quantity:
    """A number, and how it is written. A percentage counts in points, as in 88.7."""

    value: float
    text: str
    within: float = 0.0
    """How far off a student's answer may be."""

    @property
    def is_percent(self) -> bool:
        return self.text.endswith("%")


@dataclass(frozen=True)
class Question:
    asked_at: int
    reveal: int
    choices: tuple[str, ...] = ()
    """Empty where the student clicks the plot or types a number."""
    right: tuple[int, ...] = ()
    """The choices that are right; runs can tie."""
    target: tuple[float, ...] = ()
    reach: tuple[float, ...] = ()
    """How far from the target, along each column, a click may land."""
    number: Quantity | None = None


@dataclass(frozen=True, eq=False)
class Progress:
    lesson: Lesson
    number: int
    """Of the page, from 0."""
    flags: Mapping[str, Any]
    """The student's own settings, such as a seed."""
    figures: Mapping[str, str]
    question: Question | None = None
    answer: Answer | None = None
    start: int = 0
    """The position that the page opens at."""
    stops: tuple[int, ...] = ()
    """The positions that the clicker plays to, after any answer."""
    pictures: Mapping[str, bytes] = field(default_factory=dict)
    """As PNG, by the names that the page gives them."""

    @property
    def page(self) -> Page:
        return self.lesson.script.pages[self.number]

    @property
    def page_count(self) -> int:
        return len(self.lesson.script.pages)

    @property
    def has_next(self) -> bool:
        return self.number + 1 < self.page_count

    @property
    def open_question(self) -> Question | None:
        return self.question if self.answer is None else None
