"""One round of EM: Gaussians on a line, or the two coins."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms import State, binomial, gaussian
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.numbers import plain
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.core.forms import Table
from centroidlab.algorithms.core.mixture_options import given_weights
from centroidlab.algorithms.working.mixtures import own_parameters
from centroidlab.resources.homework import kind
from centroidlab.resources.homework.kind import DECIMALS, Kind, Problem, Section, Span

SHARE_DECIMALS = 4
"""Of the responsibilities that students write, as in the worksheet."""
SUMS = {"weights": "N = Σ r", "centres": "Σ r x", "variances": "Σ r (x − μ)²"}
"""What each new parameter is worked out from."""


class MixtureKind(Kind):
    symbols: ClassVar[Mapping[str, str]]
    """Of the parameters, by the names that `fixed` has for them."""
    likelihood: ClassVar[str]
    advice = N_("Try another number of points (--rows), or leave the start unset.")

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__(given)
        # The run goes on past its first E-step. A run of any points refuses a bad start.
        self.settings = self.settings.changed(iterations=None)
        _run = Problem(np.arange(self.rows, dtype=float)[:, None] % 5, self.settings).run

    def is_fair(self, shares: Floats, m_step: Callable[[Floats], Iterable[Floats]]) -> bool:
        """Each cluster leads somewhere, some rows are well shared, and no call is close or sure."""
        leads = np.bincount(shares.argmax(axis=1), minlength=self.k)
        if leads.min() < (2 if self.k == 2 else 1) or (shares.max(axis=1) < 0.9).sum() < 2:
            return False
        if kind.lead(-shares) < 0.1:
            return False
        if kind.is_near_edge(shares, SHARE_DECIMALS) or shares.max() > 0.999:
            return False
        exact, by_hand = (
            np.concatenate([*m_step(r)], None) for r in (shares, shares.round(SHARE_DECIMALS))
        )
        agree = np.array_equal(exact.round(DECIMALS), by_hand.round(DECIMALS))
        return agree and not kind.is_near_edge(exact)

    def answer(self, problem: Problem) -> State:
        return problem.run.at(problem.run.reach(2))  # After the first M-step.

    def instructions(self) -> list[str]:
        held = [self.symbols[name] for name in self.settings.fixed or () if name in self.symbols]
        text = _(
            "Do one round of EM from the start given here. In the E-step, find each cluster's "
            "responsibility r for each point, to four decimals. In the M-step, find the new "
            "parameters, to two decimals."
        )
        exact = _("Round nothing else on the way: keep all the digits of your calculator.")
        return [text, exact, *[_("Hold {names} fixed.").format(names=", ".join(held))] * bool(held)]

    def given(self, problem: Problem) -> list[Table]:
        lines = [
            [str(j), *(plain(value, 6) for value in values)]
            for j, values in enumerate(self._parameters(problem.run.at(0)))
        ]
        start = kind.table("", [_("Cluster"), *self.symbols.values()], lines)
        return [*super().given(problem), start]

    def blanks(self) -> list[Table]:
        def each(name: str) -> list[str]:
            return [name.format(number=j) for j in range(self.k)]

        e_step = [_("Point"), *each(_(self.likelihood)), *each(_("× weight {number}")), _("Sum")]
        m_step = [_("Cluster")]
        for name, symbol in self.symbols.items():
            m_step += [SUMS[name], _("New {column}").format(column=symbol)]
        return [
            kind.blank(_("E-step"), [*e_step, *each(_("Responsibility {number}"))], self.names),
            kind.blank(_("M-step"), m_step, range(self.k)),
        ]

    def results(self, problem: Problem) -> list[Table]:
        found = self._parameters(self.answer(problem))
        lines = [[str(j), *kind.rounded(values)] for j, values in enumerate(found)]
        new = [_("New {column}").format(column=symbol) for symbol in self.symbols.values()]
        return [kind.table("", [_("Cluster"), *new], lines)]

    def working(self, problem: Problem) -> list[Section]:
        e_step, m_step = super().working(problem)[0].tables
        return [Section(_("E-step"), [e_step]), Section(m_step.title, [m_step])]

    def _parameters(self, state: State) -> Floats:
        """(k, symbols)"""
        method: Any = state.method
        found = own_parameters(method, state.snapshot)
        return np.column_stack([found[name].ravel() for name in self.symbols])


class GaussianKind(MixtureKind):
    algorithm = "gaussian"
    title = N_("One round of EM")
    spans: ClassVar = {"k": Span(2, 2, 3), "rows": Span(4, 6, 10), "iterations": Span(1, 1, 1)}
    options: ClassVar = dict.fromkeys(("start_weights", "start_variances", "fixed"))
    symbols: ClassVar = {"weights": "π", "centres": "μ", "variances": "σ²"}
    likelihood = N_("Density {number}")
    top = 20

    def attempt(self, random: np.random.Generator) -> Problem | None:
        k, settings = self.k, self.settings
        parts = 4 + np.diff([0, *np.sort(random.integers(0, 21 - 4 * k, k - 1)), 20 - 4 * k])
        weights = given_weights(settings.start_weights or parts.tolist(), k)  # Twentieths.
        variances = np.ravel(settings.start_variances or random.integers(6, 50 // k + 1, k)) * 1.0
        # Means about two standard deviations apart leave some points to be shared.
        deviation = np.sqrt(variances.mean())
        means = np.ceil(deviation * random.uniform(1.1, 2.3, k)).cumsum()
        means += np.round(self.top / 2 - means.mean() + random.uniform(-2, 2))
        # Each Gaussian in turn gives a point, and only the first of equal points is kept.
        drawn = (means + np.sqrt(variances) * random.uniform(-1.7, 1.7, (30, k))).round()
        values = list(dict.fromkeys(drawn[(drawn >= 0) & (drawn <= self.top)]))[: self.rows]
        if len(values) < self.rows or means[0] < 0 or means[-1] > self.top:
            return None
        x = np.sort(values)[:, None] + 0.0  # Rounding can give -0.

        def m_step(shares: Floats) -> tuple[Floats, ...]:
            new_weights, new_means, spreads = map(np.ravel, gaussian.m_step(x, shares))
            if "centres" in (settings.fixed or ()):  # The spread is then about the old means.
                spreads = spreads + (new_means - means) ** 2
            return new_weights, new_means, spreads

        shares = gaussian.e_step(x, weights, means[:, None], variances[:, None, None])
        if not self.is_fair(shares, m_step):
            return None
        start = {"start_weights": weights.tolist(), "start_variances": variances[:, None].tolist()}
        return Problem(x, settings.changed(start_centres=means[:, None], floor=0, **start))

    def essence(self, problem: Problem) -> Hashable:
        start = problem.settings
        shape = kind.shape_of(np.vstack([problem.points, start.start_centres or ()]))
        return shape, *sorted(zip(start.start_weights, start.start_variances, strict=True))

    def task(self, problem: Problem) -> list[str]:
        text = _(
            "These points come from a mixture of {k} Gaussians, each with a weight π, a mean μ and "
            "a variance σ²."
        )
        density = _(
            "The density at x is exp(−(x − μ)² / (2σ²)) / √(2 × 3.14159… × σ²). "
            "A new variance is taken about the new mean."
        )
        draw = _("On the grid, sketch each new Gaussian, times its weight.")
        return [text.format(k=self.k), density, *self.instructions(), draw]


class CoinsKind(MixtureKind):
    algorithm = "binomial"
    title = N_("Two coins")
    spans: ClassVar = {
        "k": Span(2, 2, 2),
        "rows": Span(4, 8, 10),
        "trials": Span(5, 10, 20),
        "iterations": Span(1, 1, 1),
    }
    options: ClassVar = dict.fromkeys(("start_weights", "fixed"))
    symbols: ClassVar = {"weights": "π", "centres": "p"}
    likelihood = N_("Probability {number}")

    def __init__(self, given: Mapping[str, Any]) -> None:
        super().__init__(given)
        self.top = self.settings.trials

    def attempt(self, random: np.random.Generator) -> Problem | None:
        x = random.integers(0, self.top + 1, (self.rows, 1)).astype(np.float64)
        chances = random.integers(15, 86, (2, 1)) / 100
        weights = given_weights(self.settings.start_weights or (1, 1), 2)
        if np.ptp(chances) < 0.1 or np.bincount(x[:, 0].astype(int)).max() > 3:
            return None
        shares = binomial.e_step(x, weights, chances, self.top)
        if not self.is_fair(shares, lambda shares: binomial.m_step(x, shares, self.top)):
            return None
        return Problem(x, self.settings.changed(start_centres=chances))

    def essence(self, problem: Problem) -> Hashable:
        """The middle is a landmark: a shift counts as new, but swapping heads and tails not."""
        expected = problem.run.at(0).scaled_centres
        return kind.shape_of(np.vstack([problem.points, expected, [[self.top / 2]]]))

    def task(self, problem: Problem) -> list[str]:
        text = _(
            "There are two coins, the clusters 0 and 1. Each is picked with a probability π, and "
            "lands heads with a probability p. For each point, one coin was picked and tossed "
            "{trials} times, and x counts the heads. Nobody noted which coin it was."
        )
        draw = _("On the grid, mark the number of heads that each coin now expects.")
        chance = _("The probability of x heads is C({trials}, x) × p^x × (1 − p)^({trials} − x).")
        return [
            *(each.format(trials=self.top) for each in (text, chance)),
            *self.instructions(),
            draw,
        ]
