"""The files and the JSON of some homework."""

import csv
import io
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from centroidlab.algorithms.base.language import in_english
from centroidlab.resources.files import make_folder, written
from centroidlab.resources.homework.kind import Kind
from centroidlab.resources.homework.variants import Variant
from centroidlab.resources.report.csv_export import inert
from centroidlab.resources.report.printable import marked

FILES = ("sheets.pdf", "key.pdf", "key.csv")


def key_csv(kind: Kind, variants: Sequence[Variant]) -> bytes:
    """A line for each student. Its heads are in English, like those of every table exported."""
    lines = []
    with in_english():
        for name, problem in variants:
            line = {"name": name}
            for table in kind.results(problem):
                (corner, *heads), *rows = table.lines()
                for first, *cells in rows:
                    line |= {
                        f"{corner} {first}: {h}".lower(): c
                        for h, c in zip(heads, cells, strict=True)
                    }
            line["iterations"] = str(kind.answer(problem).iteration)
            points = zip(kind.names, problem.points.tolist(), strict=True)
            line["points"] = "; ".join(f"{name} {_spaced(point)}" for name, point in points)
            line["start"] = "; ".join(map(_spaced, problem.settings.start_centres or ()))
            begun = problem.run.at(0)
            if begun.weights is not None:
                line["start_weights"] = ", ".join(f"{each:.12g}" for each in begun.weights)
            if begun.covariances is not None:
                line["start_variances"] = "; ".join(f"{v:.12g}" for v in begun.covariances.flat)
            lines.append({head: inert(marked(cell)) for head, cell in line.items()})
    writer = csv.DictWriter(text := io.StringIO(), list(lines[0]))
    writer.writeheader()
    writer.writerows(lines)
    return text.getvalue().encode("utf-8-sig")  # Excel needs the byte-order mark.


def _spaced(values: Sequence[float]) -> str:
    return " ".join(f"{value:g}" for value in values)


def variant_record(kind: Kind, variant: Variant) -> dict[str, Any]:
    """A key that does not apply is null."""
    end, settings = kind.answer(variant.problem), variant.problem.run.settings
    start = variant.problem.run.at(0)
    arrays = {
        "points": variant.problem.points.astype(int),
        "start_weights": start.weights,
        "start_variances": None if start.covariances is None else start.covariances.ravel(),
        "centres": end.centres,
        "weights": end.weights,
        "variances": None if end.covariances is None else end.covariances.ravel(),
        "labels": end.labels,
        "merges": end.facts.get("merges"),
        "core": end.facts.get("core"),
    }
    record = {key: None if array is None else array.tolist() for key, array in arrays.items()}
    return {
        "name": variant.name,
        "start": settings.start_centres,
        **record,
        "iterations": end.iteration,
    }


def homework_record(kind: Kind, variants: Sequence[Variant]) -> dict[str, Any]:
    records = [variant_record(kind, variant) for variant in variants]
    settings = variants[0].problem.run.settings
    shared = ["algorithm", "seed", *kind.spans, *kind.options]
    chosen = {name: getattr(settings, name) for name in shared if name not in records[0]}
    return {"settings": chosen | {"rows": kind.rows}, "variants": records}


def write_files(folder: Path, contents: Sequence[bytes]) -> None:
    """None of the `FILES` is replaced until all are complete, or a key might not fit its sheets."""
    make_folder(folder)
    with ExitStack() as drafts:
        for name, content in zip(FILES, contents, strict=True):
            drafts.enter_context(written(folder / name)).write_bytes(content)
