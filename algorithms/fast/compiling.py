"""Turning plain Python loops into machine code, with Numba.

Importing this module loads Numba, which takes half a second, so only large data comes here.
Each kernel is compiled at its first call and kept on disk. Numba renews it when the kernel's own
file changes, and looks at no other, so a kernel calls only kernels in the same file.
Kernels cast indices to unsigned types, which spares Numba its test for negative ones.
"""

import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeVar, cast, overload

import numba

F = TypeVar("F", bound=Callable[..., Any])


@overload
def kernel(function: F, /) -> F: ...
@overload
def kernel(**options: Any) -> Callable[[F], F]: ...
def kernel(function: F | None = None, /, **options: Any) -> Any:
    """Compile a function so that threads can run it side by side. `options` go to `numba.njit`.

    As in NumPy, dividing by zero gives infinity; a check for it would stop loops being vectorised.
    """
    if function is None:
        return partial(kernel, **options)
    compiled = cast(Any, numba.njit)(nogil=True, error_model="numpy", **options)(function)
    try:
        compiled.enable_caching()  # Beside the source or, if that is read-only, in the user's home.
    except RuntimeError:
        cast(Any, numba.config).CACHE_DIR = _private_folder()
        compiled.enable_caching()
    return compiled


def _private_folder() -> str:
    """A temporary folder that only this user can write to, because what is cached there is run."""
    user = os.getuid() if hasattr(os, "getuid") else 0  # On Windows each user has a temp folder.
    folder = Path(tempfile.gettempdir(), f"centroidlab-cache-{user}")
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    is_private = os.name == "nt" or (found.st_uid == user and not found.st_mode & 0o077)
    return str(folder) if is_private else tempfile.mkdtemp(prefix="centroidlab-cache-")
