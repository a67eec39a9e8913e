"""What the cards of EM need to know of a mixture, and how they write its numbers."""

from typing import Any, ClassVar, Protocol

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.data.sample import Sample


class Mixed(Protocol):
    """`Mixture` in `em.py` is one, and describes each of these."""

    data: Sample
    settings: Settings
    hard: bool
    fixed: tuple[str, ...]
    trials: int
    centre_symbol: ClassVar[str]

    def __hash__(self) -> int: ...
    def log_densities(self, parameters: Any, x: Rows) -> Floats: ...
    def shares(self, parameters: Any, x: Rows) -> Floats: ...
    def log_likelihood(self, parameters: Any) -> float: ...
    def lower_bound(self, assigned_by: Any, parameters: Any) -> float: ...
    def centres(self, now: Snapshot) -> Floats: ...
    def own_centres(self, places: Floats) -> Floats: ...
    def facts(self, now: Snapshot) -> dict[str, Any]: ...


def own_parameters(mixture: Mixed, now: Snapshot) -> dict[str, Floats]:
    """The "weights", the "centres" and any "variances", in the data's own units."""
    facts = mixture.facts(now)
    found = {"weights": facts["weights"], "centres": mixture.own_centres(mixture.centres(now))}
    return found | ({"variances": facts["covariances"]} if "covariances" in facts else {})


def centre_sizes(mixture: Mixed) -> Floats:
    """(d,) how far a centre can range in each column, which decides its decimals."""
    low, high = mixture.data.extent
    return low * 0 + 0.5 if mixture.trials else (high - low) * mixture.data.unit


def to_scale(value: float, size: float, digits: int = 4) -> str:
    """With the decimals that would give a number of this `size` so many digits."""
    if not size or numbers.is_extreme(size) or abs(value) >= 1e12:
        return f"{value:.{digits}g}"
    decimals = numbers.decimals_for(size, digits)
    return f"{round(value, decimals) + 0.0:.{decimals}f}"


def latex(text: str) -> str:
    """A symbol or a number, such as σ² or 1e-05."""
    digits, is_power, exponent = text.partition("e")
    if is_power:
        return rf"{digits} \cdot 10^{{{int(exponent)}}}"
    if text.startswith("-"):  # Or it would be spaced as a subtraction.
        return f"{{{text}}}"
    return {"π": r"\pi", "μ": r"\mu", "σ²": r"\sigma^2", "Σ": r"\Sigma"}.get(text, text)
