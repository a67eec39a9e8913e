"""The data that comes with the program."""

import csv
import gzip
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import frozen
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.data.dataset import Dataset, Text
from centroidlab.algorithms.stepping.preparation import THRESHOLD
from centroidlab.resources.data.synthetic import synthetic
from centroidlab.resources.reading import read

DATA = Path(__file__).parent


@dataclass(frozen=True)
class Builtin:
    title: str
    summary: str
    credit: str
    read: Callable[[str], Dataset]
    in_window: Mapping[str, Any] = field(default_factory=dict)
    """The settings that the Data menu chooses with it."""


def _table(name: str, label: str | None = None, also: tuple[str, ...] = ()) -> Dataset:
    """Our own files are clean, so a launch need not wait for the reader of users' files.

    `also` names further columns of categories, which can be chosen as the label.
    """
    with (DATA / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    cells = dict(zip(header, np.array(rows).T, strict=True))
    texts = {n: Text.of(np.where(cells[n] == "NA", "", cells[n])) for n in (label, *also) if n}
    numbers = {n: np.where(cells[n] == "NA", "nan", cells[n]) for n in header if n not in texts}
    values = np.column_stack(list(numbers.values())).astype(np.float64)
    return Dataset(name, frozen(values), tuple(numbers), texts, label=label)


def _mnist(name: str) -> Dataset:
    def unpack(kind: str, header_bytes: int, into: memoryview) -> None:
        for part in ("train", "t10k"):
            with gzip.open(DATA / "mnist" / f"{part}-{kind}-ubyte.gz") as file:
                file.read(header_bytes)
                # Read in small pieces, so that the GUI thread gets to run between them.
                while count := file.readinto(into[: 2**20]):
                    into = into[count:]

    pixels, digits = np.empty(70_000 * 784, dtype=np.uint8), np.empty(70_000, dtype=np.int8)
    unpack("images-idx3", 16, pixels.data)
    unpack("labels-idx1", 8, digits.data)
    return Dataset(
        name,
        frozen(pixels.reshape(-1, 784)),
        tuple(f"pixel{i}" for i in range(784)),
        {"digit": Text(tuple("0123456789"), digits)},
        label="digit",
        image_shape=(28, 28),
        defaults=Settings(rows=600),
    )


def _photo(name: str) -> Dataset:
    return read(DATA / "photos" / f"{name}.png")


_PETALS = {"columns": ("petal length (cm)", "petal width (cm)"), "start": "partition"}
_IRIS_CREDIT = "Anderson and Fisher (1936); UCI doi:10.24432/C56C76; CC BY 4.0"
_DRAWN = {"start": "points"}

BUILTINS: dict[str, Builtin] = {
    "iris": Builtin(
        N_("Iris"),
        N_("150 flowers of three species, with four measurements"),
        _IRIS_CREDIT,
        partial(_table, label="species"),
        _PETALS,
    ),
    "iris-uci": Builtin(
        N_("Iris (UCI copy)"),
        N_("Iris with the two slips of the long-circulated UCI copy"),
        _IRIS_CREDIT,
        partial(_table, label="species"),
        _PETALS,
    ),
    "mnist": Builtin(
        N_("MNIST digits"),
        N_("70,000 handwritten digits of 28 × 28 pixels"),
        "LeCun, Cortes and Burges; CC BY-SA 3.0",
        _mnist,
        {"threshold": THRESHOLD, "start": "partition"},
    ),
    "faithful": Builtin(
        N_("Old Faithful"),
        N_("272 eruptions of a geyser, with their length and the wait before them"),
        "Azzalini and Bowman (1990), Härdle (1991); MIT",
        _table,
        {"k": 2, "scale": "standard", "start": "points"},
    ),
    "penguins": Builtin(
        N_("Palmer penguins"),
        N_("344 penguins of three species, with four measurements"),
        "Gorman, Palmer Station LTER; Horst, Hill and Gorman; CC0",
        partial(_table, label="species", also=("island", "sex", "year")),
        {"scale": "standard"},
    ),
    "wine": Builtin(
        N_("Wine"),
        N_("178 wines of three cultivars, with 13 measurements in very different units"),
        "Forina and others; UCI doi:10.24432/C5PC7J; CC BY 4.0",
        partial(_table, label="cultivar"),
        {"scale": "standard"},
    ),
    "coffee": Builtin(N_("Photo: coffee"), N_("A cup of coffee"), "Rachel Michetti; CC0", _photo),
    "chelsea": Builtin(N_("Photo: cat"), N_("Chelsea the cat"), "Stéfan van der Walt; CC0", _photo),
    "astronaut": Builtin(
        N_("Photo: astronaut"), N_("A portrait of an astronaut"), "NASA; public domain", _photo
    ),
    "blobs": Builtin(N_("Blobs"), N_("Five round clusters"), "", synthetic, _DRAWN),
    "stretched": Builtin(N_("Stretched"), N_("Three long, thin clusters"), "", synthetic, _DRAWN),
    "unequal": Builtin(N_("Unequal"), N_("One wide and two tight clusters"), "", synthetic, _DRAWN),
    "rings": Builtin(N_("Rings"), N_("One ring inside another"), "", synthetic, _DRAWN),
    "moons": Builtin(N_("Moons"), N_("Two interlocking crescents"), "", synthetic, _DRAWN),
    "uniform": Builtin(N_("Uniform"), N_("A square with no clusters"), "", synthetic, _DRAWN),
}


@cache
def builtin(name: str) -> Dataset:
    return replace(BUILTINS[name].read(name), name=name)
