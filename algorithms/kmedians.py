"""K-medians: K-means with Manhattan distance, and the median in place of the mean.

`x` is (n, d), a row for each point, and `centres` is (k, d), a row for each cluster.
"""

from typing import ClassVar

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints, Rows
from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.centroids import ASSIGN
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Picture, Sum, Table
from centroidlab.algorithms.core.method import register
from centroidlab.algorithms.core.steps import Phase, Snapshot
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.data.distances import manhattan
from centroidlab.algorithms.fast.choice import tuned_middles
from centroidlab.algorithms.nearest import NearestMethod
from centroidlab.algorithms.working.digits import Digits
from centroidlab.algorithms.working.means import SHOWN_COLUMNS
from centroidlab.algorithms.working.measures import significant


def assign(x: Rows, centres: Floats) -> Ints:
    """(n,) each point's nearest centre. On a tie, the first."""
    return np.asarray(manhattan(x, centres).argmin(axis=1))


def update(x: Rows, labels: Ints, centres: Floats) -> Floats:
    """(k, d) the median of each cluster's points. An empty cluster stays where it is."""
    medians = np.array(centres, dtype=float)
    for j in np.unique(labels):
        medians[j] = middle_values(x[labels == j]).mean(axis=0)
    return medians


def middle_values(x: Rows, counts: Ints | None = None) -> Floats:
    """(2, d) each column's two middle values. The median lies halfway between them.

    For an odd number of points they are the same. `counts` says how often each point occurs.
    """
    if counts is None:
        return np.sort(x, axis=0)[[(len(x) - 1) // 2, len(x) // 2]].astype(float)
    order = np.argsort(x, axis=0)
    so_far, n = counts[order].cumsum(axis=0), int(counts.sum())
    places = np.array([(so_far <= middle).sum(axis=0) for middle in ((n - 1) // 2, n // 2)])
    return np.take_along_axis(x, np.take_along_axis(order, places, 0), 0).astype(float)


MOST_LISTED = 8
"""Up to this many members, the working lists their values."""


@register("kmedians")
class KMedians(NearestMethod):
    title = N_("K-medians")
    phases: ClassVar = {
        "assign": ASSIGN,
        "update": Phase(
            N_("Move centroids"),
            N_("Each centroid moved to the median of its {rows}, column by column."),
        ),
    }
    recipe = (
        Line("start", N_("Choose k centroids"), r"\mu_1, \ldots, \mu_k"),
        Line(
            "assign",
            N_("Give each point to its nearest centroid, by Manhattan distance"),
            r"c_i = \underset{j}{\mathrm{argmin}}\; \sum_t |x_{it} - \mu_{jt}|",
        ),
        Line("stop", N_("Stop if no point changed cluster")),
        Line(
            "update",
            N_("Move each centroid to the median of its points in each column, and repeat"),
            r"\mu_{jt} = \underset{i:\, c_i = j}{\mathrm{median}}\; x_{it}",
        ),
    )

    @classmethod
    def distance_in(cls, settings: Settings) -> str:
        return "manhattan"

    def code(self) -> Code:
        return super().code() | {"update": [update, middle_values]}

    def moved(self, now: Snapshot) -> Floats:
        data, labels, old = self.data, now.work.labels, now.parameters.centres
        if data.weights is None and len(data.chunks()) == 1:
            return update(data.x, labels, old)

        def median(cluster: int) -> Floats:  # The same, with a thread for each cluster
            members = np.flatnonzero(labels == cluster)
            return np.asarray(self._middles(members).mean(axis=0) if len(members) else old[cluster])

        return np.array(list(in_order(median, range(len(old)))))

    def _middles(self, members: Ints) -> Floats:
        data = self.data
        counts = None if data.weights is None else data.weights[members]
        if tuned := tuned_middles(data, self.settings.k or 1):
            return tuned(data.x, members, counts)
        return middle_values(data.x[members], counts)

    # In words

    def explain_cluster(self, now: Snapshot, cluster: int) -> Explanation:
        data, members = self.data, np.flatnonzero(now.labels == cluster)
        if not len(members):
            return Explanation(_("It has no members at this step."))
        middles = self._middles(members)
        median, own = middles.mean(axis=0), data.own_units(middles)
        how = _("The median of its {rows} ({count:,}), column by column")
        how = how.format(count=self._count(members), **data.nouns)
        footnote = _("The next step moves it there.") if now.phase in ("assign", "edit") else ""
        if data.image_shape:
            pictures = [Picture(data.row_name(i), data.own_units(data.x[i])) for i in members[:3]]
            pictures.append(Picture(_("Median"), own.mean(axis=0)))
            return Explanation(how, (), tuple(pictures), footnote, median)
        values, lines = data.own_units(data.x[members[: MOST_LISTED + 1]]), []
        for t, name in enumerate(data.columns[:SHOWN_COLUMNS]):
            working = self._working(members, values[:, t], own[:, t])
            result = significant(own[:, t].mean(), 10)
            lines.append(Sum(cluster, f"{without_unit(name)}: {working}", result))
        return Explanation(how, tuple(lines), (), footnote, median)

    def _count(self, members: Ints) -> int:
        return len(members) if self.data.weights is None else int(self.data.weights[members].sum())

    def _working(self, members: Ints, values: Floats, middles: Floats) -> str:
        """Such as `1, 2, 5, 7 → (2 + 5) / 2`. `values` need only be whole if they are few."""
        count, (low, high) = self._count(members), (significant(each, 10) for each in middles)
        if count == len(members) <= MOST_LISTED:
            listed = ", ".join(significant(value, 10) for value in np.sort(values))
        elif count % 2:
            listed = _("no. {place:,} in order").format(place=count // 2 + 1)
        else:
            listed = _("nos. {place:,} and {next:,} in order").format(
                place=count // 2, next=count // 2 + 1
            )
        halfway = f" → ({low} + {high}) / 2".replace("+ -", "− ")
        return listed if count % 2 else listed + halfway

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        """After the usual two tables, how each median is found."""
        data, columns = self.data, Digits(self.data).columns
        if now.phase == "start" or not columns:
            return super().worksheet(now)
        lines = []
        for j, number in enumerate(now.ids):
            members = np.flatnonzero(now.labels == j)
            values = data.x[members[: MOST_LISTED + 1]]
            for t, middles in enumerate(self._middles(members).T if len(members) else ()):
                working = self._working(members, values[:, t], middles)
                lines.append([str(number), columns[t], working, significant(middles.mean(), 10)])
        header = [_("Centroid"), _("Column"), _("Values in order"), _("Median")]
        return *super().worksheet(now), Table(_("Medians"), header, len(lines), lines.__getitem__)
