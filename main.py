"""The command line: parse, then open the window or print a run."""

import argparse
import atexit
import ctypes
import errno
import os
import sys
import warnings
from collections.abc import Iterable, Sequence
from io import StringIO, TextIOWrapper
from pathlib import Path
from typing import Any, NoReturn

if sys.platform == "win32" and sys.stderr is None:
    # `centroidlab-window` has no console, so what it prints is shown at the end, in a box of
    # Windows's own. That works even when the error is that NumPy or Qt cannot be loaded.
    sys.stdout = sys.stderr = _printed = StringIO()
    warnings.simplefilter("ignore")  # They are for programmers.

    @atexit.register
    def _show_printed() -> None:
        if text := _printed.getvalue().strip():
            ctypes.windll.user32.MessageBoxW(None, text[-2000:], "Centroid Lab", 0)


if __name__ == "__main__":  # A checkout that is not installed stands in for the package.
    sys.modules["centroidlab"] = type(sys)("centroidlab")
    sys.modules["centroidlab"].__path__ = [str(Path(__file__).resolve().parent)]

try:
    from centroidlab.algorithms import InputError, Settings
    from centroidlab.algorithms.base.language import _
    from centroidlab.algorithms.core.method import method_named
    from centroidlab.resources import VERSION
    from centroidlab.resources.experiment import choices
    from centroidlab.resources.experiment.experiment import Experiment, StudentFile
    from centroidlab.resources.language import set_language, system_language
    from centroidlab.resources.reading import typed
    from centroidlab.resources.reading.flags import add_reading_flags, joined, options_from
    from centroidlab.resources.report import exports, terminal
    from centroidlab.resources.report.figure import add_figure_flags, figure_from
    from centroidlab.resources.report.flags import add_settings_flags, settings_from
    from centroidlab.resources.report.sentences import error_text
    from centroidlab.resources.sources import catalogue, open_source, with_flags
except ModuleNotFoundError as missing:
    sys.exit(f"centroidlab: {missing}. In the project's folder, run: pip install .")
except KeyboardInterrupt:
    sys.exit(130)

Arguments = argparse.Namespace


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if isinstance(cause := getattr(sys.exception(), "__context__", None), InputError):
            raise cause  # A flag's own reader refused its value, in better words than argparse's.
        raise InputError("{message} (see {program} --help)", message=message, program=self.prog)


def _parser(command: str, description: str) -> Parser:
    """A parser with the flags that all commands share. A flag that is not given is absent."""
    parser = Parser(
        prog=f"centroidlab {command}".strip(),
        description=description,
        argument_default=argparse.SUPPRESS,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    if command == "study":
        parser.add_argument("kind", choices=("restarts", "k", "pairs"))
    source = _("a built-in name (see `centroidlab list`), a data file, or a saved .clab file")
    parser.add_argument("source", metavar="SOURCE", nargs="?", default=None, help=source)
    points = _("typed points in place of a SOURCE, as in “A1 2 10; A2 2 5”")
    parser.add_argument("--points", type=typed.typed_points, metavar="TEXT", help=points)
    add_settings_flags(parser)
    add_reading_flags(parser)
    return parser


def _add_figures_flag(parser: Parser) -> None:
    meaning = _("save each iteration's picture, and a log, in this folder")
    parser.add_argument("--save-figures", type=Path, metavar="DIR", default=None, help=meaning)


def _add_export_flags(parser: Parser, kinds: Iterable[str], has_steps: bool) -> None:
    add = parser.add_argument
    add("--export", type=Path, action="append", default=[], metavar="FILE", help=" ".join(kinds))
    add_figure_flags(parser, has_steps)


def _experiment(arguments: Arguments) -> Experiment:
    given: dict[str, Any] = vars(arguments)
    flags = settings_from(given)
    if "points" in given and arguments.source is not None:
        raise InputError(_("Give a SOURCE or --points, not both."))
    if (source := given.get("points", arguments.source)) is None:
        if "json" in given:
            raise InputError(_("Name the data, as in `centroidlab run iris`."))
        return with_flags(choices.from_data_menu("iris"), **flags)
    return with_flags(open_source(source, options_from(given)), **flags)


def window_command(words: Sequence[str]) -> int:
    parser = _parser(
        "",
        _(
            "Shows K-means and EM one step at a time.\n\n"
            "  centroidlab [SOURCE]          open the window\n"
            "  centroidlab run SOURCE        print a run, or export it\n"
            "  centroidlab study KIND SOURCE restarts, k or pairs\n"
            "  centroidlab list              name the built-in data, replays and lessons"
        )
        + "\n"
        + _("  centroidlab homework          write a different problem for each student")
        + "\n"
        + _("  centroidlab check FILE.py     test a student's own code"),
    )
    parser.add_argument("--version", action="version", version=f"centroidlab {VERSION}")
    _add_figures_flag(parser)
    code = _("run this file's functions beside the reference, in Compare")
    parser.add_argument("--code", type=_student_file, metavar="FILE.py", default=None, help=code)
    arguments = parser.parse_intermixed_args(words)
    flags = settings_from(vars(arguments))
    method_named(Settings().changed(**flags).algorithm)  # Refused now, however slow the source is.
    from centroidlab.gui import run_window

    return run_window(lambda: _experiment(arguments), arguments.save_figures, arguments.code)


def _student_file(text: str) -> StudentFile:
    from centroidlab.resources.checking.naming import student_file

    return student_file(Path(text))


def _draw(*arguments: Any) -> terminal.Computed:
    from centroidlab.gui.app import qt_in_use  # Only a picture needs the window's code.
    from centroidlab.gui.headless import save_pictures

    with qt_in_use(needs_screen=False):
        return save_pictures(*arguments)


def run_command(words: Sequence[str]) -> int:
    parser = _parser("run", _("Runs to the end, and prints each iteration and the clusters."))
    add = parser.add_argument
    add("--json", action="store_true", default=False, help=_("print one JSON object"))
    add("--worksheet", action="store_true", default=False, help=_("print every row's distances"))
    _add_export_flags(parser, exports.KINDS, has_steps=True)
    _add_figures_flag(parser)
    arguments = parser.parse_intermixed_args(words)
    if arguments.json and arguments.worksheet:
        parser.error(_("Give --json or --worksheet, not both."))
    output = terminal.Output(
        json=arguments.json,
        worksheet=arguments.worksheet,
        files=arguments.export,
        figure=figure_from(vars(arguments)),
        figures=arguments.save_figures,
    )
    terminal.print_run(_experiment(arguments), output, _draw)
    return 0


def study_command(words: Sequence[str]) -> int:
    parser = _parser(
        "study", _("Many runs: from other seeds, for each k, or on each pair of columns.")
    )
    add = parser.add_argument
    add("--json", action="store_true", default=False, help=_("print one JSON object"))
    add("--runs", type=int, default=None, metavar="N", help=_("restarts: 100, or 5 for each k"))
    add("--k-max", type=int, default=10, metavar="N", help=_("the largest k to try: 10"))
    _add_export_flags(parser, exports.STILLS, has_steps=False)
    arguments = parser.parse_intermixed_args(words)
    output = terminal.Output(
        json=arguments.json, files=arguments.export, figure=figure_from(vars(arguments))
    )
    terminal.print_study(
        _experiment(arguments), arguments.kind, arguments.runs, arguments.k_max, output, _draw
    )
    return 0


def _save_homework(*arguments: Any) -> Any:
    from centroidlab.gui.app import qt_in_use

    with qt_in_use(needs_screen=False):
        from centroidlab.gui.export.homework.pages import save_homework

        return save_homework(*arguments)


def homework_command(words: Sequence[str]) -> int:
    from centroidlab.resources.homework.command import add_homework_flags, print_homework

    about = _("Writes a different problem for each student, a worked key, and a table for marking.")
    parser = Parser(prog="centroidlab homework", description=about, allow_abbrev=False)
    add_homework_flags(parser)
    print_homework(parser.parse_args(words), _save_homework)
    return 0


def check_command(words: Sequence[str]) -> int:
    from centroidlab.resources.checking import report, source, tasks

    about = _("Tests your own assign and update, or e_step and m_step. It runs the file.")
    parser = Parser(prog="centroidlab check", description=about, allow_abbrev=False)
    one_of, add = parser.add_mutually_exclusive_group(required=True), parser.add_argument
    one_of.add_argument("file", metavar="FILE.py", nargs="?", type=Path)
    one_of.add_argument("--template", choices=tasks.TASKS_OF, help=_("print a starter file"))
    add("--json", action="store_true", help=_("print one JSON object"))
    add("--gradescope", type=Path, metavar="FILE", help=_("write Gradescope's results.json"))
    add("--expect", choices=tasks.TASKS_OF, help=_("test just this method's two functions"))
    given = parser.parse_args(words)
    if given.template:
        print(source.starter(given.template), end="")
        return 0
    return report.print_check(given.file, given.expect, given.json, given.gradescope)


def list_command(words: Sequence[str]) -> int:
    Parser(prog="centroidlab list", description=_("Names everything built in.")).parse_args(words)
    terminal.print_catalogue(catalogue())
    return 0


COMMANDS = {
    "run": run_command,
    "study": study_command,
    "homework": homework_command,
    "check": check_command,
    "list": list_command,
}


def _dispatch(words: Sequence[str]) -> int:
    try:
        if words and words[0] in COMMANDS:
            return COMMANDS[words[0]](words[1:])
        return window_command(words)
    finally:
        print(end="", flush=True)  # After --help too.


def main(words: Sequence[str] | None = None) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):  # A file gets UTF-8, and a terminal what it can show.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    try:
        set_language(system_language())
        return _dispatch(joined(sys.argv[1:] if words is None else words))
    except (InputError, MemoryError) as error:
        terminal.print_error(error_text(error))
        return 2
    except KeyboardInterrupt:
        return 130
    except OSError as error:  # Of the output itself. Files report theirs as an InputError.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or exit would flush again.
        if error.errno in (errno.EPIPE, errno.EINVAL):  # A closed pipe; the second on Windows.
            return 141
        terminal.print_error(str(error))
        return 2


if __name__ == "__main__":
    sys.exit(main())
