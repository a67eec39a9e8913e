"""Formulas, typeset once."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from centroidlab.algorithms import InputError
from centroidlab.algorithms.base.problems import N_

if TYPE_CHECKING:
    from ziamath.zmath import Latex

SIZE = 17
"""Of a formula's letters, in the units of its SVG."""
LONGEST = 2000


@lru_cache(1024)
def typeset(latex: str, inline: bool = False) -> str:
    """SVG, in the colour `currentColor`. Slow at first, so the worker asks before a panel does."""
    return str(_laid_out(latex, inline).svg()) if latex else ""


def box_of(svg: str) -> tuple[float, float, float, float]:
    """The left, top, width and height of a typeset formula. Its baseline is at y = 0."""
    left, top, width, height = map(float, svg.partition('viewBox="')[2].partition('"')[0].split())
    return left, top, width, height


@lru_cache(1024)
def check_formula(latex: str, inline: bool) -> None:
    """Refuse a user's formula that would fail, or come out as something else than was meant."""
    if len(latex) > LONGEST:
        raise _bad(latex, InputError(N_("It can have up to {most:,} characters."), most=LONGEST))
    bare = re.sub(r"\\.", "", latex)
    if bare.count("{") != bare.count("}"):
        raise _bad(latex, InputError(N_("Its braces do not pair up.")))
    if any(east_asian_width(letter) in "WF" for letter in latex):
        raise _bad(latex, InputError(N_("Put Japanese and full-width letters outside it.")))
    try:
        pieces = list(_laid_out(latex, inline).element.itertext())
        typeset(latex, inline)
    except Exception as error:  # The typesetter has no one class for what it cannot read.
        raise _bad(latex, InputError(N_("A part of it is missing or out of place."))) from error
    for piece in pieces:  # A command that the typesetter does not know is left as it was typed.
        if re.fullmatch(r"\\[A-Za-z]+", piece):
            raise _bad(latex, InputError(N_("There is no command {name}."), name=piece))


def _bad(latex: str, problem: InputError) -> InputError:
    shown = latex if len(latex) <= 60 else f"{latex[:60]}…"
    template = N_("The formula “{formula}” cannot be typeset. {problem}")
    return InputError(template, formula=shown, problem=problem)


def _laid_out(latex: str, inline: bool) -> "Latex":
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws no <symbol>.
    return Latex(latex, size=SIZE, color="currentColor", inline=inline)
