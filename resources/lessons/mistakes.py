"""A mistake in a lesson is reported by its page and its key, in plain words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_, unknown

T = TypeVar("T")
_KINDS = {
    "str": N_("text in quotes"),
    "int": N_("a whole number"),
    "float": N_("a number"),
    "bool": N_("true or false"),
    "array": N_("a list in square brackets"),
    "object": N_("a table in braces"),
}


class KeyMistake(InputError):
    def __init__(self, key: str, problem: InputError) -> None:
        super().__init__("`{key}`: {problem}", key=key, problem=problem)


@contextmanager
def at_key(key: str) -> Iterator[None]:
    """Around the use of one key. The innermost is the one that is named."""
    try:
        yield
    except KeyMistake:
        raise
    except InputError as error:
        raise KeyMistake(key, error) from error


@contextmanager
def on_page(path: Path, number: int) -> Iterator[None]:
    """Around the use of one page, which counts from 0."""
    place = {"file": path.name, "page": number + 1}
    try:
        yield
    except KeyMistake as error:
        template = N_("“{file}”, page {page}, `{key}`: {problem}")
        raise InputError(template, **place, **error.values) from error
    except InputError as error:
        raise InputError(N_("“{file}”, page {page}: {problem}"), **place, problem=error) from error


def converted(table: dict[str, Any], kind: type[T], within: str = "") -> T:
    """A TOML table as a `Page`, a `Script` or a `View`. `within` goes before the name of a key."""
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        if isinstance(error.__cause__, InputError):
            raise error.__cause__ from None
        # Such as "Expected `str`, got `int` - at `$.title`".
        complaint, _at, place = str(error).rpartition(" - at `")
        key = re.search(r"\$\.(\w+)", place) if complaint else None
        if key is None:
            raise _about_keys(str(error), kind) from error
        raise KeyMistake(within + key[1], _about_value(complaint, kind, key[1], table)) from error


def _about_keys(complaint: str, kind: type[Any]) -> InputError:
    name = complaint.partition("`")[2].removesuffix("`")
    if "missing required" not in complaint:
        return unknown(N_("key"), name, kind.__struct_encode_fields__)
    if name == "page":
        return InputError(N_("It has no page. Each begins with the line [[page]]."))
    return InputError(N_("The key `{name}` is missing."), name=name)


def _about_value(complaint: str, kind: type[Any], key: str, table: dict[str, Any]) -> InputError:
    if complaint.startswith("Invalid enum") and isinstance(table[key], str):
        return unknown(N_("value"), table[key], filter(None, get_args(get_type_hints(kind)[key])))
    if kinds := re.match(r"Expected `([^`]*)`, got `(\w+)`", complaint):
        wanted = [_(_KINDS[name]) for name in kinds[1].split(" | ") if name in _KINDS]
        return InputError(
            N_("It needs {wanted}, but has {found}."),
            wanted=_(" or ").join(wanted),
            found=_(_KINDS.get(kinds[2], kinds[2])),
        )
    if longest := re.search(r"length <= (\d+)", complaint):
        return InputError(N_("It is too long: the limit is {most:,}."), most=int(longest[1]))
    return InputError(N_("Its value cannot be used ({detail})."), detail=complaint)


def bad_toml(text: str, error: Exception) -> InputError:
    """The parser's message ends with the line, from which the page and the key are found."""
    detail, _at, place = str(error).partition(" (at ")
    lines = text.split("\n")
    if number := re.match(r"line (\d+)", place):
        lines = lines[: int(number[1])]
    before = "\n".join(lines)
    pages = re.split(r"(?m)^[ \t]*\[\[ *page *\]\]", before)
    problem = InputError(
        N_("Line {line} is not valid TOML ({detail})."), line=len(lines), detail=detail
    )
    if "\\" in lines[-1]:
        problem = InputError("{problem} {hint}", problem=problem, hint=backslash_hint())
    if keys := re.findall(r"(?m)^[ \t]*([\w-]+) *=", pages[-1]):
        problem = KeyMistake(keys[-1], problem)
    if len(pages) == 1:
        return problem
    return InputError(N_("Page {page}, {problem}"), page=len(pages) - 1, problem=problem)


def backslash_hint() -> InputError:
    return InputError(
        N_(
            "Between double quotes, TOML takes a backslash for its own. "
            "Put text with LaTeX between ''' and '''."
        )
    )
