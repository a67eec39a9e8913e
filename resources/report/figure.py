"""What a figure shows: its layout, title, moments and size, and the flags that choose them."""

import re
from argparse import ArgumentParser
from collections.abc import Mapping
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any, NamedTuple

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_

LAYOUTS = {
    "slide": N_("Slide, with the readouts and the sentence"),
    "plot": N_("The picture alone"),
    "grid": N_("Grid: several steps, as lettered panels"),
}
PANEL_LETTERS, LONGEST_TITLE = ascii_lowercase, 200


class Size(NamedTuple):
    """In pixels. With no height, the figure keeps its own shape."""

    width: int
    height: int | None = None


@dataclass(frozen=True)
class Figure:
    layout: str = ""
    """One of `LAYOUTS`. Empty is a slide, or for a photo's PNG the reduced photo itself."""
    title: str = ""
    at: tuple[int | str, ...] = ()
    """Moments, as a lesson's `at` takes them. Empty leaves the choice to the kind of file."""
    size: Size | None = None

    @property
    def shape(self) -> float | None:
        """The width over the height, if it was chosen."""
        return self.size.width / self.size.height if self.size and self.size.height else None

    def is_of(self, position: int) -> bool:
        """Whether a still shows just the step on screen, which has this position."""
        return self.layout != "grid" and self.at in ((), (position,))

    @property
    def is_one_page(self) -> bool:
        return self.layout == "grid" or len(self.at) == 1


def typed_size(text: str) -> Size:
    """`1920x1080`, or a width alone."""
    match = re.fullmatch(r"(\d{1,6})(?:\s*[x×]\s*(\d{1,6}))?", text.strip().lower())
    size = Size(int(match[1]), int(match[2]) if match[2] else None) if match else Size(0)
    width, height = size.width, size.width if size.height is None else size.height
    if not (160 <= width <= 8000 and 90 <= height <= 8000 and 0.4 <= width / height <= 3):
        raise InputError(
            N_("“{text}” is not a picture size. Give one such as 1920x1080, up to 8000 a side."),
            text=text[:60],
        )
    return size


def typed_title(text: str) -> str:
    if len(title := " ".join(text.split())) > LONGEST_TITLE:
        raise InputError(N_("A title can have up to {most} characters."), most=LONGEST_TITLE)
    return title


def typed_moments(text: str) -> list[int | str]:
    """`start, update 2, 7`. Only a run can tell whether it has a moment of such a name."""
    parts = [" ".join(part.lower().split()) for part in re.split("[,;、，]", text)]
    return [int(part) if re.fullmatch(r"\d{1,9}", part) else part for part in parts if part]


def add_figure_flags(parser: ArgumentParser, has_steps: bool) -> None:
    add = parser.add_argument
    add("--size", type=typed_size, metavar="WxH", help=_("of a PNG, in pixels"))
    add("--title", type=typed_title, metavar="TEXT", help=_("a title over the figure"))
    if has_steps:
        layouts = _("a slide, the picture alone, or several steps as lettered panels")
        add("--layout", type=str.lower, choices=tuple(LAYOUTS), help=layouts)
        moments = _("the step to export, or several: start, “update 2”, best, end or a position")
        add("--at", type=typed_moments, action="extend", metavar="MOMENT", help=moments)


def figure_from(given: Mapping[str, Any]) -> Figure:
    """From the parsed flags."""
    if not given["export"] and (flags := sorted(given.keys() & {"layout", "title", "at"})):
        raise InputError(N_("--{flag} needs a file: add --export FILE."), flag=flags[0])
    at = tuple(given.get("at", ()))
    return Figure(given.get("layout", ""), given.get("title", ""), at, given.get("size"))
