"""An Experiment is everything that the user has chosen. Widgets hold no other state."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Self

from centroidlab.algorithms import Dataset, Edit, Run, Settings
from centroidlab.algorithms.base.problems import check_whole
from centroidlab.resources.experiment.lesson import Progress, Question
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

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if value is not None:
                check_whole(name, value, 0, END)


@dataclass(frozen=True)
class View:
    """How a run is shown. Changing any of this never restarts it."""

    tab: Literal["run", "compare", "restarts", "k", "pairs", "methods", "draw"] = "run"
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
    code: bool = False
    """The algorithm card shows, with the Python that runs under each line."""
    focus: Focus | None = None
    pick: int | None = None
    """While a start is watched, how many of its centres have been picked."""
    pane: int = 0
    """The compared run that the sidebar changes."""
    restarts: int = 200
    """Seeds for each kind of start."""
    k_max: int = 10
    k_restarts: int = 5
    silhouette_k: int | None = None
    paired: tuple[str, ...] | None = None
    """The columns of the Feature pairs tab."""
    methods_on: Literal["", "shapes", "own"] = ""
    """What the Methods tab clusters. Empty for the user's own data if there is any."""
    notes: bool = False
    folded: tuple[str, ...] = ()
    """The names of the method's cards that the user has folded."""
    unfolded: tuple[str, ...] = ()
    """And of those that the user has opened."""

    def __post_init__(self) -> None:
        for name, (low, high) in _VIEW_RANGES.items():
            if (value := getattr(self, name)) is not None:
                check_whole(name, value, low, high)


_VIEW_RANGES = {
    "member_count": (0, 5000),
    "pick": (0, 1000),
    "pane": (0, 3),
    "restarts": (1, 5000),
    "k_max": (2, 100),
    "k_restarts": (1, 5000),
    "silhouette_k": (1, 100),
}


@dataclass(frozen=True)
class Rival:
    """A further run on the same data, in the Compare tab."""

    settings: Settings
    edits: tuple[Edit, ...] = ()


def is_saved_file(path: Path) -> bool:
    return path.suffix.lower() == ".clab"


@dataclass(frozen=True)
class Origin:
    """Where the user's data came from, and how it was read. It is never saved."""

    source: Path | Pasted
    options: ReadOptions = field(default_factory=ReadOptions)
    fingerprint: tuple[int, ...] = field(default=(), compare=False)
    """The checksums of a .clab file as it was read, so that Save can tell if it has changed since.
    """


@dataclass(frozen=True)
class StudentFile:
    """A Python file that the user has named. It is never saved, so no file can make code run."""

    path: Path
    methods: tuple[str, ...]
    """Those that it has functions for."""
    stamp: tuple[int, ...]
    """Another one makes the code run again."""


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
    lesson: Progress | None = None
    student: StudentFile | None = None
    """While it is set, Compare shows its run beside the main one, and the rivals wait."""
    document: object = field(default_factory=object, compare=False)
    """Shared by all that the user makes of one opened source. Save remembers its file by this."""
    only_copy: Hashable = field(default=None, compare=False)
    """Stands for data that no file holds, because it was typed, pasted or recovered."""
    drawn_from: Hashable = field(default=None, compare=False)
    """For drawn data, the drawing as it was when it was clustered."""
    given: frozenset[Hashable] = field(default=frozenset(), compare=False)
    """The starts and edits that came with the source, and so are not the user's work."""

    @property
    def saved_file(self) -> Path | None:
        """The .clab file that this was opened from. To a lesson, such a file is only data."""
        source = self.origin.source if self.origin and not self.lesson else None
        return source if isinstance(source, Path) and is_saved_file(source) else None

    @property
    def run_key(self) -> tuple[Dataset, Settings]:
        """A key that is equal for two experiments whose main runs have the same start."""
        return self.dataset, self.settings

    @property
    def open_question(self) -> Question | None:
        return self.lesson.open_question if self.lesson else None

    def run(self) -> Run:
        return Run(self.dataset, self.settings, edits=self.edits)

    def at(self, position: int) -> Self:
        return replace(self, position=position)

    def viewed(self, **changes: Any) -> Self:
        return replace(self, view=replace(self.view, **changes))
