"""Where the tiles and their members go, for any number of clusters in any space."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QRectF

GAP = 6
CAPTION = 36
"""Two lines under a large tile."""
SHORT_CAPTION = 17
NOTE = 22
"""A line that says which members follow."""
BAR, TAGGED_BAR = 4.5, 15
"""Over a tile, in its cluster's colour. The taller one names the class that it stands for."""
LARGEST_TILE = 150


@dataclass(frozen=True)
class TileLayout:
    """Lengths are in pixels at desk size. Each cluster has a cell: tile, caption, members."""

    columns: int
    bands: int
    cell_width: float
    tile: float
    across: int
    """Members side by side in a cell."""
    pitch: float
    """From one member to the next."""
    groups: tuple[int, ...]
    """How many members each group, such as the typical and the odd, shows."""
    caption: float
    """Its height: for two lines, for one, or none."""
    bar: float

    @property
    def note_height(self) -> float:
        """Groups are headed by a note in a single band. Several bands share one at the top."""
        return NOTE if self.bands == 1 else 4

    @property
    def top(self) -> float:
        return NOTE if self.bands > 1 and any(self.groups) else 0

    @cached_property
    def cell_height(self) -> float:
        return self.group_top(len(self.groups)) + GAP

    @property
    def height(self) -> float:
        return self.top + self.bands * self.cell_height

    def cell(self, cluster: int) -> QRectF:
        band, place = divmod(cluster, self.columns)
        top = self.top + band * self.cell_height
        return QRectF(place * self.cell_width, top, self.cell_width, self.cell_height)

    def tile_box(self, cluster: int) -> QRectF:
        cell = self.cell(cluster)
        return QRectF(
            cell.center().x() - self.tile / 2, cell.top() + self.bar + 2.5, self.tile, self.tile
        )

    def bar_box(self, cluster: int) -> QRectF:
        tile = self.tile_box(cluster)
        return QRectF(tile.left(), tile.top() - self.bar - 2, tile.width(), self.bar)

    def group_top(self, group: int) -> float:
        """From the cell's top to a group's note."""
        lines = [math.ceil(count / self.across) for count in self.groups[:group] if count]
        head = self.bar + 2.5 + self.tile + self.caption
        return head + sum(self.note_height + count * self.pitch for count in lines)

    def member_boxes(self, cluster: int, group: int) -> Iterator[QRectF]:
        cell, side = self.cell(cluster), self.pitch - 3
        left = cell.center().x() - self.across / 2 * self.pitch + 1.5
        top = cell.top() + self.group_top(group) + self.note_height
        for place in range(self.groups[group]):
            line, spot = divmod(place, self.across)
            yield QRectF(left + spot * self.pitch, top + line * self.pitch, side, side)


def lay_out(
    k: int, width: float, height: float, groups: int, count: int | None, is_tagged: bool = False
) -> TileLayout:
    """With a `count` of members for each cluster, the height grows; without, they fill it."""
    widest = max(int(width // (18 if count == 0 else 36)), 1)
    candidates = {math.ceil(k / bands) for bands in range(1, k + 1)}
    bar = TAGGED_BAR if is_tagged else BAR
    options = [_fitted(k, c, width, height, groups, count, bar) for c in candidates if c <= widest]
    best = max(options, key=lambda layout: _merit(layout, height, count))
    if is_tagged and (best.tile <= 28 or not best.caption):  # There is no room for tags.
        return lay_out(k, width, height, groups, count)
    return best


def _merit(layout: TileLayout, height: float, count: int | None) -> tuple[float, ...]:
    """Ranks layouts: a single band first, then fitting, showing members, and large tiles."""
    fits = layout.height <= height + 1
    if count == 0:  # Tiles alone are as large as can be.
        return fits, layout.tile if fits else -layout.height, -layout.bands
    if count is not None:
        return layout.tile >= 44, fits, layout.bands == 1, layout.tile if fits else -layout.height
    shows_members = any(layout.groups) and layout.tile >= 40
    size = layout.tile if fits else -layout.height
    return layout.bands == 1 and layout.tile >= 44, fits, shows_members, size


def _fitted(
    k: int, columns: int, width: float, height: float, groups: int, count: int | None, bar: float
) -> TileLayout:
    bands, cell_width = math.ceil(k / columns), width / columns
    room = (height - NOTE * (bands > 1 and count != 0)) / bands
    inner = cell_width - GAP
    # Cells stand apart by more than their members do, so that each reads as one group.
    across = max(int((inner - 10) // 38 if bands == 1 else inner // 23), 1)
    pitch = min((inner - 10 * (bands == 1 and across > 1)) / across, 40)

    caption = CAPTION if cell_width >= 52 and room >= 170 else SHORT_CAPTION
    caption *= count != 0 or height >= 150  # A thumbnail has room for the tiles alone.
    bare = TileLayout(columns, bands, cell_width, 0, across, pitch, (), caption, bar)
    largest = min(inner, LARGEST_TILE)
    if count is not None:
        wanted = replace(bare, groups=_shared(count, groups))
        return replace(
            wanted, tile=min(largest, max(room - wanted.cell_height, 64 if count else 12))
        )
    free = room - bare.cell_height
    notes = groups * bare.note_height
    tile = min(largest, free - notes - groups * pitch, 0.55 * room)
    if tile < 40 and groups > 1:
        return _fitted(k, columns, width, height, 1, count, bar)
    if tile < 40:
        return replace(bare, tile=max(min(largest, free), 28))
    lines = int((free - tile - notes) / pitch + 0.4)
    pitch = min(pitch, (free - tile - notes) / lines)
    return replace(
        bare, tile=tile, pitch=pitch, groups=tuple(n * across for n in _shared(lines, groups))
    )


def _shared(count: int, groups: int) -> tuple[int, ...]:
    """Share a count between two groups, with three fifths for the first."""
    second = max(count * 2 // 5, count > 1)
    return (count,) if groups == 1 else (count - second, second)
