"""The words for what a reader has to tell, by the notice's code."""

from collections.abc import Iterable, Sequence

from centroidlab.algorithms.base.problems import N_, Notice

NOTICES: dict[str, str] = {
    "encoding": N_(
        "The text was read as {encoding}. If letters look wrong, set the encoding (--encoding)."
    ),
    "sheet": N_("Read “{sheet}”. The file also holds {others} (--sheet)."),
    "no-header": N_(
        "No column names were found, so line {line:,} is data. If it holds the names, set the "
        "header row (--header)."
    ),
    "number-header": N_(
        "Line {line:,} was taken for the column names, though it holds numbers. If it is data, "
        "set the header row to none (--header 0)."
    ),
    "row-names": N_(
        "Line {line:,} has one name fewer than the rows have values, so the first value of each "
        "row was taken for its name."
    ),
    "skipped-lines": N_("Lines skipped as titles, units, notes or totals: {lines}."),
    "short-lines": N_("Lines with too few values, whose last columns count as missing: {lines}."),
    "sum-row": N_("The last row equals the sum of the others. If it is a total, remove it."),
    "thousands": N_(
        "The comma in “{value}” was read as a thousands separator. If it is the decimal mark, "
        "set that (--decimal)."
    ),
    "stray": N_(
        "“{value}” in row {number:,} (line {line:,}) of “{column}” is not a number, so it counts "
        "as missing. Such values in this column: {count:,}."
    ),
    "more-strays": N_("More columns have values that are not numbers: {columns}."),
    "id-columns": N_("Not clustered, as they look like row numbers, ids or dates: {columns}."),
    "empty-columns": N_("Not clustered, as most of their values are missing: {columns}."),
    "text-columns": N_("Not clustered, as they hold codes or words among numbers: {columns}."),
    "alike-classes": N_("“{first}” and “{second}” in “{column}” count as different classes."),
    "inverted": N_("The images are dark on light, so they were inverted: paper is 0."),
    "rescaled": N_("The pixels ran from {low:g} to {high:g}, and were rescaled to 0 to 1."),
    "greyed": N_("The images are in colour, and are clustered in grey."),
    "resized": N_("Images resized to {width} × {height} pixels: {count:,}."),
    "skipped-files": N_("Files skipped because they are not images: {files}."),
    "first-frame": N_("The file holds several pictures, and only the first was read."),
}


def stray_words(notices: Iterable[Notice]) -> dict[str, dict[int, str]]:
    """By column and row, the words that stood where a numeric column now has NaN."""
    told = (notice.values.get("words", {}) for notice in notices)
    return {column: dict(pairs) for words in told for column, pairs in words.items()}


def listed(items: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(str, items[:most])) + (", …" if len(items) > most else "")
