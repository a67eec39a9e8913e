"""Lessons: an experiment with a few short pages. `docs/lessons.md` tells how to write one."""

from itertools import pairwise
from pathlib import Path

from centroidlab.algorithms.base.problems import N_

FOLDER = Path(__file__).parent / "course"
"""`2a-em-by-hand.lesson` is the first lesson of lecture 2, and its name is `lesson-em-by-hand`."""
_LECTURES = {
    "1": N_("Lecture 1: K-means"),
    "2": N_("Lecture 2: Mixtures and EM"),
    "3": N_("Lecture 3: Other methods"),
}


def course() -> dict[str, Path]:
    """The built-in lessons, in order, by name."""
    return {f"lesson-{path.stem[3:]}": path for path in sorted(FOLDER.glob("*.lesson"))}


def lectures() -> dict[str, dict[str, int]]:
    """Under each lecture's title, the names of its lessons and their numbers in the course."""
    found: dict[str, dict[str, int]] = {title: {} for title in _LECTURES.values()}
    for number, (name, path) in enumerate(course().items(), 1):
        found[_LECTURES[path.name[0]]][name] = number
    return found


def next_in_lecture(lesson: Path) -> Path | None:
    """None after a lecture's last lesson, and after a lesson that is not of the course."""
    lecture = [path for path in course().values() if path.name[0] == lesson.name[0]]
    return dict(pairwise(lecture)).get(lesson)
