"""How fuzzy c-means shares out a row: each centre's closeness, over the sum of them all."""

from collections.abc import Iterable

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Explanation, Sum
from centroidlab.algorithms.working.digits import adding_up
from centroidlab.algorithms.working.measures import significant


def explain_memberships(
    squares: Floats, shares: Floats, m: float, shown: Iterable[int]
) -> Explanation:
    """From a row's squared distances, its memberships and the fuzziness."""
    percents = [numbers.percent(share) for share in shares]
    if not squares.all():
        lines = (
            Sum(j, f"d² = {significant(squares[j], 4)}", percents[j], shares[j]) for j in shown
        )
        return Explanation(_("It lies on a centroid, so it belongs there wholly"), tuple(lines))
    how, top = _("1 / squared distance → membership"), 1.0
    if abs(np.log10(squares.min())) > 9 * (m - 1):  # The powers would have too many zeros.
        how, top = _("Least squared distance / squared distance → membership"), squares.min()
    for digits in range(3, 11):  # The fewest that still give the printed memberships
        over, power = significant(top, digits), significant(1 / (m - 1), digits)
        under = [significant(square, digits) for square in squares]
        values = [significant((float(over) / float(u)) ** float(power), digits) for u in under]
        whole = significant(sum(map(float, values)), digits + 1)
        if [numbers.percent(float(value) / float(whole)) for value in values] == percents:
            break
    form = "{} / {} = {}" if m == 2 else f"({{}} / {{}})^{power} = {{}}"
    lines = (Sum(j, form.format(over, under[j], values[j]), percents[j], shares[j]) for j in shown)
    footnote = _("Each membership is its result over their sum, {sum}.").format(sum=whole)
    return Explanation(how, tuple(lines), footnote=footnote)


def quotient(mean: float, weight: float) -> tuple[str, str]:
    """A weighted mean as `sum / weight`, and its result."""
    decimals = max(numbers.decimals_for(mean, 4), 2)
    result = numbers.plain(mean, decimals)

    def attempt(digits: int) -> tuple[str, str]:
        top, bottom = significant(mean * weight, digits), significant(weight, digits)
        return f"{top} / {bottom}", numbers.plain(float(top) / float(bottom), decimals)

    return adding_up(result, attempt, 4), result
