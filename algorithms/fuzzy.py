"""Fuzzy c-means: every point belongs to every cluster, by a membership from 0 to 1.

`x` is (n, d), a row for each point, and `m` is the fuzziness, which is above 1.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats, Ints, Rows, total
from centroidlab.algorithms.base.chunks import checkpoint, for_each, in_order
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import Number, Term
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import Assignment, Parameters, Update
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Picture, Sum, Table
from centroidlab.algorithms.core.marks import Mark
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.steps import Phase, Snapshot, Step
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.data.distances import squared
from centroidlab.algorithms.nearest import NearestMethod
from centroidlab.algorithms.working.digits import Digits
from centroidlab.algorithms.working.means import SHOWN_COLUMNS
from centroidlab.algorithms.working.measures import significant
from centroidlab.algorithms.working.memberships import explain_memberships, quotient


def memberships(squares: Floats, m: float = 2) -> Floats:
    """(n, k) from the squared distances to the centres: in proportion to (1 / d²)^(1 / (m − 1)).

    The nearest d² stands in for the 1, to keep the powers in range. A point that lies on a centre
    belongs to it wholly.
    """
    nearest = squares.min(axis=1, keepdims=True)
    closeness = np.divide(nearest, squares, out=np.ones_like(squares), where=squares > 0)
    closeness **= 1 / (m - 1)
    return np.asarray(closeness / closeness.sum(axis=1, keepdims=True))


def update(x: Rows, weights: Floats) -> Floats:
    """(k, d) the mean of all the points, by (n, k) weights: their memberships to the power m."""
    return np.asarray(weights.T @ x / weights.sum(axis=0)[:, None])


FUZZINESS = Number(
    "fuzziness",
    N_("Fuzziness"),
    N_("Near 1, fuzzy c-means is K-means. The higher it is, the more evenly each row is shared."),
    default=2,
    low=1.001,
    high=100,
    slider=(1.1, 5),
)
TOLERANCE = Number(
    "tolerance",
    N_("Tolerance"),
    N_("Fuzzy c-means stops when no membership moves by this much; 0 never stops."),
    default=1e-6,
    rare=True,
)
NOTICES = {
    "empty-keep": N_("{clusters}: no share of any {row}, so left in place."),
    "twins": N_(
        "{clusters}: their centroids have all but merged, as happens with many columns. "
        "Lower the fuzziness to keep them apart."
    ),
}
LEAST_WEIGHT = 1e-290
"""Below this, a weight has too few digits left to divide by."""


@dataclass(frozen=True, eq=False)
class Centres(Parameters):
    before: Floats | None = None
    """(k, d) where they stood before the update, if one made them."""


class Sums(NamedTuple):
    """What the memberships add up to."""

    weights: Floats
    """(k,) Σ uᵐ"""
    means: Floats
    """(k, d) where the update puts the centres"""
    error: float
    """Σ uᵐ d², about the centres that gave the memberships"""


@register("fuzzy")
class FuzzyCMeans(NearestMethod):
    title = N_("Fuzzy c-means")
    options = (FUZZINESS, TOLERANCE)
    phases: ClassVar = {
        "assign": Phase(
            N_("Share out"),
            N_("Each {row} was shared among the centroids, most to the nearest."),
            assigns=True,
        ),
        "update": Phase(
            N_("Move centroids"), N_("Each centroid moved to a weighted mean of all the {rows}.")
        ),
    }
    recipe = (
        Line("start", N_("Choose k centroids"), r"\mu_1, \ldots, \mu_k"),
        Line(
            "assign",
            N_("Share each point among the centroids, by its distance from each"),
            r"u_{ij} = \frac{(1 / d_{ij}^2)^{1/(m-1)}}{\sum_l (1 / d_{il}^2)^{1/(m-1)}}",
        ),
        Line("stop", N_("Stop if the memberships have settled")),
        Line(
            "update",
            N_("Move each centroid to the weighted mean of all points, and repeat"),
            r"\mu_j = \frac{\sum_i u_{ij}^m\, x_i}{\sum_i u_{ij}^m}",
        ),
    )

    @classmethod
    def measure_in(cls, settings: Settings) -> str:
        return "squared"

    @classmethod
    def objective_in(cls, settings: Settings) -> Term:
        return Term(
            N_("Fuzzy error"),
            N_(
                "The sum of the squared distances from every row to every centroid, each times its "
                "membership to the power of the fuzziness. Neither half-step can raise it."
            ),
        )

    def initial(self, centres: Floats) -> Centres:
        return Centres(centres)

    def with_centres(self, old: Centres, centres: Floats, kept: dict[int, int]) -> Centres:
        return Centres(centres)

    def shares(self, centres: Floats, rows: slice) -> Floats:
        """(rows, k) the memberships of a chunk of rows."""
        return memberships(self.measured(Parameters(centres), rows)[0], self.settings.fuzziness)

    def _weights(self, shares: Floats, rows: slice) -> Floats:
        weights, counts = shares**self.settings.fuzziness, self.data.weights
        return np.asarray(weights if counts is None else weights * counts[rows, None])

    def code(self) -> Code:
        return super().code() | {"assign": [memberships], "update": [update]}

    def assign(self, parameters: Parameters) -> Assignment:
        """While the memberships are at hand, it also adds up what the update needs."""
        data, m = self.data, self.settings.fuzziness

        def part(rows: slice) -> tuple[Ints, Floats, Floats, float]:
            squares, labels, _least = self.measured(parameters, rows)
            weights = self._weights(memberships(squares, m), rows)
            x = data.x[rows] - data.origin if data.origin.any() else data.x[rows]
            with np.errstate(invalid="ignore"):  # A cluster with no weight has the mean 0 / 0.
                means = np.nan_to_num(update(x.astype(np.float64, copy=False), weights))
            return labels, weights.sum(axis=0), means, float(np.einsum("ij,ij", weights, squares))

        labels, weights, means, errors = zip(*in_order(part, self.chunks(parameters)), strict=True)
        # The mean of all the rows is the mean of the chunks' means, each by its weight.
        whole = total(weights)
        parts = np.array(weights) / np.maximum(whole, LEAST_WEIGHT)
        mean = data.origin + np.einsum("cj,cjd->jd", parts, np.array(means))
        mean = np.where(whole[:, None] > LEAST_WEIGHT, mean, parameters.centres)
        return Assignment(np.concatenate(labels), sum(errors), (), Sums(whole, mean, sum(errors)))

    def update(self, now: Snapshot) -> Update:
        sums = now.work.totals
        empty = tuple(np.flatnonzero(sums.weights <= LEAST_WEIGHT).tolist())
        notices = (_notice("empty-keep", empty),) if empty else ()
        return Update(Centres(sums.means, now.parameters.centres), notices)

    def objective(self, parameters: Any, labels: Ints, totals: Any = None) -> float:
        """After an update: of the new centres, under the memberships that the old ones gave."""
        if totals is None:  # A start that comes with labels has memberships of 0 and 1.
            return super().objective(parameters, labels)
        # Moving to the mean saves its weight times the squared move (the parallel axis theorem).
        saved = totals.weights @ np.square(parameters.centres - parameters.before).sum(axis=1)
        if saved < 0.99 * totals.error:  # Otherwise the difference would lose digits.
            return float(totals.error - saved)

        def part(rows: slice) -> float:
            weights = self._weights(self.shares(parameters.before, rows), rows)
            return float((weights * self.measured(parameters, rows)[0]).sum())

        return sum(in_order(part, self.chunks(parameters)))

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        new, old = now.parameters.centres, now.parameters.before
        if now.phase != "assign" or old is None:
            return False
        # One row that moves is enough to go on, so a few are tried before all.
        for rows in (slice(0, min(256, len(self.data))), *self.chunks(now.parameters)):
            checkpoint()
            if (
                abs(self.shares(new, rows) - self.shares(old, rows)).max()
                >= self.settings.tolerance
            ):
                return False
        return True

    def final_notices(self, steps: Sequence[Step], now: Snapshot) -> tuple[Notice, ...]:
        centres = now.parameters.centres
        is_near = squared(centres, centres) < 1e-4 * self.data.moments[1].sum()
        twins = tuple(np.flatnonzero(is_near.sum(axis=1) > 1).tolist())
        is_early = steps[-1].iteration < 3  # Centres that start together have had no time to part.
        return (_notice("twins", twins).renumbered(now.ids),) if twins and not is_early else ()

    @classmethod
    def precision(cls, settings: Settings) -> float:
        return max(float(10 * settings.tolerance), super().precision(settings))

    def future_key(self, now: Snapshot) -> None:
        return None

    def is_soft(self, now: Snapshot) -> bool:
        return now.assigned_by is not None

    def share_out(self, now: Snapshot, take: Callable[[slice, Floats], object]) -> None:
        centres = now.assigned_by.centres
        for_each(lambda rows: take(rows, self.shares(centres, rows)), self.chunks(now.assigned_by))

    # In pictures and words

    def marks(self, now: Snapshot) -> list[Mark]:
        return []

    def changes(self, count: int) -> str:
        return _("For {count:,}, the nearest centroid changed.").format(count=count)

    def convergence(self) -> str:
        return _("Converged: no membership moved by {tolerance:g}.").format(
            tolerance=self.settings.tolerance
        )

    def explain_costs(self, now: Snapshot, x: Floats, shown: list[int]) -> Explanation:
        squares, m = self.costs(now.parameters, x[None]), self.settings.fuzziness
        return explain_memberships(squares[0], memberships(squares, m)[0], m, shown)

    def _sums(self, now: Snapshot) -> Sums:
        """Of the memberships that `now` shows or, at the start, of the first ones."""
        return (now.work or self.assign(now.assigned_by or now.parameters)).totals  # type: ignore[no-any-return]

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        data, sums = self.data, self._sums(now)
        weight, mean = float(sums.weights[cluster]), sums.means[cluster]
        if now.phase == "start" or weight <= LEAST_WEIGHT:
            return Explanation(_("It has no members at this step."))
        how = _("The mean of all {rows}, each weighted by its membership to the power {m:g}")
        how, own = how.format(m=self.settings.fuzziness, **data.nouns), data.own_units(mean)
        footnote = _("The next step moves it there.") if now.phase != "update" else ""
        if data.image_shape:
            return Explanation(how, (), (Picture(_("Mean"), own),), footnote, mean)
        lines = []
        for name, value in zip(data.columns[:SHOWN_COLUMNS], own.tolist(), strict=False):
            working, result = quotient(value, weight)
            lines.append(Sum(cluster, f"{without_unit(name)}: {working}", result))
        return Explanation(how, tuple(lines), (), footnote, mean)

    def worksheet_columns(self) -> list[str]:
        weight = _("Membership {number} to the power {m}")
        weight = weight.format(number="{number}", m=f"{self.settings.fuzziness:g}")
        return [_("Squared, to {number}"), _("Membership {number}"), weight]

    def worksheet_cells(self, parameters: Parameters, x: Rows, digits: Digits) -> list[str]:
        squares, m = self.costs(parameters, x), self.settings.fuzziness
        shares = memberships(squares, m)[0]
        weights = [f"{weight:.4f}" if m <= 3 else f"{weight:.4g}" for weight in shares**m]
        return [*digits.worked_out(squares[0]), *(f"{share:.4f}" for share in shares), *weights]

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        """Every row's memberships, and then each centre as a weighted sum over its weight."""
        digits, sums = Digits(self.data), self._sums(now)
        old, d = (now.assigned_by or now.parameters).centres, len(digits.columns)

        def line(j: int) -> list[str]:
            weight, new = sums.weights[j], sums.means[j, :d]
            after = [significant(each, 6) for each in (weight, *(weight * new))]
            after += digits.worked_out(new)
            after = [numbers.DASH] * len(after) if now.phase == "start" else after
            return [str(now.ids[j]), *digits.worked_out(old[j, :d]), *after]

        products = [f"Σ uᵐ × {name}" for name in digits.columns]
        names = [_("New {column}").format(column=name) for name in digits.columns]
        header = [_("Centroid"), *digits.columns, "Σ uᵐ", *products, *names]
        return self.rows_table(now, digits), Table(_("New centroids"), header, len(old), line)


def _notice(code: str, clusters: tuple[int, ...]) -> Notice:
    return Notice(code, {"clusters": clusters}, NOTICES[code])
