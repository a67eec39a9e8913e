"""How a mixture shares out a row: weight × density, over the sum of those products."""

from collections.abc import Iterable
from decimal import Decimal
from typing import Any

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Explanation, Sum
from centroidlab.algorithms.working.digits import adding_up


def explain_shares(mixture: Any, parameters: Any, x: Floats, shown: Iterable[int]) -> Explanation:
    """For one (d,) point."""
    weights, logs = parameters.weights, mixture.log_densities(parameters, x[None])[0]
    shares = mixture.e_step(parameters, x[None])[0]
    if shares.any() and -25 < logs.max() < 25:  # Other densities have too many zeros to write.
        densities = np.exp(logs)
        products, whole = _as_printed(weights * densities, shares)
        workings = {j: _product(weights[j], densities[j], products[j]) for j in shown}
        how = _("Weight × density → responsibility")
        footnote = _("Each share is its product over their sum, {sum}.").format(sum=whole)
    else:
        workings = {j: _log_sum(float(weights[j]), float(logs[j])) for j in shown}
        how = _("log weight + log density → responsibility")
        footnote = _("Each share is in proportion to e raised to its sum.")
    if mixture.hard:
        shares = mixture.shares(parameters, x[None])[0]
        footnote = _("The largest product takes the whole {row}.").format(**mixture.data.nouns)
    if not shares.any():
        how, footnote = _("Impossible under every cluster"), ""
    sums = (Sum(j, text, numbers.percent(shares[j]), shares[j]) for j, text in workings.items())
    return Explanation(how, tuple(sums), footnote=footnote)


def _as_printed(products: Floats, shares: Floats) -> tuple[list[str], str]:
    """The products and their sum, with the fewest digits that still give the printed shares."""
    for digits in range(3, 11):
        printed = [f"{product:.{digits}g}" for product in products]
        whole = f"{sum(map(float, printed)):.{digits}g}"
        quotients = (float(product) / (float(whole) or 1) for product in printed)
        if list(map(numbers.percent, quotients)) == list(map(numbers.percent, shares)):
            break
    return printed, whole


def _product(weight: float, density: float, result: str) -> str:
    wanted = max(len(Decimal(result).as_tuple().digits), 3)

    def attempt(digits: int) -> tuple[str, str]:
        a, b = f"{weight:.{digits}g}", f"{density:.{digits}g}"
        return f"{a} × {b} = {result}", f"{float(a) * float(b):.{wanted}g}"

    return adding_up(result, attempt, 3)


def _log_sum(weight: float, log_density: float) -> str:
    if weight == 0 or log_density == -np.inf:
        return _("impossible")
    a, b = round(np.log(weight), 2), round(log_density, 2)
    return f"{a:.2f} {'−' if b < 0 else '+'} {abs(b):.2f} = {a + b:.2f}".replace("-", "−")
