"""Each measure of distance in words: its total, its formula, and its arithmetic for one row."""

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats, Rows
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import Term
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.data import distances
from centroidlab.algorithms.working.digits import Digits, adding_up, written
from centroidlab.algorithms.working.distances import WRITTEN_COLUMNS, differences

_SUM = N_("The sum of the distances from each row to the centre of its cluster.")


class Working:
    """Of the squared Euclidean distance. Each other measure overrides what differs."""

    title = N_("Squared distance to each centroid")
    total = Term(
        N_("Squared error"),
        N_(
            "The sum of squared distances from each row to its cluster's centroid. "
            "Neither half-step can raise it."
        ),
    )
    formula = r"\|x_i - CENTRE\|^2"

    def latex(self, centre: str) -> str:
        """From a row to a centre, such as `\\mu_j`."""
        return self.formula.replace("CENTRE", centre)

    def written(self, x: Floats, centre: Floats, decimals: int) -> str:
        """From a (d,) point to a centre, as a sum; or nothing, if that would be too long."""
        is_short = len(x) <= WRITTEN_COLUMNS
        return differences(x, centre, decimals, "({})²", np.square) if is_short else ""

    def footnote(self) -> str:
        return ""

    def by_column(self, x: Rows, centres: Floats) -> Floats:
        """(k, d) each column's part in the distances of one (1, d) row."""
        return np.square(x - centres)

    def columns(self) -> list[str]:
        """Of a worksheet. Each is repeated for every cluster's `{number}`."""
        return [_("Distance to {number}"), _("Squared, to {number}")]

    def cells(self, x: Rows, centres: Floats, digits: Digits) -> list[str]:
        squares = distances.squared(x, centres)[0]
        return digits.worked_out([*np.sqrt(squares), *squares])


class Euclidean(Working):
    title = N_("Euclidean distance to each centre")
    total = Term(N_("Total distance"), _SUM)
    formula = r"\|x_i - CENTRE\|"

    def written(self, x: Floats, centre: Floats, decimals: int) -> str:
        if len(x) > WRITTEN_COLUMNS:
            return ""
        return f"√({differences(x, centre, decimals, '({})²', np.square, np.sqrt)})"


class Manhattan(Working):
    title = N_("Manhattan distance to each centre")
    total = Term(N_("Manhattan total"), _SUM)
    formula = r"\|x_i - CENTRE\|_1"

    def written(self, x: Floats, centre: Floats, decimals: int) -> str:
        return differences(x, centre, decimals, "|{}|", abs) if len(x) <= WRITTEN_COLUMNS else ""

    def by_column(self, x: Rows, centres: Floats) -> Floats:
        return np.abs(x - centres)

    def columns(self) -> list[str]:
        return [_("Distance to {number}")]

    def cells(self, x: Rows, centres: Floats, digits: Digits) -> list[str]:
        return digits.worked_out(distances.manhattan(x, centres)[0])


class Cosine(Working):
    title = N_("Cosine distance to each centre")
    total = Term(N_("Cosine total"), _SUM)
    formula = r"\left(1 - \frac{x_i \cdot CENTRE}{\|x_i\|\,\|CENTRE\|}\right)"

    def prepared(self, x: Rows) -> Floats:
        return np.asarray(x, dtype=np.float64)

    def written(self, x: Floats, centre: Floats, decimals: int) -> str:
        pair = self.prepared(np.array([x, centre]))
        parts = [pair[0] @ pair[1], *np.linalg.norm(pair, axis=1)]

        def attempt(digits: int) -> tuple[str, str]:
            dot, a, b = (significant(part, digits) for part in parts)
            text = f"1 {'+' if dot[0] == '-' else '−'} {dot.removeprefix('-')} / ({a} × {b})"
            outcome = round(1 - float(dot) / float(a) / float(b), decimals) + 0.0
            return text, numbers.fixed(outcome, decimals)

        return adding_up(
            numbers.fixed(distances.cosine(*pair[:, None]).item(), decimals), attempt, 4
        )

    def footnote(self) -> str:
        return _("1 − their dot product, over the product of their lengths.")

    def by_column(self, x: Rows, centres: Floats) -> Floats:
        row, others = (distances.unit_length(self.prepared(each)) for each in (x, centres))
        return np.square(row - others) / 2

    def columns(self) -> list[str]:
        return [
            _("Dot product with {number}"),
            _("Length × length of {number}"),
            _("Distance to {number}"),
        ]

    def cells(self, x: Rows, centres: Floats, digits: Digits) -> list[str]:
        row, others = self.prepared(x), self.prepared(centres)
        lengths = np.linalg.norm(row) * np.linalg.norm(others, axis=1)
        parts = [significant(part, 8) for part in (*(others @ row[0]), *lengths)]
        return parts + [written(round(each, 6), 6) for each in distances.cosine(row, others)[0]]


class Correlation(Cosine):
    title = N_("Correlation distance to each centre")
    total = Term(N_("Correlation total"), _SUM)
    formula = r"\left(1 - r(x_i, CENTRE)\right)"

    def prepared(self, x: Rows) -> Floats:
        return distances.centred(x)

    def footnote(self) -> str:
        return _(
            "1 − their dot product, over the product of their lengths, once each has had its own "
            "mean taken off."
        )

    def columns(self) -> list[str]:
        return [
            _("Centred dot product with {number}"),
            _("Centred length × that of {number}"),
            _("Distance to {number}"),
        ]


def significant(value: float, digits: int) -> str:
    """To so many digits, as a person would write it in a sum."""
    if numbers.is_extreme(value):
        return f"{value:.{digits}g}"
    return numbers.plain(float(value), min(numbers.decimals_for(value, digits), 12))


WORKINGS: dict[str, Working] = {
    "squared": Working(),
    "euclidean": Euclidean(),
    "manhattan": Manhattan(),
    "cosine": Cosine(),
    "correlation": Correlation(),
}
