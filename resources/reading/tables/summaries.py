"""Rows that are no data: notes, and summaries such as Total or Mean."""

import re
import warnings
from collections.abc import Iterable
from functools import partial
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.data.dataset import Text
from centroidlab.resources.reading.tables.body import Body, Words
from centroidlab.resources.reading.tables.grid import Row

_TOTAL = "(sub)?total[es]?|sum|summe|somme|suma|(ins)?gesamt|[合総小]?計"
_MEAN = "mean|average|avg|mittel(wert)?|durchschnitt|moyenne|media|promedio|平均値?"
_STATISTICS: dict[str, list[Any]] = {
    f"{_TOTAL}|overall|all": [np.nansum, np.nanmean],  # A total of rates is their mean.
    "sums": [np.nansum],
    _MEAN: [np.nanmean],
    "median|中央値|(25|50|75)%|q[13]": [partial(np.nanpercentile, q=q) for q in (25, 50, 75)],
    r"s\.?d|std?\.? ?(dev\w*)?|standard ?(dev|abw)\w*|σ|標準偏差": [
        np.nanstd,
        partial(np.nanstd, ddof=1),
    ],
    "sem?|standard error": [lambda x, axis: np.nanstd(x, axis, ddof=1) / np.sqrt(len(x))],
    "var|varian(ce|z)|分散": [np.nanvar, partial(np.nanvar, ddof=1)],
    "min|minimum|最小値?": [np.nanmin],
    "max|maximum|最大値?": [np.nanmax],
    "n|count|anzahl|件数": [lambda x, axis: np.sum(~np.isnan(x), axis)],
}
_SUMMARY = re.compile(rf"(?i)(.{{0,30}}[ (])?({'|'.join(_STATISTICS)})([ .:：()（].{{0,30}})?")


def rows_to_skip(
    body: Body, header: Row, values: Floats, strays: Words, texts: Iterable[Text]
) -> tuple[list[int], list[int], list[int]]:
    """The notes, the summaries, and the rows that are called a total or a mean but stay."""
    lacking = np.flatnonzero(np.isnan(values[:, :1]))
    empty = lacking[np.isnan(values[lacking]).all(axis=1)].tolist()
    notes = [row for row in empty if _is_note(body.row(row), header)]
    words = {
        row: w for found in strays.values() for row, w in found.items() if _SUMMARY.fullmatch(w)
    }
    for row in range(max(len(values) - 5, 0), len(values)) if words else ():
        if re.fullmatch(r"\d\d%", first := body.row(row).cells[0]):  # A quartile, read as a number.
            words[row] = first
    for text in texts if values.size else ():
        for code in [at for at, name in enumerate(text.levels) if _SUMMARY.fullmatch(name)][:100]:
            rows, name = np.flatnonzero(text.codes == code).tolist(), text.levels[code]
            if len(rows) == 1 or _says(name, _TOTAL):  # A class may be called "average".
                words |= dict.fromkeys(rows, name)
    totals, is_data, group = list[int](), np.ones(len(values), dtype=bool), 0
    for row, word in sorted(words.items())[-max(10**8 // (values.size + 10**5), 10) :]:
        is_last = row == len(values) - 1 and values.shape[1] > 1
        if _says(word, "min|max") and not (is_last or row - 1 in words or row + 1 in words):
            continue  # More likely a person, who may well tie for the best score.
        # A subtotal summarises only the rows since the last one.
        start = totals[-1] + 1 if totals and totals[-1] < row - 1 else group
        above = (values[first:row][is_data[first:row]] for first in {0, start})
        if any(len(rows) > 1 and _summarises(values[row], rows, word) for rows in above):
            totals.append(row)
            is_data[row], group = False, start
    kept = {row for row, word in words.items() if re.fullmatch(f"(?i){_TOTAL}|{_MEAN}", word)}
    return notes, totals, sorted(kept - {*totals, *notes})


def ends_in_sums(values: Floats) -> bool:
    """Whether the last row holds the columns' sums. With no word like Total, it may be chance."""
    is_likely = len(values) > 3 and 1 < values.shape[1] < 10**6 / len(values)
    return is_likely and values[-1].min() > 1 and _summarises(values[-1], values[:-1], "sums")


def _says(text: str, words: str) -> bool:
    return bool(re.search(rf"(?i)(?<!\w)({words})(?!\w)", text))


def _summarises(row: Floats, above: Floats, word: str) -> bool:
    """Whether most values agree, up to the digits shown. A least or greatest one must in all."""
    row, above = row[np.isfinite(row)], above[:, np.isfinite(row)]
    digits = np.array([len(np.format_float_positional(value).partition(".")[2]) for value in row])
    rounding, agrees = 0.51 * 0.1**digits + 1e-9 * abs(row), np.zeros(len(row), dtype=bool)
    with warnings.catch_warnings(action="ignore"):  # About columns with no values.
        for statistic in (f for names, fs in _STATISTICS.items() if _says(word, names) for f in fs):
            found = statistic(above, axis=0)
            is_extreme = statistic in (np.nanmin, np.nanmax)
            agrees |= (found == row).all() if is_extreme else abs(found - row) <= rounding
    return bool(agrees.sum() > len(row) / 2)


def _is_note(row: Row, header: Row) -> bool:
    """For a row with no numbers: whether it repeats the names, or is a remark such as Source: …"""
    is_alone = len(row.texts) == 1 < len(row.cells)
    is_remark = is_alone and re.match(r"[#*※]\W|※|\D+[:：]|(\S+ ){5}", min(row.texts))
    return bool(is_remark) or row.is_comment or row.texts in (set(), header.texts)
