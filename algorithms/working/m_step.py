"""A mixture's M-step written out: N, the weighted sums, and each new parameter."""

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.core.forms import Explanation, Sum, Table
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.working.digits import Digits, adding_up, is_round
from centroidlab.algorithms.working.means import explain_mean

MOST_EXPLAINED = 4
"""Columns that the inspector has room for."""


class Entry(NamedTuple):
    """One number among a cluster's parameters."""

    symbol: str
    columns: str
    before: str
    formula: str
    working: str
    after: str

    @property
    def name(self) -> str:
        return f"{self.symbol} ({self.columns})" if self.columns else self.symbol


class Working:
    """The M-step that a snapshot has just taken, or takes next. `method` is a mixture."""

    def __init__(self, method: Any, now: Snapshot, digits: int, own_units: bool = False) -> None:
        self._method, self._digits, data = method, digits, method.data
        self._old, self._is_start = now.assigned_by or now.parameters, now.phase == "start"
        is_ahead = now.work is None or now.phase == "update"  # Its work is for the next E-step.
        totals = (method.assign(self._old) if is_ahead else now.work).totals
        self.totals = totals.about(self._old.centres) if "centres" in method.fixed else totals
        self._unit: Floats = data.unit if own_units else np.ones_like(data.unit)
        self._offset: Floats = data.offset * own_units

    def entries(self, j: int, shown: int, with_pairs: bool = True) -> Iterator[Entry]:
        """For cluster j, in the first `shown` columns."""
        size, n = float(self.totals.sizes[j]), self._method.data.total
        total = numbers.DASH if self._is_start else numbers.plain(size, self._decimals(size))
        yield Entry("N", "", "", "Σ r", "", total)
        entry = Entry("π", "", f"{self._old.weights[j]:.{self._digits}g}", "N / n", "", "")
        yield self._finished(entry, "weights", size, n, self._decimals(size / n))
        yield from (self._centre(j, a) for a in range(shown))
        if self.totals.covariances is None:
            return
        if shown and self._is_round:
            column = int(self._method.varies.argmax())
            yield self._spread(j, column, column)._replace(columns="")
            return
        yield from (self._spread(j, a, a) for a in range(shown))
        if with_pairs and self.totals.covariances.ndim == 3:
            yield from (self._spread(j, a, b) for a, b in combinations(range(shown), 2))

    @cached_property
    def _is_round(self) -> bool:
        """Whether one variance stands for all columns. A given start or other units may not."""
        if self._method.settings.covariance != "spherical":
            return False
        variances = (self._old.covariances * self._unit**2)[:, self._method.varies]
        return bool((variances == variances[:, :1]).all())

    def _centre(self, j: int, a: int) -> Entry:
        method, size = self._method, float(self.totals.sizes[j])
        old, mean = (
            float(each[j, a] * self._unit[a] + self._offset[a])
            for each in (self._old.centres, self.totals.means)
        )
        low, high = method.data.extent
        span = 0.5 if method.trials else (high[a] - low[a]) * self._unit[a] or abs(old)
        decimals, tosses = self._decimals(span), max(method.trials, 1)
        formula = "Σ r x / N" if tosses == 1 else f"Σ r x / ({tosses} N)"
        before = f"{old + 0.0:.12g}" if is_round(old, 10) else numbers.plain(old, decimals)
        entry = Entry(method.centre_symbol, self._names(a), before, formula, "", "")
        entry = self._finished(entry, "centres", mean * size * tosses, size, decimals, tosses)
        least = (method.settings.floor or 0) if method.trials else -np.inf
        if entry.working and method.trials and not least <= mean <= 1 - least:
            limit = numbers.plain(least if mean < least else 1 - least, 12)
            working = f"{'max' if mean < least else 'min'}({entry.working}, {limit})"
            return entry._replace(working=working, after=limit)
        return entry

    def _spread(self, j: int, a: int, b: int) -> Entry:
        method, (sizes, _means, spreads) = self._method, self.totals
        shape, at = method.settings.covariance, (a, b) if spreads.ndim == 3 else (a,)
        unit, columns = self._unit[a] * self._unit[b], 1
        square = "(x − μ)²" if a == b else "(x − μ)(x′ − μ′)"
        formula, size, top = f"Σ r {square} / N", sizes[j], sizes[j] * spreads[j][at]
        if shape == "tied":  # The sum is over the clusters too.
            formula, size = f"ΣΣ r {square} / n", method.data.total
            top = np.nansum(sizes * spreads[:, a, b])
        elif shape == "spherical" and (columns := max(int(method.varies.sum()), 1)) > 1:
            formula, top = f"Σ r |x − μ|² / ({columns} N)", size * spreads[j][method.varies].sum()
        top *= unit * method.varies[a] * method.varies[b]
        floor, old = method.floors[a] * unit * (a == b), self._old.covariances[j][at] * unit
        formula += f" + {_('floor')}" * bool(floor)
        before = numbers.plain(old, self._decimals(old))
        entry = Entry("σ²" if a == b else "cov", self._names(a, b), before, formula, "", "")
        decimals = self._decimals(top / size / columns + floor) if sizes[j] > 0 else 0
        return self._finished(
            entry, "variances", top, size * (sizes[j] > 0), decimals, columns, floor
        )

    def _finished(
        self,
        entry: Entry,
        part: str,
        top: float,
        bottom: float,
        decimals: int,
        times: int = 1,
        floor: float = 0,
    ) -> Entry:
        """With `top / (times × bottom) + floor` in the fewest digits that give its result."""
        if part in self._method.fixed:
            return entry._replace(formula=_("held fixed"), after=entry.before)
        if self._is_start:
            return entry._replace(after=numbers.DASH)
        if not bottom > 1e-290:
            return entry._replace(formula=_("no share, so it stays"), after=entry.before)
        result = numbers.plain(top / bottom / times + floor, decimals)

        def attempt(more: int) -> tuple[str, str]:
            a = numbers.plain(top, max(self._decimals(top), decimals - len(f"{bottom:.0f}")) + more)
            b = numbers.plain(bottom, self._decimals(bottom) + more)
            c = numbers.plain(floor, numbers.decimals_for(floor, 2 + more))
            working = f"{a} / {b}" if times == 1 else f"{a} / ({times} × {b})"
            outcome = float(a) / float(b) / times + float(c)
            return working + f" + {c}" * bool(floor), numbers.plain(outcome, decimals)

        return entry._replace(working=adding_up(result, attempt, 0), after=result)

    def _decimals(self, value: float) -> int:
        return numbers.decimals_for(value, self._digits)

    def _names(self, *places: int) -> str:
        columns = self._method.data.columns
        names = (without_unit(columns[place]) for place in dict.fromkeys(places))
        return ", ".join(names) if len(columns) > 1 else ""


def m_step_table(method: Any, now: Snapshot) -> Table:
    working, shown = Working(method, now, digits=6), len(Digits(method.data).columns)
    entries = lru_cache(4)(lambda j: list(working.entries(j, shown)))
    each = len(entries(0))

    def line(place: int) -> Sequence[str]:
        entry = entries(place // each)[place % each]
        return [str(now.ids[place // each]), entry.name, *entry[2:]]

    header = [_("Cluster"), _("Parameter"), _("Before"), _("Formula"), _("Working"), _("After")]
    title = _("M-step, from the responsibilities r before they were rounded")
    return Table(title, header, each * len(now.ids), line)


def explain_component(method: Any, now: Snapshot, cluster: int) -> Explanation:
    """The same for the inspector, in the data's own units. Images are explained by pictures."""
    data = method.data
    if now.phase == "start" or (data.image_shape and "centres" not in method.fixed):
        return explain_mean(method, now, cluster)
    working, d = Working(method, now, digits=4, own_units=True), len(data.columns)
    entries = list(working.entries(cluster, min(d, MOST_EXPLAINED), with_pairs=d == 2))
    formulas = {e.symbol: f"{e.symbol} = {e.formula}" for e in entries if e.working}
    sums = [Sum(cluster, "N = Σ r", entries[0].after)]
    for entry in entries[1:]:
        text = f" = {entry.working}" if entry.working else f": {entry.formula}"
        sums.append(Sum(cluster, entry.name + text, entry.after))
    footnote = _("The next step sets these.") if now.phase != "update" else ""
    mean = working.totals.means[cluster] * max(method.trials, 1)
    is_headed = "centres" not in method.fixed and working.totals.sizes[cluster] > 1e-9
    return Explanation(
        "\n".join(
            [
                _("The M-step, where r is its share of each {row}").format(**data.nouns),
                *formulas.values(),
            ]
        ),
        tuple(sums),
        footnote=footnote,
        mean=mean if is_headed else None,
    )
