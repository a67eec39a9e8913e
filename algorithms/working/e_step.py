"""The worksheet's E-step: each density, times its weight, the row's sum, the responsibility."""

from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal
from functools import reduce
from typing import Any

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Table
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.working.digits import Digits

WEIGHT_DIGITS = 6


def e_step_table(method: Any, now: Snapshot) -> Table:
    """`method` is a mixture."""
    data, parameters, digits = method.data, now.assigned_by or now.parameters, Digits(method.data)
    weights = [Decimal(f"{weight:.{WEIGHT_DIGITS}g}") for weight in parameters.weights]

    def line(row: int) -> list[str]:
        x = data.x[row : row + 1]
        logs, shares = method.log_densities(parameters, x)[0], method.shares(parameters, x)[0]
        winner = now.ids[method.costs(parameters, x).argmin()]
        cells = _cells(weights, logs, shares, method.hard)
        return [data.row_name(row), *digits.own(x[0]), *cells, str(winner)]

    def for_each(name: str) -> list[str]:
        return [name.format(number=number) for number in now.ids]

    header = [
        _("Row"),
        *digits.columns,
        *for_each(_("Probability {number}") if method.trials else _("Density {number}")),
        *for_each(_("× weight {number}")),
        *[_("Sum")] * (not method.hard),
        *for_each(_("Responsibility {number}")),
        _("Cluster"),
    ]
    return Table(_("Rows"), header, len(data), line)


def _cells(weights: list[Decimal], logs: Floats, shares: Floats, hard: bool) -> list[str]:
    """Each number is worked out from those printed before it, with the fewest digits that still
    give the true responsibilities. Decimals are used because a density may be too small a float.
    """
    wanted = [f"{share:.{0 if hard else 4}f}" for share in shares]
    for digits in range(4, 9):
        rounding = Context(digits, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
        exact = Context(30, Emin=MIN_EMIN, Emax=MAX_EMAX, traps=[])
        densities = [rounding.exp(Decimal(log)) for log in logs.tolist()]
        products = list(map(rounding.multiply, weights, densities))
        whole = rounding.plus(reduce(exact.add, products))
        if hard or [f"{exact.divide(product, whole):.4f}" for product in products] == wanted:
            break
    return [*map(_written, [*densities, *products, *[whole] * (not hard)]), *wanted]


def _written(value: Decimal) -> str:
    if not value or 1e-4 <= value < 1e6:
        return f"{float(value):.12g}"
    digits, _e, exponent = f"{value:e}".partition("e")
    return f"{float(digits):.12g}e{exponent}"
