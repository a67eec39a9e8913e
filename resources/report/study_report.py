"""A study's results in words, as a table, and as JSON."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from centroidlab.algorithms import METHODS, Notice, Result, Sample, criterion_picks, distinct_optima
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _, in_english, ngettext
from centroidlab.algorithms.base.options import Term
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.evaluation.scores import score_named
from centroidlab.algorithms.studies.results import picks_at_limit
from centroidlab.algorithms.studies.runs import applies
from centroidlab.resources.experiment.study import Study
from centroidlab.resources.files import written
from centroidlab.resources.report.csv_export import inert
from centroidlab.resources.report.names import SCORES, column_list, describe
from centroidlab.resources.report.printable import one_line
from centroidlab.resources.report.printout import aligned, data_record, no_class_note
from centroidlab.resources.report.sentences import error_text, notice_text

CRITERIA = {
    "elbow": Term(
        N_("Elbow"),
        N_("More clusters always fit better. The elbow is where the curve sags most below the "
           "straight line between its ends; a squared error is taken on a log scale."),
    ),
    "silhouette": Term(
        N_("Silhouette"),
        N_("How much nearer a row is to its own cluster than to the next, from -1 to 1, "
           "averaged over the rows. Higher is better."),
    ),
    "bic": Term(N_("BIC"), N_("-2 × log-likelihood + log(rows) × parameters. Lower is better.")),
    "aic": Term(N_("AIC"), N_("-2 × log-likelihood + 2 × parameters. Lower is better.")),
}  # fmt: skip


def ranked(results: Sequence[Result]) -> list[Result]:
    """By accuracy, then F-value. Without scores the order stays."""
    return sorted(
        results, key=lambda r: (-r.scores.accuracy, -r.scores.f_value) if r.scores else (1, 1)
    )


def study_notices(study: Study, results: Sequence[Result], data: Sample) -> list[str]:
    """The data's notices, then the runs'. Each kind is told once, of the first run that had it."""
    first: dict[str, Notice] = {}
    affected: dict[str, list[Result]] = {}
    for result in results:
        for code, notice in {each.code: each for each in result.notices}.items():
            first.setdefault(code, notice)
            affected.setdefault(code, []).append(result)
    told = [(notice_text(first[code], data), runs) for code, runs in affected.items()]
    if cut_short := [result for result in results if result.stop == "limit"]:
        text = _("Stopped at the limit, iteration {limit:,}, without converging.")
        told.append((text.format(limit=cut_short[0].iterations), cut_short))
    errors = [result.error for result in results if result.error is not None]
    failed = ngettext(
        "{count:,} run failed: {cause}", "{count:,} runs failed: {cause}", len(errors)
    )
    return [
        *(notice_text(notice, data) for notice in data.notices),
        *(
            _("{notice} ({runs})").format(notice=text, runs=_named(study, runs))
            for text, runs in told
        ),
        *(failed.format(count=len(errors), cause=error_text(error)) for error in errors[:1]),
    ]


def _named(study: Study, results: Sequence[Result]) -> str:
    """Such as `Seed 3, and 12 more runs`."""
    settings, more = results[0].settings, len(results) - 1
    name = describe(settings, "k" if study.kind == "k" else "seed")
    if study.kind == "pairs":
        name = column_list(settings.columns or ())
    elif study.starts:
        name = f"{describe(settings, 'start')} · {name}"
    text = ngettext("{run}, and {count:,} more run", "{run}, and {count:,} more runs", more)
    return text.format(run=name, count=more) if more else name


def restarts_summary(results: Sequence[Result], classes: bool) -> str:
    optima, parts = distinct_optima(results), []
    if optima:
        text = ngettext(
            "All runs ended in {count} fit.",
            "The runs ended in {count:,} different fits.",
            len(optima),
        )
        parts.append(text.format(count=len(optima)))
        fittest, truest = optima[0].best.scores, ranked(results)[0].scores
        if classes and fittest and truest and truest.accuracy > fittest.accuracy:
            text = _("The best fit ({fit} right) is not the most accurate ({most}).")
            parts.append(
                text.format(
                    fit=numbers.percent(fittest.accuracy), most=numbers.percent(truest.accuracy)
                )
            )
    return " ".join(parts)


def k_summary(results: Sequence[Result], runs: int, rows: int) -> str:
    pick, at_limit = _("{criterion}: k = {k}."), picks_at_limit(results)
    no_pick = _("{criterion}: no best k, as it prefers the largest that it could judge, {k}.")
    picks = [
        (no_pick if name in at_limit else pick).format(criterion=_(CRITERIA[name].name), k=k)
        for name, k in criterion_picks(results).items()
    ]
    restarts = any(applies("restarts", result.settings.algorithm) for result in results)
    best_of = _("Each k is the best of {runs} restarts.").format(runs=runs)
    parts = picks + [best_of] * (restarts and runs > 1)
    used = max(
        (len(r.silhouette_rows) for r in results if r.silhouette_rows is not None), default=rows
    )
    if used < rows:
        parts.append(_("The silhouette is of a sample of {count:,} rows.").format(count=used))
    if collapsed := [str(result.settings.k) for result in results if result.collapsed]:
        text = _("At k = {ks} every restart collapsed, so no criterion picks it.")
        parts.append(text.format(ks=", ".join(collapsed)))
    return " ".join(parts)


def study_table(results: Sequence[Result], kind: str, classes: bool = True) -> list[list[str]]:
    """A header, then a line for each run."""
    if not results:
        return [[]]
    criteria = [
        name for name in ("silhouette", "bic", "aic") if any(getattr(r, name) for r in results)
    ]
    scores = ["accuracy", "f_value"] * (classes and any(result.scores for result in results))
    first = {"restarts": _("Seed"), "k": "k", "pairs": _("Columns")}[kind]
    objective = _(METHODS[results[0].settings.algorithm].objective_in(results[0].settings).name)
    names = [_((CRITERIA | SCORES)[name].name) for name in (*criteria, *scores)]
    lines = [[first, objective, *names, _("Iterations")]]
    for result in results:
        settings = result.settings
        columns = " + ".join(without_unit(str(name)) for name in settings.columns or ())
        name = {"restarts": settings.seed, "k": settings.k, "pairs": columns}[kind]
        line = [str(name), numbers.number(result.objective, 5)]
        line += [
            numbers.number(getattr(result, n), 3 if n == "silhouette" else 5) for n in criteria
        ]
        line += [numbers.score(n, score_named(result.scores, n)) for n in scores]
        lines.append([*line, str(result.iterations or numbers.DASH)])
    return lines if objective else [[line[0], *line[2:]] for line in lines]


def study_text(study: Study, results: Sequence[Result], data: Sample) -> str:
    is_pairs, summary = study.kind == "pairs", ""
    if study.kind == "k":
        summary = k_summary(results, study.runs, len(data))
    elif study.kind == "restarts":
        summary = restarts_summary(results, True)
    table = study_table(ranked(results) if is_pairs else results, study.kind)
    notices = map(one_line, study_notices(study, results, data))
    parts = aligned(table, left=int(is_pairs)), summary, no_class_note(data), "\n".join(notices)
    return "\n\n".join(part for part in parts if part)


def study_record(study: Study, results: Sequence[Result], data: Sample) -> dict[str, Any]:
    """Everything about a finished study, in English."""

    def entry(result: Result) -> dict[str, Any]:
        notices = dict.fromkeys(notice_text(notice, data) for notice in result.notices)
        return _facts(result, study.kind) | {"notices": list(notices)}

    with in_english():
        record = {
            "study": study.kind,
            "data": data_record(data),
            "results": list(map(entry, results)),
            "notices": study_notices(study, results, data),
        }
    if study.kind != "k":
        return record
    return record | {"picks": criterion_picks(results), "picks_at_limit": picks_at_limit(results)}


def write_study(study: Study, results: Sequence[Result], data: Sample, path: Path) -> None:
    """A CSV file with a line for each run, which holds what its JSON does."""

    def cell(value: object) -> object:
        return inert("; ".join(value)) if isinstance(value, tuple | list) else value

    entries = study_record(study, results, data)["results"]
    names = list(dict.fromkeys(name for entry in entries for name in entry))
    with written(path) as draft, draft.open("w", encoding="utf-8-sig", newline="") as file:
        lines = ([cell(entry.get(name)) for name in names] for entry in entries)
        csv.writer(file).writerows([names, *lines])


def _facts(result: Result, kind: str) -> dict[str, Any]:
    settings = result.settings
    found = {
        "seed": settings.seed,
        "start": settings.start,
        "k": settings.k,
        "columns": settings.columns,
        "objective": result.objective,
        "iterations": result.iterations,
        "stop": result.stop,
        "collapsed": result.collapsed,
        **(result.scores.as_dict() if result.scores else {}),
    }
    if kind == "k":
        rows = result.silhouette_rows
        found["silhouette"] = result.silhouette
        found["silhouette_rows"] = 0 if rows is None else len(rows)
        if METHODS[settings.algorithm].maximises:
            found |= {"bic": result.bic, "aic": result.aic}
    return found | ({"error": str(result.error)} if result.error else {})
