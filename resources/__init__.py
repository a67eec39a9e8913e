"""Data, words and files. No Qt."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from centroidlab.resources.sources import load

if TYPE_CHECKING:
    from centroidlab.resources.checking.report import Report

__all__ = ["VERSION", "check", "load"]

VERSION = "0.2.0"


def check(**functions: Callable[..., Any]) -> "Report":
    """Test your own `assign`, `update`, `e_step` or `m_step`, as in `check(assign=my_assign)`.

    End a notebook's cell with it, or print it. The report also has `passed` and `results`.
    """
    from centroidlab.resources.checking.report import check_functions

    return check_functions(functions)
