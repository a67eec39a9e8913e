"""DBSCAN: clusters are dense regions, and what lies between them is noise.

A row is *core* if at least `min_points` rows, itself included, lie within `eps` of it. A cluster
is all that can be reached from core row to core row. Its other rows are its *border*.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from centroidlab.algorithms.base.arrays import Flags, Floats, Ints
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.options import Number, Whole
from centroidlab.algorithms.base.problems import N_, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.cards import Card, Moment
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Table
from centroidlab.algorithms.core.marks import Discs, Links, Mark, Role, Roles
from centroidlab.algorithms.core.method import Method, register
from centroidlab.algorithms.core.steps import NOISE, Phase, Snapshot, Start, Step
from centroidlab.algorithms.data.distances import DISTANCE
from centroidlab.algorithms.data.sample import Sample
from centroidlab.algorithms.fast.neighbours import check_size, neighbours_of, some_rows
from centroidlab.algorithms.fast.waves import Waves, waves
from centroidlab.algorithms.working.density import Visit, reach_curve


def core_rows(distances: Floats, eps: float, min_points: int) -> Flags:
    """(n,) from the (n, n) distances."""
    return np.asarray((distances <= eps).sum(axis=1) >= min_points)


def visits(distances: Floats, eps: float, is_core: Flags) -> Iterator[tuple[int, Ints]]:
    """Each row as it is visited, and the (n,) labels after that visit."""
    labels = np.full(len(distances), NOISE)
    is_seen = np.zeros(len(distances), bool)
    for first in range(len(distances)):
        queue, cluster = deque([first]), labels.max() + 1
        while queue:
            row = queue.popleft()
            if is_seen[row]:
                continue
            is_seen[row] = True
            if is_core[row]:  # It takes the rows in its disc that no cluster has yet.
                taken = np.flatnonzero((distances[row] <= eps) & (labels == NOISE))
                labels[taken] = cluster
                queue.extend(taken.tolist())
            yield row, labels.copy()


def dbscan(distances: Floats, eps: float, min_points: int) -> Ints:
    """(n,) each row's cluster, or -1 for noise."""
    *_, (_last_row, labels) = visits(distances, eps, core_rows(distances, eps, min_points))
    return labels


SINGLE_ROWS = 60
"""Up to so many rows, a step visits one. With more, it visits a wave."""
MOST_ROWS = 1_000_000
EDGE = 1 + 1e-9
"""Rounding must not put a row on the edge outside it, as with 0.4 - 0.1 > 0.3."""


class Plan(NamedTuple):
    """A whole run in a few numbers for each row. Any step can be read off from it."""

    is_core: Flags
    labels: Ints
    """At the end."""
    visited: Ints
    """The position of the step that visits it."""
    joined: Ints
    """The position of the step that gives it its cluster."""


def plan_of_visits(distances: Floats, eps: float, is_core: Flags) -> Plan:
    rows, labellings = zip(*visits(distances, eps, is_core), strict=True)
    joined = 1 + (np.array(labellings) == NOISE).sum(axis=0)
    return Plan(is_core, labellings[-1], 1 + np.argsort(rows), joined)


def plan_of_waves(found: Waves) -> Plan:
    """The waves of each cluster in turn, and then a step for the noise.

    A step takes time for every row, so with very many rows it takes several waves at once.
    """
    is_core, labels, depths = found
    is_noise, most = labels == NOISE, max(4_000_000 // len(labels), 20)
    lengths = np.zeros(labels.max() + 2, int)  # The last is for the noise.
    np.maximum.at(lengths, labels, depths + 1)
    ends = lengths.cumsum()
    visited = (ends - lengths)[labels] + depths
    joined = visited - (depths > 0)
    is_last = np.ones(ends[-1], bool)
    if len(is_last) > most:  # The longest clusters still end with a step.
        is_last = np.arange(1, ends[-1] + 1) % -(-ends[-1] // most) == 0
        is_last[ends[np.argsort(-lengths, kind="stable")[: most // 4]] - 1] = True
        is_last[ends[-2:] - 1] = True
    positions = (1 + is_last.cumsum() - is_last).astype(np.int32)
    joined = np.where(is_noise, positions[-1] + 1, positions[joined])
    return Plan(is_core, labels.astype(np.int32), positions[visited], joined)


EPS = Number(
    "eps",
    N_("Radius (eps)"),
    N_("Rows this near, or nearer, are neighbours."),
    low=1e-150,
    high=1e150,
)
MIN_POINTS = Whole(
    "min_points",
    N_("Min. points"),
    N_("A row is core if at least so many rows, itself included, lie within eps."),
    5,
    high=1000,
)


@register("dbscan")
class Dbscan(Method):
    title = "DBSCAN"
    reads = ()
    takes_matrix = True
    ending = N_("Done")
    options = (EPS, MIN_POINTS, DISTANCE)
    phases: ClassVar = {
        "visit": Phase(N_("Visit a point"), "", assigns=True),
        "wave": Phase(N_("Visit a wave"), "", assigns=True),
        "noise": Phase(N_("Mark the noise"), "", assigns=True),
    }
    recipe = (
        Line("start", N_("Choose eps and the least number of points, m")),
        Line(
            "visit",
            N_("Visit the queue, or else a new point. A core point queues its neighbours"),
            r"|\{\, j : d(x_i, x_j) \leq \varepsilon \,\}| \geq m",
        ),
        Line("wave", N_("With many points, visit the whole queue at once")),
        Line("noise", N_("A point that no core point reaches is noise")),
        Line("stop", N_("Stop when every point has been visited")),
    )

    @classmethod
    def defaults(cls, data: Sample) -> dict[str, Any]:
        return {}

    @classmethod
    def check(cls, data: Sample, settings: Settings) -> None:
        check_size(data, settings.distance, MOST_ROWS)
        super().check(data, settings)

    @classmethod
    def completed(cls, data: Sample, settings: Settings) -> Settings:
        """Unless it is set, `eps` is 1.5 times the radius at which 90% of the rows are core.

        Large data has long, thin fringes, which that would break into tiny clusters. So `eps` is
        also large enough to make all but a dozen of the sampled rows core.
        """
        if settings.eps is not None:
            return settings
        search, _places = neighbours_of(data, settings.distance).distinct
        count = min(settings.min_points + 1, len(search))
        needed = search.nearest(some_rows(len(search), 5000), count)[0][:, -1]
        eps = float(f"{max(1.5 * np.percentile(needed, 90), np.sort(needed)[-13:][0]):.3g}")
        return settings.changed(eps=max(eps, EPS.low) if eps else 1)

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self.near, self.radius = neighbours_of(data, self.distance), settings.eps * EDGE
        self.is_single = len(data) <= SINGLE_ROWS and data.weights is None

    @cached_property
    def plan(self) -> Plan:
        if self.is_single:
            distances = self.near.every.distances(slice(None))
            is_core = core_rows(distances, self.radius, self.settings.min_points)
            return plan_of_visits(distances, self.radius, is_core)
        search, places = self.near.distinct
        is_core, labels, depths = waves(search, self.radius, self.settings.min_points)
        return plan_of_waves(Waves(is_core[places], labels[places], depths[places]))

    @cached_property
    def ends(self) -> Ints:
        """(k + 1,) the last step to visit each cluster's rows, and then the noise; 0 for none."""
        ends = np.zeros(self.plan.labels.max() + 2, self.plan.visited.dtype)
        np.maximum.at(ends, self.plan.labels, self.plan.visited)
        return ends

    @cached_property
    def last(self) -> int:
        return int(self.ends.max())

    # The steps

    def code(self) -> Code:
        return super().code() | {"visit": [core_rows, visits]}

    def first(self, start: Callable[[], Start]) -> Snapshot:
        _last = self.last  # This works out the plan, so that no later question has to wait.
        return Snapshot("start", ())

    def next(self, last: Snapshot) -> Snapshot:
        labels = np.where(self.plan.joined <= last.position + 1, self.plan.labels, NOISE)
        ids = tuple(range(labels.max() + 1))
        return Snapshot(self.phase_after(last.phase, last.position), ids, labels=labels)

    def phase_after(self, phase: str, position: int) -> str:
        if self.is_single:
            return "visit"
        return "noise" if 0 < self.ends[-1] <= position + 1 else "wave"

    def ends_stride(self, phase: str, position: int) -> bool:
        return position in self.ends[:-1] or position >= self.last

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        return now.position >= self.last

    def final_notices(self, steps: Sequence[Step], now: Snapshot) -> tuple[Notice, ...]:
        if now.position < self.last or len(now.ids) > 1:
            return ()
        if now.ids:
            text = N_("There is only one cluster. A smaller eps may split it.")
            return (Notice("one-cluster", {}, text),)
        text = N_("Every {row} is noise. Try a larger eps, or fewer points for a core.")
        return (Notice("no-cluster", {}, text),)

    def roles(self, position: int) -> Ints:
        """(n,) a `Role` for each row. Noise turns to border if a cluster reaches it later."""
        plan = self.plan
        roles = np.where(plan.joined <= position, Role.BORDER, Role.NOISE).astype(np.int8)
        roles[plan.is_core] = Role.CORE
        roles[plan.visited > position] = Role.WAITING
        return roles

    def facts(self, now: Snapshot) -> dict[str, Any]:
        return {"core": self.roles(now.position) == Role.CORE}

    # In pictures and words

    def visit(self, now: Snapshot) -> Visit:
        rows = np.flatnonzero(self.plan.visited == now.position)
        taken = np.flatnonzero(self.plan.joined == now.position)
        return Visit(self, now, self.near.every, self.radius, rows, taken, self.roles(now.position))

    def marks(self, now: Snapshot) -> list[Mark]:
        visit = self.visit(now)
        marks: list[Mark] = [Roles(visit.roles)] if now.position else []
        rows, note = visit.rows if now.position else np.array([0]), "" if now.position else "eps"
        if now.position == self.last and not self.is_single:
            return marks
        if len(rows) == 1 and now.position:
            near = visit.search.within(rows[0], self.radius)[:200]
            marks.append(Links(np.column_stack([np.full(len(near), rows[0]), near])))
            note = visit.verdict(rows[0])
        # Where the distances are given, or are angles, a disc on the plot would mislead.
        has_disc = self.data.distances is None and self.distance in ("euclidean", "manhattan")
        centres = self.data.x[rows[some_rows(len(rows), 150)]].astype(np.float64)
        return [*marks, Discs(centres, self.settings.eps * has_disc, note)]

    def cards(self, moment: Moment) -> list[Card]:
        title = _("The radius that each {row} needs").format(**self.data.nouns)
        return [Card("reach", title, lambda: reach_curve(self, self.near))]

    def sentence(self, steps: Sequence[Step], now: Snapshot) -> str:
        return self.visit(now).sentence()

    def convergence(self) -> str:
        return _("Finished: every {row} has been visited.").format(**self.data.nouns)

    def explain_row(self, now: Snapshot, row: int) -> Explanation:
        return self.visit(now).explain_row(row)

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        return self.visit(now).explain_cluster(cluster)

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        visit = self.visit(now)
        if not self.is_single:
            return (visit.counts(visit.rows),)
        so_far = np.argsort(self.plan.visited)[: now.position]
        return (visit.distances(), visit.counts(so_far)) if now.position else (visit.distances(),)
