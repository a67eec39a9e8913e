"""Measurement or not? What each column is for: clustering, the class, naming the rows, nothing."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Rows, frozen, spread_over
from centroidlab.algorithms.base.problems import N_, InputError, Notice
from centroidlab.algorithms.data.dataset import Dataset, Text
from centroidlab.resources.reading.notices import listed, told
from centroidlab.resources.reading.options import ReadOptions
from centroidlab.resources.reading.tables.cells import is_currency, parsed
from centroidlab.resources.reading.tables.grid import LONGEST_NAME, check_names
from centroidlab.resources.reading.tables.missing import too_empty, without_codes

FEW_CLASSES = 30
PIXELS = 28**2
"""A table with this many columns of pixels is an image set, as MNIST's copies are."""
MANY_ROWS = 20
"""With fewer rows than this, a column's numbers alone do not show its role."""

# These match a name as `_words` gives it.
_LABEL = re.compile(
    r"(true )?(class|label|target|species|variety|cultivar|category|digit|diagnosis)(e?s)?"
    r"( (name|label|id))?|klasse|クラス|ラベル|品種|種類|種|分類|正解"
)
_ID = re.compile(
    r"(.* )?(\w*id|ids|identifier|(?<!of )code|zip|(zip|post)code|isbn)( ?\d)?|id .*"
    r"|.*(番号|コード)|(.* )?#"
)
_NO_ID = re.compile(
    r".*(acid|lipid|humid|solid|liquid|fluid|paid|valid|rapid|hybrid|covid|grid|[inrlv]oid|madrid)"
    r"|.*(squid|orchid|aphid|pyramid|hominid|turbid|morbid|rigid|vivid|timid|avoid|braid|afraid)"
    r"|(.* )?(aid|arid|bid|kid|laid|lid|mid|raid|said|skid|void)"
)
_COUNTER = re.compile(
    r".*(\b(no|nr|num|key)|(?<!atomic )(?<!mass )number|nummer)"
    r"|index|idx|serial|row ?(names?|id)?|obs|unnamed 0|s ?no?"
    r"|(customer|user|patient|subject|student|participant|respondent|sample|phone)|n°|№"
)
_DATE_NAME = re.compile(r"(.* )?(?<!to )(?<!since )date( .*)?|datum|.*(日付|年月日)")
_MAYBE_DATE_NAME = re.compile(
    r".*((?<!to )(?<!candi)date|datum|fecha|birth ?day|time ?stamp|\w日).*"
    r"|day|week|month|period|dob|born|dt|.* (at|on)|created|updated"
)
_DAY = re.compile(r"(19|20)\d\d(0[1-9]|1[012])[0-3]\d")
_ADDED = re.compile(r"(cluster|(responsibility|membership) \d+)( \(?\d+\)?)?")
_PRICE = re.compile(r"(?i)price|cost|fee|fare|rent|preis|prix|precio|価格|値段|料金")
_NAME = re.compile(r"(.* )?name|sample|country|city|state|名前|氏名|名称")
_DATE = re.compile(
    r"\d{1,4}([-/.:])\d\d?\1\d.*|\d\d?:\d\d.*|\d+年.*|(\d+[ -])?[^\W\d]{3,9}[ -]\d.*\d\d"
)


class Table(NamedTuple):
    """A dataset whose columns have no roles yet, and how it was read."""

    dataset: Dataset
    options: ReadOptions
    sheets: tuple[str, ...] = ()
    lines: Sequence[str] = ()
    unnamed: Collection[str] = ()
    """The columns whose names were made up."""
    units: Mapping[str, str] = {}
    is_literal: bool = False
    """As typed points are: no role and no missing code is guessed from the numbers."""


def _words(name: str) -> str:
    """`customer id` for `CustomerID` or `customer_id`."""
    spaced = re.sub("(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name[:200]))
    return " ".join(re.findall(r"[^\W_]+|#", spaced.casefold()))


def is_label_name(name: str) -> bool:
    return bool(_LABEL.fullmatch(_words(name)))


def is_usual_name(cell: str) -> bool:
    """Whether a cell is much likelier a column's name than a value."""
    return bool(re.fullmatch(f"{_LABEL.pattern}|{_NAME.pattern}|id|date|region", _words(cell)))


def given_roles(names: tuple[str, ...], roles: Sequence[tuple[str, str]]) -> dict[str, str]:
    """The roles that the user gave, by each column's full name."""
    finder = Dataset("", np.empty((0, 0)), (), header=names)
    given = {finder.column_named(column): role for column, role in roles}
    for role in ("label", "name"):
        if len(columns := [name for name in given if given[name] == role]) > 1:
            template = N_("Only one column can have the role “{role}”, but these do: {columns}.")
            raise InputError(template, role=role, columns=listed(columns))
    return given


def with_roles(table: Table) -> Dataset:
    """The dataset with its label, row names and clustered columns chosen. There may be none."""
    dataset, texts = table.dataset, table.dataset.texts
    given = given_roles(dataset.names, table.options.roles)
    chosen = {role: name for name, role in given.items()}
    wanted = [name for name in given if given[name] == "cluster"]
    if wrong := [name for name in wanted if name in texts]:
        raise InputError(N_("“{column}” holds text, so it cannot be clustered."), column=wrong[0])
    numeric = dict(zip(dataset.columns, dataset.values.T, strict=True))
    free = [name for name in dataset.names if name not in given]
    added = [name for name in free if name in numeric and _is_added(name, numeric[name])]
    ids = [n for n in free if n in numeric and n not in added and _is_id(table, n, numeric[n])]
    if len(ids) + len(added) == sum(name in numeric for name in free) and not wanted:
        ids = []  # The only numbers are what the user came for.
    label = chosen.get("label") or _label(table, [n for n in free if n not in added], numeric, ids)
    words = {name: _why_text(texts[name]) for name in free if name in texts and name != label}
    row_names = chosen.get("name") or next((n for n in words if _names_rows(n, texts[n])), None)
    check_names(level for n in texts if n in (label, row_names) for level in texts[n].levels)
    reasons = words | dict.fromkeys(ids, "id-columns") | dict.fromkeys(added, "added-columns")
    measured = {name: numeric[name] for name in free if name not in reasons and name != label}

    notices = list(dataset.notices)
    if label in free:
        code = "label-by-name" if is_label_name(label) else "label-by-values"
        notices += told(code, column=[label])
    if row_names in free and not table.is_literal:
        notices += told("naming-column", column=[row_names])
    if dataset.values.dtype != np.uint8:
        prices = {n for n in numeric if _PRICE.search(n) or is_currency(table.units.get(n, ""))}
        coded = measured | {name: numeric[name] for name in (*wanted, label) if name in numeric}
        may_guess = not table.is_literal and len(measured) < PIXELS  # 0 and 255 are often far.
        notices += without_codes(coded, table.options.missing, prices, may_guess)
    empty, gaps = too_empty(measured)
    reasons |= dict.fromkeys(empty, "empty-columns")
    for code in dict.fromkeys(reasons.values()):
        left_out = [n for n in reasons if reasons[n] == code and n not in (label, row_names)]
        notices += told(code, columns=left_out)
    clustered = {*wanted, *measured} - {*empty}
    return replace(
        dataset,
        values=frozen(dataset.values),
        clustered=tuple(name for name in dataset.columns if name in clustered),
        label=label,
        row_names=row_names,
        notices=(*notices, *gaps, *_odd_classes(dataset, label)),
    )


def _label(table: Table, free: list[str], numeric: dict[str, Rows], ids: list[str]) -> str | None:
    """By its name; or the only text with few values; or, with no names, few numbers at one end."""
    texts, height = table.dataset.texts, len(table.dataset.values)
    for name in filter(is_label_name, free):
        if name in texts and 0 < len(texts[name].levels) <= limits.CLASSES:
            return name
        if name in numeric and len(numeric) > 1 and are_classes(numeric[name]):
            return name
    most = min(FEW_CLASSES, height * 2 // 3)
    few = [name for name in free if name in texts and 1 < len(texts[name].levels) <= most]
    if few := [name for name in few if _may_name(texts[name])]:
        return few[0] if len(few) == 1 else None
    if height < MANY_ROWS or table.is_literal or len(table.unnamed) < len(table.dataset.names):
        return None
    names, most = [n for n in free if n in numeric and n not in ids], min(15, height // 3)
    measured = (name for name in names if not are_classes(numeric[name], most))
    ends = names[-1:] + names[:1] if len(names) < PIXELS and list(islice(measured, 1, 2)) else []
    return next((name for name in ends if are_classes(numeric[name], most, least=2)), None)


def are_classes(values: Rows, most: int | None = None, least: int = 1) -> bool:
    """Whole numbers, and few of them: a target such as a price is no class."""
    most = most or min(max(FEW_CLASSES, len(values) // 10), limits.CLASSES)
    return _are_whole(values) and least <= len(np.unique(values[~np.isnan(values)])) <= most


def _are_whole(values: Rows) -> bool:
    parts = values[:100], values  # The first few mostly settle it.
    return all(((part == np.floor(part)) | np.isnan(part)).all() for part in parts)


def _may_name(text: Text) -> bool:
    """Whether it could name rows or classes, as dates, quantities and essays cannot."""
    longest = max(map(len, text.levels), default=0)
    return longest <= LONGEST_NAME and _why_text(text) not in ("time-columns", "unit-columns")


def _names_rows(name: str, text: Text) -> bool:
    share = 0.5 if _NAME.fullmatch(_words(name)) else 0.9
    return len(text.levels) >= len(text.codes) * share and _may_name(text)


def _is_added(name: str, values: Rows) -> bool:
    """Whether our own export added this column."""
    return bool(_ADDED.fullmatch(name.lower())) and (name[0] not in "cC" or _are_whole(values))


def _is_date(words: str, values: Rows) -> bool:
    """By its name, as 20240131, or as the days since 1900 that a spreadsheet stores."""
    if _MAYBE_DATE_NAME.fullmatch(words) and not ((values < 10_000) | (values > 60_000)).any():
        return not np.isnan(values).all()  # From 1927 to 2064.
    is_compact = all(_DAY.fullmatch(f"{value:.9g}") for value in values[:1000])
    return is_compact or bool(_DATE_NAME.fullmatch(words))


def _are_long_ids(values: Rows) -> bool:
    """Ids of 64 bits, stored as floats. A measurement that large has few digits, as 3.2e17 has."""
    known = values[:1000][~np.isnan(values[:1000])].tolist()
    long = sum(2**53 <= abs(value) < 2**64 and float(f"{value:.4g}") != value for value in known)
    return long > 0.8 * len(known)


def _is_id(table: Table, name: str, values: Rows) -> bool:
    """Whether a numeric column only tells the rows apart, or dates them."""
    words, names, height = _words(name), table.dataset.names, len(values)
    if _is_date(words, values):
        return True
    if not _are_whole(values) or np.isnan(values).all() or name in table.units:
        return False
    if _ID.fullmatch(words) or table.is_literal or words in ("x", "y"):
        return bool(_ID.fullmatch(words)) and not _NO_ID.fullmatch(words)
    if _are_long_ids(values):
        return True
    is_first, is_unnamed, low = name == names[0], name in table.unnamed, float(values.min())
    if _COUNTER.fullmatch(words) or (is_first and is_unnamed and len(table.unnamed) < len(names)):
        return len(np.unique(values)) >= 0.9 * height
    if is_first and is_unnamed and height >= MANY_ROWS and len(names) > 3 and low >= 1000:
        is_vast = np.median(values) > 100 * abs(table.dataset.values[:1000, 1:]).mean()
        return bool(is_vast) and len(np.unique(values)) >= 0.9 * height
    # Else it must count the rows, in any order: from 0 or 1, or first and as 1001, 1002, … do.
    least = 10 if is_first else MANY_ROWS
    if is_first and not is_unnamed and len(names) > 2 and (values[1:] == values[:-1] + 1).all():
        least = 4
    starts_well = low in (0, 1) or (is_first and low > 99 and not 1800 < low < 2100)
    is_dense = height >= least and starts_well and values.max() - low + 1 == height
    return is_dense and len(np.unique(values)) == height


def _why_text(text: Text) -> str:
    """The notice that says why a column of text is not clustered."""
    cells = text.levels[spread_over(len(text.levels) or 1, 100)]
    units = [found[1] for cell in cells if (found := parsed(cell)) and re.search(r"\d", cell)]
    if 2 * sum(bool(_DATE.fullmatch(cell[:100])) for cell in cells) > len(cells):
        return "time-columns"
    if all(map(str.isdecimal, cells)):
        return "id-columns" if cells else "empty-columns"
    if len(units) == len(cells) > len(set(units)) > 1:
        return "unit-columns"
    return "text-columns" if 2 * units.count("") >= len(cells) else "word-columns"


def _odd_classes(dataset: Dataset, label: str | None) -> Iterator[Notice]:
    """A class called NA, and the first two classes that differ only as a slip of typing would."""
    seen: dict[str, str] = {}
    levels = text.levels[: limits.CLASSES] if (text := dataset.texts.get(label or "")) else ()
    if "NA" in levels:
        yield Notice("class-na", {"column": label})
    for level in levels:
        key = unicodedata.normalize("NFKC", level).casefold().rstrip(".")
        if seen.setdefault(key, level) != level:
            yield Notice("alike-classes", {"first": seen[key], "second": level, "column": label})
            return
