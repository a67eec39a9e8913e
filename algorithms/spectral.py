"""Spectral clustering, as Ng, Jordan and Weiss give it: K-means on the eigenvectors of a graph.

`graph` is (n, n), with 1 where two rows are joined and 0 elsewhere.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Flags, Floats, Ints
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.base.options import Whole
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.cards import Card, Choose, Graph, Moment, Trace
from centroidlab.algorithms.core.forms import Code, Explanation, Line, Table
from centroidlab.algorithms.core.marks import Embedding, Links, Mark
from centroidlab.algorithms.core.method import Method, register
from centroidlab.algorithms.core.steps import Phase, Snapshot, Start, Step
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.distances import DISTANCE
from centroidlab.algorithms.data.sample import Sample, select
from centroidlab.algorithms.fast.eigen import sparse_smallest
from centroidlab.algorithms.fast.neighbours import check_size, neighbours_of
from centroidlab.algorithms.kmeans import KMeans, assign, update
from centroidlab.algorithms.starts import choose_start
from centroidlab.algorithms.working.density import listed, nearest_lines
from centroidlab.algorithms.working.digits import rounded


def neighbour_graph(nearest: Ints) -> Any:
    """From the (n, m) nearest others of each row. Two rows are joined if either lists the other."""
    from scipy.sparse import csr_array

    n, m = nearest.shape
    rows = np.arange(n, dtype=np.int32).repeat(m)
    lists = csr_array((np.ones(n * m), (rows, nearest.ravel().astype(np.int32))), shape=(n, n))
    return lists.maximum(lists.T)


def laplacian(graph: Floats) -> Floats:
    """The normalised one: I − D^(−1/2) W D^(−1/2), where D holds each row's number of links."""
    degrees = graph.sum(axis=1)
    return np.asarray(np.eye(len(graph)) - graph / np.sqrt(np.outer(degrees, degrees)))


def smallest(graph: Floats, count: int) -> tuple[Floats, Floats]:
    """The Laplacian's (count,) smallest eigenvalues, and their (n, count) eigenvectors."""
    values, vectors = np.linalg.eigh(laplacian(graph))
    return values[:count], vectors[:, :count]


def embed(vectors: Floats) -> Floats:
    """(n, k) each row of the first k eigenvectors, scaled to length 1."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1))


MOST_ROWS, MOST_CLUSTERS, MOST_LINKS = 200_000, 100, 5_000_000
DENSE_ROWS = 250
"""A piece of the graph with more rows goes to a sparse solver."""


class Spectrum(NamedTuple):
    values: Floats
    vectors: Floats
    pieces: int
    """How many parts of the graph have no link to the rest. Each gives one eigenvalue of 0."""


def spectrum_of(graph: Any, count: int) -> Spectrum:
    """Piece by piece, the largest first, since a solver may miss an eigenvalue that repeats."""
    from scipy.sparse.csgraph import connected_components

    pieces, piece_of = connected_components(graph, directed=False)
    degrees, found = graph.sum(axis=1), []
    for piece in np.argsort(-np.bincount(piece_of), kind="stable")[:count]:
        rows = np.flatnonzero(piece_of == piece)
        found.append((0.0, rows, np.sqrt(degrees[rows] / degrees[rows].sum())))
        if (wanted := count - pieces + 1) > 1:
            part = graph if pieces == 1 else graph[rows][:, rows]
            if len(rows) <= DENSE_ROWS:
                values, vectors = smallest(part.toarray(), wanted)
            else:
                values, vectors = sparse_smallest(part, wanted)
            found += [(value, rows, v) for value, v in zip(values[1:], vectors.T[1:], strict=True)]
    found = sorted(found, key=lambda each: each[0])[:count]
    vectors = np.zeros((len(degrees), len(found)))
    for j, (_value, rows, vector) in enumerate(found):
        # Either sign is right. Fixing one keeps the picture the same on every machine.
        vectors[rows, j] = vector * np.sign(vector[(abs(vector) > 1e-9).argmax()])
    return Spectrum(np.array([each[0] for each in found]), vectors, pieces)


NEIGHBOURS = Whole(
    "neighbours",
    N_("Neighbours"),
    N_("Each row is joined to so many of its nearest rows."),
    10,
    high=1000,
)


@register("spectral")
class Spectral(Method):
    """From the embedding on, a snapshot's `parameters` are a snapshot of the K-means there."""

    title = N_("Spectral")
    reads = ("k", "seed")
    options = (NEIGHBOURS, DISTANCE)
    phases: ClassVar = {
        "graph": Phase(N_("Join neighbours"), ""),
        "embed": Phase(N_("Embed"), ""),
        **KMeans.phases,
        "return": Phase(N_("Go back"), N_("The {rows} are back in place, with their clusters.")),
    }
    recipe = (
        Line("graph", N_("Join each point to its nearest neighbours"), r"W_{ij} \in \{0, 1\}"),
        Line(
            "embed",
            N_("Take the Laplacian's first k eigenvectors, and scale each row to length 1"),
            r"L = I - D^{-1/2}\, W D^{-1/2}",
        ),
        Line("assign", N_("Give each point to its nearest centroid")),
        Line("update", N_("Move each centroid to the mean of its points, and repeat")),
        Line("return", N_("Carry the clusters back to the data")),
    )
    _settled_at: int | None = None
    """The position of the assign that changed nothing, once the run has come so far."""

    @classmethod
    def check(cls, data: Sample, settings: Settings) -> None:
        most = MOST_ROWS if len(data.columns) <= 2 else 100_000
        check_size(data, settings.distance, min(most, MOST_LINKS // settings.neighbours))
        if len(data) < 2 or (settings.k or 1) > MOST_CLUSTERS:
            text = N_("Spectral clustering needs two rows or more, and k up to {most}.")
            raise InputError(text, most=MOST_CLUSTERS)
        super().check(data, settings)

    def __init__(self, data: Sample, settings: Settings) -> None:
        super().__init__(data, settings)
        self.near, self.k = neighbours_of(data, self.distance), settings.k or 1
        self.count = min(settings.neighbours, len(data) - 1)

    @cached_property
    def graph(self) -> Any:
        rows = np.arange(len(self.data))
        found = self.near.every.nearest(rows, self.count + 1)[1]
        is_self = found == rows[:, None]
        is_self[:, -1] |= ~is_self.any(axis=1)  # Equal rows can crowd a row out of its own list.
        return neighbour_graph(found[~is_self].reshape(len(rows), -1))

    @cached_property
    def spectrum(self) -> Spectrum:
        """The last one is kept, as runs with another seed or a near k can use it too."""
        key, known = (self.count, max(self.k + 2, 8)), self.near.known
        if (kept := known.get("spectrum")) is None or kept[0] != key:
            kept = known["spectrum"] = key, spectrum_of(self.graph, key[1])
        return Spectrum(*kept[1])

    @cached_property
    def kmeans(self) -> KMeans:
        """A photo's colours are embedded once each, and weigh as much as their pixels."""
        space = _as_sample(embed(self.spectrum.vectors[:, : self.k]), self.data)
        return KMeans(space, Settings(k=self.k, seed=self.settings.seed))

    # The steps

    def code(self) -> Code:
        embedding: list[Any] = [laplacian, smallest, embed]
        return {
            "embed": embedding,
            "graph": [neighbour_graph],
            "assign": [assign],
            "update": [update],
        }

    def first(self, start: Callable[[], Start]) -> Snapshot:
        return Snapshot("start", ())

    def next(self, last: Snapshot) -> Snapshot:
        if last.phase == "start":
            return Snapshot("graph", (), notices=self._graph_notices())
        if last.phase == "graph":
            inner = self.kmeans.first(lambda: choose_start(self.kmeans.data, self.kmeans.settings))
            return Snapshot("embed", inner.ids, inner)
        if last.work:  # `is_settled`, below: the last step was an assign that changed nothing.
            return replace(last, phase="return", notices=self._graph_notices())
        inner = self.kmeans.next(last.parameters)
        labels = inner.labels
        if is_settled := inner.phase == "assign" and bool(np.all(labels == last.labels)):
            self._settled_at = last.position + 1
        return Snapshot(inner.phase, inner.ids, inner, labels, None, inner.notices, work=is_settled)

    def _graph_notices(self) -> tuple[Notice, ...]:
        if self.count == len(self.data) - 1:
            text = N_("Every {row} is joined to every other, which hides any shape. "
                      "Try fewer neighbours.")  # fmt: skip
            return (Notice("all-joined", {}, text),)
        text = N_(
            "The graph is in {count:,} pieces, more than k. Try more neighbours, or a larger k."
        )
        pieces = self.spectrum.pieces
        return (Notice("pieces", {"count": pieces}, text),) if pieces > self.k > 1 else ()

    def phase_after(self, phase: str, position: int) -> str:
        if phase == "return" or position == self._settled_at:
            return "return"
        return "assign" if phase == "update" else super().phase_after(phase, position)

    def ends_stride(self, phase: str, position: int) -> bool:
        return phase != "update"

    def has_converged(self, steps: Sequence[Step], now: Snapshot) -> bool:
        return now.phase == "return"

    def facts(self, now: Snapshot) -> dict[str, Any]:
        if now.parameters is None:
            return {}
        return {"eigenvalues": self.spectrum.values, "embedding": self.kmeans.data.x}

    # In pictures and words

    @cached_property
    def links(self) -> Links:
        pairs = np.column_stack(self.graph.nonzero())
        return Links(pairs[pairs[:, 0] < pairs[:, 1]])

    @cached_property
    def is_piled(self) -> Flags:
        """(n,) whether a row shares its spot in the embedding with a whole piece of the graph."""
        if self.spectrum.pieces == 1 < self.k:
            return np.zeros(len(self.data), bool)
        spots = self.kmeans.data.x.round(9) + 0
        _, places, counts = np.unique(spots, axis=0, return_inverse=True, return_counts=True)
        return np.asarray(counts[places.ravel()] > self.count)

    @cached_property
    def drawn(self) -> Sample:
        """The embedding to look at. Rows that land on one spot are set a little apart."""
        x = np.pad(self.kmeans.data.x, [(0, 0), (0, self.k == 1)])
        spread = 0.05 * np.random.default_rng(0).normal(size=x.shape)
        return _as_sample(x + spread * self.is_piled[:, None], self.data)

    def marks(self, now: Snapshot) -> list[Mark]:
        if now.phase in ("start", "graph", "return"):
            return [] if now.phase == "start" else [self.links]
        centres = np.pad(now.parameters.parameters.centres, [(0, 0), (0, self.k == 1)])
        return [Embedding(self.drawn, centres)]

    def cards(self, moment: Moment) -> list[Card]:
        card = Card("eigenvalues", _("The smallest eigenvalues"), self._eigenvalues)
        return [card] if moment.now.position else []

    def _eigenvalues(self) -> Graph:
        values, k = self.spectrum.values, self.k
        points = np.column_stack([np.arange(1, len(values) + 1), values])
        traces = [
            Trace(points[k:], "dots", "muted"),
            Trace(points[:k], "dots", "link", _("the k that are used")),
        ]
        if k < len(values):
            corners = np.array([points[k - 1], [k + 1, values[k - 1]], points[k]])
            gap = _("the gap: {size}").format(size=numbers.number(values[k] - values[k - 1], 2))
            traces.insert(0, Trace(corners, "dashed", "ink", gap))
        top = float(values[-1]) or 1.0
        return Graph(
            traces,
            x_ticks=[(j, str(j)) for j in range(1, len(values) + 1)] if len(values) <= 14 else (),
            extent=(0.5, len(values) + 0.5, -0.08 * top, 1.08 * top),
            click=lambda x, _y: Choose({"k": min(max(round(x), 1), len(values))}, stay=True),
            hint=_("A wide gap after the first k suggests k clusters. Click to choose k."),
        )

    def sentence(self, steps: Sequence[Step], now: Snapshot) -> str:
        if now.phase == "graph":
            text = _("Each {row} is joined to its {count:,} nearest. Links: {links:,}. "
                     "Separate pieces: {pieces:,}.")  # fmt: skip
            sizes = {"links": self.graph.nnz // 2, "pieces": self.spectrum.pieces}
            return text.format(count=self.count, **sizes, **self.data.nouns)
        if now.phase != "embed":
            return super().sentence(steps, now)
        text = ngettext(
            "Each {row} moved to its place in the first eigenvector, where K-means starts.",
            "Each {row} moved to its place in the first {k} eigenvectors, where K-means starts.",
            self.k,
        )
        if self.is_piled.any():
            text += " " + _("A piece that lands on one spot is drawn a little spread out.")
        return text.format(k=self.k, **self.data.nouns)

    def convergence(self) -> str:
        return _("Converged: in the embedding, no {row} changed cluster.").format(**self.data.nouns)

    def explain_row(self, now: Snapshot, row: int) -> Explanation:
        if now.parameters is not None:
            found = self.kmeans.explain_row(now.parameters, row)
            return replace(found, footnote=f"{_('Values are in the embedding.')} {found.footnote}")
        lines = nearest_lines(self, now, self.near.every, row, min(self.count, 6))
        return Explanation(_("Its nearest neighbours"), tuple(lines))

    def worksheet(self, now: Snapshot) -> tuple[Table, ...]:
        graph, values = self.graph, self.spectrum.values
        vectors = self.spectrum.vectors[:, : self.k]

        def line(row: int) -> list[str]:
            joined = np.sort(graph.indices[graph.indptr[row] : graph.indptr[row + 1]])
            own = [rounded(value, 4) for value in vectors[row].round(12)]
            return [self.data.row_name(row), listed(self, joined), str(len(joined)), *own]

        names = [f"u{j + 1} (λ = {rounded(values[j], 4)})" for j in range(self.k)]
        table = Table(
            _("The graph"), [_("Row"), _("Joined to"), _("Degree"), *names], len(vectors), line
        )
        return (
            (table,) if now.parameters is None else (table, *self.kmeans.worksheet(now.parameters))
        )


def _as_sample(x: Floats, data: Sample) -> Sample:
    """The data's rows, with their names and weights, at other coordinates."""
    columns = tuple(f"u{j + 1}" for j in range(x.shape[1]))
    made = select(Dataset("embedding", x, columns, {}), Settings())
    dataset = replace(made.dataset, texts=data.dataset.texts, row_names=data.dataset.row_names)
    return replace(made, dataset=dataset, rows=data.rows, weights=data.weights)
