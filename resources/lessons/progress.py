"""Where a student is in a lesson, and what they have answered."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

if TYPE_CHECKING:
    from centroidlab.resources.lessons.script import Lesson, Page

Answer = int | tuple[float, ...]
"""The index of a choice, or a clicked point in the data's own units."""
GAVE_UP = -1


@dataclass(frozen=True)
class Question:
    asked_at: int
    reveal: int
    choices: tuple[str, ...] = ()
    """Empty where the student clicks the plot."""
    right: tuple[int, ...] = ()
    """The choices that are right; runs can tie."""
    target: tuple[float, ...] = ()
    reach: tuple[float, ...] = ()
    """How far from the target, along each column, a click may land."""

    def is_right(self, answer: Answer) -> bool:
        if isinstance(answer, int):
            return answer in self.right
        return bool(np.linalg.norm(np.subtract(answer, self.target) / self.reach) <= 1)


@dataclass(frozen=True, eq=False)
class Progress:
    lesson: "Lesson"
    number: int
    """Of the page, from 0."""
    flags: Mapping[str, Any]
    """The student's own settings, such as a seed."""
    figures: Mapping[str, str]
    question: Question | None = None
    answer: Answer | None = None

    @property
    def page(self) -> "Page":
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
