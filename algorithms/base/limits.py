"""The largest input that is accepted. Anything beyond is refused before memory is allocated."""

from centroidlab.algorithms.base.problems import N_, InputError

ROWS = 20_000_000
COLUMNS = 20_000
CELLS = 500_000_000
PIXELS = 120_000_000
CLUSTERS = 1_000
CLASSES = 1_000
ITERATIONS = 100_000
SEED = 2**63 - 1
RUNS = 100_000
PAIRED_COLUMNS = 16
COVARIANCE_CELLS = 32_000_000
MAGNITUDE = 1e140
"""Squares of larger values, summed over rows and columns, would overflow float64."""


class TooManyRows(InputError):
    """A method cannot take so many rows. The value `most` is a number of rows that it can take."""


def check_rows(rows: int, most: int, are_colours: bool) -> None:
    """Refuse more rows than a method takes. A photo's rows are its colours."""
    if rows <= most:
        return
    if are_colours:
        text = N_("This method takes a photo of up to {most:,} colours. Choose a smaller one.")
        raise InputError(text, most=most)
    text = N_(
        "This method takes up to {most:,} rows of such data, and there are {rows:,}. Take a "
        "sample (--rows {most} --sample random)."
    )
    raise TooManyRows(text, most=most, rows=rows)


def check_size(rows: int, columns: int) -> None:
    """Refuse a table or an image set that is past the limits."""
    if rows > ROWS or columns > COLUMNS or rows * columns > CELLS:
        raise InputError(
            N_(
                "{rows:,} rows of {columns:,} columns are too many. The limits are "
                "{most_rows:,} rows, {most_columns:,} columns and {most_cells:,} values in all."
            ),
            rows=rows,
            columns=columns,
            most_rows=ROWS,
            most_columns=COLUMNS,
            most_cells=CELLS,
        )
