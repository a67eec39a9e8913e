"""What the engine has to say: notices, errors, and the checks that refuse a bad value."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral, Real
from typing import Any


def N_(message: str) -> str:
    """Mark English text for the catalogues. It is translated where it is shown."""
    return message


class InputError(ValueError):
    """Data or settings that cannot be used. The message names the cause."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


@dataclass(frozen=True)
class Notice:
    """Something that the user should know about the data or a step, such as an empty cluster.

    A value named `clusters` is a tuple of cluster numbers.
    """

    code: str
    values: Mapping[str, Any] = field(default_factory=dict)
    text: str = field(default="", compare=False)
    """A method's own words for it, with `{clusters}`, `{row}`, `{rows}` and the values by name."""

    def renumbered(self, numbers: Sequence[int]) -> "Notice":
        """The same notice, with cluster j called `numbers[j]`."""
        if "clusters" not in self.values:
            return self
        clusters = tuple(numbers[cluster] for cluster in self.values["clusters"])
        return Notice(self.code, {**self.values, "clusters": clusters}, self.text)


def unknown(kind: str, value: object, choices: Iterable[object]) -> InputError:
    """The refusal of a name that is not among the choices."""
    names = [str(choice) for choice in choices]
    return InputError(
        N_("Unknown {kind} “{value}”. Choose from: {choices}."),
        kind=kind,
        value=value,
        choices=", ".join(names[:30]) + (", …" if len(names) > 30 else ""),
    )


def check_choice(
    name: str, value: object, allowed: Collection[object], offered: Collection[str] = ()
) -> None:
    if value not in allowed:
        raise unknown(name, value, offered or allowed)


def check_whole(name: str, value: object, low: int, high: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(
            N_("{name} must be a whole number from {low:,} to {high:,}, not {value}."),
            name=name,
            low=low,
            high=high,
            value=value,
        )


def check_number(name: str, value: Any, low: float = -math.inf, high: float = math.inf) -> None:
    is_number = isinstance(value, Real)  # Not `isfinite`, which overflows on a huge integer.
    if not (is_number and abs(value) < 1e308 and low <= value <= high):
        raise InputError(
            N_("{name} must be a finite number from {low:g} to {high:g}, not {value}."),
            name=name,
            low=low,
            high=high,
            value=value,
        )
