"""Names come from files, and may hold characters that are commands and not text."""

import re

_COMMANDS = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f"  # Control characters, other than the tab and the line break.
    "\u2028-\u202e\u2066-\u2069"  # Separators, and overrides of the direction of writing.
    "\ud800-\udfff\ufffe\uffff]"  # Not characters at all; a file's name can bring them.
)


def escaped(text: str) -> str:
    r"""For a terminal or a log: each is spelled out, as in `\x1b`."""
    return _COMMANDS.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """The same, where a line break in a name must not start a line of its own."""
    return escaped(text).replace("\n", r"\n")


def marked(text: str) -> str:
    """For the window and its pictures: each becomes the replacement character."""
    return _COMMANDS.sub("\ufffd", text)
