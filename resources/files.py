"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from centroidlab.algorithms.base.problems import N_, InputError


@contextmanager
def written(path: Path) -> Iterator[Path]:
    """A temporary file beside `path`, with its suffix, that takes its place if all goes well."""
    target = Path(os.path.realpath(path))  # Write through a link, rather than replace it.
    # No leading dot: Samba would mark the file as hidden, and the mark would outlast the rename.
    temporary = target.parent / f"unfinished-{secrets.token_hex(8)}{path.suffix}"
    try:
        _check_target(target, path.name)
        temporary.touch(exist_ok=False)  # Unlike `tempfile`, this gives ordinary permissions.
        yield temporary
        with temporary.open("r+b") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        raise cannot_write(path, error) from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def write_bytes(path: Path, content: bytes | memoryview) -> None:
    with written(path) as temporary:
        temporary.write_bytes(content)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise cannot_write(folder, error) from error


def cannot_write(path: Path, error: OSError) -> InputError:
    if isinstance(error, PermissionError):
        template = N_(
            "Cannot write “{file}”: permission is denied, or another program has it open."
        )
        return InputError(template, file=str(path))
    template = N_("Cannot write “{file}”: {cause}.")
    return InputError(template, file=str(path), cause=error.strerror or error)


def _check_target(target: Path, name: str) -> None:
    """A rename would replace even a read-only file, a pipe or a device."""
    if not target.exists():
        return
    if not target.is_file():
        raise InputError(N_("Cannot write “{file}”: it is a folder or a device."), file=name)
    if not os.access(target, os.W_OK):
        raise InputError(N_("Cannot write “{file}”: it is read-only."), file=name)
    target.open("r+b").close()  # On Windows this fails now, not at the rename, if Excel has it.
