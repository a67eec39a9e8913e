"""What settings, their values and the scores are called, and what they mean."""

from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import Any

from centroidlab.algorithms import METHODS, Dataset, Settings
from centroidlab.algorithms.base.language import _
from centroidlab.algorithms.base.lists import SomeOf
from centroidlab.algorithms.base.options import (
    OneOf,
    Option,
    Switch,
    Term,
    all_options,
    foreign_options,
)
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.base.settings import setting_names
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.resources.data.builtin import BUILTINS
from centroidlab.resources.data.exercises import EXERCISES
from centroidlab.resources.reading import PASTED
from centroidlab.resources.reading.typed import TYPED

SETTINGS = {
    "algorithm": Term(N_("Method"), N_("The clustering algorithm.")),
    "k": Term(N_("Clusters"), N_("The number of clusters; unless set, the number of classes.")),
    "start": Term(N_("Start"), N_("How the first centroids are chosen.")),
    "per_class": Term(
        N_("Per class"), N_("How many random rows of each class give its starting mean.")
    ),
    "seed": Term(N_("Seed"), N_("The same seed gives the same random start.")),
    "iterations": Term(N_("Limit"), N_("The run stops after this many iterations.")),
    "scale": Term(N_("Scale"), N_("How each column is rescaled before clustering.")),
    "columns": Term(N_("Columns"), N_("The columns to cluster: names, or positions from 0.")),
    "label": Term(N_("Label"), N_("The column of true classes. It is used only for scoring.")),
    "classes": Term(N_("Classes"), N_("Use only the rows of these classes.")),
    "rows": Term(N_("Rows"), N_("Use so many rows, or all.")),
    "sample": Term(N_("Which"), N_("Which rows are used, when not all are.")),
    "threshold": Term(N_("Black and white"), N_("A pixel above the threshold is 1, the rest 0.")),
    "start_centres": Term(N_("Starting centroids"), N_("Starting centroids, as in “2,10; 5,8”.")),
    "start_rows": Term(
        N_("Starting rows"), N_("Start at these rows: names, or numbers from 1, as in “A1,A4,A7”.")
    ),
}

CHOICES: dict[str, dict[str, Term]] = {
    "sample": {
        "first": Term(N_("The first")),
        "random": Term(N_("At random"), N_("Always the same draw, whatever the seed.")),
    },
    "start": {
        "kmeans++": Term(N_("k-means++"), N_("Rows picked one by one, far ones more likely.")),
        "points": Term(N_("Random points"), N_("k different rows at random.")),
        "partition": Term(N_("Random partition"), N_("The means of k random groups.")),
        "noise": Term(N_("Noise"), N_("Random values in the middle of each column's range.")),
        "farthest": Term(N_("Farthest points"), N_("A random row, then always the farthest.")),
        "class-means": Term(N_("Class means"), N_("The means of the true classes.")),
        "kmeans": Term(N_("K-means result"), N_("The centroids of a finished K-means run.")),
        "centres": Term(N_("Placed by hand")),
        "rows": Term(N_("Chosen rows")),
        "labels": Term(N_("Given partition")),
    },
    "scale": {
        "none": Term(N_("As is")),
        "standard": Term(N_("Standardise"), N_("Each column gets mean 0 and variance 1.")),
        "range": Term(N_("From 0 to 1"), N_("Each column runs from 0 to 1.")),
    },
}

SCORES = {
    "accuracy": Term(
        N_("Accuracy"),
        N_("The share of rows that are right under the best one-to-one matching of clusters "
           "and true classes."),
    ),
    "f_value": Term(
        N_("F-value"),
        N_("The harmonic mean of precision and recall (F1) for each class and its matched "
           "cluster, averaged over the classes."),
    ),
    "purity": Term(
        N_("Purity"),
        N_("The share of rows that belong to their cluster's commonest class. "
           "More clusters tend to raise it."),
    ),
    "majority_accuracy": Term(
        N_("Majority accuracy"),
        N_("Each class claims the cluster that holds most of it. Unlike in accuracy, two "
           "classes may claim the same cluster, so merging them costs nothing."),
    ),
    "majority_f_value": Term(
        N_("Majority F-value"),
        N_("Like the F-value, but with each class's claimed cluster, a geometric mean over the "
           "classes, and m / (m + z) for precision: m is the class's size, z the other rows in "
           "that cluster."),
    ),
    "ari": Term(
        N_("Adjusted Rand index"),
        N_("How often pairs of rows are kept together or apart as the classes have them: "
           "0 by chance, 1 at best."),
    ),
    "nmi": Term(
        N_("Normalised mutual information"),
        N_("How much the clusters tell about the classes, normalised from 0 to 1."),
    ),
}  # fmt: skip


def term_of(setting: str, algorithm: str = "") -> Term:
    """The title and the meaning of a shared setting, or of a method's option."""
    option = all_options(algorithm).get(setting)
    return Term(option.label, option.help) if option else SETTINGS[setting]


def choices_of(setting: str, algorithm: str = "") -> Mapping[str, Term]:
    """Empty unless the setting is one of a few named values."""
    if setting == "algorithm":
        return {name: Term(kind.title) for name, kind in METHODS.items()}
    option = all_options(algorithm).get(setting)
    return option.choices if isinstance(option, OneOf) else CHOICES.get(setting, {})


def title_of(dataset: Dataset, source: str) -> str:
    if source:
        return _(BUILTINS[source].title)
    if dataset.name in EXERCISES:
        return _(EXERCISES[dataset.name].title)
    return _(dataset.name) if dataset.name in (PASTED, TYPED) else dataset.name


def describe(settings: Settings, name: str) -> str:
    """One setting as a short phrase, such as `Seed 3` or `Standardise`."""
    value: Any = getattr(settings, name)
    if choices := choices_of(name, settings.algorithm):
        return _(choices[value].name) if value else ""
    option = all_options(settings.algorithm).get(name)
    if name == "k":
        return f"k = {value}" if value else ""
    if name == "columns":
        return column_list(value or ())
    if name == "threshold":
        return _("Grey") if value is None else _("Black and white")
    if (name.startswith("start_") and not option) or name == "complete":
        return ""
    if isinstance(option, Switch):
        return _(option.label if value else option.when_off)
    if option and value in (None, ()):
        return ""
    if option and isinstance(value, tuple):
        value = written(option, value)
    if isinstance(value, float):
        value = f"{value:.12g}"
    text = _("All") if value is None else ", ".join(value) if name == "classes" else value
    return f"{_(term_of(name, settings.algorithm).name)} {text}"


def written(option: Option, value: tuple[Any, ...]) -> str:
    """A list's value in words, cut short if it is long."""
    if isinstance(option, SomeOf):
        return ", ".join(_(option.choices[name].name).lower() for name in value)
    return shorten(option.written(value), 60, placeholder=" …")


def column_list(columns: tuple[Any, ...]) -> str:
    if len(columns) > 3:
        return _("{count:,} columns").format(count=len(columns))
    return " + ".join(without_unit(str(column)) for column in columns)


def titles(settings: Sequence[Settings], edited: Sequence[bool]) -> list[str]:
    """For each run's resolved settings, just what differs among them."""
    methods = {each.algorithm for each in settings}

    def differs(name: str) -> bool:
        """An option counts only among the runs that have it, and a floor only within a family."""
        is_option = name in all_options()
        groups = (
            [[s for s in settings if s.algorithm == m] for m in methods]
            if is_option
            else [settings]
        )
        return name != "data_seed" and any(len({getattr(s, name) for s in g}) > 1 for g in groups)

    names = list(filter(differs, setting_names()))
    found = []
    for each, is_edited in zip(settings, edited, strict=True):
        foreign = foreign_options(each.algorithm) | {"iterations" * (each.iterations is None)}
        foreign |= {"k", "start", "seed"} - set(METHODS[each.algorithm].reads)
        parts = [describe(each, name) for name in names if name not in foreign]
        parts += [_("Edited by hand")] * (is_edited and not all(edited))
        found.append(" · ".join(filter(None, parts)) or describe(each, "algorithm"))
    return found
