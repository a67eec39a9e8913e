"""What a table's numbers do not show of the file that they came from."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class AsTyped:
    separator: str = ","
    decimal: str = "."
