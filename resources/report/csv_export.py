"""Results as CSV files that spreadsheets open properly."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Rows
from centroidlab.algorithms.base.chunks import checkpoint, slices
from centroidlab.algorithms.core.steps import NOISE, Step
from centroidlab.algorithms.data.as_typed import AsTyped
from centroidlab.algorithms.data.dataset import Dataset, unused_name
from centroidlab.algorithms.evaluation.scores import SCORE_NAMES, score_named
from centroidlab.algorithms.stepping.state import State
from centroidlab.resources.files import written
from centroidlab.resources.reading.notices import stray_words
from centroidlab.resources.reading.tables.cells import is_missing

_PLAIN = AsTyped()
_SIGNED_NUMBER = re.compile(r"-|[-+][$€£¥]?[\d.,]+([eE][-+]?\d+)? ?([%$€£¥]|°?[^\W\d]*)")


def write_tables(state: State, steps: Sequence[Step], paths: Sequence[Path]) -> None:
    """The rows, the trace and the centres. No file is replaced until all three are complete."""
    rows, trace, centres = paths
    style = state.method.data.dataset.as_typed or _PLAIN
    with ExitStack() as drafts:
        write_trace(steps[: state.position + 1], drafts.enter_context(written(trace)), style)
        write_centres(state, drafts.enter_context(written(centres)))
        write_rows(state, drafts.enter_context(written(rows)))


def write_rows(state: State, path: Path) -> None:
    """The whole table, with each row's cluster and, in EM, its responsibilities."""
    dataset = state.method.data.dataset
    names = [name for name in dataset.names if name in dataset.texts or not dataset.image_shape]
    added = ["pixels", "cluster"] if dataset.photo else ["cluster"]
    if state.responsibilities is not None:
        added += [f"responsibility {cluster}" for cluster in state.ids]
    numbered = ["image"] if dataset.image_shape else []
    header = [*_apart(numbered, names), *names, *_apart(added, names)]
    style = dataset.as_typed or _PLAIN
    _write(path, header, _rows(state, names, style), style)


def _rows(state: State, names: list[str], style: AsTyped) -> Iterator[Sequence[str]]:
    data, labels, shares = state.method.data, state.labels, state.responsibilities
    dataset, count, clustered = data.dataset, len(data.dataset.values), set(data.columns)
    places = {name: place for place, name in enumerate(dataset.columns)}
    in_sample = np.full(count, -1)
    in_sample[data.rows] = np.arange(len(data))
    for chunk, typed in _typed_cells(dataset):
        checkpoint(chunk.start / count)
        columns = [_cells(np.arange(chunk.start, chunk.stop) + 1)] if dataset.image_shape else []
        for name in names:
            if name in typed and name not in clustered and style.blocks:
                columns.append([inert(cell.strip()) for cell in typed[name]])
            elif text := dataset.texts.get(name):
                columns.append([inert(text.at(row)) for row in range(chunk.start, chunk.stop)])
            else:
                cells = _cells(dataset.values[chunk, places[name]], style)
                for row, word in enumerate(typed.get(name, ()) if "" in cells else ()):
                    cells[row] = cells[row] or ("" if is_missing(word) else inert(word.strip()))
                columns.append(cells)
        if dataset.photo and dataset.weights is not None:
            columns.append(_cells(dataset.weights[chunk]))
        at = in_sample[chunk]
        results = (
            np.full(len(at), np.nan) if labels is None else np.take([*state.ids, NOISE], labels[at])
        )
        results = np.column_stack([results] if shares is None else [results, shares[at]])
        columns += [_cells(np.where(at < 0, np.nan, column), style) for column in results.T]
        yield from zip(*columns, strict=True)


def _typed_cells(dataset: Dataset) -> Iterator[tuple[slice, dict[str, list[str]]]]:
    """Runs of rows, with the cells of each column that are known as they were typed."""
    if dataset.as_typed and dataset.as_typed.blocks:
        yield from dataset.as_typed.columns()
        return
    strays = stray_words(dataset.notices)
    for chunk in slices(len(dataset.values), max(2**15 // len(dataset.names), 16)):
        rows = range(chunk.start, chunk.stop)
        yield chunk, {name: [words.get(row, "") for row in rows] for name, words in strays.items()}


def write_trace(steps: Sequence[Step], path: Path, style: AsTyped = _PLAIN) -> None:
    """One line for each step that gave the rows their clusters."""
    traced = [step for step in steps if step.is_traced]
    scores = SCORE_NAMES if any(step.scores for step in traced) else ()
    records = [
        [step.iteration, step.objective, step.changed]
        + [score_named(step.scores, name) for name in scores]
        for step in traced
    ]
    rows = (_cells(np.array(record, dtype=np.float64), style) for record in records)
    _write(path, ["iteration", "objective", "changed", *scores], rows, style)


def write_centres(state: State, path: Path) -> None:
    """Each cluster's size, its weight in EM, and its centre in the data's own units."""
    sizes = np.full(len(state.ids), np.nan) if state.sizes is None else state.sizes
    facts = {"cluster": np.array(state.ids), "size": sizes}
    if state.weights is not None:
        facts["weight"] = state.weights
    columns = state.method.data.columns
    table = np.column_stack([*facts.values(), state.typical])
    style = state.method.data.dataset.as_typed or _PLAIN
    _write(path, [*_apart(facts, columns), *columns], (_cells(row, style) for row in table), style)


def _write(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[str]], style: AsTyped
) -> None:
    # Without a byte-order mark, Excel reads UTF-8 in the system's legacy encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=style.separator)
        writer.writerow(map(inert, header))
        writer.writerows(rows)


def _apart(added: Iterable[str], taken: Sequence[str]) -> list[str]:
    """Names for added columns that differ from the data's own, as when a file is exported twice."""
    return [unused_name(stem, taken) for stem in added]


def _cells(values: Rows, style: AsTyped = _PLAIN) -> list[str]:
    cells = numbers.in_full(values.tolist())
    return cells if style.decimal == "." else [cell.replace(".", ",") for cell in cells]


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula. -1 needs none."""
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    is_formula = first in ("=", "+", "-", "@") and not _SIGNED_NUMBER.fullmatch(text)
    return f"'{text}" if is_formula else text
