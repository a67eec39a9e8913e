"""DBSCAN's working: a step in words and tables, and the curve on which `eps` is chosen."""

from dataclasses import dataclass

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Ints
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.core.cards import Choose, Graph, Level, Trace
from centroidlab.algorithms.core.forms import Explanation, Sum, Table
from centroidlab.algorithms.core.marks import ROLE_NAMES, Role
from centroidlab.algorithms.core.method import Method
from centroidlab.algorithms.core.steps import NOISE, Snapshot
from centroidlab.algorithms.fast.neighbours import Neighbours, Search, some_rows
from centroidlab.algorithms.working.digits import Digits, written

MOST_NAMES = 8


def listed(method: Method, rows: Ints) -> str:
    names = [method.data.row_name(row) for row in rows[:MOST_NAMES]]
    return ", ".join(names + ["…"] * (len(rows) > MOST_NAMES))


def nearest_lines(method: Method, now: Snapshot, search: Search, row: int, count: int) -> list[Sum]:
    """A row's nearest others, each with its distance and in its cluster's colour."""
    distances, found = search.nearest(np.array([row]), min(count + 1, len(search)))
    return [
        Sum(
            NOISE if now.labels is None else int(now.labels[other]),
            _("To {name}").format(name=method.data.row_name(other)),
            written(float(distance), 3),
        )
        for distance, other in zip(distances[0], found[0], strict=True)
        if other != row
    ][:count]


@dataclass(frozen=True, eq=False)
class Visit:
    """What one step did."""

    method: Method
    now: Snapshot
    search: Search
    radius: float
    rows: Ints
    """Those that it visited."""
    taken: Ints
    """Those that it gave a cluster."""
    roles: Ints

    def count(self, row: int) -> int:
        return int(self.search.weights[self.search.within(row, self.radius)].sum())

    def total(self, rows: Ints) -> int:
        return int(self.search.weights[rows].sum())

    def role(self, row: int) -> str:
        return _(ROLE_NAMES[Role(self.roles[row])])

    def verdict(self, row: int) -> str:
        count, least = self.count(row), self.method.settings.min_points
        return f"{count:,} {'≥' if count >= least else '<'} {least:,} · {self.role(row)}"

    def cluster(self, row: int) -> str:
        labels = self.now.labels
        return numbers.DASH if labels is None or labels[row] == NOISE else str(labels[row])

    def sentence(self) -> str:
        data, settings = self.method.data, self.method.settings
        values = data.nouns | {"eps": f"{settings.eps:.6g}", "least": settings.min_points}
        if self.now.phase == "start":
            text = _("Any {row} is core if {least:,} or more, itself included, lie within {eps}.")
            return text.format(**values)
        if self.now.phase == "noise":
            text = _("No core {row} reaches the rest, so they are noise: {count:,}.")
            return text.format(count=self.total(self.rows), **values)
        parts = self._one(int(self.rows[0])) if len(self.rows) == 1 else self._many()
        if self.now.labels is not None and self.cluster(self.rows[-1]) != numbers.DASH:
            queue = np.flatnonzero((self.roles == Role.WAITING) & (self.now.labels != NOISE))
            if not len(queue):
                parts.append(_("The queue is empty, so the cluster is whole."))
            elif self.now.phase == "visit":
                parts.append(_("Queue: {names}.").format(names=listed(self.method, queue)))
            else:
                parts.append(_("In the queue: {count:,}.").format(count=self.total(queue)))
        return " ".join(parts)

    def _one(self, row: int) -> list[str]:
        name, role = self.method.data.row_name(row), self.roles[row]
        if name.isdecimal():
            name = _("Point {name}").format(name=name)
        if role == Role.NOISE and (self.roles == Role.WAITING).any():
            text = _("{name} has only {count:,} within eps, so it is noise for now.")
        elif role == Role.NOISE:
            text = _("{name} has only {count:,} within eps, so it is noise.")
        elif role == Role.BORDER:
            text = _("{name} has only {count:,} within eps, so it is on cluster {number}'s border.")
        elif row in self.taken:
            text = _("{name} has {count:,} within eps, so it is core, and starts cluster {number}.")
        else:
            text = _(
                "{name} has {count:,} within eps, so it is core, and cluster {number} spreads."
            )
        parts = [text.format(name=name, count=self.count(row), number=self.cluster(row))]
        if len(saved := self.taken[self.roles[self.taken] == Role.BORDER]):
            text = _("No longer noise, but border: {names}.")
            parts += [text.format(names=listed(self.method, saved))] * (self.now.phase == "visit")
        return parts

    def _many(self) -> list[str]:
        core = self.total(self.rows[self.roles[self.rows] == Role.CORE])
        count = self.total(self.rows)
        text = ngettext(
            "Visited {count:,} {row}: {core:,} core, and {border:,} on a border.",
            "Visited {count:,} {rows}: {core:,} core, and {border:,} on a border.",
            count,
        )
        return [text.format(count=count, core=core, border=count - core, **self.method.data.nouns)]

    def explain_row(self, row: int) -> Explanation:
        settings = self.method.settings
        how = _("Within {eps}, itself included: {verdict}").format(
            eps=f"{settings.eps:.6g}", verdict=self.verdict(row)
        )
        lines = nearest_lines(self.method, self.now, self.search, row, min(settings.min_points, 6))
        inside = len(self.search.within(row, self.radius)) - 1
        sums = tuple(line._replace(wins=place < inside) for place, line in enumerate(lines))
        where = Method.explain_row(self.method, self.now, row).how
        return Explanation(how, sums, footnote=f"{_('Those in bold are within eps.')} {where}")

    def explain_cluster(self, cluster: int) -> Explanation:
        members = np.flatnonzero(self.now.labels == cluster)
        counts = {role: self.total(members[self.roles[members] == role]) for role in Role}
        sums = (Sum(cluster, _(ROLE_NAMES[role]), f"{n:,}") for role, n in counts.items() if n)
        return Explanation(f"{_('Members')}: {self.total(members):,}", tuple(sums))

    def distances(self) -> Table:
        """From the row that was visited, or at the start from the first, to every row."""
        data, digits = self.method.data, Digits(self.method.data)
        centre = int(self.rows[0]) if len(self.rows) else 0
        distances = self.search.distances(slice(centre, centre + 1))[0]
        columns = digits.columns if data.distances is None else ()

        def line(row: int) -> list[str]:
            own, inside = digits.own(data.x[row])[: len(columns)], distances[row] <= self.radius
            found = [*digits.worked_out([distances[row]]), _("yes") if inside else numbers.DASH]
            return [data.row_name(row), *own, *found, self.cluster(row)]

        to = _("Distance to {number}").format(number=data.row_name(centre))
        header = [_("Row"), *columns, to, _("Within eps"), _("Cluster")]
        return Table(_("Rows"), header, len(data), line)

    def counts(self, rows: Ints) -> Table:
        def line(place: int) -> list[str]:
            row = rows[place]
            near = np.sort(self.search.within(row, self.radius))
            found = [listed(self.method, near), str(self.total(near)), self.role(row)]
            return [self.method.data.row_name(row), *found, self.cluster(row)]

        header = [_("Row"), _("Within eps"), _("Count"), _("Verdict"), _("Cluster")]
        return Table(_("Visits"), header, len(rows), line)


def reach_curve(method: Method, near: Neighbours) -> Graph:
    """The sorted k-distance curve. The rows under the line of `eps` are the core ones."""
    eps, least, data = method.settings.eps, method.settings.min_points, method.data
    if ("reach", least) not in near.known:
        search, places = near.distinct
        near.known["reach", least] = np.sort(
            search.reach(places[some_rows(len(data), 1000)], least)
        )
    needed = near.known["reach", least]
    if np.isinf(needed).any():
        return Graph((), hint=_("There are fewer rows than a core needs."))
    points = np.column_stack([np.linspace(1, len(data), len(needed)), needed])
    traces = [Trace(points, "line" if len(data) > 30 else "thin")]
    if len(data) <= 30:
        is_core = needed <= eps * (1 + 1e-9)
        traces += [Trace(points[is_core], "dots", "link"), Trace(points[~is_core], "dots", "muted")]
    top = 1.15 * max(needed[-1], eps)

    def dragged(value: float) -> Choose:
        return Choose({"eps": float(f"{max(value, top / 500):.3g}")}, stay=True, finish=True)

    return Graph(
        traces,
        _("Sorted. Those under the line are core."),
        extent=(0, len(data) + 0.5, 0, top),
        x_ticks=[(x, str(x)) for x in range(1, len(data) + 1)] if len(data) <= 12 else (),
        level=Level(eps, f"eps = {eps:.6g}", dragged),
        hint=_("The radius that holds enough rows to be core. Drag the line to set eps."),
    )
