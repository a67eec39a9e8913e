"""Options whose value is a list: numbers for each cluster, or some of a few names."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from centroidlab.algorithms.base.options import Option, Term
from centroidlab.algorithms.base.problems import N_, InputError, check_choice


def typed_table(text: str) -> list[list[float]]:
    """Such as `1, 0.5; 2, 1/3` or `(1, 0.5), (2, 1/3)`. Anything else raises a `ValueError`."""

    def number(word: str) -> float:
        top, is_fraction, bottom = word.partition("/")
        return float(top) / (float(bottom) or np.nan) if is_fraction else float(top)

    lines = re.split(r"[;\n)]", text.replace("−", "-"))
    return [list(map(number, row)) for line in lines if (row := re.findall(r"[^\s,(]+", line))]


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberTable(Option):
    """A row of numbers for each cluster. In Python, a number may stand for a row of one."""

    example: str
    placeholder = "X,Y;…"

    def checked(self, value: Any) -> Any:
        try:
            rows = typed_table(value) if isinstance(value, str) else value
            arrays = [np.asarray(row, dtype=np.float64).ravel() for row in rows]
        except (TypeError, ValueError, OverflowError):
            arrays = [np.array(np.nan)]
        if not all(np.isfinite(array).all() for array in arrays):
            raise InputError(
                N_("{name} must be finite numbers, as in “{example}”."),
                name=self.flag,
                example=self.example,
            )
        return tuple(tuple(array.tolist()) for array in arrays) or None

    def parsed(self, text: str) -> Any:
        return text

    def written(self, value: Any) -> str:
        return "; ".join(", ".join(f"{number:.12g}" for number in row) for row in value)

    def following(self, value: Any, old: Any, new: Any) -> Any:
        """The value to keep when k changes: none, unless it is the same for all clusters."""
        if (k := new.given_k or new.k) is None:  # The classes decide k.
            is_same = (old.k, old.given_k, old.classes, old.label, old.start_sees_labels) == (
                None, None, new.classes, new.label, new.start_sees_labels,
            )  # fmt: skip
            return value if is_same else None
        if len(set(value)) == 1:
            return value[:1] * k
        return value if len(value) == k else None


@dataclass(frozen=True, eq=False, kw_only=True)
class NumberList(NumberTable):
    """One number for each cluster."""

    placeholder = "X,Y,…"

    def checked(self, value: Any) -> Any:
        return tuple(number for row in super().checked(value) or () for number in row) or None

    def written(self, value: Any) -> str:
        return super().written([value])


@dataclass(frozen=True, eq=False, kw_only=True)
class SomeOf(Option):
    choices: Mapping[str, Term]
    ignored: tuple[str, ...] = ()
    """Choices that mean nothing to this method, and so are not offered."""
    default: tuple[str, ...] = ()
    placeholder = "A,B"

    def checked(self, value: Any) -> Any:
        if isinstance(value, str):
            value = value.lower().replace(",", " ").split()
        names = list(map(str, value if isinstance(value, Iterable) else [value]))
        for name in names:
            check_choice(self.flag, name, tuple(self.choices))
        return tuple(name for name in self.choices if name in names)

    def parsed(self, text: str) -> Any:
        return text

    def written(self, value: Any) -> str:
        return ", ".join(value)
