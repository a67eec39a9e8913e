"""What EM has to say about a fit that has gone wrong, and how it finds out."""

from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats, spread_over
from centroidlab.algorithms.base.problems import N_, InputError, Notice

COLLAPSED = 1e-6
"""A component has collapsed when its variance in some direction is this share of the data's."""
NOTICES = {
    "empty-weightless": N_("{clusters}: no share of any {row}, so left in place with weight 0."),
    "empty-held": N_("{clusters}: no share of any {row}, so left in place."),
    "twins": N_(
        "{clusters}: almost identical, so EM stopped before it pulled them apart. "
        "Try another start, such as k-means++ or the K-means result."
    ),
    "impossible": N_(
        "Impossible under every cluster: {count:,} of the {rows}. They are left out of the fit "
        "and put in cluster 0."
    ),
    "climbing": N_(
        "The log-likelihood was still climbing at the limit, by {gain} in the last iteration. "
        "Raise the limit to go on."
    ),
    "collapsed": N_(
        "{clusters}: collapsed to almost no width in some direction; only the floor keeps the "
        "likelihood finite."
    ),
}


def notice(code: str, **values: object) -> Notice:
    return Notice(code, values, NOTICES[code])


def twins(mixture: Any, parameters: Any) -> tuple[int, ...]:
    """Two components are twins if they give their own rows nearly the same density."""
    x = mixture.data.x[spread_over(len(mixture.data), 128)]
    shares = mixture.e_step(parameters, x)
    live = np.flatnonzero(shares.sum(axis=0) > 1e-3)
    logs, shares = np.maximum(mixture.log_densities(parameters, x), -1e100).T[live], shares.T[live]
    gaps = np.array(
        [abs(logs - log) @ own / own.sum() for log, own in zip(logs, shares, strict=True)]
    )
    alike = (gaps < 0.2) & (gaps.T < 0.2) & ~np.eye(len(live), dtype=bool)
    return tuple(live[alike.any(axis=1)].tolist())


def collapses(spreads: Floats, variances: Floats, floor: float) -> tuple[Notice, ...]:
    """Find Gaussians whose variance, in some direction, only the floor keeps above 0.

    `spreads` are theirs before the floor is added, and `variances` the data's.
    """
    if spreads.ndim == 3:
        unit = np.sqrt(variances)
        narrowest = np.linalg.eigvalsh(spreads / np.outer(unit, unit))[:, 0]
    else:
        narrowest = (spreads / variances).min(axis=1)
    if (narrowest + floor).min() < 1e-13:
        raise InputError(
            N_(
                "A component collapsed to no width, where its density is infinite. "
                "Raise the floor (it is {floor:g}) to go on."
            ),
            floor=floor,
        )
    collapsed = tuple(np.flatnonzero(narrowest < COLLAPSED).tolist())
    return (notice("collapsed", clusters=collapsed),) if collapsed else ()
