"""Whatever is wrong with a file becomes one `InputError` that names the file and the cause."""

import errno
import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import BadZipFile

from centroidlab.algorithms.base.problems import N_, InputError

UNPACKING_ERRORS = (BadZipFile, EOFError, OSError, lzma.LZMAError, zlib.error)
ZIP_ERRORS = (*UNPACKING_ERRORS, RuntimeError, ValueError)
"""What `zipfile` raises for a damaged archive: while it reads an entry, and when it opens one."""


@contextmanager
def naming(file: str | None) -> Iterator[None]:
    """Put around the reading of a file or of pasted text, so that every error names its source."""
    try:
        yield
    except (InputError, OSError, MemoryError) as error:
        named = N_("Cannot read “{file}”. {problem}")
        template = N_("Cannot read the pasted text. {problem}") if file is None else named
        raise InputError(template, file=file, problem=_problem_of(error)) from error


def _problem_of(error: InputError | OSError | MemoryError) -> InputError:
    match error:
        case InputError():
            return error
        case FileNotFoundError():
            return InputError(N_("There is no such file."))
        case PermissionError():
            return InputError(N_("Permission is denied, or another program has it locked."))
        case MemoryError():
            return InputError(N_("There is not enough memory for it."))
    return InputError(N_("The system says: {cause}."), cause=error.strerror or error)


@contextmanager
def decoding(*errors: type[Exception]) -> Iterator[None]:
    """Around a library call that raises `errors` for a damaged file. Any other is our fault."""
    try:
        yield
    except errors as error:
        if isinstance(error, InputError) or getattr(error, "errno", None) not in (
            None,
            errno.EINVAL,
        ):
            raise  # A full disk is no damage. A seek to a bad place (EINVAL) is.
        raise damaged(str(error) or type(error).__name__) from error


def damaged(detail: str) -> InputError:
    template = N_("It is damaged or cut short ({detail}). Save or download it again.")
    return InputError(template, detail=detail.partition("\n")[0][:120])


def no_rows() -> InputError:
    return InputError(N_("It holds no rows of data."))


def check_bytes(size: int, most: int) -> None:
    if size > most:
        raise InputError(N_("It holds more than the limit of {most:,} bytes."), most=most)
