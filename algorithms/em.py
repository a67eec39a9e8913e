"""EM for any mixture. A family, such as the Gaussians, adds its density and its M-step.

The E-step is `normalise(log_joint(...))`, and `centroids.py` takes it in turns with the M-step
until `has_settled`. `gaussian.py`, `bernoulli.py` and `binomial.py` each write both steps out.

Probabilities are kept as logarithms, because a product of many of them would round to 0.
"""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Edit, Settings
from centroidlab.algorithms.centroids import Assignment, CentroidMethod, Parameters, Update
from centroidlab.algorithms.core.cards import Card, Moment
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Table
from centroidlab.algorithms.core.marks import Mark
from centroidlab.algorithms.core.mixture_options import TOLERANCE, given_weights
from centroidlab.algorithms.core.steps import Phase, Snapshot, Start, Step
from centroidlab.algorithms.core.totals import Totals
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.mixtures import Sweeper, sweep_all
from centroidlab.algorithms.working.e_step import e_step_table
from centroidlab.algorithms.working.m_step import explain_component, m_step_table
from centroidlab.algorithms.working.mixture_cards import count_marks, mixture_cards
from centroidlab.algorithms.working.mixture_notices import notice, twins
from centroidlab.algorithms.working.rewording import reworded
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


def harden(logs: Floats) -> Floats:
    """(n, k) hard EM's responsibilities: 1 for each row's likeliest cluster, and 0 for the rest."""
    is_best = np.arange(logs.shape[1]) == logs.argmax(axis=1)[:, None]
    return np.asarray(is_best & (logs > -np.inf), dtype=np.float64)


def lower_bounds(responsibilities: Floats, logs: Floats) -> Floats:
    """(n,) Σ r (log(weight × density) - log r) along each row, where a term with r = 0 is 0."""
    r = responsibilities
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(np.where(r > 0, r * (logs - np.log(r)), 0).sum(axis=1))


def has_settled(log_likelihoods: Sequence[float], tolerance: float) -> bool:
    """Aitken's rule: two small, shrinking gains, and little more to come if they shrink on so.

    A gain that is small but growing is a plateau, from which the run will climb again.
    """
    gains = np.abs(np.diff(log_likelihoods[-3:]))
    if not len(gains):
        return False
    # A gain this small is only rounding error, and so is such a difference between two gains.
    rounding = 1e-13 * abs(log_likelihoods[-1])
    if gains[-1] <= rounding:
        return True
    if len(gains) < 2 or not gains[1] + rounding < gains[0] < tolerance:
        return False
    ratio = gains[1] / gains[0]
    return bool(gains[1] * ratio / (1 - ratio) < tolerance)  # The sum of a geometric series.


E_STEP = Phase(
    N_("E-step"),
    N_("Each {row} was shared among the clusters by how well they explain it."),
    assigns=True,
    keeps_objective=True,
)
STOP_LINE = Line("stop", N_("Stop if the log-likelihood has settled"))


@dataclass(frozen=True, eq=False)
class Components(Parameters):
    weights: Floats
    """(k,) they sum to 1."""


class Mixture(CentroidMethod):
    family = N_("Mixtures")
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
    edit_story = N_("The parameters were set by hand.")
    centre_symbol: ClassVar[str] = "μ"
    trials = 0
    """Where the centres are chances, the tosses that each value counts."""
    tuned: Sweeper | None = None
    """For large data, a quicker way to the same result."""

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self.hard: bool = settings.hard
        self.fixed: tuple[str, ...] = settings.fixed
        vars(self).update(reworded(self))  # Hard EM and fixed parameters need other words.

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

    def mean_log_densities(self, parameters: Any, totals: Totals) -> Floats | None:
        """(k,) up to a constant, over each cluster's share of the rows, if the totals tell it."""
        return None

    def counted_parameters(self, k: int) -> dict[str, int]:
        """How many free numbers are in the "weights", the "centres" and the "variances"."""
        return {}

    def costs(self, parameters: Components, x: Rows) -> Floats:
        return -log_joint(parameters.weights, self.log_densities(parameters, x))

    def shares(self, parameters: Components, x: Rows) -> Floats:
        """(m, k) the responsibilities, soft or hard."""
        return harden(-self.costs(parameters, x)) if self.hard else self.e_step(parameters, x)

    def code_of(self, densities: Any, e_step: Any, m_step: Any) -> Code:
        """A family's plain functions, with EM's own."""
        if self.hard:
            return super().code() | {"assign": [densities, harden], "update": [m_step]}
        return {"assign": [e_step, densities, normalise], "stop": [has_settled], "update": [m_step]}

    def log_likelihood(self, parameters: Components) -> float:
        """The log-likelihood of any parameters. It is -inf if they make a row impossible."""
        return self._summed(parameters, lambda x: log_sum_exp(-self.costs(parameters, x)))

    def lower_bound(self, assigned_by: Components, parameters: Components) -> float:
        """At any `parameters`, with the responsibilities that `assigned_by` gives."""
        return self._summed(
            parameters,
            lambda x: lower_bounds(self.shares(assigned_by, x), -self.costs(parameters, x)),
        )

    def _summed(self, parameters: Components, each: Callable[[Rows], Floats]) -> float:
        x, counts = self.data.x, self.data.weights
        chunks = self.data.chunks(max(parameters.centres.shape))
        values = np.concatenate(list(in_order(lambda rows: each(x[rows]), chunks)))
        return float(values.sum() if counts is None else values @ counts)

    # The steps

    def first(self, start: Callable[[], Start]) -> Snapshot:
        now = super().first(start)
        given = self.settings.start_weights, self.settings.start_variances
        return replace(now, parameters=self.given(now.parameters, now.ids, *given))

    def given(self, parameters: Any, ids: Sequence[int], weights: Any, variances: Any) -> Any:
        """The parameters with any weights and variances that the user has set."""
        if weights is None:
            return parameters
        return replace(parameters, weights=given_weights(weights, len(ids)))

    def assign(self, parameters: Components) -> Assignment:
        """The E-step. While the responsibilities are at hand, it also takes the M-step's sums."""
        if self.tuned:
            return _assignment(*self.tuned.sweep(*_arrays(parameters), self.hard))
        x, counts = self.data.x, self.data.weights
        logs, shares = -self.costs(parameters, x), self.shares(parameters, x)
        labels = logs.argmax(axis=1).astype(LABEL)
        each = logs.max(axis=1) if self.hard else log_sum_exp(logs)
        impossible = int((each == -np.inf).sum())
        objective = (each if counts is None else each * counts)[each > -np.inf].sum()
        shares = shares if counts is None else shares * counts[:, None]
        with np.errstate(invalid="ignore"):  # An empty cluster's mean is 0 / 0.
            totals = shares.sum(axis=0), *self.m_step(shares)
        return _assignment(labels, objective, impossible, *totals)

    def assign_all(self, runs: Sequence[tuple[Any, Any]]) -> list[Assignment]:
        if not self.tuned:
            return super().assign_all(runs)
        sweeps = sweep_all([(method.tuned, *_arrays(now)) for method, now in runs], self.hard)
        return [_assignment(*sweep) for sweep in sweeps]

    @property
    def runs_at_once(self) -> int:
        return self.tuned.runs_at_once(self.settings.k or 1) if self.tuned else 1

    def update(self, now: Snapshot) -> Update:
        """The M-step, from the sums that `assign` took."""
        old, totals = now.parameters, now.work.totals
        sizes, means, spreads = totals.about(old.centres) if "centres" in self.fixed else totals
        filled = totals.filled
        weights = np.where(filled, sizes / self.data.total, 0)
        spreads = None if spreads is None else spreads[filled]
        fit = self.fitted(weights[filled], means[filled], spreads)
        if filled.all() and not self.fixed:
            return fit
        # What is fixed stays. So does an empty cluster, but for its weight, which is 0.
        arrays = {name: array.copy() for name, array in vars(old).items()}
        for name, array in vars(fit.parameters).items():
            if name.replace("covariances", "variances") not in self.fixed:
                arrays[name][filled] = array
        if "weights" not in self.fixed:
            arrays["weights"] = weights
        notices = [each.renumbered(np.flatnonzero(filled).tolist()) for each in fit.notices]
        if empty := tuple(np.flatnonzero(~filled).tolist()):
            code = "empty-held" if "weights" in self.fixed else "empty-weightless"
            notices.append(notice(code, clusters=empty))
        return Update(replace(old, **arrays), tuple(notices))

    def next(self, last: Snapshot) -> Snapshot:
        if last.phase in ("start", "update"):
            now = super().next(last)
            # After an E-step, the lower bound equals the log-likelihood.
            return replace(now, lower_bound=now.objective)
        old, found = last.parameters, last.work or self.assign(last.parameters)
        new, notices = self.update(replace(last, work=found))
        assert isinstance(new, Components)
        notices = tuple(each.renumbered(last.ids) for each in notices)
        bound = self._raised_bound(old, new, found)
        # The new parameters' log-likelihood is a by-product of the next E-step, so take that now.
        ahead = None if self.hard else self.assign(new)
        objective = ahead.objective if ahead else bound
        return Snapshot(
            "update", last.ids, new, found.labels, objective, notices, old, ahead, lower_bound=bound
        )

    @np.errstate(all="ignore")  # The values of empty clusters are not used.
    def _raised_bound(self, old: Components, new: Components, found: Assignment) -> float:
        """The bound after an M-step, from the totals and with no further pass over the rows."""
        totals, filled = found.totals, found.totals.filled
        before, after = (self.mean_log_densities(each, totals) for each in (old, new))
        if before is not None and after is not None:
            gains = np.log(new.weights) - np.log(old.weights) + after - before
            bound = found.objective + float(totals.sizes[filled] @ gains[filled])
            if abs(found.objective) < 1e4 * abs(bound) < np.inf:  # Few digits have cancelled.
                return bound
        return self.lower_bound(old, new)

    def edited(self, last: Snapshot, edit: Edit) -> Snapshot:
        now = super().edited(last, edit)
        if edit.weights or edit.variances:
            parameters = self.given(now.parameters, now.ids, edit.weights, edit.variances)
            now = self._assigned("edit", now.ids, parameters)
        return replace(now, lower_bound=now.objective)

    def partition_objective(self, parameters: Components, labels: Ints) -> None:
        return None

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        if self.hard:
            return now.phase == "assign" and steps[-2].phase == "update" and not steps[-1].changed
        tolerance = self.settings.tolerance * self.data.total
        return now.phase == "assign" and tolerance > 0 and has_settled(_climb(steps), tolerance)

    def final_notices(self, steps: Sequence[Step], now: Snapshot) -> tuple[Notice, ...]:
        found = [each for each in steps[-2].notices if each.code == "collapsed"]
        if alike := twins(self, now.parameters):
            found.append(notice("twins", clusters=alike).renumbered(now.ids))
        climb, tolerance = _climb(steps), self.settings.tolerance or TOLERANCE.default
        is_rising = not self.hard and len(climb) > 1 and climb[-1] > climb[-2]
        if is_rising and not has_settled(climb, tolerance * self.data.total):
            found.append(notice("climbing", gain=numbers.number(climb[-1] - climb[-2], 2)))
        return tuple(found)

    def with_centres(self, old: Components, centres: Floats, kept: dict[int, int]) -> Parameters:
        """A cluster of weight 0 starts afresh, or it could never take a row."""
        alive = {j: origin for j, origin in kept.items() if old.weights[origin] > 0}
        new: Any = super().with_centres(old, centres, alive)
        weights = new.weights.copy()
        # Fixed weights are never refitted, so weights that were equal are kept equal.
        if "weights" in self.fixed and alive:
            weights[[j not in alive for j in range(len(weights))]] = weights[list(alive)].mean()
        return replace(new, weights=weights / weights.sum())  # type: ignore[no-any-return]

    def free_parameters(self, k: int) -> int | None:
        counts = self.counted_parameters(k)
        return sum(n for name, n in counts.items() if name not in self.fixed) if counts else None

    @classmethod
    def slack(cls, settings: Settings, rows: int) -> float:
        return 0.0 if settings.hard else float(100 * settings.tolerance * rows)

    def future_key(self, now: Snapshot) -> bytes | None:
        """The stop rule looks back at earlier steps, so only equal starts have equal futures."""
        arrays = vars(now.parameters).values()
        return b"".join(array.tobytes() for array in arrays) if now.position == 1 else None

    def facts(self, now: Snapshot) -> dict[str, Any]:
        return {"weights": now.parameters.weights}

    def marks(self, now: Snapshot) -> Sequence[Mark]:
        return count_marks(self, now)

    def cards(self, moment: Moment) -> Sequence[Card]:
        return mixture_cards(self, moment)

    def is_soft(self, now: Snapshot) -> bool:
        return now.assigned_by is not None

    def share_out(self, now: Snapshot, take: Callable[[slice, Floats], object]) -> None:
        if self.tuned:
            self.tuned.responsibilities(*_arrays(now.assigned_by), take, self.hard)
        else:
            take(slice(0, len(self.data)), self.shares(now.assigned_by, self.data.x))

    def changes(self, count: int) -> str:
        return ngettext(
            "{count:,} changed its likeliest cluster.",
            "{count:,} changed their likeliest cluster.",
            count,
        ).format(count=count)

    def convergence(self) -> str:
        if self.hard:
            return super().convergence()
        return _("Converged: {name} moved < {tolerance:g} per {row}.").format(
            name=_(self.objective_name).lower(),
            tolerance=self.settings.tolerance,
            **self.data.nouns,
        )

    def explain_costs(self, now: Snapshot, x: Floats, shown: list[int]) -> Explanation:
        return explain_shares(self, now.parameters, x, shown)

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        return explain_component(self, now, cluster)

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        return e_step_table(self, now), m_step_table(self, now)


def _assignment(labels: Ints, objective: float, impossible: int, *totals: Any) -> Assignment:
    notices = (notice("impossible", count=impossible),) if impossible else ()
    return Assignment(labels, float(objective), notices, Totals(*totals))


def _arrays(parameters: Components) -> tuple[Floats, Floats, Floats | None]:
    return parameters.weights, parameters.centres, getattr(parameters, "covariances", None)


def _climb(steps: Sequence[Step]) -> list[float]:
    """The log-likelihoods of the last three E-steps. A hand edit begins a new climb."""
    found: list[float] = []
    for step in steps[-5:]:
        if step.phase in ("assign", "edit") and step.objective is not None:
            found = [*found, step.objective] if step.phase == "assign" else [step.objective]
    return found
