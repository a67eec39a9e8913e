"""How a start chose its centres, in words."""

from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import Settings
from centroidlab.algorithms.data.sample import Sample

_STARTS = {
    "kmeans++": N_("k-means++ picked the centroids one by one, favouring distant {rows}."),
    "points": N_("Each centroid starts on a different {row}, picked at random."),
    "partition": N_(
        "Each {row} joined a random cluster, so the centroids all start near the middle."
    ),
    "noise": N_("Each centroid starts as random noise."),
    "farthest": N_("After a random first {row}, each centroid took the farthest {row} left."),
    "class-means": N_(
        "Each centroid starts at the mean of a true class, so this start has seen the labels."
    ),
    "kmeans": N_("The centroids start where a whole run of K-means ended."),
    "centres": N_("The centroids start where they were placed."),
    "rows": N_("Each centroid starts at the mean of its chosen {rows}."),
    "labels": N_("Each centroid starts at the mean of its given group."),
}


def start_story(data: Sample, settings: Settings) -> str:
    if settings.start_rows and all(len(rows) == 1 for rows in settings.start_rows):
        return _("Each centroid starts on its chosen {row}.").format(**data.nouns)
    is_noise = settings.start == "class-means" and settings.per_class == 0
    return _(_STARTS["noise" if is_noise else settings.start]).format(**data.nouns)


def pick_sentence(data: Sample, settings: Settings, picked: int) -> str:
    """What comes next, while a start is watched pick by pick."""
    words = data.nouns
    if settings.start == "centres":
        return _(_STARTS["centres"])
    if picked == 0:
        return _("No centroids yet. Any {row} is as likely as any other to be the first.").format(
            **words
        )
    if picked >= (settings.k or 0):
        return _("All centroids are picked. The run can begin.")
    if settings.start == "farthest":
        text = _("A {row} is larger the farther it is from the centroids. The farthest is next.")
    else:
        text = _(
            "A {row}'s size is its chance of being drawn: its squared distance from the nearest "
            "centroid. A few are drawn, and the best is kept."
        )
    return text.format(**words)
