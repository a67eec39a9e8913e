"""What an E-step hands to the M-step."""

from typing import NamedTuple

from centroidlab.algorithms.base.arrays import Flags, Floats


class Totals(NamedTuple):
    """What the responsibilities add up to. An empty cluster's values mean nothing."""

    sizes: Floats
    means: Floats
    covariances: Floats | None

    @property
    def filled(self) -> Flags:
        """Which clusters are not empty. A smaller share has too few digits left to divide by."""
        return self.sizes > 1e-290

    def about(self, centres: Floats) -> "Totals":
        """The spread about other centres: the spread about the means, plus the squared gap between
        the two (the parallel axis theorem).
        """
        if (spreads := self.covariances) is not None:
            gaps = self.means - centres
            spreads = spreads + (gaps**2 if spreads.ndim == 2 else gaps[:, :, None] * gaps[:, None])
        return Totals(self.sizes, centres, spreads)
