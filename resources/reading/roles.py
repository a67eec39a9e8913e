"""What each column is for: clustering, the true class, naming the rows, or nothing."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Rows, spread_over
from centroidlab.algorithms.base.chunks import checkpoint, row_chunks
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Dataset, Text
from centroidlab.resources.reading.notices import listed

FEW_CLASSES = 30

_LABEL = re.compile(
    r"(true )?(class|label|target|species|variety|cultivar|category|digit|diagnosis)(e?s)?"
    r"( (name|label|id))?|klasse|クラス|ラベル|品種|種類|種|分類|正解"
)
_ID = re.compile(r"(.* )?(id|code|zip|postcode|date)|date .*|datum|.*(番号|コード|日付|年月日)")
_COUNTER = re.compile(r"(.* )?(no|nr)|number|index|idx|row ?(names?|number)?|obs|unnamed 0|")
_NAME = re.compile(r"(.* )?name|sample|country|city|state|名前|氏名|名称")
_QUANTITY = re.compile(r"[-+<>~≈$€£¥ ]*\.?\d")
_DATE = re.compile(
    r"\d{1,4}([-/.:])\d\d?\1\d.*|\d\d?:\d\d.*|\d+年.*|(\d+[ -])?[^\W\d]{3,9}[ -]\d.*\d\d"
)


def _words(name: str) -> str:
    """`customer id` for `CustomerID` or `customer_id`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def is_label_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(_words(name)))


def is_usual_name(cell: str) -> bool:
    """Whether a cell is much likelier a column's name than a value."""
    return is_label_name(cell) or _words(cell) in ("id", "name", "sample", "country", "date")


def given_roles(names: tuple[str, ...], roles: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The roles that the user gave, by each column's full name."""
    finder = Dataset("", np.empty((0, 0)), (), header=names)
    given = {finder.column_named(column): role for column, role in roles}
    for role in ("label", "name"):
        if len(columns := [name for name in given if given[name] == role]) > 1:
            raise InputError(
                N_("Only one column can have the role “{role}”, but these do: {columns}."),
                role=role,
                columns=listed(columns),
            )
    return given


def with_roles(
    dataset: Dataset, roles: Sequence[tuple[str, str]], unnamed: Collection[str]
) -> Dataset:
    """The dataset with its label, row names and clustered columns chosen. There may be none."""
    given = given_roles(dataset.names, roles)
    chosen = {role: name for name, role in given.items()}
    for name, role in given.items():
        if role == "cluster" and name in dataset.texts:
            raise InputError(N_("“{column}” holds text, so it cannot be clustered."), column=name)
    free = [name for name in dataset.names if name not in given]
    label = chosen.get("label") or _label(dataset, free)
    free = [name for name in free if name != label]
    texts = {name: dataset.texts[name] for name in free if name in dataset.texts}
    row_names = chosen.get("name") or next((n for n in texts if _names_rows(n, texts[n])), None)

    numeric = {name: dataset.values[:, place] for place, name in enumerate(dataset.columns)}
    open_names = [name for name in free if name in numeric]
    empty = _empty_columns(dataset, open_names)
    ids = [
        name
        for name in open_names
        if name not in empty and _is_id(dataset, name, numeric[name], unnamed)
    ]
    if len(ids) + len(empty) == len(open_names) and "cluster" not in chosen:
        ids = []
    wanted = {*open_names, *(name for name in given if given[name] == "cluster")} - {*ids, *empty}
    mixed = [name for name in texts if _holds_numbers(texts[name])]
    left_out = {"id-columns": ids, "empty-columns": empty, "text-columns": mixed}
    notices = [
        Notice(code, {"columns": listed(names)}) for code, names in left_out.items() if names
    ]
    return replace(
        dataset,
        clustered=tuple(name for name in dataset.columns if name in wanted),
        label=label,
        row_names=row_names,
        notices=(*dataset.notices, *notices, *_alike_classes(dataset, label)),
    )


def roles_of(dataset: Dataset) -> tuple[str, ...]:
    """Each column's role, in the source's order."""
    roles: dict[str | None, str] = dict.fromkeys(dataset.clustered, "cluster")
    roles |= {dataset.label: "label", dataset.row_names: "name"}
    return tuple(roles.get(name, "ignore") for name in dataset.names)


def _label(dataset: Dataset, free: list[str]) -> str | None:
    """A column that is named like one, or else the only text with a few repeated values."""
    for name in filter(is_label_name, free):
        if name in dataset.texts:
            if 0 < len(dataset.texts[name].levels) <= limits.CLASSES:
                return name
        elif len(dataset.columns) > 1 and are_classes(
            dataset.values[:, dataset.columns.index(name)]
        ):
            return name
    most = min(FEW_CLASSES, len(dataset.values) * 2 // 3)
    texts = {name: dataset.texts[name].levels for name in free if name in dataset.texts}
    few = [
        name
        for name, levels in texts.items()
        if 1 < len(levels) <= most and not _DATE.fullmatch(levels[0])
    ]
    return few[0] if len(few) == 1 else None


def are_classes(values: Rows) -> bool:
    """Whole numbers, and few of them: a target such as a price is no class."""
    levels = np.unique(values[~np.isnan(values)])
    most = min(max(FEW_CLASSES, len(values) // 10), limits.CLASSES)
    return 0 < len(levels) <= most and _are_whole(levels)


def _are_whole(values: Rows) -> bool:
    return bool(((values == np.floor(values)) | np.isnan(values)).all())


def _names_rows(name: str, text: Text) -> bool:
    if not text.levels or _DATE.fullmatch(text.levels[0]):
        return False
    return len(text.levels) >= len(text.codes) * (0.5 if _NAME.fullmatch(_words(name)) else 0.9)


def _is_id(dataset: Dataset, name: str, values: Rows, unnamed: Collection[str]) -> bool:
    """Whether a numeric column only tells the rows apart, or dates them."""
    words, is_first, is_unnamed = _words(name), name == dataset.names[0], name in unnamed
    if _ID.fullmatch(words):
        return "date" in words.split() or _are_whole(values)
    if 19_000_101 <= values[0] <= 21_001_231 and _are_dates(values[:1000]):
        return True
    is_corner = is_first and is_unnamed and len(unnamed) < len(dataset.names)
    if is_corner or _COUNTER.fullmatch(words):
        return _are_whole(values) and len(np.unique(values)) == len(values)
    is_long = len(values) >= 10 or (
        len(values) >= 4 and len(dataset.columns) > 2 and not is_unnamed
    )
    if words == "x" or not (is_first and is_long and values[0] in (0, 1)):
        return False
    return np.array_equal(values, values[0] + np.arange(len(values)))


def _are_dates(values: Rows) -> bool:
    """Written like 20240131."""
    pattern = re.compile(r"(19|20)\d\d(0[1-9]|1[012])(0[1-9]|[12]\d|3[01])\.0")
    return all(pattern.fullmatch(repr(value)) for value in values.tolist())


def _empty_columns(dataset: Dataset, names: list[str]) -> list[str]:
    """Columns with no value; or with few, if they would leave no row complete."""
    places = {name: place for place, name in enumerate(dataset.columns)}
    chosen, height = [places[name] for name in names], len(dataset.values)
    missing, has_complete_row = np.zeros(len(places), dtype=np.int64), False
    for chunk in row_chunks(*dataset.values.shape):
        checkpoint()
        absent = np.isnan(dataset.values[chunk])
        if absent.any():
            missing += absent.sum(axis=0)
        has_complete_row = has_complete_row or not absent[:, chosen].any(axis=1).all()
    empty = [name for name in names if missing[places[name]] == height]
    if empty:
        return empty + _empty_columns(dataset, [name for name in names if name not in empty])
    return [] if has_complete_row else [n for n in names if missing[places[n]] > height / 2]


def _holds_numbers(text: Text) -> bool:
    """Whether the user may take a text column for a numeric one, as with 12 kg."""
    cells = spread(text)
    found = [cell for cell in cells if _QUANTITY.match(cell) and not _DATE.fullmatch(cell)]
    return len(found) > len(cells) / 10


def spread(text: Text) -> list[str]:
    """Values from all over a column."""
    codes = text.codes[spread_over(len(text.codes), 500)]
    return [text.levels[code] for code in codes.tolist() if code >= 0]


def _alike_classes(dataset: Dataset, label: str | None) -> Iterator[Notice]:
    """The first two classes that differ only as a slip of typing would."""
    seen: dict[str, str] = {}
    text = dataset.texts.get(label or "")
    for level in text.levels[: limits.CLASSES] if text else ():
        key = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        if seen.setdefault(key, level) != level:
            yield Notice("alike-classes", {"first": seen[key], "second": level, "column": label})
            return
