"""Settings meet the data: choose the sample, fill in the defaults, refuse what cannot work."""

from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from centroidlab.algorithms.base import limits
from centroidlab.algorithms.base.arrays import Ints
from centroidlab.algorithms.base.problems import N_, InputError, check_whole
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.core.method import METHODS, method_named
from centroidlab.algorithms.data.dataset import Dataset
from centroidlab.algorithms.data.matrix import from_distances, is_distances
from centroidlab.algorithms.data.sample import Sample, sample_settings, select

THRESHOLD = 127
"""A pixel above this is ink, where a method needs 0s and 1s."""


def source_and_settings(
    data: Dataset | Sample | ArrayLike,
    settings: Settings | None,
    labels: ArrayLike | None,
    keywords: dict[str, Any],
) -> tuple[Dataset, Settings]:
    """What a Python caller gave. Keywords override the settings, which default to the data's."""
    if isinstance(data, Sample):
        dataset, settings = (
            data.dataset,
            settings or replace(data.dataset.defaults, **data.chosen_by),
        )
    else:
        dataset = data if isinstance(data, Dataset) else _dataset_of(data)
        settings = settings or dataset.defaults
    settings = settings.changed(**keywords) if keywords else settings
    is_array = not isinstance(data, Dataset | Sample)
    if is_array and method_named(settings.algorithm).takes_matrix and is_distances(dataset.values):
        dataset = from_distances(dataset.values)
    if labels is None:
        return dataset, settings
    rows: Ints = np.arange(len(dataset.values))
    # There may be a label for each of the chosen rows, rather than for each row of the dataset.
    if dataset.draw or np.shape(labels) != rows.shape:
        chosen = select(dataset, replace(settings, classes=None))
        dataset, rows = chosen.dataset, chosen.rows
    return dataset.labelled(labels, rows), replace(settings, label=None)


def _dataset_of(array: ArrayLike) -> Dataset:
    """Unlike a file's, an array's rows are never dropped: its labels must line up with it."""
    dataset = Dataset.of(array)
    if dataset.values.dtype != np.uint8 and np.isnan(dataset.values.min()):
        row = int(np.isnan(dataset.values).any(axis=1).argmax())
        raise InputError(
            N_("The array holds NaN or a masked value, first at index {row:,}."), row=row
        )
    return dataset


def sample_key(dataset: Dataset, settings: Settings) -> tuple[object, ...]:
    """Equal for two runs exactly when they can share a sample."""
    return dataset, *sample_settings(dataset, _with_threshold(dataset, settings)).values()


def sample_for(dataset: Dataset, settings: Settings, known: Sample | None = None) -> Sample:
    """`known` is a sample of the same dataset, which is used again if it is the one wanted."""
    settings = _with_threshold(dataset, settings)
    return known if known is not None and known.answers(settings) else select(dataset, settings)


def _with_threshold(dataset: Dataset, settings: Settings) -> Settings:
    needed = method_named(settings.algorithm).needs_binary and dataset.image_shape
    if not needed or settings.threshold is not None:
        return settings
    # Images from 0 to 1 are cut at the same grey.
    is_unit = not dataset.values[:1000].max() > 1
    return replace(settings, threshold=THRESHOLD / 255 if is_unit else THRESHOLD)


def resolved(data: Sample, settings: Settings) -> Settings:
    """The settings as they will be used on `data`, with nothing left to a default."""
    kind = method_named(settings.algorithm)
    if data.distances is not None:
        if not kind.takes_matrix:
            raise InputError(
                N_(
                    "This data is a distance matrix, and “{method}” needs coordinates. Choose "
                    "from: {choices}. Or read its rows as coordinates (--no-matrix)."
                ),
                method=settings.algorithm,
                choices=", ".join(name for name in METHODS if METHODS[name].takes_matrix),
            )
        settings = settings.changed(distance=None)  # The distances are given.
    if kind.needs_binary and not data.is_binary:
        raise InputError(
            N_(
                "Bernoulli EM needs data of 0s and 1s, or images, and this data holds other "
                "values. Gaussian EM suits measurements."
            )
        )
    k = cluster_count(data, settings) if "k" in kind.reads else None
    if k is not None:
        check_whole("k", k, 1, limits.CLUSTERS)
        data.check_clusters(k)
    # Another method's options are dropped, so that they can have no effect.
    own = {option.name: getattr(settings, option.name) for option in kind.options}
    own |= {n: value for n, value in kind.defaults(data).items() if getattr(settings, n) is None}
    settings = replace(_with_threshold(data.dataset, settings), options=())
    settings = settings.changed(**own, **data.filled_in, k=k)
    kind.check(data, settings)
    return kind.completed(data, settings)


def cluster_count(data: Sample, settings: Settings) -> int:
    fixed = settings.given_k
    if settings.start_sees_labels:
        if not data.classes:
            raise InputError(
                N_("The class-means start needs true classes, and this data has no labels.")
            )
        fixed = len(data.classes)
    if fixed is None:
        return settings.k or (8 if data.dataset.photo else len(data.classes) or 3)
    if settings.k not in (None, fixed):
        raise InputError(
            N_("This start gives k = {fixed:,}, but k is {k:,}. Change k or the start."),
            fixed=fixed,
            k=settings.k,
        )
    return fixed
