"""Whether a sample holds counts, as a binomial mixture needs."""

import numpy as np

from centroidlab.algorithms.base.chunks import in_order
from centroidlab.algorithms.base.problems import N_, InputError
from centroidlab.algorithms.data.sample import Sample


def is_counts(data: Sample) -> bool:
    """Whole numbers from 0 up, which have not been rescaled."""

    def is_whole(chunk: slice) -> bool:
        x = data.x[chunk]
        return bool(x.min() >= 0 and (x == np.floor(x)).all())

    is_as_read = data.chosen_by["scale"] == "none"
    return is_as_read and (data.x.dtype == np.uint8 or all(in_order(is_whole, data.chunks())))


def check_counts(data: Sample, trials: int) -> None:
    if data.chosen_by["scale"] != "none":
        raise InputError(N_("Counts cannot be rescaled. Leave the scale as it is."))
    if data.derived(is_counts) and data.x.max() <= trials:
        return
    x = data.x
    wrong = (x < 0) | (x != np.floor(x))
    template = N_("Row {row} of “{column}” is {value:.12g}, but a count is a whole number from 0.")
    if not wrong.any():
        wrong = x > trials
        template = N_("Row {row} of “{column}” counts {value:.12g}, but trials is only {trials:,}.")
    row, column = map(int, np.unravel_index(wrong.argmax(), x.shape))
    raise InputError(
        template,
        row=data.row_name(row),
        column=data.columns[column],
        value=float(x[row, column]),
        trials=trials,
    )
