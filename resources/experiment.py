"""An Experiment is everything that the user has chosen. Widgets hold no other state."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from centroidlab.algorithms import Dataset, Edit, Run, Settings
from centroidlab.resources.reading import Pasted, ReadOptions

END = 10**9
"""A position past every run's last step."""


@dataclass(frozen=True)
class Focus:
    """What the inspector explains: a row, a centroid, or a cell of the cluster × class table."""

    row: int | None = None
    """An index into the sample."""
    cluster: int | None = None
    """A cluster's number."""
    true_class: int | None = None
    """With `cluster`, an index into the sample's classes."""


@dataclass(frozen=True)
class View:
    """How a run is shown. Changing any of this never restarts it."""

    tab: Literal["run", "compare", "restarts", "k", "pairs", "draw"] = "run"
    picture: Literal["", "scatter", "matrix", "tiles", "photo"] = ""
    """Empty for the data's own kind of picture."""
    across: str | int | None = None
    """A column's name, or a principal component's index. None leaves the choice to the data."""
    up: str | int | None = None
    colour: Literal["cluster", "class", "both"] = "cluster"
    show_classes: bool = True
    equal_scale: bool = True
    regions: bool = True
    trails: bool = True
    links: bool = False
    ellipses: bool = True
    contours: bool = False
    unsure: bool = False
    misassigned: bool = False
    disagreement: bool = False
    members: Literal["both", "typical", "odd", "random", "generated"] = "both"
    member_count: int | None = None
    """For each cluster. None shows as many as fit."""
    changes: bool = False
    """Tiles show what the last update changed."""
    more_scores: bool = False
    recipe: bool = False
    focus: Focus | None = None
    pick: int | None = None
    """While a start is watched, how many of its centres have been picked."""
    pane: int = 0
    """The compared run that the sidebar changes."""
    restarts: int = 200
    """Seeds for each kind of start."""
    k_max: int = 10
    silhouette_k: int | None = None
    paired: tuple[str, ...] | None = None
    """The columns of the Feature pairs tab."""


@dataclass(frozen=True)
class Rival:
    """A further run on the same data, in the Compare tab."""

    settings: Settings
    edits: tuple[Edit, ...] = ()


@dataclass(frozen=True)
class Origin:
    """Where the user's data came from, and how it was read. It is never saved."""

    source: Path | Pasted
    options: ReadOptions = field(default_factory=ReadOptions)


@dataclass(frozen=True)
class Experiment:
    dataset: Dataset
    settings: Settings
    source: str = ""
    """The data's built-in name. Empty for the user's own."""
    replay: str = ""
    """The replay's name, for as long as its data and method stand."""
    start_is_chosen: bool = False
    """The user picked the start, so choosing a method leaves it alone."""
    edits: tuple[Edit, ...] = ()
    rivals: tuple[Rival, ...] = ()
    position: int = 0
    view: View = field(default_factory=View)
    drawing: tuple[tuple[float, float, int], ...] = ()
    """The points on the drawing board: x and y from 0 to 10, and a class."""
    notes: str = ""
    origin: Origin | None = None

    def run(self) -> Run:
        return Run(self.dataset, self.settings, edits=self.edits)

    def at(self, position: int) -> Self:
        return replace(self, position=position)

    def viewed(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))
