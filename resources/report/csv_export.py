"""Results as CSV files that spreadsheets open properly."""

import csv
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.arrays import Rows
from centroidlab.algorithms.base.chunks import checkpoint, slices
from centroidlab.algorithms.core.steps import NOISE, Step
from centroidlab.algorithms.data.dataset import Text
from centroidlab.algorithms.evaluation.scores import SCORE_NAMES, score_named
from centroidlab.algorithms.stepping.state import State
from centroidlab.resources.files import written
from centroidlab.resources.reading.notices import stray_words


def write_tables(state: State, steps: Sequence[Step], paths: Sequence[Path]) -> None:
    """The rows, the trace and the centres. No file is replaced until all three are complete."""
    rows, trace, centres = paths
    with ExitStack() as drafts:
        write_trace(steps[: state.position + 1], drafts.enter_context(written(trace)))
        write_centres(state, drafts.enter_context(written(centres)))
        write_rows(state, drafts.enter_context(written(rows)))


def write_rows(state: State, path: Path) -> None:
    """The whole table, with each row's cluster and, in EM, its responsibilities."""
    dataset = state.method.data.dataset
    names = [name for name in dataset.names if name in dataset.texts or not dataset.image_shape]
    added = ["cluster"]
    if state.responsibilities is not None:
        added += [f"responsibility {cluster}" for cluster in state.ids]
    counted = [] if dataset.weights is None else ["pixels"]
    numbered = ["image"] if dataset.image_shape else []
    header = [*_apart(numbered, names), *names, *_apart(counted + added, names)]
    _write(path, header, _rows(state, names))


def _rows(state: State, names: list[str]) -> Iterator[Sequence[str]]:
    data, labels, shares = state.method.data, state.labels, state.responsibilities
    dataset, count = data.dataset, len(data.dataset.values)
    places = {name: place for place, name in enumerate(dataset.columns)}
    strays = stray_words(dataset.notices)
    in_sample = np.full(count, -1)
    in_sample[data.rows] = np.arange(len(data))
    for chunk in slices(count, max(2**15 // (len(names) + len(state.ids)), 16)):
        checkpoint(chunk.start / count)
        columns = [_cells(np.arange(chunk.start, chunk.stop) + 1)] if dataset.image_shape else []
        for name in names:
            if text := dataset.texts.get(name):
                columns.append(_words(text, chunk))
                continue
            cells = _cells(dataset.values[chunk, places[name]])
            if words := strays.get(name):
                numbered = enumerate(cells, chunk.start)
                cells = [cell or inert(words.get(row, "")) for row, cell in numbered]
            columns.append(cells)
        if dataset.weights is not None:
            columns.append(_cells(dataset.weights[chunk]))
        at = in_sample[chunk]
        results = (
            np.full(len(at), np.nan) if labels is None else np.take([*state.ids, NOISE], labels[at])
        )
        results = np.column_stack([results] if shares is None else [results, shares[at]])
        columns += [_cells(np.where(at < 0, np.nan, column)) for column in results.T]
        yield from zip(*columns, strict=True)


def write_trace(steps: Sequence[Step], path: Path) -> None:
    """One line for each step that gave the rows their clusters."""
    traced = [step for step in steps if step.is_traced]
    scores = SCORE_NAMES if any(step.scores for step in traced) else ()
    records = [
        [step.iteration, step.objective, step.changed]
        + [score_named(step.scores, name) for name in scores]
        for step in traced
    ]
    rows = (_cells(np.array(record, dtype=np.float64)) for record in records)
    _write(path, ["iteration", "objective", "changed", *scores], rows)


def write_centres(state: State, path: Path) -> None:
    """Each cluster's size, its weight in EM, and its centre in the data's own units."""
    sizes = np.full(len(state.ids), np.nan) if state.sizes is None else state.sizes
    facts = {"cluster": np.array(state.ids), "size": sizes}
    if state.weights is not None:
        facts["weight"] = state.weights
    columns = state.method.data.columns
    table = np.column_stack([*facts.values(), state.typical])
    _write(path, [*_apart(facts, columns), *columns], map(_cells, table))


def _write(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # Without a byte-order mark, Excel reads UTF-8 in the system's legacy encoding.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(inert, header))
        writer.writerows(rows)


def _apart(added: Iterable[str], taken: Sequence[str]) -> list[str]:
    """Names for added columns that differ from the data's own, as when a file is exported twice."""
    names = []
    for stem in added:
        name, copy = stem, 1
        while name in taken:
            copy += 1
            name = f"{stem} ({copy})"
        names.append(name)
    return names


def _cells(values: Rows) -> list[str]:
    return numbers.in_full(values.tolist())


def _words(text: Text, chunk: slice) -> list[str]:
    codes = text.codes[chunk].tolist()
    cells = {code: inert(text.levels[code]) if code >= 0 else "" for code in set(codes)}
    return [cells[code] for code in codes]


def inert(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running text as a formula. -1 needs none."""
    first = unicodedata.normalize("NFKC", text.lstrip()[:1])
    is_number = first == "-" and text[1:].replace(".", "", 1).isdecimal()
    return f"'{text}" if first in ("=", "+", "-", "@") and not is_number else text
