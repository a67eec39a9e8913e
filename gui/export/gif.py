"""A GIF, encoded picture by picture. Each frame holds only the pixels that have changed."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

Pixels = NDArray[np.uint32]
"""(height, width) 0xFFRRGGBB"""

EXACT = 40
"""A frame's commonest colours are kept exactly, so that a patch matches what lies around it."""
CLEAR = 255
"""The palette's place for a pixel that stays as it was."""


class GifEncoder:
    def __init__(self) -> None:
        self._parts: list[bytes] = []
        self._last: Pixels | None = None
        self._place_of = np.zeros(2**24, np.uint8)
        """Each colour's place in the present frame's palette."""

    def add(self, frames: Iterable[tuple[Pixels, int]]) -> None:
        """Pictures, each with the milliseconds that it stays."""
        for pixels, milliseconds in frames:
            self._add(pixels, milliseconds)

    def _add(self, pixels: Pixels, milliseconds: int) -> None:
        if self._last is None:
            self._last = ~pixels
            screen = Image.new("P", pixels.shape[::-1])
            self._parts += GifImagePlugin.getheader(screen, info={"loop": 0})[0]
        changed, self._last = pixels != self._last, pixels
        changed[0, 0] |= not changed.any()  # A frame needs at least one pixel.
        down, across = (np.flatnonzero(changed.any(axis=axis)) for axis in (1, 0))
        box = np.s_[down[0] : down[-1] + 1, across[0] : across[-1] + 1]
        colours = pixels[box][changed[box]] & 0xFFFFFF
        palette = self._palette(colours)
        places = np.full(changed[box].shape, CLEAR, np.uint8)
        places[changed[box]] = self._place_of.take(colours)
        patch = Image.fromarray(places)
        patch.putpalette(palette, "BGRX")
        self._parts += GifImagePlugin.getdata(
            patch,
            (int(across[0]), int(down[0])),
            duration=milliseconds,
            transparency=CLEAR,
            disposal=1,  # The next frame is laid over this one.
            include_color_table=True,
        )

    def end(self) -> bytes:
        return b"".join([*self._parts, b";"])

    def _palette(self, colours: NDArray[np.uint32]) -> bytes:
        """256 colours that stand for these. It also fills in `_place_of`."""
        distinct, counts = np.unique(colours, return_counts=True)
        distinct = distinct[np.argsort(-counts, kind="stable")]
        palette, exact = np.zeros(256, np.uint32), CLEAR if len(distinct) <= CLEAR else EXACT
        kept, rest = distinct[:exact], distinct[exact:]
        palette[: len(kept)], self._place_of[kept] = kept, np.arange(len(kept))
        if len(rest):
            strip = Image.frombytes("RGB", (len(rest), 1), rest.tobytes(), "raw", "BGRX")
            strip = strip.quantize(CLEAR - EXACT, Image.Quantize.FASTOCTREE)
            means = np.frombuffer(strip.convert("RGB").tobytes("raw", "BGRX"), np.uint32)
            self._place_of[rest] = places = EXACT + np.asarray(strip)[0]
            palette[places] = means
        return palette.tobytes()
