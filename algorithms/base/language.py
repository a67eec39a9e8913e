"""Text in the user's language. `resources.language` chooses which that is."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from gettext import NullTranslations

ENGLISH = NullTranslations()

_chosen = ENGLISH
_forced: ContextVar[NullTranslations | None] = ContextVar("forced", default=None)


def use_catalogue(catalogue: NullTranslations) -> None:
    global _chosen
    _chosen = catalogue


@contextmanager
def in_english() -> Iterator[None]:
    """For text that programs read. Other threads keep the chosen language meanwhile."""
    token = _forced.set(ENGLISH)
    try:
        yield
    finally:
        _forced.reset(token)


def _(message: str) -> str:
    return (_forced.get() or _chosen).gettext(message) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return (_forced.get() or _chosen).ngettext(singular, plural, count)
