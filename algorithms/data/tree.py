"""The tree of merges that hierarchical clustering makes.

As in SciPy, its nodes 0 to n − 1 are the rows, and merge m makes the node n + m.
"""

import numpy as np

from centroidlab.algorithms.base.arrays import LABEL, Flags, Floats, Ints, frozen


class Tree:
    def __init__(self, pairs: Ints, heights: Floats, tied: Flags) -> None:
        """For each merge in turn: a row from each side, the height, and whether it was a tie."""
        self.n = n = len(pairs) + 1
        self.tied = tied
        self.heights: Floats = np.r_[np.zeros(n), np.maximum.accumulate(heights)]
        """Of each node. Rounding must not put one under its child."""
        children, sizes = _nodes(pairs)
        self.children: Ints = np.array(children, np.intp).reshape(-1, 2)
        self.sizes: Ints = np.array(sizes)
        self.merges = frozen(np.column_stack([self.children, self.heights[n:], sizes[n:]]))
        """(n − 1, 4) SciPy's linkage matrix."""

        # From the root down: at each split, the larger side keeps the number, and the smaller takes
        # the next one. So k clusters are numbered 0 to k − 1, and each keeps its own as it grows.
        starts, numbers = [0] * len(sizes), [0] * len(sizes)
        for number, (left, right) in enumerate(reversed(children), 1):
            node = len(sizes) - number
            starts[left], starts[right] = starts[node], starts[node] + sizes[left]
            larger, smaller = (left, right) if sizes[left] >= sizes[right] else (right, left)
            numbers[larger], numbers[smaller] = numbers[node], number
        self.numbers: Ints = np.array(numbers)
        self.starts: Ints = np.array(starts)
        """With the rows laid out as leaves, the place of each node's first."""
        self.order: Ints = np.argsort(starts[:n])

    def rows(self, node: int) -> Ints:
        return np.sort(self.order[self.starts[node] :][: self.sizes[node]])

    def holds(self, node: int, other: int) -> bool:
        """Whether the other node is this one, or under it."""
        place = self.starts[other] - self.starts[node]
        return bool(other <= node and 0 <= place < self.sizes[node])

    def cut(self, k: int) -> Ints:
        """(k,) the node of each cluster, by its number, when k are left."""
        made = 2 * self.n - k
        nodes = np.r_[self.children[self.n - k :].ravel(), 2 * self.n - 2]
        nodes = nodes[nodes < made]
        return np.asarray(nodes[np.argsort(self.numbers[nodes])])

    def labels(self, k: int) -> Ints:
        """(n,) each row's cluster, when k are left."""
        nodes = self.cut(k)
        across = np.argsort(self.starts[nodes])
        leaves = np.repeat(across.astype(LABEL), self.sizes[nodes[across]])
        return np.asarray(leaves[self.starts[: self.n]])

    def clusters_at(self, height: float) -> int:
        """How many branches a cut at this height crosses."""
        return 1 + int(np.count_nonzero(self.heights[self.n :] > height))


def _nodes(pairs: Ints) -> tuple[list[list[int]], list[int]]:
    """The two children of each merge, and the size of each node, by union–find."""
    n = len(pairs) + 1
    above, sizes, children = list(range(2 * n - 1)), [1] * n, []

    def top(node: int) -> int:
        while above[node] != node:
            above[node] = above[above[node]]
            node = above[node]
        return node

    for new, pair in enumerate(pairs.tolist(), n):
        left, right = sorted(map(top, pair))
        above[left] = above[right] = new
        children.append([left, right])
        sizes.append(sizes[left] + sizes[right])
    return children, sizes
