"""Whatever goes wrong with a file becomes one `InputError` that names the file and the cause."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from centroidlab.algorithms.base.chunks import Cancelled
from centroidlab.algorithms.base.problems import N_, InputError

FILE_ERRORS = (InputError, OSError, EOFError, MemoryError, zlib.error)


@contextmanager
def naming(file: str) -> Iterator[None]:
    """Around the reading of a file."""
    try:
        yield
    except FILE_ERRORS as error:
        template = N_("Cannot read “{file}”. {problem}")
        raise InputError(template, file=file, problem=problem_of(error)) from error


def problem_of(error: Exception) -> InputError:
    match error:
        case InputError():
            return error
        case FileNotFoundError():
            return InputError(N_("There is no such file."))
        case PermissionError():
            return InputError(N_("Permission is denied, or another program has it locked."))
        case MemoryError():
            return InputError(N_("There is not enough memory for it."))
        case OSError() if error.strerror:
            return InputError(N_("The system says: {cause}."), cause=error.strerror)
    return damaged(str(error) or type(error).__name__)


@contextmanager
def decoding() -> Iterator[None]:
    """Around a library's decoder, which may raise anything at all for a damaged file."""
    try:
        yield
    except (InputError, Cancelled, MemoryError, FileNotFoundError, PermissionError):
        raise
    except Exception as error:
        raise damaged(str(error) or type(error).__name__) from error


def damaged(detail: str) -> InputError:
    template = N_("It is damaged or cut short ({detail}).")
    return InputError(template, detail=detail.partition("\n")[0][:120])
