"""Lessons: an experiment with a few short pages. `docs/lessons.md` tells how to write one."""

from pathlib import Path

FOLDER = Path(__file__).parent / "course"


def course() -> dict[str, Path]:
    """The built-in lessons, in order, by name: `01-by-hand.lesson` is `lesson-by-hand`."""
    return {f"lesson-{path.stem[3:]}": path for path in sorted(FOLDER.glob("*.lesson"))}
