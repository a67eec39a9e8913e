"""The record in a .clab file, and how an older one is brought up to date. See `docs/saving.md`.

These classes are the format, and users' files depend on every key. To add a key, give it a default
that means what files without it meant. To follow a rename in the program, rename the attribute and
keep its key: `new: int = field(name="old")`. Any other change needs a new version and a migration.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Raw, Struct

from centroidlab.resources.experiment import board

VERSION = 2
LONGEST_TEXT = 1_000_000
"""Characters in the notes, or in a cell of text."""
LONGEST_NAME = 50_000
"""Characters in any other text, which the window may have to lay out. Excel allows 32,767."""

Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
Words = Annotated[str, Meta(max_length=LONGEST_NAME)]
Count = Annotated[int, Meta(ge=1)]
Table = tuple[tuple[float, ...], ...]
DrawnPoint = tuple[
    Annotated[float, Meta(ge=0, le=board.WIDTH)],
    Annotated[float, Meta(ge=0, le=board.HEIGHT)],
    Annotated[int, Meta(ge=0, lt=len(board.CLASSES))],
]
Drawing = Annotated[tuple[DrawnPoint, ...], Meta(max_length=board.MOST_POINTS)]
Options = dict[str, dict[str, Any]]
"""Under each method's name, its options as plain JSON values."""


class Notice(Struct):
    code: Words
    values: dict[str, Any]


class AsTyped(Struct):
    """How the source was written. Its cells are in the entries `cells-0`, `cells-1`, …"""

    separator: Words
    decimal: Words
    names: tuple[Words, ...]
    blocks: Annotated[int, Meta(ge=0)]


class Data(Struct):
    """The user's own data, but for its arrays."""

    name: Words
    rows: Count
    columns: Annotated[tuple[Words, ...], Meta(min_length=1)]
    dtype: Literal["|u1", "<f8"]
    texts: dict[Words, tuple[Text, ...]]
    header: tuple[Words, ...]
    clustered: tuple[Words, ...]
    label: Words | None
    row_names: Words | None
    has_weights: bool
    image_shape: tuple[Count, Count] | None
    photo_shape: tuple[Count, Count] | None
    has_alpha: bool
    notices: tuple[Notice, ...]
    as_typed: AsTyped | None = None
    has_distances: bool = False


class Settings(Struct):
    """Those that belong to no one method."""

    algorithm: Words = "kmeans"
    k: int | None = None
    start: Words = "kmeans++"
    start_centres: Table | None = None
    start_rows: tuple[tuple[int | Words, ...], ...] | None = None
    start_labels: tuple[int, ...] | None = None
    per_class: int | None = None
    seed: int = 0
    iterations: int | None = None
    scale: Words = "none"
    columns: tuple[int | Words, ...] | None = None
    label: int | Words | None = None
    classes: tuple[Words, ...] | None = None
    rows: int | Words | None = None
    sample: Words = "first"
    threshold: float | None = None
    data_seed: int | None = None
    complete: tuple[int | Words, ...] | None = None


class Edit(Struct):
    position: int
    centres: Table
    ids: tuple[int, ...]
    weights: tuple[float, ...] | None = None
    variances: Table | None = None


class Run(Struct):
    settings: Settings
    options: Options
    edits: tuple[Edit, ...] = ()


class Focus(Struct):
    row: int | None = None
    cluster: int | None = None
    true_class: int | None = None


class View(Struct):
    tab: Words = "run"
    picture: Words = ""
    across: Words | int | None = None
    up: Words | int | None = None
    colour: Words = "cluster"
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
    members: Words = "both"
    member_count: int | None = None
    changes: bool = False
    more_scores: bool = False
    recipe: bool = False
    code: bool = False
    focus: Focus | None = None
    pick: int | None = None
    pane: int = 0
    restarts: int = 200
    k_max: int = 10
    k_restarts: int = 5
    silhouette_k: int | None = None
    paired: tuple[Words, ...] | None = None
    methods_on: Words = ""
    notes: bool = False
    folded: tuple[Words, ...] = ()
    unfolded: tuple[Words, ...] = ()


class Header(Struct):
    format: Literal["centroidlab"]
    version: Count


class Record(Header):
    data: Words | Data
    """A built-in name, or the data itself."""
    runs: Annotated[tuple[Run, ...], Meta(min_length=1, max_length=4)]
    """The main run, then those compared with it."""
    replay: Words
    start_is_chosen: bool
    position: Annotated[int, Meta(ge=0, le=10**9)]
    view: View
    drawing: Drawing
    notes: Text


class _Run1(Struct):
    settings: dict[str, Raw]
    edits: Raw = Raw(b"[]")


class _Record1(_Run1, kw_only=True):
    rivals: Annotated[tuple[_Run1, ...], Meta(max_length=3)]


_OPTIONS_1 = {
    "kmeans": ("empty",),
    "gaussian": ("covariance", "tolerance", "floor"),
    "bernoulli": ("tolerance", "floor", "underflow", "divide_start"),
}


def _from_format_1(text: bytes) -> bytes:
    """Format 1 had the main run at the top, and every method's options among the settings."""
    old = msgspec.json.decode(text, type=_Record1)
    runs = []
    for run in (old, *old.rivals):
        options = {
            method: {name: value for name, value in run.settings.items() if name in names}
            for method, names in _OPTIONS_1.items()
        }
        runs.append({"settings": run.settings, "options": options, "edits": run.edits})
    return msgspec.json.encode(msgspec.json.decode(text, type=dict[str, Raw]) | {"runs": runs})


_MIGRATIONS = {1: _from_format_1}
"""Each takes a record of that version to the next. Keys that are left over are ignored."""


def read_record(text: bytes, version: int) -> Record:
    for older in range(version, VERSION):
        text = _MIGRATIONS[older](text)
    record = msgspec.json.decode(text, type=Record)
    if isinstance(data := record.data, Data):  # These cells are shown as names.
        for column in filter(None, (data.label, data.row_names)):
            msgspec.convert(data.texts.get(column, ()), tuple[Words, ...])
    return record
