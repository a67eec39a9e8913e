"""Errors must not escape from the methods that Qt calls.

With PySide 6.12 on Python 3.11, an `IndexError` that leaves an event handler ends the process
with a segmentation fault, and the user's work with it.
"""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

Handler = TypeVar("Handler", bound=Callable[..., Any])


def guarded(handler: Handler) -> Handler:
    """Report an error as an uncaught one would be, and tell Qt that the event was not handled."""

    @wraps(handler)
    def handle(*arguments: Any) -> Any:
        try:
            return handler(*arguments)
        except Exception as error:
            sys.excepthook(type(error), error, error.__traceback__)
            return False

    return cast(Handler, handle)
