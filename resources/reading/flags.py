"""The command line's flags for reading a file."""

import re
from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

from centroidlab.algorithms.base.language import _
from centroidlab.resources.reading.options import ROLES, ReadOptions


def separator(text: str) -> str:
    return {"tab": "\t", r"\t": "\t", "space": " "}.get(text, text)


def role(text: str) -> tuple[str, str]:
    column, _sign, chosen = text.rpartition("=")
    return column, chosen


def codes(text: str) -> list[str]:
    return text.replace(";", ",").split(",")


def add_reading_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument_group(_("reading a file (worked out unless given)")).add_argument
    add("--separator", type=separator, metavar=",|;|tab|space")
    add("--decimal", metavar=".|,")
    add("--encoding", metavar="NAME")
    add("--header", type=int, metavar="LINE", help=_("the line with the names, from 1; 0 for none"))
    add("--sheet", metavar="NAME")
    add("--role", type=role, action="append", dest="roles", metavar=f"COLUMN={'|'.join(ROLES)}")
    meaning = _("codes for a missing value; none keeps values such as -999")
    add("--missing", type=codes, action="extend", metavar="A,B|none", help=meaning)
    add("--matrix", action=BooleanOptionalAction, help=_("whether it is a distance matrix"))


def options_from(given: Mapping[str, Any]) -> ReadOptions:
    options = {each.name: given[each.name] for each in fields(ReadOptions) if each.name in given}
    options["roles"] = tuple(options.get("roles", ()))
    return ReadOptions(**options)


def joined(words: Sequence[str]) -> list[str]:
    """argparse takes a value such as -3,1 for a flag, unless `=` joins it to its own flag."""
    found: list[str] = []
    for word in words:
        if found and re.fullmatch(r"--[\w-]+", found[-1]) and re.match(r"-\.?\d", word):
            found[-1] += f"={word}"
        else:
            found.append(word)
    return found
