"""Points, centroids and sizes as people type them."""

import re

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_
from centroidlab.resources.reading import Pasted

TYPED = N_("Typed points")
_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"


def typed_points(text: str) -> Pasted:
    """On one line, as a command needs them: `A1 2 10; A2 2 5` or `A1(2, 10), A2(2, 5)`."""
    if "\n" in text.strip():
        return Pasted(text)
    return Pasted(
        "\n".join(part.strip() for part in re.split(r";|(?<=\)),?", text) if part.strip())
    )


def typed_centres(text: str) -> list[list[float]]:
    """`2,10; 5,8` or `(2, 10), (5, 8)`."""
    groups = re.split(r"[;\n]|\)\s*,?", text.replace("−", "-"))
    centres = [re.findall(r"[^\s,(]+", group) for group in groups if group.strip()]
    if not centres or not all(
        re.fullmatch(_NUMBER, value) for centre in centres for value in centre
    ):
        raise InputError(
            N_("“{text}” is not a list of centroids. Type them as in 2,10; 5,8."), text=text[:60]
        )
    return [[float(value) for value in centre] for centre in centres]


def typed_rows(text: str) -> list[str]:
    """`A1, A4, A7` or `1 4 7`."""
    parts = re.split(r"[,;]", text) if set(text) & set(",;") else text.split()
    return [part.strip() for part in parts if part.strip()]
