"""The command line's flags for the settings of a run."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable, Mapping
from typing import Any

from centroidlab.algorithms import METHODS
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.settings import COVARIANCES, EMPTY_RULES, SCALES, STARTS
from centroidlab.resources.reading import typed
from centroidlab.resources.report.names import SETTINGS


def rows(text: str) -> int | str:
    return "all" if text.lower() == "all" else int(text.replace(",", ""))


def add_settings_flags(parser: ArgumentParser) -> None:
    settings = parser.add_argument_group(_("settings"))
    listed = {
        "algorithm": METHODS,
        "start": STARTS,
        "covariance": COVARIANCES,
        "empty": EMPTY_RULES,
        "scale": SCALES,
    }
    kinds: dict[str, tuple[Callable[[str], object], str]] = {
        **{name: (str.lower, "|".join(values)) for name, values in listed.items()},
        **dict.fromkeys(("k", "per_class", "seed", "iterations"), (int, "N")),
        **dict.fromkeys(("tolerance", "floor", "threshold"), (float, "X")),
        **dict.fromkeys(("columns", "classes"), (str, "A,B")),
        "label": (str, "COLUMN"),
        "rows": (rows, "N|all"),
        "start_centres": (typed.typed_centres, "TEXT"),
        "start_rows": (typed.typed_rows, "A,B"),
    }
    for name, term in SETTINGS.items():
        flag, meaning = "-k" if name == "k" else f"--{name.replace('_', '-')}", _(term.meaning)
        if name in kinds:
            settings.add_argument(flag, type=kinds[name][0], metavar=kinds[name][1], help=meaning)
        else:
            settings.add_argument(flag, action=BooleanOptionalAction, help=meaning)


def settings_from(given: Mapping[str, Any]) -> dict[str, Any]:
    """The settings among the parsed flags, as keywords of `Run`."""
    return {name: given[name] for name in SETTINGS if name in given}
