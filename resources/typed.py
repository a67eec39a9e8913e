"""Points, centroids and sizes as people type them."""

import re
from dataclasses import replace

from centroidlab.algorithms import InputError
from centroidlab.algorithms.problems import N_
from centroidlab.resources.experiment import Experiment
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


def as_typed(experiment: Experiment) -> Experiment:
    """Typed points are read as pasted text is, but go by a name of their own."""
    return replace(experiment, dataset=replace(experiment.dataset, name=TYPED))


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


def typed_size(text: str) -> tuple[int, int]:
    """`1920x1080`, or a width alone for the same shape."""
    match = re.fullmatch(r"(\d{1,6})(?:\s*[x×]\s*(\d{1,6}))?", text.strip().lower())
    width = int(match[1]) if match else 0
    height = int(match[2]) if match and match[2] else round(width * 9 / 16)
    if not (160 <= width <= 8000 and 90 <= height <= 8000 and 0.4 <= width / height <= 3):
        raise InputError(
            N_("“{text}” is not a picture size. Give one such as 1920x1080, up to 8000 a side."),
            text=text[:60],
        )
    return width, height
