"""Options: the settings that belong to a method.

Each says enough about itself to become a keyword, a flag, a field in the sidebar, a key in a
lesson and a value in a saved file.
"""

import math
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, NamedTuple

from centroidlab.algorithms.base.problems import check_choice, check_number, check_whole


class Term(NamedTuple):
    """What something is called, and what it means."""

    name: str
    meaning: str = ""


def typed_number(text: str) -> Any:
    """The number that was typed; or the text, for the settings to refuse in their own words."""
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            pass
    return text


@dataclass(frozen=True, eq=False)
class Option:
    name: str
    label: str
    help: str
    default: Any = None
    """None leaves it to the method's `defaults`, which can look at the data."""
    _: KW_ONLY
    rare: bool = False
    """The sidebar folds it away under More settings."""

    placeholder: ClassVar[str] = "X"
    """Stands for its value in the command line's help."""

    @property
    def flag(self) -> str:
        return self.name.replace("_", "-")

    def checked(self, value: Any) -> Any:
        """The value as settings hold it. A bad one raises an `InputError`."""
        raise NotImplementedError

    def parsed(self, text: str) -> Any:
        """The value that was typed, for `checked` to accept or refuse."""
        return typed_number(text)

    def written(self, value: Any) -> str:
        """As one would type it."""
        return f"{value:.12g}"


@dataclass(frozen=True, eq=False, kw_only=True)
class OneOf(Option):
    choices: Mapping[str, Term]

    def checked(self, value: Any) -> Any:
        check_choice(self.flag, value, tuple(self.choices))
        return value


@dataclass(frozen=True, eq=False, kw_only=True)
class Number(Option):
    low: float = 0
    high: float = math.inf
    slider: tuple[float, float] | None = None
    """The ends of a slider for it, both above zero."""

    def checked(self, value: Any) -> Any:
        check_number(self.flag, value, self.low, self.high)
        return value

    def parsed(self, text: str) -> Any:
        return typed_number(text.replace(",", "."))


@dataclass(frozen=True, eq=False, kw_only=True)
class Whole(Option):
    low: int = 1
    high: int = 10**9
    placeholder = "N"

    def checked(self, value: Any) -> Any:
        check_whole(self.flag, value, self.low, self.high)
        return value


@dataclass(frozen=True, eq=False, kw_only=True)
class Switch(Option):
    default: bool = False
    when_off: str = ""
    """What a comparison calls a run without it."""

    def checked(self, value: Any) -> Any:
        check_choice(self.flag, value, (False, True))
        return bool(value)


OPTIONS: dict[str, tuple[Option, ...]] = {}
"""Each method's options, by the method's name. Registering a method fills this in."""


def all_options(algorithm: str = "") -> dict[str, Option]:
    """Every method's options, by name. Where two methods use one name, `algorithm` decides."""
    found: dict[str, Option] = {}
    for options in OPTIONS.values():
        for option in options:
            found.setdefault(option.name, option)
    return found | {option.name: option for option in OPTIONS.get(algorithm, ())}


def foreign_options(algorithm: str) -> set[str]:
    """The options that other methods have, and this one does not."""
    return all_options().keys() - {option.name for option in OPTIONS.get(algorithm, ())}
