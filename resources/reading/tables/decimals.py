"""Short decimal numbers, such as -12.5, read all at once and with no Python object for each.

With up to 15 digits, both the digits as a whole number and the power of ten are exact in float64.
One division then gives just what `float` would. This is known as Clinger's fast path.
"""

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, Ints

LONGEST = 15
"""Characters."""
_POWERS = np.array([float(10**power) for power in range(LONGEST + 2)])


def short_decimals(data: bytes, ends: Ints, lengths: Ints, mark: str) -> Floats:
    """The value of each cell of `data` that ends at one of `ends`; NaN if it is no such number."""
    size = 8 if lengths.max() <= 8 else 16
    padded = np.frombuffer(bytes(size) + data, np.uint8)
    # (cells, size) each cell's bytes, set to the right, with zeros before them.
    windows = np.ndarray(len(data), f"V{size}", padded, strides=(1,))
    letters = windows[ends].view(np.uint8).reshape(-1, size)
    letters *= np.tri(size + 1, size, -1, np.uint8)[:, ::-1].copy().take(lengths, 0)
    digits = letters - np.uint8(ord("0"))
    is_digit, is_mark = digits < 10, letters == (ord(mark) if mark else 0xFF)
    digits *= is_digit.view(np.uint8)

    # Eight bytes at a time are taken as one integer. The mark counts as a digit 0 for now.
    whole = np.zeros(len(ends), np.int64)
    digit_count, mark_count, decimals = np.zeros((3, len(ends)), np.uint8)
    for word in range(size // 8):
        marks = is_mark.view("<u8")[:, word]
        whole = whole * 10**8 + _eight_digits(digits.view("<u8")[:, word])
        digit_count += np.bitwise_count(is_digit.view("<u8")[:, word])
        decimals += 8 * mark_count + np.bitwise_count(-marks) // 8 - (marks != 0)
        mark_count += np.bitwise_count(marks)

    is_negative = padded.take(ends + (size - lengths)) == ord("-")
    is_number = (digit_count + mark_count + is_negative == lengths) & (mark_count <= 1)
    values, scale = np.asarray(whole, np.float64), _POWERS.take(decimals, mode="clip")
    values -= np.floor(values / (10 * scale)) * (9 * scale * mark_count)  # Takes that 0 out.
    values /= scale
    np.negative(values, out=values, where=is_negative)
    values[~(is_number & is_digit[:, -1])] = np.nan
    return values


def _eight_digits(words: Ints) -> Ints:
    """Neighbours join into pairs, fours and then eight, side by side in one integer (SWAR)."""
    pairs = (words * 10 + (words >> 8)) & 0x00FF_00FF_00FF_00FF
    fours = (pairs * 100 + (pairs >> 16)) & 0x0000_FFFF_0000_FFFF
    return np.asarray((fours * 10_000 + (fours >> 32)) & 0xFFFF_FFFF).view(np.int64)
