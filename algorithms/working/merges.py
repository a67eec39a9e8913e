"""A step of hierarchical clustering in words, marks and tables."""

from functools import cached_property
from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Ints
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.core.cards import Card, Cell, Dendrogram, Grid, Inspect
from centroidlab.algorithms.core.forms import Explanation, Picture, Sum, Table
from centroidlab.algorithms.core.marks import Hulls, Link, Mark
from centroidlab.algorithms.core.steps import Snapshot
from centroidlab.algorithms.data.tree import Tree
from centroidlab.algorithms.working.digits import rounded, written
from centroidlab.algorithms.working.linkages import LINKAGES, Linker

ON_CARD, ON_WORKSHEET = 8, 20
"""Up to so many clusters, the table of distances is whole."""
LONGEST_NAME = 14
SPELLED_ROWS = 26
"""Among more rows than this, a list of a cluster's own would mean little."""
QUICK = 300_000_000
"""In operations: what can be measured at a step without a wait."""


class Stage(NamedTuple):
    """How many clusters there are before and after an iteration."""

    before: int
    after: int

    def merges(self, tree: Tree) -> slice:
        return slice(tree.n - self.before, tree.n - self.after)


def _decimals_to_tell(distances: list[float]) -> int:
    """Enough to show which of these sorted distances is the least. If they tie, none are added."""
    first, *others = distances
    apart = (n for n in range(7) if others and rounded(first, n) != rounded(others[0], n))
    return next(apart, 0)


class Merging:
    def __init__(self, linker: Linker, tree: Tree, now: Snapshot) -> None:
        self.linker, self.tree, self.now, self.data = linker, tree, now, linker.data
        self.stage: Stage = now.parameters
        self.merges = range(tree.n)[self.stage.merges(tree)]
        self.k = self.stage.after if now.phase == "merge" else self.stage.before

    @cached_property
    def nodes(self) -> Ints:
        return self.tree.cut(self.k)

    @cached_property
    def pair(self) -> list[int]:
        """The two nodes that this iteration merges first, the one with the lowest row first."""
        nodes = self.tree.children[self.merges[0]].tolist() if self.merges else []
        return sorted(nodes, key=self._lowest_row)

    def _lowest_row(self, node: int) -> int:
        return int(self.tree.rows(node)[0])

    def _size(self, node: int) -> int:
        return int(self.linker.counts[self.tree.rows(node)].sum())

    def _height(self, merge: int) -> float:
        return float(self.tree.heights[self.tree.n + merge])

    def name(self, node: int) -> str:
        """Its rows' names, such as ABC or 2+4, or if that would be long, its number."""
        names = [self.data.row_name(row) for row in self.tree.rows(node)[: LONGEST_NAME + 1]]
        are_letters = all(len(name) == 1 and name.isalpha() for name in names)
        text = ("" if are_letters else "+").join(names)
        is_short = len(names) == 1 or (len(text) <= LONGEST_NAME and self.tree.n <= SPELLED_ROWS)
        return text if is_short else f"#{self.tree.numbers[node]}"

    def _called(self, node: int) -> str:
        """In a sentence."""
        values = {"name": self.name(node), "count": self._size(node), **self.data.nouns}
        is_numbered = values["name"] == f"#{self.tree.numbers[node]}"
        return (_("{name} ({count:,} {rows})") if is_numbered else "{name}").format(**values)

    def _is_quick(self, pairs: int) -> bool:
        return self.linker.uses_means or pairs * (len(self.data.columns) + 20) <= QUICK

    # In words

    def sentence(self) -> str:
        merges = self.merges
        if self.now.phase == "start":
            return _("Each {row} starts as a cluster of its own.").format(**self.data.nouns)
        if not merges:
            return _("There are k clusters already, so nothing merges.")
        a, b = map(self._called, self.pair)
        if self.now.phase == "find":
            text = _("{a} and {b} are the nearest two clusters, at {height}.")
            if self.tree.tied[merges[0]]:
                text = _("{a} and {b} tie with another pair as the nearest, at {height}.")
        elif len(merges) == 1:
            text = _("{a} and {b} merged at height {height}.")
        else:
            text = _(
                "The nearest two clusters merged, again and again, up to height {height}. "
                "{k:,} are left."
            )
        height = self._height(merges[0] if self.now.phase == "find" else merges[-1])
        return text.format(a=a, b=b, k=self.k, height=rounded(height, 0))

    @staticmethod
    def ending(k: int) -> str:
        text = ngettext("Done: {k:,} cluster is left.", "Done: {k:,} clusters are left.", k)
        return text.format(k=k)

    def explain_row(self, row: int) -> Explanation:
        """The merges that it has been through, the latest last."""
        tree, data = self.tree, self.data
        pictures = (Picture(_("Image"), data.own_units(data.x[row])),) if data.image_shape else ()
        place, made = tree.starts[row], np.arange(tree.n, 2 * tree.n - self.k)
        above = made[(tree.starts[made] <= place) & (place < (tree.starts + tree.sizes)[made])]
        if not len(above):
            return Explanation(_("It is still a cluster of its own."), pictures=pictures)
        cluster, sums = int(tree.numbers[above[-1]]), []
        for node in above[-5:]:
            left, right = tree.children[node - tree.n]
            other = left if place >= tree.starts[right] else right
            text = _("Merge {number:,}, with {name}").format(
                number=node - tree.n + 1, name=self._called(other)
            )
            sums.append(Sum(cluster, text, rounded(tree.heights[node], 0)))
        how = _("It is in cluster {number}.").format(number=cluster)
        return Explanation(how, tuple(sums), pictures, _("Its latest merges, with their heights."))

    def explain_cluster(self, cluster: int) -> Explanation:
        """Its distances to the nearest of the others."""
        tree, linker, node = self.tree, self.linker, int(self.nodes[cluster])
        how = f"{self.name(node)} · {_('Members')}: {self._size(node):,}"
        if self.k == 1 or not self._is_quick(int(tree.sizes[node]) * tree.n):
            return Explanation(how)
        others = [other for other in self.nodes.tolist() if other != node]
        nearest = sorted((linker.gap(tree, node, other).distance, other) for other in others)[:5]
        decimals, most = numbers.decimals_for(nearest[0][0] or 1, 3), nearest[-1][0] or 1
        sums = tuple(
            Sum(
                int(tree.numbers[other]),
                f"{self.name(other)}: {linker.working(tree, node, other, decimals)}",
                numbers.plain(distance, decimals),
                distance / most,
                wins=place == 0,
            )
            for place, (distance, other) in enumerate(nearest)
        )
        return Explanation(how, sums, footnote=_(LINKAGES[linker.linkage].meaning))

    # In pictures

    def marks(self) -> list[Mark]:
        if self.now.phase != "find" or not self.merges:
            return [Hulls()]
        linker, x = self.linker, self.data.x
        a, b = map(self.tree.rows, self.pair)
        text, pairs = rounded(self._height(self.merges[0]), 0), len(a) * len(b)
        if pairs == 1 or (linker.linkage == "average" and pairs <= 30):
            link = Link(x[np.array(list(product(a, b)))], text)
        elif linker.linkage in ("single", "complete") and self._is_quick(pairs):
            link = Link(x[np.array([linker.gap(self.tree, *self.pair).rows])], text)
        else:
            link = Link(np.array([[linker.centre(a), linker.centre(b)]]), text, joins_rows=False)
        return [Hulls(), link]

    def cards(self, is_done: bool) -> list[Card]:
        tree, linkage = self.tree, _(LINKAGES[self.linker.linkage].title)
        upcoming = self.merges[0] if self.now.phase == "find" and self.merges else None
        drawing = Dendrogram(tree, self.k, upcoming, is_done)
        title = _("Dendrogram · {linkage} linkage").format(linkage=linkage)
        cards = [Card("dendrogram", title, lambda: drawing, wide=True)]
        if len(self.now.ids) > 1:
            title = _("Distances between clusters")
            if self.k > ON_CARD:
                title = _("Distances: the next to merge, of {k:,}").format(k=self.k)
            is_slow = not self._is_quick(tree.n**2 // 2)
            cards.append(Card("distances", title, self._grid, folded=is_slow))
        return cards

    def _in_table(self, k: int, most: int) -> list[int]:
        """Of k clusters, all; or if they are too many, those that are about to merge."""
        nodes = self.tree.cut(k)
        if k > most:
            waiting = self.tree.children[self.tree.n - k :].ravel()
            nodes = waiting[waiting < 2 * self.tree.n - k][: ON_CARD - 2]
        return sorted(nodes.tolist(), key=self._lowest_row)

    def _grid(self) -> Grid:
        tree, nodes = self.tree, self._in_table(self.k, ON_CARD)
        newest = 2 * tree.n - self.k - 1 if self.now.phase == "merge" and self.merges else None

        gaps = {pair: self.linker.gap(tree, *pair).distance for pair in permutations(nodes, 2)}
        decimals = _decimals_to_tell(sorted(gaps.values())[::2])

        def heading(node: int) -> Cell:
            j = int(tree.numbers[node])
            name = self.name(node)[:LONGEST_NAME]
            return Cell(name, "strong", j, click=Inspect(cluster=j), about=(j,))

        def cell(a: int, b: int) -> Cell:
            text = rounded(gaps[a, b], decimals)
            found = Cell(text, "faint", about=(int(tree.numbers[a]), int(tree.numbers[b])))
            if self.now.phase == "find" and {a, b} == {*self.pair}:
                return found._replace(look="marked")
            return found._replace(look="strong") if newest in (a, b) else found

        rows = [[Cell(), *map(heading, nodes[:-1])]]
        for place, a in enumerate(nodes[1:], 1):
            blanks = [Cell()] * (len(nodes) - 1 - place)
            rows.append([heading(a), *(cell(a, b) for b in nodes[:place]), *blanks])
        return Grid(rows)

    # The worksheet

    def worksheet(self) -> tuple[Table, ...]:
        """The table that this iteration searches, its merges, and the new cluster's distances."""
        tree, linker = self.tree, self.linker
        nodes = self._in_table(self.stage.before, ON_WORKSHEET)
        lines = []
        for place, a in enumerate(nodes):
            cells = [  # The student may have typed the distance between two rows.
                (written if max(a, b) < tree.n else rounded)(linker.gap(tree, a, b).distance, 4)
                for b in nodes[:place]
            ]
            lines.append([self.name(a), *cells, "0", *[""] * (len(nodes) - place - 1)])
        title = _("Distances between clusters")
        corner = _("Cluster")
        if len(nodes) < self.stage.before:
            corner = _("{count} of {k:,} clusters").format(count=len(nodes), k=self.stage.before)
        tables = [Table(title, [corner, *map(self.name, nodes)], len(lines), lines.__getitem__)]
        if self.merges:
            tables.append(self._merges_table())
        if len(self.merges) == 1 and self.now.phase == "merge" and len(nodes) > 2:
            new = tree.n + self.merges[0]
            sums = [
                [self.name(node), linker.working(tree, new, node, 4), numbers.plain(gap, 4)]
                for node in nodes
                if node not in self.pair
                for gap in [linker.gap(tree, new, node).distance]
            ]
            header = [_("From {name} to").format(name=self.name(new)), _("Working"), _("Distance")]
            tables.append(Table(_("New distances"), header, len(sums), sums.__getitem__))
        return tuple(tables)

    def _merges_table(self) -> Table:
        is_ward = self.linker.linkage == "ward"

        def line(place: int) -> list[str]:
            merge, tree = self.merges[place], self.tree
            names = map(self.name, sorted(tree.children[merge], key=self._lowest_row))
            height, size = self._height(merge), self._size(tree.n + merge)
            rise = [rounded(height**2 / 2, 4)] * is_ward
            tie = _("yes") if tree.tied[merge] else ""
            shown = (written if size == 2 else rounded)(height, 4)
            return [str(merge + 1), *names, str(size), shown, *rise, tie]

        header = [_("Merge"), _("Cluster"), _("With"), _("Members"), _("Height")]
        header += [*[_("Rise in squared error")] * is_ward, _("Tie")]
        return Table(_("Merges"), header, len(self.merges), line)
