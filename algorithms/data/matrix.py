"""A distance matrix as data. Its rows have no coordinates, so some are made up, for drawing."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Floats, Rows, frozen
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.data.dataset import Dataset, Text

MOST_ROWS = 5_000


def classical_scaling(distances: Floats) -> Floats:
    """(n, 2) points whose distances come near the given ones. Also called Torgerson's MDS."""
    size = distances.max() or 1.0
    # Taking the means off the rows and columns of −d²/2 leaves the points' dot products.
    products = -((distances / size) ** 2) / 2
    products -= products.mean(axis=0)
    products -= products.mean(axis=1, keepdims=True)
    if len(products) <= 500 or not products.any():
        values, vectors = np.linalg.eigh(products)
    else:
        from scipy.sparse.linalg import eigsh

        start = np.random.default_rng(0).normal(size=len(products))
        values, vectors = eigsh(products, 2, which="LA", v0=start)
    values, vectors = values[:-3:-1], vectors[:, :-3:-1]
    # Either sign is right. Fixing one keeps the picture the same on every machine.
    signs = -np.sign(vectors[(abs(vectors) > 1e-9).argmax(axis=0), [0, 1]])
    points = vectors * signs * np.sqrt(np.where(values > 1e-12, values, 0)) * size
    return np.asarray(points + 0.0)  # Adding 0 turns −0 into 0.


def from_distances(distances: ArrayLike, names: Sequence[str] = ()) -> Dataset:
    """From a symmetric (n, n) table with zeros on its diagonal, and the names of its rows."""
    table = Dataset.of(distances).values.astype(np.float64)
    check_distances(table, names)
    # What rounding left unequal is made equal.
    table = np.triu(table, 1) + np.triu(table, 1).T
    texts = {"name": Text.of(list(names))} if len(names) else {}
    columns = ("MDS 1", "MDS 2")
    return Dataset(
        "distances",
        frozen(np.ascontiguousarray(classical_scaling(table))),
        columns,
        texts,
        header=(*texts, *columns),
        row_names="name" if texts else None,
        distances=frozen(table),
    )


def is_distances(table: Rows) -> bool:
    """Whether an array has the form of a distance matrix."""
    if not 3 <= len(table) == table.shape[1] or not table.any():
        return False
    try:
        check_distances(table[:MOST_ROWS, :MOST_ROWS].astype(np.float64))
    except InputError:
        return False
    return True


def check_distances(table: Floats, names: Sequence[str] = ()) -> None:
    n = len(table)
    if table.shape != (n, n) or not 3 <= n <= MOST_ROWS or len(names) not in (0, n):
        text = N_("A distance matrix is square, with from 3 to {most:,} rows and a name for each.")
        raise InputError(text, most=MOST_ROWS)
    is_number = (table >= 0) & (table <= limits.MAGNITUDE)
    rounding = 1e-7 * table.max(where=is_number, initial=0)
    for is_bad, text in (
        (~is_number, N_("The distance from {a} to {b} is missing, negative or too large.")),
        (np.diag(table.diagonal() > rounding), N_("The distance from {a} to itself is not 0.")),
        (
            ~np.isclose(table, table.T, 0, rounding),
            N_("The distance from {a} to {b} is {there:g}, but from {b} to {a} it is {back:g}."),
        ),
    ):
        if is_bad.any():
            i, j = divmod(int(is_bad.argmax()), n)
            a, b = (names[i], names[j]) if len(names) else (i + 1, j + 1)
            raise InputError(text, a=a, b=b, there=table[i, j], back=table[j, i])
