"""The options that mixtures share, and the checks on weights and variances that a user gives."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Flags, Floats
from centroidlab.algorithms.base.lists import NumberList, NumberTable, SomeOf
from centroidlab.algorithms.base.options import Number, OneOf, Switch, Term
from centroidlab.algorithms.base.problems import N_, InputError


class _Variances(NumberTable):
    def following(self, value: Any, old: Any, new: Any) -> Any:
        """Drop the variances when the columns change, or when the new covariance type cannot hold
        them.
        """
        if (old.columns, old.label, old.threshold) != (new.columns, new.label, new.threshold):
            return None
        if new.covariance != old.covariance:
            is_round, is_shared = max(map(len, value)) == 1, len(set(value)) == 1
            was_diagonal = old.covariance in ("diag", "spherical")
            fits = {"tied": is_shared, "diag": is_round or was_diagonal, "spherical": is_round}
            if not fits.get(new.covariance, True):
                return None
        return super().following(value, old, new)


COVARIANCE = OneOf(
    "covariance",
    N_("Covariance"),
    N_("The shapes that Gaussian clusters may take."),
    choices={
        "full": Term(N_("Full"), N_("Each cluster is any ellipse.")),
        "tied": Term(N_("Tied"), N_("All clusters share one ellipse.")),
        "diag": Term(N_("Diagonal"), N_("Ellipses lie along the axes.")),
        "spherical": Term(N_("Spherical"), N_("Each cluster is a circle.")),
    },
)
TOLERANCE = Number(
    "tolerance",
    N_("Tolerance"),
    N_("EM stops when the log-likelihood has less than this per row left to gain; 0 never stops."),
    default=1e-6,
    rare=True,
)
FLOOR = Number(
    "floor",
    N_("Floor"),
    N_("Keeps variances (as a share of the data's) and probabilities away from 0."),
    high=1e6,
    rare=True,
)
CHANCE_FLOOR = replace(FLOOR)
"""Another option of the same name, so that a variance's floor is not carried over to a chance."""
START_WEIGHTS = NumberList(
    "start_weights",
    N_("Start weights"),
    N_("One for each cluster, as in “0.4, 0.6”; they are scaled to sum to 1. Unless set, equal."),
    example="0.4, 0.6",
    rare=True,
)
START_VARIANCES = _Variances(
    "start_variances",
    N_("Start variances"),
    N_(
        "A row for each cluster, as in “1; 0.2; 3”: one variance, one for each column, or the "
        "whole matrix row by row, in the data's own units. Unless set, the data's."
    ),
    example="1; 0.2; 3",
    rare=True,
)
FIXED = SomeOf(
    "fixed",
    N_("Hold fixed"),
    N_("What the M-step leaves alone: any of weights, centres and variances."),
    choices={
        "weights": Term(N_("Weights")),
        "centres": Term(N_("Means")),
        "variances": Term(N_("Variances")),
    },
    rare=True,
)
FIXED_CHANCES = replace(
    FIXED, choices={**FIXED.choices, "centres": Term(N_("Chances"))}, ignored=("variances",)
)
HARD = Switch(
    "hard",
    N_("Hard EM"),
    N_("Each row goes wholly to its likeliest cluster."),
    when_off=N_("Soft EM"),
    rare=True,
)


def given_weights(values: Sequence[float], k: int) -> Floats:
    """(k,) scaled to sum to 1."""
    weights = np.array(values, dtype=np.float64)
    if len(weights) != k:
        raise InputError(
            N_("Give one weight for each cluster: {k:,}, not {given:,}."), k=k, given=len(weights)
        )
    if not (weights.min() >= 0 and 0 < weights.max() <= limits.MAGNITUDE):
        raise InputError(N_("Weights must be finite and not negative, and not all 0."))
    return np.asarray(weights / weights.sum())


def check_variance_rows(rows: Sequence[object], k: int) -> None:
    if len(rows) != k:
        raise InputError(
            N_(
                "Give one row of variances for each cluster: {k:,}, not {given:,}. "
                "Put “;” between the clusters."
            ),
            k=k,
            given=len(rows),
        )


def given_covariance(
    row: Sequence[float], cluster: int, unit: Floats, varies: Flags, is_matrix: bool
) -> Floats:
    """One cluster's, from the data's own units into the scaled ones: (d, d), or else (d,).

    `varies` says which columns are not constant. The others get 0.
    """
    d, values = len(unit), np.array(row, dtype=np.float64)
    if len(values) not in (1, d, d * d):
        raise InputError(
            N_(
                "Cluster {cluster} has {given:,} values for its variance. Give one, one for each "
                "column ({d:,}), or the whole matrix ({cells:,})."
            ),
            cluster=cluster,
            given=len(values),
            d=d,
            cells=d * d,
        )
    matrix = values.reshape(d, d) if len(values) > d else None
    variances = np.broadcast_to(values, d) if matrix is None else matrix.diagonal()
    least, most = limits.MAGNITUDE**-2, limits.MAGNITUDE**2
    with np.errstate(over="ignore"):
        scaled = np.where(varies, variances / unit**2, 0)
    if not ((least <= scaled[varies]) & (scaled[varies] <= most)).all():
        raise InputError(
            N_(
                "The variance of cluster {cluster} is not positive definite: each variance must "
                "be above 0 (from {least:g} to {most:g})."
            ),
            cluster=cluster,
            least=least,
            most=most,
        )
    if matrix is None or np.array_equal(matrix, np.diag(variances)):
        return np.diag(scaled) if is_matrix else scaled
    _check_matrix(matrix[varies][:, varies], cluster)
    if not is_matrix:
        raise InputError(
            N_("Cluster {cluster} is given a tilted ellipse, which needs Full or Tied covariance."),
            cluster=cluster,
        )
    return np.where(np.outer(varies, varies), (matrix + matrix.T) / 2 / np.outer(unit, unit), 0)


@np.errstate(all="ignore")
def _check_matrix(matrix: Floats, cluster: int) -> None:
    spreads = np.sqrt(matrix.diagonal())
    correlations = matrix / np.outer(spreads, spreads)
    if not np.allclose(correlations, correlations.T, rtol=0, atol=1e-9):
        raise InputError(
            N_("The covariance matrix of cluster {cluster} is not symmetric."), cluster=cluster
        )
    if not (np.linalg.eigvalsh(correlations.clip(-2, 2)) > 1e-13).all():
        raise InputError(
            N_(
                "The covariance matrix of cluster {cluster} is not positive definite: its "
                "covariances are too large for its variances."
            ),
            cluster=cluster,
        )
