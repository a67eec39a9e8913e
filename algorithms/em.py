"""EM for any mixture. A family, such as the Gaussians, adds its density and its M-step.

Probabilities are kept as logarithms, because a product of many of them would round to 0.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows, spread_over
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.base.options import Number
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import Assignment, CentroidMethod, Parameters, Update
from centroidlab.algorithms.core.forms import Explanation, Line
from centroidlab.algorithms.core.steps import Phase, Snapshot, Step
from centroidlab.algorithms.fast.mixtures import Sweeper
from centroidlab.algorithms.working.digits import Digits
from centroidlab.algorithms.working.means import explain_mean, member_means
from centroidlab.algorithms.working.shares import explain_shares


def log_joint(weights: Floats, log_densities: Floats) -> Floats:
    """(n, k) log(weight × density). A weight of 0 gives -inf."""
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(weights) + log_densities)


def log_sum_exp(logs: Floats) -> Floats:
    """(n,) log Σ exp, along each row. Taking out the largest term first keeps exp in range."""
    top = np.maximum(logs.max(axis=1), -1e300)
    with np.errstate(divide="ignore"):
        return np.asarray(top + np.log(np.exp(logs - top[:, None]).sum(axis=1)))


def normalise(logs: Floats) -> Floats:
    """(n, k) each exp over the sum of its row: Bayes' rule. A row of all -inf gives zeros."""
    terms = np.exp(logs - np.maximum(logs.max(axis=1, keepdims=True), -1e300))
    return np.asarray(terms / np.maximum(terms.sum(axis=1, keepdims=True), 1))


def has_settled(log_likelihoods: Sequence[float], tolerance: float) -> bool:
    """Aitken's rule: two small, shrinking gains, and little more to come if they shrink on so.

    A gain that is small but growing is a plateau, from which the run will climb again.
    """
    gains = np.abs(np.diff(log_likelihoods[-3:]))
    if len(gains) and gains[-1] <= 1e-13 * abs(log_likelihoods[-1]):  # It is only rounding.
        return True
    if len(gains) < 2 or not gains[1] < gains[0] < tolerance:
        return False
    ratio = gains[1] / gains[0]
    return bool(gains[1] * ratio / (1 - ratio) < tolerance)  # The sum of a geometric series.


TOLERANCE = Number(
    "tolerance",
    N_("Tolerance"),
    N_("EM stops when the log-likelihood has less than this per row left to gain; 0 never stops."),
    default=1e-6,
    rare=True,
)
E_STEP = Phase(
    N_("E-step"),
    N_("Each {row} was shared among the clusters by how well they explain it."),
    assigns=True,
    keeps_objective=True,
)
STOP_LINE = Line("stop", N_("Stop if the log-likelihood has settled"))
NOTICES = {
    "empty-weightless": N_("{clusters}: no share of any {row}, so left in place with weight 0."),
    "twins": N_(
        "{clusters}: almost identical, so EM stopped before it pulled them apart. "
        "Try another start, such as k-means++ or the K-means result."
    ),
    "impossible": N_(
        "Impossible under every cluster: {count:,} of the {rows}. They are left out of the fit "
        "and put in cluster 0."
    ),
    "climbing": N_(
        "The log-likelihood was still climbing at the limit, by {gain} in the last iteration. "
        "Raise the limit to go on."
    ),
}


@dataclass(frozen=True, eq=False)
class Components(Parameters):
    weights: Floats
    """(k,) they sum to 1."""


class Mixture(CentroidMethod):
    phases: ClassVar = {
        "assign": E_STEP,
        "update": Phase(
            N_("M-step"), N_("Each cluster was fitted again to its share of the {rows}.")
        ),
    }
    objective_name = N_("Log-likelihood")
    objective_help = N_(
        "The logarithm of the probability (or density) that the mixture gives to all rows "
        "together. EM raises it."
    )
    maximises = True
    tuned: Sweeper | None = None
    """For large data, a quicker way to the same result."""

    @abstractmethod
    def log_densities(self, parameters: Any, x: Rows) -> Floats:
        """(m, k)"""

    @abstractmethod
    def e_step(self, parameters: Any, x: Rows) -> Floats:
        """(m, k) the responsibilities."""

    @abstractmethod
    def m_step(self, responsibilities: Floats) -> tuple[Floats, Floats | None]:
        """The means and, if the family has them, the covariances."""

    @abstractmethod
    def fitted(self, weights: Floats, means: Floats, covariances: Any) -> Update:
        """Parameters from an M-step's result for the clusters that are not empty."""

    @abstractmethod
    def generate(
        self, parameters: Any, cluster: int, count: int, rng: np.random.Generator
    ) -> Floats:
        """(count, d) new rows drawn from one component."""

    def costs(self, parameters: Components, x: Rows) -> Floats:
        return -log_joint(parameters.weights, self.log_densities(parameters, x))

    def assign(self, parameters: Components) -> Assignment:
        if self.tuned:
            labels, log_likelihood, lost, *totals = self.tuned.sweep(*_spelled_out(parameters))
        else:
            logs, counts, totals = -self.costs(parameters, self.data.x), self.data.weights, []
            labels, each = logs.argmax(axis=1).astype(LABEL), log_sum_exp(logs)
            lost = int((each == -np.inf).sum())
            log_likelihood = (each if counts is None else each * counts)[each > -np.inf].sum()
        notices = (_notice("impossible", count=lost),) if lost else ()
        return Assignment(labels, float(log_likelihood), notices, totals)

    def update(self, now: Snapshot) -> Update:
        if now.work.totals:
            sizes, means, covariances = now.work.totals
        else:
            shares, counts = self.e_step(now.parameters, self.data.x), self.data.weights
            shares = shares if counts is None else shares * counts[:, None]
            with np.errstate(invalid="ignore"):  # An empty cluster's mean is 0 / 0.
                sizes, (means, covariances) = shares.sum(axis=0), self.m_step(shares)
        live = sizes > 1e-290  # Below this, a share has too few digits left to divide by.
        weights = np.where(live, sizes / self.data.total, 0)
        fit = self.fitted(
            weights[live], means[live], None if covariances is None else covariances[live]
        )
        if live.all():
            return fit
        # An empty cluster keeps its parameters, at weight 0.
        arrays = {name: array.copy() for name, array in vars(now.parameters).items()}
        for name, array in vars(fit.parameters).items():
            arrays[name][live] = array
        notices = [notice.renumbered(np.flatnonzero(live).tolist()) for notice in fit.notices]
        empty = _notice("empty-weightless", clusters=tuple(np.flatnonzero(~live).tolist()))
        return Update(replace(now.parameters, **arrays | {"weights": weights}), (*notices, empty))

    def partition_objective(self, parameters: Components, labels: Ints) -> None:
        return None

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        tolerance = self.settings.tolerance * self.data.total
        return now.phase == "assign" and tolerance > 0 and has_settled(_climb(steps), tolerance)

    def final_notices(self, steps: Sequence[Step], now: Snapshot) -> tuple[Notice, ...]:
        found = [notice for notice in steps[-2].notices if notice.code == "collapsed"]
        if twins := self._twins(now.parameters):
            found.append(_notice("twins", clusters=twins).renumbered(now.ids))
        climb, tolerance = _climb(steps), self.settings.tolerance or TOLERANCE.default
        is_rising = len(climb) > 1 and climb[-1] > climb[-2]
        if is_rising and not has_settled(climb, tolerance * self.data.total):
            found.append(_notice("climbing", gain=numbers.number(climb[-1] - climb[-2], 2)))
        return tuple(found)

    def _twins(self, parameters: Components) -> tuple[int, ...]:
        """Two components are twins if they give their own rows nearly the same density."""
        x = self.data.x[spread_over(len(self.data), 128)]
        shares = self.e_step(parameters, x)
        live = np.flatnonzero(shares.sum(axis=0) > 1e-3)
        logs, shares = np.maximum(self.log_densities(parameters, x), -1e100).T[live], shares.T[live]
        gaps = np.array(
            [abs(logs - log) @ own / own.sum() for log, own in zip(logs, shares, strict=True)]
        )
        alike = (gaps < 0.2) & (gaps.T < 0.2) & ~np.eye(len(live), dtype=bool)
        return tuple(live[alike.any(axis=1)].tolist())

    def with_centres(self, old: Components, centres: Floats, kept: dict[int, int]) -> Parameters:
        """A cluster of weight 0 starts afresh, or it could never take a row."""
        alive = {j: origin for j, origin in kept.items() if old.weights[origin] > 0}
        new: Any = super().with_centres(old, centres, alive)
        return replace(new, weights=new.weights / new.weights.sum())  # type: ignore[no-any-return]

    @classmethod
    def slack(cls, settings: Settings, rows: int) -> float:
        return float(100 * settings.tolerance * rows)

    def future_key(self, now: Snapshot) -> bytes | None:
        """The stop rule looks back at earlier steps, so only equal starts have equal futures."""
        arrays = vars(now.parameters).values()
        return b"".join(array.tobytes() for array in arrays) if now.position == 1 else None

    def facts(self, now: Snapshot) -> dict[str, Any]:
        return {"weights": now.parameters.weights}

    def is_soft(self, now: Snapshot) -> bool:
        return now.assigned_by is not None

    def share_out(self, now: Snapshot, take: Callable[[slice, Floats], object]) -> None:
        if self.tuned:
            self.tuned.responsibilities(*_spelled_out(now.assigned_by), take)
        else:
            take(slice(0, len(self.data)), self.e_step(now.assigned_by, self.data.x))

    def changes(self, count: int) -> str:
        return ngettext(
            "{count:,} changed its likeliest cluster.",
            "{count:,} changed their likeliest cluster.",
            count,
        ).format(count=count)

    def convergence(self) -> str:
        return _("Converged: {name} moved < {tolerance:g} per {row}.").format(
            name=_(self.objective_name).lower(),
            tolerance=self.settings.tolerance,
            **self.data.nouns,
        )

    def explain_costs(self, now: Snapshot, x: Floats, shown: list[int]) -> Explanation:
        logs, shares = (
            find(now.parameters, x[None])[0] for find in (self.log_densities, self.e_step)
        )
        return explain_shares(now.parameters.weights, logs, shares, shown)

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        return explain_mean(self, now, cluster)

    def worksheet_columns(self) -> list[str]:
        return [_("Responsibility {number}")]

    def worksheet_cells(self, parameters: Components, x: Rows, digits: Digits) -> list[str]:
        return [f"{share:.4f}" for share in self.e_step(parameters, x)[0]]

    def new_centres(self, now: Snapshot) -> tuple[Floats, Floats]:
        return member_means(self, now)


def _notice(code: str, **values: object) -> Notice:
    return Notice(code, values, NOTICES[code])


def _spelled_out(parameters: Components) -> tuple[Floats, Floats, Floats | None]:
    return parameters.weights, parameters.centres, getattr(parameters, "covariances", None)


def _climb(steps: Sequence[Step]) -> list[float]:
    """The log-likelihoods of the last three E-steps. A hand edit begins a new climb."""
    found: list[float] = []
    for step in steps[-5:]:
        if step.phase in ("assign", "edit") and step.objective is not None:
            found = [*found, step.objective] if step.phase == "assign" else [step.objective]
    return found
