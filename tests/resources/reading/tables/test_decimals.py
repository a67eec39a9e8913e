"""Short numbers that are read all at once are those of `float`."""

import re

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from centroidlab.resources.reading.tables.decimals import LONGEST, short_decimals

NUMBERS = st.from_regex(r"-?[0-9]{0,14}[.,]?[0-9]{1,14}", fullmatch=True)
CELLS = st.one_of(NUMBERS, st.text("0123456789.,-+e x", max_size=8)).map(lambda c: c[:LONGEST])


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(CELLS, min_size=1, max_size=8), st.sampled_from([".", ",", ""]))
def test_a_cell_is_floats_value_to_the_bit_or_is_left_unread(cells, mark):
    lengths = np.array([len(cell) for cell in cells], np.int32)
    data = "".join(f"{cell}\0" for cell in cells).encode()
    found = short_decimals(data, (lengths + 1).cumsum() - 1, lengths, mark)
    pattern = f"-?([0-9]*{re.escape(mark)})?[0-9]+"
    wanted = [float(c.replace(",", ".") if re.fullmatch(pattern, c) else "nan") for c in cells]
    assert [value.hex() for value in found.tolist()] == [value.hex() for value in wanted]
