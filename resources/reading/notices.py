"""The words for what a reader has to tell, by the notice's code."""

from collections.abc import Iterable, Sequence

from centroidlab.algorithms.base.problems import N_, Notice

NOTICES: dict[str, str] = {
    "encoding": N_(
        "The text was read as {encoding}. If letters look wrong, set the encoding (--encoding)."
    ),
    "sheet": N_("Read “{sheet}”. The file also holds {others} (--sheet)."),
    "zipped": N_("Read “{file}”. The archive also holds {others}."),
    "no-header": N_(
        "No column names were found, so line {line:,} is data. If it holds the names, set the "
        "header row (--header)."
    ),
    "number-header": N_(
        "Line {line:,} was taken for the column names, though it holds numbers. If it is data, "
        "set the header row to none (--header 0)."
    ),
    "matrix": N_(
        "Read as distances, not coordinates (--no-matrix). The plot only approximates them."
    ),
    "row-names": N_(
        "Line {line:,} has one name fewer than the rows have values, so the first value of each "
        "row was taken for its name."
    ),
    "skipped-lines": N_("Lines skipped as titles, units, notes or totals: {lines}."),
    "summary-lines": N_("Lines skipped because they summarise the rows above: {lines}."),
    "kept-totals": N_("Lines kept, as they do not summarise the rows above them: {lines}."),
    "short-lines": N_("Lines with too few values, whose last columns count as missing: {lines}."),
    "sum-row": N_("The last row equals the sum of the others. If it is a total, remove it."),
    "thousands": N_(
        "The comma in “{value}” was read as a thousands separator. If it is the decimal mark, "
        "set that (--decimal)."
    ),
    "point": N_(
        "The point in “{value}” was read as the decimal mark. If it separates thousands, set the "
        "decimal mark (--decimal)."
    ),
    "units": N_("Read as plain numbers: {columns}."),
    "stray": N_(
        "“{value}” in row {number:,} (line {line:,}) of “{column}” is not a number, so it counts "
        "as missing. Such values in this column: {count:,}."
    ),
    "more-strays": N_("More columns have values that are not numbers: {columns}."),
    "gaps": N_("Rows that lack a value in {columns}: {numbers}."),
    "missing-code": N_(
        "{value} in {columns} was taken for a missing value, as it lies far from all others. To "
        "keep it, set the missing code to none (--missing none)."
    ),
    "far-value": N_(
        "{value} repeats in {columns}, far from all other values, and was kept. If it means a "
        "missing value, set it as the missing code (--missing {value})."
    ),
    "label-by-name": N_("“{column}” is the true class, going by its name."),
    "label-by-values": N_("“{column}” is the true class, as it holds a few repeated values."),
    "naming-column": N_("“{column}” names the rows, as its values differ."),
    "class-na": N_("NA in “{column}” is a class, unless you set it as missing (--missing NA)."),
    "id-columns": N_("Not clustered, as they look like row numbers, ids or dates: {columns}."),
    "added-columns": N_("Not clustered, as they hold the result of an earlier run: {columns}."),
    "empty-columns": N_("Not clustered, as too many of their values are missing: {columns}."),
    "time-columns": N_("Not clustered, as they hold dates or times, not numbers: {columns}."),
    "unit-columns": N_("Not clustered, as they mix different units: {columns}."),
    "text-columns": N_("Not clustered, as they hold codes or words among numbers: {columns}."),
    "word-columns": N_("Not clustered, as they hold text: {columns}."),
    "weights": N_("Each row counts as many times as “{column}” says."),
    "odd-weights": N_("Each row counts once, as “{column}” does not hold small whole numbers."),
    "folder-classes": N_("The true classes are the folders’ names: {classes}."),
    "alike-classes": N_("“{first}” and “{second}” in “{column}” count as different classes."),
    "inverted": N_("The images are dark on light, so they were inverted: paper is 0."),
    "rescaled": N_("The pixels ran from {low:g} to {high:g}, and were rescaled to 0 to 1."),
    "greyed": N_("The images are in colour, and are clustered in grey."),
    "resized": N_("Images resized to {width} × {height} pixels: {count:,}."),
    "skipped-files": N_("Files skipped because they are not images: {files}."),
    "first-frame": N_("The file holds several pictures, and only the first was read."),
}


def stray_words(notices: Iterable[Notice]) -> dict[str, dict[int, str]]:
    """By column and row, the words in numeric columns. Only .clab format 1 keeps them here."""
    kept = (notice.values.get("words", {}) for notice in notices)
    return {column: dict(pairs) for words in kept for column, pairs in words.items()}


def listed(items: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(str, items[:most])) + (", …" if len(items) > most else "")


def told(code: str, **lists: Sequence[object]) -> list[Notice]:
    """A notice about some lines or columns, or none if there are none."""
    values = {name: listed(items, 30 if name == "columns" else 12) for name, items in lists.items()}
    return [Notice(code, values)] if all(lists.values()) else []


def others_than(used: Sequence[str | None], names: Sequence[str]) -> tuple[Notice, ...]:
    """A notice of the sheets or the arrays that were not read."""
    others = [name for name in names if name not in used]
    return (*told("sheet", sheet=used[:1], others=others),)
