"""The command line's flags for the settings of a run."""

from argparse import SUPPRESS, ArgumentParser, BooleanOptionalAction
from collections.abc import Callable, Container, Mapping
from typing import Any

from centroidlab.algorithms import METHODS
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import Switch, all_options
from centroidlab.algorithms.base.settings import STARTS
from centroidlab.resources.reading import typed
from centroidlab.resources.report.names import SETTINGS, choices_of, term_of


def rows(text: str) -> int | str:
    return "all" if text.lower() == "all" else int(text.replace(",", ""))


_READERS: dict[str, tuple[Callable[[str], object], str]] = {
    **dict.fromkeys(("k", "per_class", "seed", "iterations"), (int, "N")),
    **dict.fromkeys(("columns", "classes"), (str, "A,B")),
    "start": (str.lower, "|".join(STARTS)),
    "threshold": (float, "X"),
    "label": (str, "COLUMN"),
    "rows": (rows, "N|all"),
    "start_centres": (typed.typed_centres, "TEXT"),
    "start_rows": (typed.typed_rows, "A,B"),
}
"""For the shared settings: what reads each flag's value, and how the help shows that value."""


def add_settings_flags(parser: ArgumentParser, listed: Container[str] | None = None) -> None:
    """The help describes those that are `listed`, or all."""
    add, options = parser.add_argument_group(_("settings")).add_argument, all_options()
    for name in (*SETTINGS, *options):
        flag = "-k" if name == "k" else f"--{name.replace('_', '-')}"
        meanings = dict.fromkeys(_(term_of(name, algorithm).meaning) for algorithm in METHODS)
        meaning = " ".join(meanings).replace("%", "%%")  # argparse would read a % itself.
        if listed is not None and name not in listed:
            meaning = SUPPRESS
        if isinstance(options.get(name), Switch):
            add(flag, action=BooleanOptionalAction, help=meaning)
        elif name in _READERS:
            add(flag, type=_READERS[name][0], metavar=_READERS[name][1], help=meaning)
        elif choices := choices_of(name):
            add(flag, type=str.lower, metavar="|".join(choices), help=meaning)
        else:
            add(flag, type=options[name].parsed, metavar=options[name].placeholder, help=meaning)


def settings_from(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings among the parsed flags, as keywords of `Run`."""
    return {name: given[name] for name in (*SETTINGS, *all_options()) if name in given}
