"""Whole hierarchical runs, with their timelines, against scikit-learn."""

from functools import partial

from sklearn.cluster import AgglomerativeClustering

from benchmarks.common import Row, best_time, blobs, finished


def measure() -> list[Row]:
    x, classes = blobs(10_000, 4, 5, 1.5)
    finished(x[:2500], algorithm="hierarchical")  # Loads the compiled chain.
    ours = best_time(partial(finished, x, labels=classes, algorithm="hierarchical", k=5))
    theirs = best_time(lambda: AgglomerativeClustering(5).fit(x))
    return [("Ward, 10,000 × 4, k = 5", "scikit-learn", ours, theirs, 4)]
