"""The smallest eigenvalues of a large graph's normalised Laplacian, by SciPy's sparse solvers."""

from collections.abc import Callable
from typing import Any

import numpy as np

from centroidlab.algorithms.base.arrays import Floats
from centroidlab.algorithms.base.chunks import checkpoint, one_blas_thread, one_scipy_thread

SHIFT = 1e-9
"""Added to the diagonal, as the Laplacian itself has no inverse."""
ROUNDING = 1e-7


def sparse_smallest(graph: Any, count: int) -> tuple[Floats, Floats]:
    """(count,) values and (n, count) vectors, for the sparse 0s and 1s of a connected graph."""
    from scipy import sparse
    from scipy.sparse import linalg
    from scipy.sparse.csgraph import reverse_cuthill_mckee

    n, solvers = graph.shape[0], linalg
    # With neighbours numbered close together, the matrix is a band, and is quicker to read.
    order = reverse_cuthill_mckee(graph, symmetric_mode=True)
    graph = graph[order][:, order]
    scales = sparse.diags_array(graph.sum(axis=1) ** -0.5)
    laplacian = sparse.eye_array(n) - scales @ graph @ scales
    width = int((np.maximum.reduceat(graph.indices, graph.indptr[:-1]) - np.arange(n)).max())

    # Lanczos iteration is slow on a graph that is flat or long, as its least eigenvalues crowd
    # together. But just such a graph is cheap to factorise, and the inverse spreads them apart.
    inverts, apply = width**2 < 60 * n, laplacian.__matmul__
    if inverts:
        shifted = (laplacian + SHIFT * sparse.eye_array(n)).tocsc()
        options = {"SymmetricMode": True}
        apply = solvers.splu(
            shifted, "MMD_AT_PLUS_A", 0, relax=1, panel_size=2, options=options
        ).solve

    def times(vector: Floats) -> Any:
        """By the inverse, or by 2I − L. With I − L, ARPACK would miss L's eigenvalues of 1."""
        checkpoint()
        return apply(vector) if inverts else 2 * vector - apply(vector)

    def solve(multiply: Callable[[Floats], Any]) -> tuple[Floats, Floats]:
        operator: Any = solvers.LinearOperator  # Its type stubs differ from one SciPy to the next.
        matrix, start = operator((n, n), multiply, dtype=float), random.normal(size=n)
        values, vectors = solvers.eigsh(matrix, count, which="LA", v0=start, tol=5e-8)
        return (1 / values - SHIFT if inverts else 2 - values)[::-1], vectors[:, ::-1]

    def deflated(vector: Floats) -> Any:
        """The same product, at right angles to the vectors found so far."""
        product = times(vector - vectors @ (vectors.T @ vector))
        return product - vectors @ (vectors.T @ product)

    random = np.random.default_rng(0)
    with one_blas_thread, one_scipy_thread():
        values, vectors = solve(times)
        # Equal rows repeat an eigenvalue of 1 or more, and Lanczos iteration may miss repeats.
        while values[-1] > 1 - ROUNDING and (more := solve(deflated))[0][0] < values[-1] - ROUNDING:
            least = np.argsort(values := np.append(values, more[0]), kind="stable")[:count]
            values, vectors = values[least], np.hstack([vectors, more[1]])[:, least]
    return values, vectors[order.argsort()]
