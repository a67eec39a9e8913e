"""What the command `homework` takes and does."""

import sys
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from functools import lru_cache
from os.path import realpath
from pathlib import Path

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.chunks import watched
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.homework.class_list import read_class_list
from centroidlab.resources.homework.kind import flag
from centroidlab.resources.homework.output import FILES, homework_record
from centroidlab.resources.homework.variants import KINDS, Homework, Variant
from centroidlab.resources.report.flags import add_settings_flags, settings_from
from centroidlab.resources.report.printable import one_line
from centroidlab.resources.report.printout import as_json


def add_homework_flags(parser: ArgumentParser) -> None:
    who, add = parser.add_mutually_exclusive_group(required=True), parser.add_argument
    who.add_argument("--variants", type=int, metavar="N", help=_("so many numbered sheets"))
    names = _("a class list: a name on each line, or a table with a column headed Name")
    who.add_argument("--names", type=Path, metavar="FILE", help=names)
    folder = _("the folder for sheets.pdf, key.pdf and key.csv")
    add("--out", type=Path, metavar="DIR", required=True, help=folder)
    add("--json", action="store_true", help=_("print one JSON object"))
    parser.argument_default = SUPPRESS
    names_followed = (name for kind in KINDS.values() for name in (*kind.spans, *kind.options))
    add_settings_flags(parser, {"algorithm", "seed", *names_followed})
    followed = "; ".join(
        f"{name}: {' '.join(map(flag, [*kind.spans, *kind.options]))}"
        for name, kind in KINDS.items()
    )
    parser.epilog = _("Besides --seed, each --algorithm follows these. {flags}").format(
        flags=followed
    )


def print_homework(
    arguments: Namespace, save: Callable[[Homework, Path], Sequence[Variant]]
) -> None:
    """`save` is `save_homework` in `gui.export.homework`. It needs Qt, so it is handed in."""
    folder, names = arguments.out, arguments.names
    if folder.is_file():
        raise InputError(N_("“{file}” is a file. Give --out a folder."), file=str(folder))
    if names and realpath(names) in [realpath(folder / name) for name in FILES]:
        raise InputError(N_("The key would replace the list of names. Choose another folder."))
    students = read_class_list(names) if names else arguments.variants
    homework = Homework(settings_from(vars(arguments)), students)
    try:
        with watched(lambda done: _status(f"{_('Working…')} {done:.0%}") if done else None):
            variants = save(homework, folder)
    finally:
        _status(" " * 30)
    for note in homework.notes:
        print(f"centroidlab: {one_line(note)}", file=sys.stderr)
    if arguments.json:
        print(as_json(homework_record(homework.kind, variants)))
        return
    text = ngettext(
        "Saved {count:,} sheet and its key in {folder}.",
        "Saved {count:,} sheets and their key in {folder}.",
        len(variants),
    )
    print(one_line(text.format(count=len(variants), folder=folder)))


@lru_cache(1)  # The same line is not written twice running.
def _status(text: str) -> None:
    """A line that the next one overwrites, and that a log is spared."""
    if sys.stderr.isatty():
        print(text, end="\r", file=sys.stderr, flush=True)
