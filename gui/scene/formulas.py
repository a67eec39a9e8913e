"""Formulas, typeset once."""

from functools import lru_cache


@lru_cache(1024)
def typeset(latex: str) -> str:
    """SVG, in the colour `currentColor`. Slow at first, so the worker asks before a panel does."""
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws no <symbol>.
    return str(Latex(latex, size=17, color="currentColor").svg()) if latex else ""
