"""K-medoids, by PAM (Partitioning Around Medoids): each centre is one of the rows.

It needs distances alone. `to_medoids` is (k, n), from each medoid to every row, and `counts` is
(n,), how often each row occurs.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, ClassVar

import numpy as np

from centroidlab.algorithms.base import limits, numbers
from centroidlab.algorithms.base.arrays import LABEL, Floats, Ints
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import SHOWN_CLUSTERS, Assignment, Parameters, Update
from centroidlab.algorithms.core.cards import Card, Cell, Grid, Inspect, Moment
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Picture, Sum, Table
from centroidlab.algorithms.core.marks import Mark
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.steps import Phase, Snapshot, Step
from centroidlab.algorithms.data.distances import DISTANCE, Between, between_rows, distances_to
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.choice import tuned_swaps
from centroidlab.algorithms.fast.pairs import PairTable, table_of
from centroidlab.algorithms.nearest import NearestMethod
from centroidlab.algorithms.starts import row_named
from centroidlab.algorithms.working.digits import Digits
from centroidlab.algorithms.working.distances import distance_sums
from centroidlab.algorithms.working.measures import WORKINGS


def assign(to_medoids: Floats) -> Ints:
    """(n,) each row's nearest medoid. On a tie, the first."""
    return np.asarray(to_medoids.argmin(axis=0))


def total_distance(to_medoids: Floats, counts: Floats) -> float:
    return float(to_medoids.min(axis=0) @ counts)


def savings(to_candidates: Floats, to_medoids: Floats, counts: Floats) -> Floats:
    """(k, m) how much the total would fall if a medoid gave way to one of m candidate rows."""
    totals = []
    for j in range(len(to_medoids)):
        to_others = np.delete(to_medoids, j, axis=0).min(axis=0, initial=np.inf)
        totals.append(np.minimum(to_candidates, to_others) @ counts)
    return np.subtract(total_distance(to_medoids, counts), totals, dtype=np.float64)


def best_swap(saved: Floats, rounding: float = 0) -> tuple[int, int]:
    """The cluster and the row that save most. On a tie the lowest cluster, then the lowest row."""
    cluster, row = np.argwhere(saved >= saved.max() - rounding)[0]
    return int(cluster), int(row)


MOST_ROWS = 10_000
"""Every update looks at every pair of rows."""
ROUNDING = 1e-9
"""Savings that differ by less than this share of the total count as equal."""
SHOWN_SWAPS = 5
_ALL = slice(None)


@dataclass(frozen=True, eq=False)
class Medoids(Parameters):
    rows: Ints
    """(k,)"""
    swaps: Ints
    """(m, 2) the cluster and the row of each of the best few swaps from here, the best first."""
    saved: Floats
    """(m,) what each would save."""

    @property
    def can_improve(self) -> bool:
        return bool((self.saved > 0).any())


@register("kmedoids")
class KMedoids(NearestMethod):
    title = N_("K-medoids (PAM)")
    options = (DISTANCE,)
    takes_matrix = True
    centre_name = N_("Medoid {number}")
    phases: ClassVar = {
        "assign": Phase(
            N_("Assign"),
            N_("Each {row} joined its nearest medoid."),
            assigns=True,
            keeps_objective=True,
        ),
        "update": Phase(N_("Swap"), N_("No swap lowers the total distance.")),
    }

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self.counts = data.counts()
        self._known: dict[int, Floats] = {}
        is_given = data.distances is not None
        distance = "d(x_i, m_j)" if is_given else WORKINGS[self.distance].latex("m_j")
        self.recipe = (
            Line("start", N_("Choose k of the points as medoids"), r"m_1, \ldots, m_k"),
            Line(
                "assign",
                N_("Give each point to its nearest medoid, and add up the distances"),
                rf"T = \sum_i \underset{{j}}{{\mathrm{{min}}}}\; {distance}",
            ),
            Line("stop", N_("Stop if no swap of a medoid for another point lowers the total")),
            Line(
                "update",
                N_("Make the swap that lowers it most, and repeat"),
                r"(j, h) = \mathrm{argmin}\; T(m_j \leftarrow x_h)",
            ),
        )

    @classmethod
    def check(cls, data: Sample, settings: Settings) -> None:
        limits.check_rows(len(data), MOST_ROWS, bool(data.dataset.photo))
        super().check(data, settings)

    # The steps see the rows only through these distances, so a distance matrix will do.

    @cached_property
    def between(self) -> Between:
        return between_rows(self.data, self.distance)

    @cached_property
    def table(self) -> PairTable:
        """The distances between all the rows, a block at a time."""
        return table_of(self.data, self.distance)

    def from_rows(self, rows: Ints) -> Floats:
        """(k, n). A swap changes one medoid, so the distances from the others are used again."""
        known = dict(self._known)
        if new := [row for row in rows.tolist() if row not in known]:
            parts = in_order(partial(self.between, np.array(new)), self.data.chunks())
            known.update(zip(new, np.hstack(list(parts)), strict=True))
        self._known = known = {row: known[row] for row in rows.tolist()}
        return np.array(list(known.values()))

    # The steps

    def medoids_at(self, rows: Ints) -> Medoids:
        """Some rows as the medoids, with the best swaps from there."""
        to_medoids, table = self.from_rows(rows), self.table
        tuned = tuned_swaps(to_medoids, self.counts)

        def part(block: int) -> Floats:
            return tuned(table[block]) if tuned else savings(table[block], to_medoids, self.counts)

        saved = np.hstack(list(in_order(part, range(len(table)))))
        rounding = ROUNDING * total_distance(to_medoids, self.counts)
        saved[abs(saved) <= rounding] = 0
        saved[:, rows] = -np.inf
        swaps: list[tuple[int, int]] = []
        amounts = []
        while len(swaps) < SHOWN_SWAPS and saved.max() > -np.inf:
            swaps.append(best_swap(saved, rounding))
            amounts.append(saved[swaps[-1]])
            saved[swaps[-1]] = -np.inf
        centres = self.data.x[rows].astype(np.float64)
        return Medoids(centres, rows, np.array(swaps, int).reshape(-1, 2), np.array(amounts))

    def code(self) -> Code:
        return super().code() | {"assign": [assign, total_distance], "update": [savings, best_swap]}

    def assign(self, parameters: Any) -> Assignment:
        to_medoids = self.from_rows(parameters.rows)
        return Assignment(assign(to_medoids).astype(LABEL), total_distance(to_medoids, self.counts))

    def row_costs(self, parameters: Medoids, rows: slice) -> Floats:
        return self.between(parameters.rows, rows).T

    def update(self, now: Snapshot) -> Update:
        old = now.parameters
        if not old.can_improve:  # This can follow only a hand edit.
            return Update(old)
        rows, (cluster, row) = old.rows.copy(), old.swaps[0]
        rows[cluster] = row
        return Update(self.medoids_at(rows))

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        return now.phase == "assign" and not now.parameters.can_improve

    def future_key(self, now: Snapshot) -> bytes | None:
        return bytes(now.parameters.rows.tobytes())

    def initial(self, centres: Floats) -> Medoids:
        chosen = enumerate(self.settings.start_rows or ())
        named = {j: row_named(self.data, rows[0]) for j, rows in chosen if len(rows) == 1}
        return self._snapped(centres, named)

    def with_centres(self, old: Medoids, centres: Floats, kept: dict[int, int]) -> Medoids:
        unmoved = (j for j in kept if np.array_equal(centres[j], old.centres[kept[j]]))
        return self._snapped(centres, {j: int(old.rows[kept[j]]) for j in unmoved})

    def _snapped(self, centres: Floats, known: dict[int, int]) -> Medoids:
        """Each centre whose row is not known takes the nearest one that is not a medoid yet."""
        rows: dict[int, int] = {}
        for j, row in known.items():
            if row not in rows.values():
                rows[j] = row
        for j, centre in enumerate(centres):
            if j not in rows:
                gaps = distances_to(self.data, centre)
                gaps[list(rows.values())] = np.inf
                rows[j] = int(gaps.argmin())
        return self.medoids_at(np.array([rows[j] for j in range(len(centres))]))

    def check_centres(self, centres: Floats, ids: Sequence[int]) -> None:
        """Any centre is accepted, because it snaps to the nearest row."""

    def centre_rows(self, now: Snapshot) -> Ints:
        return np.asarray(now.parameters.rows)

    def facts(self, now: Snapshot) -> dict[str, Any]:
        """Numbered from 1, as `start_rows` takes them."""
        return {"medoids": self.data.rows[now.parameters.rows] + 1}

    # In words

    def sentence(self, steps: Sequence[Step], now: Snapshot) -> str:
        name, old = self.data.row_name, now.assigned_by
        if now.phase in ("start", "edit"):
            rows = now.parameters.rows
            names = ", ".join([*map(name, rows[:12]), *["…"] * (len(rows) > 12)])
            text = _("Each medoid is one of the {rows}: {names}.")
            if now.phase == "edit":
                text = _("The medoids were set by hand, on the nearest {rows}: {names}.")
            return text.format(names=names, **self.data.nouns)
        if now.phase == "assign" or not old.can_improve:
            return super().sentence(steps, now)
        cluster, row = old.swaps[0]
        swap = _("The best swap moved medoid {number} from {row} {old} to {row} {new}.").format(
            number=now.ids[cluster], old=name(old.rows[cluster]), new=name(row), **self.data.nouns
        )
        before = steps[now.position - 1].objective
        return f"{swap} {numbers.movement(_(self.objective_name), before, now.objective)}"

    def convergence(self) -> str:
        return _("Converged: no swap lowers the total distance.")

    def _swap_lines(self, now: Snapshot) -> list[tuple[int, int, list[str]]]:
        """Of the swaps that follow the labels of `now`: cluster, row, and out, in, total, saves."""
        medoids, name = now.assigned_by or now.parameters, self.data.row_name
        total = self.assign(medoids).objective
        saved, figures = medoids.saved.tolist(), np.array([total, *medoids.saved])
        # Enough decimals to show the least saving, or fewer if they give all the figures exactly.
        most = min(max(numbers.decimals_for(each, 2) for each in (total / 100, *saved)), 12)
        exact = (n for n in range(most) if np.allclose(figures.round(n), figures, 1e-12, 0))
        decimals = next(exact, most)
        lines = []
        for (cluster, row), amount in zip(medoids.swaps.tolist(), saved, strict=True):
            amount = round(amount, decimals) + 0.0  # So that it adds up as printed
            sums = [
                numbers.fixed(each, decimals) for each in (round(total, decimals) - amount, amount)
            ]
            lines.append((cluster, row, [name(medoids.rows[cluster]), name(row), *sums]))
        return lines

    def cards(self, moment: Moment) -> list[Card]:
        now = moment.now

        def grid() -> Grid:
            titles = ("", _("Out"), _("In"), _("New total"), _("Saves"))
            rows = [[Cell(title, "faint") for title in titles]]
            for place, (cluster, row, (old, new, *sums)) in enumerate(self._swap_lines(now)):
                is_taken = place == 0 and now.assigned_by.can_improve
                number = now.ids[cluster]
                rows.append([
                    Cell(str(number), "badge", cluster, click=Inspect(cluster=number)),
                    Cell(old[:12]),
                    Cell(new[:12], click=Inspect(row=row)),
                    Cell(sums[0]),
                    Cell(sums[1].replace("-", "−"), "marked" if is_taken else "plain"),
                ])  # fmt: skip
            return Grid(rows)

        was_made = now.phase == "update" and now.assigned_by.can_improve
        title = _("The best swaps: the first was made") if was_made else _("The best swaps")
        return [] if now.phase == "start" else [Card("swaps", title, grid, foretells=not was_made)]

    def marks(self, now: Snapshot) -> list[Mark]:
        return super().marks(now) if self.data.distances is None else []

    def explain_row(self, now: Snapshot, row: int) -> Explanation:
        if self.data.distances is None:
            return super().explain_row(now, row)
        costs, rows = self.row_costs(now.parameters, slice(row, row + 1))[0], now.parameters.rows
        ranking = np.argsort(costs, kind="stable").tolist()
        shown = sorted(ranking[:SHOWN_CLUSTERS])
        lines = distance_sums(costs, shown, lambda j, _decimals: self.data.row_name(rows[j]))
        lines = [line._replace(wins=line.cluster == ranking[0]) for line in lines]
        return Explanation(_("The given distance to each medoid"), tuple(lines))

    def rows_table(self, now: Snapshot, digits: Digits) -> Table:
        if self.data.distances is None:
            return super().rows_table(now, digits)
        costs = self.row_costs(now.assigned_by or now.parameters, _ALL)

        def line(row: int) -> list[str]:
            winner = now.ids[costs[row].argmin()]
            return [self.data.row_name(row), *digits.worked_out(costs[row]), str(winner)]

        names = [_("Distance to {number}").format(number=number) for number in now.ids]
        return Table(_("Rows"), [_("Row"), *names, _("Cluster")], len(costs), line)

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        data, row = self.data, int(now.parameters.rows[cluster])
        how = _("It is one of the {rows}: {name}").format(name=data.row_name(row), **data.nouns)
        pictures = (Picture(data.row_name(row), data.own_units(data.x[row])),)
        found = Explanation(how, pictures=pictures if data.image_shape else ())
        if now.phase not in ("assign", "edit"):
            return found
        members = np.flatnonzero(now.labels == cluster)
        distances = self.between(np.array([row]), members)[0] if len(members) else np.zeros(0)
        digits = Digits(data)
        (total,) = digits.worked_out([float(f"{distances @ self.counts[members]:.12g}")])
        working = _("The distances to its {rows} ({count:,}), added up").format(
            count=int(self.counts[members].sum()), **data.nouns
        )
        return replace(found, sums=(Sum(cluster, working, total),))

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        """Every row's distances, the medoids, and the best swaps from them."""
        data, medoids, digits = self.data, now.assigned_by or now.parameters, Digits(self.data)
        if data.distances is not None:  # Its columns serve only to draw the rows.
            digits.columns = ()
        to_medoids = self.from_rows(medoids.rows)
        labels, k = assign(to_medoids), len(now.ids)
        sizes = np.bincount(labels, self.counts, k)
        sums = np.bincount(labels, to_medoids.min(axis=0) * self.counts, k)

        def tidy(size: float, total: float) -> list[str]:
            return digits.worked_out([size, float(f"{total:.13g}")])  # Adding leaves stray bits.

        lines = [
            [str(number), data.row_name(row), *digits.own(data.x[row]), *tidy(*more)]
            for number, row, *more in zip(now.ids, medoids.rows, sizes, sums, strict=True)
        ]
        blank = [""] * (1 + len(digits.columns))
        lines.append([_("Total"), *blank, *tidy(sizes.sum(), sums.sum())])
        header = [_("Medoid"), _("Row"), *digits.columns, _("Members"), _("Sum of distances")]
        swaps = [[str(now.ids[cluster]), *cells] for cluster, _row, cells in self._swap_lines(now)]
        titles = [_("Medoid"), _("Out"), _("In"), _("New total"), _("Saves")]
        return (
            self.rows_table(now, digits),
            Table(_("Medoids"), header, len(lines), lines.__getitem__),
            Table(_("The best swaps"), titles, len(swaps), swaps.__getitem__),
        )
