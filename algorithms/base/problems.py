"""What the engine has to say, as codes and values. `resources.report` puts it into words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


def N_(message: str) -> str:
    """Mark English text for the catalogues. It is translated where it is shown."""
    return message


class InputError(ValueError):
    """Data or settings that cannot be used. The message names the cause."""

    def __init__(self, template: str, /, **values: object) -> None:
        super().__init__(template)
        self.template = template
        self.values = values

    def __str__(self) -> str:
        return self.template.format(**self.values)


@dataclass(frozen=True)
class Notice:
    """Something that the user should know about the data or a step, such as an empty cluster.

    A value named `clusters` is a tuple of cluster numbers.
    """

    code: str
    values: Mapping[str, Any] = field(default_factory=dict)

    def renumbered(self, numbers: Sequence[int]) -> "Notice":
        """The same notice, with cluster j called `numbers[j]`."""
        if "clusters" not in self.values:
            return self
        clusters = tuple(numbers[cluster] for cluster in self.values["clusters"])
        return Notice(self.code, {**self.values, "clusters": clusters})
