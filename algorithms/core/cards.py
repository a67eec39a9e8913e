"""Cards: what a method shows beside its picture, as plain data. Texts are already translated."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.settings import Edit
from centroidlab.algorithms.core.steps import Snapshot, Step
from centroidlab.algorithms.data.tree import Tree


class Moment(NamedTuple):
    """The step that cards are wanted for."""

    now: Snapshot
    steps: Sequence[Step]
    """From the start up to `now`."""
    at: Callable[[int], Snapshot]
    """The snapshot at an earlier position."""
    row: int | None = None
    """The row that is being inspected."""
    cluster: int | None = None
    """The index of the cluster that is being inspected."""


class Choose(NamedTuple):
    """Asks for a new run with other settings."""

    settings: Mapping[str, Any]
    stay: bool = False
    """It is shown at the same step, or at its end if this run is at its end."""
    finish: bool = False
    """With `stay`, it is shown at its end in any case."""


class Inspect(NamedTuple):
    """Asks for the focus to go to a row, or to the cluster with this id."""

    row: int | None = None
    cluster: int | None = None


Request = Edit | Choose | Inspect


class Content:
    """What is on a card. `gui/views/cards/kinds.py` names the widget that draws each kind."""

    def words(self) -> str:
        """All that it says, for a screen reader."""
        raise NotImplementedError

    def formulas(self) -> Iterable[str]:
        """Its LaTeX, so that the worker can typeset it."""
        return ()

    def is_empty(self) -> bool:
        """Then its card is left out, as a table of clusters is before there are any."""
        return False


class Card(NamedTuple):
    name: str
    """Its widget's name, and what a view calls it. The same at every step."""
    title: str
    make: Callable[[], Content]
    """Called on the worker, and only if the card is not folded."""
    folded: bool = False
    """Until the user opens it."""
    under: bool = False
    """It stands under the picture, rather than beside it."""
    wide: bool = False
    """In presenter mode and on a slide, it takes half of the width."""
    foretells: bool = False
    """It gives the next step away, so a lesson hides it while a question is open."""
    short: str = ""
    """What the link that opens it says, if not the title."""


class Cell(NamedTuple):
    text: str = ""
    look: Literal["plain", "strong", "faint", "note", "marked", "badge", "maths"] = "plain"
    """A "badge" is its cluster's numbered disc, and the text of "maths" is LaTeX."""
    cluster: int | None = None
    """The index of the cluster whose colour it takes."""
    note: str = ""
    """In small type, under the text."""
    shares: Sequence[float] = ()
    """One for each cluster, drawn as a stacked bar in place of the text."""
    click: Request | None = None
    typed: Callable[[str], Request] | None = None
    """Makes it editable. It may refuse the text with an `InputError`."""
    about: tuple[int, ...] = ()
    """The indices of the clusters that light up, in every picture, when it is pointed at."""


@dataclass(frozen=True, eq=False)
class Grid(Content):
    """A small table, with its headings among its cells. All rows have the same length."""

    rows: Sequence[Sequence[Cell]]

    def words(self) -> str:
        def said(cell: Cell) -> str:
            text = cell.text.replace("\\", "") if cell.look == "maths" else cell.text
            return f"{text} ({cell.note})" if cell.note.strip() else text

        lines = (", ".join(filter(None, map(said, row))) for row in self.rows)
        return "; ".join(filter(None, lines))

    def formulas(self) -> Iterable[str]:
        return (cell.text for row in self.rows for cell in row if cell.look == "maths")

    def is_empty(self) -> bool:
        return not any(self.rows)


class Trace(NamedTuple):
    points: Floats
    """(m, 2)"""
    look: Literal["line", "thin", "dashed", "dots", "bars"] = "line"
    colour: Literal["ink", "link", "muted"] | int = "ink"
    """One of the theme's, or a cluster's index."""
    name: str = ""
    """For the key under the chart."""


class Level(NamedTuple):
    """A line across a chart, which can be dragged up and down."""

    value: float
    text: str
    dragged: Callable[[float], Request]


@dataclass(frozen=True, eq=False)
class Graph(Content):
    """A small chart."""

    traces: Sequence[Trace]
    x_title: str = ""
    y_title: str = ""
    x_ticks: Sequence[tuple[float, str]] = ()
    """In place of round numbers."""
    extent: tuple[float, float, float, float] | None = None
    """Left, right, bottom and top. None takes in all the points."""
    shading: Floats | None = None
    """(rows, columns) from 0 to 1, bottom row first: a surface that fills the extent."""
    click: Callable[[float, float], Request] | None = None
    hint: str = ""
    """What it shows, or what a click does. The tooltip, or with no traces, all that shows."""
    level: Level | None = None

    def words(self) -> str:
        names = (trace.name for trace in self.traces)
        return "; ".join(filter(None, (self.x_title, self.y_title, *names, self.hint)))

    def is_empty(self) -> bool:
        has_points = any(len(trace.points) for trace in self.traces)
        return bool(self.traces) and not has_points and self.extent is None


@dataclass(frozen=True, eq=False)
class Dial(Content):
    """A slider, over a sentence."""

    value: float | None
    """None puts it at the top."""
    ends: tuple[float, float]
    slid: Callable[[float], Request]
    text: str
    button: tuple[str, Request] | None = None

    def words(self) -> str:
        return self.text


@dataclass(frozen=True, eq=False)
class Dendrogram(Content):
    """A tree of merges, grown as far as k clusters."""

    tree: Tree
    k: int
    upcoming: int | None = None
    """The merge that is about to be made."""
    is_cut: bool = False
    """The rest of the tree shows too, over a cut that can be dragged to choose k."""

    def words(self) -> str:
        text = _("A tree of {rows:,} rows. Clusters: {k:,}. The last merge is at height {height}.")
        return text.format(rows=self.tree.n, k=self.k, height=f"{self.tree.heights[-self.k]:.4g}")


@dataclass(frozen=True, eq=False)
class Formulas(Content):
    lines: Sequence[str]
    """LaTeX"""
    spoken: str = ""
    """The same in plain text."""

    def words(self) -> str:
        return self.spoken or "; ".join(self.lines)

    def formulas(self) -> Iterable[str]:
        return self.lines

    def is_empty(self) -> bool:
        return not self.lines
