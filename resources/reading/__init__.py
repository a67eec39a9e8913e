"""Users' own data: tables, image sets and photos. `docs/files.md` has the rules.

The readers are imported only when they are needed, so that a launch waits for none of them.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.resources.reading.notices import listed
from centroidlab.resources.reading.options import ROLES, SUFFIXES, Pasted, Preview, ReadOptions
from centroidlab.resources.reading.refusals import naming

__all__ = ["ROLES", "SUFFIXES", "Pasted", "Preview", "ReadOptions", "preview", "read"]

PASTED = N_("Pasted data")
PREVIEW_ROWS = 50
_AUTOMATIC = ReadOptions()


def read(source: Path | Pasted, options: ReadOptions = _AUTOMATIC) -> Dataset:
    """All of a table, an image set or a photo."""
    from centroidlab.resources.reading.formats import opened
    from centroidlab.resources.reading.images.sets import as_images_if_pixels
    from centroidlab.resources.reading.tables import matrix
    from centroidlab.resources.reading.tables.roles import with_roles

    with naming(name := _file_name(source)):
        found = opened(source, options, is_preview=False)
        assert found is not None
        if not isinstance(found, Dataset):
            distances = matrix.in_table(found.dataset, found.options)
            found = distances or as_images_if_pixels(_checked(with_roles(found)))
        if options.matrix and found.distances is None:
            raise matrix.refusal()
    return replace(found, name=name or PASTED)


def preview(source: Path | Pasted, options: ReadOptions = _AUTOMATIC) -> Preview | None:
    """How the start of a table is understood, even if it has no numbers. None if it is no table."""
    from centroidlab.resources.reading.formats import opened
    from centroidlab.resources.reading.images.sets import as_images_if_pixels
    from centroidlab.resources.reading.tables import matrix
    from centroidlab.resources.reading.tables.roles import with_roles

    with naming(_file_name(source)):
        table = opened(source, options, is_preview=True)
        if table is None or isinstance(table, Dataset):
            return None
        distances = matrix.in_table(table.dataset, table.options)
        dataset = matrix.as_table(distances) if distances else with_roles(table)
        label = as_images_if_pixels(dataset).label
    roles: dict[str | None, str] = dict.fromkeys(dataset.clustered, "cluster")
    roles |= {label: "label", dataset.row_names: "name"}
    rows = []
    for row, values in enumerate(dataset.values[:PREVIEW_ROWS].tolist()):
        cells = dict(zip(dataset.columns, numbers.in_full(values), strict=True))
        cells |= {name: text.at(row)[:200] for name, text in dataset.texts.items()}
        rows.append(tuple(cells[name] for name in dataset.names))
    return Preview(
        replace(table.options, matrix=True) if distances else table.options,
        table.sheets,
        dataset.names,
        tuple(roles.get(name, "ignore") for name in dataset.names),
        tuple(name not in dataset.texts for name in dataset.names),
        tuple(rows),
        tuple(line[:1000] for line in table.lines[:PREVIEW_ROWS]),
        dataset.notices,
    )


def _file_name(source: Path | Pasted) -> str | None:
    if isinstance(source, Pasted):
        return None
    return (source.absolute().name or str(source)).encode(errors="replace").decode()  # Any bytes.


def _checked(dataset: Dataset) -> Dataset:
    if not dataset.clustered:
        first = [text.at(0)[:40] for text in dataset.texts.values()]
        raise InputError(
            N_(
                "It has no column of numbers to cluster; its first row holds “{cells}”. Check the "
                "separator (--separator), the decimal mark (--decimal) and the roles (--role)."
            ),
            cells=listed(first or numbers.in_full(dataset.values[0].tolist()), 4),
        )
    infinite = np.isinf(dataset.values)
    if infinite.any():
        infinite &= np.isin(dataset.columns, dataset.clustered)
    if infinite.any():
        row, column = divmod(int(infinite.argmax()), len(dataset.columns))
        template = N_(
            "Row {row:,} of “{column}” is infinite. Correct it, or leave the column out "
            "(--role NAME=ignore)."
        )
        raise InputError(template, row=row + 1, column=dataset.columns[column])
    return dataset
