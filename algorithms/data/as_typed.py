"""What a table's numbers do not show of the file that they came from."""

from collections.abc import Iterator
from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class AsTyped:
    """An export gives these back, so that 007 stays 007 and opens in the same spreadsheet."""

    separator: str = ","
    decimal: str = "."
    names: tuple[str, ...] = ()
    """The column that each cell of a row belongs to, or "" where the table has none for it."""
    blocks: tuple[bytes, ...] = ()
    """Runs of whole rows, in UTF-8, with a zero byte after each cell."""

    def columns(self) -> Iterator[tuple[slice, dict[str, list[str]]]]:
        """For each block, its rows, and its cells by the column's name."""
        width, rows = len(self.names), slice(0, 0)
        for block in self.blocks:
            cells = block.decode(errors="replace").split("\0")[:-1]
            rows = slice(rows.stop, rows.stop + len(cells) // width)
            yield rows, {name: cells[place::width] for place, name in enumerate(self.names)}
