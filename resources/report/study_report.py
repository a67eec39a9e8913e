"""A study's results in words, as a table, and as JSON."""

from collections.abc import Sequence
from typing import Any

from centroidlab.algorithms import METHODS, Result, criterion_picks, distinct_optima
from centroidlab.algorithms.base import numbers
from centroidlab.algorithms.base.language import _, ngettext
from centroidlab.algorithms.base.problems import N_
from centroidlab.algorithms.data.dataset import without_unit
from centroidlab.algorithms.evaluation.scores import score_named
from centroidlab.resources.report.names import SCORES, Term
from centroidlab.resources.report.printout import aligned
from centroidlab.resources.report.sentences import error_text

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


def failures(results: Sequence[Result]) -> str:
    errors = [result.error for result in results if result.error is not None]
    if not errors:
        return ""
    text = ngettext("{count:,} run failed: {cause}", "{count:,} runs failed: {cause}", len(errors))
    return text.format(count=len(errors), cause=error_text(errors[0]))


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
    return " ".join([*parts, failures(results)]).strip()


def k_summary(results: Sequence[Result], runs: int, rows: int) -> str:
    pick = _("{criterion}: k = {k}.")
    picks = [
        pick.format(criterion=_(CRITERIA[name].name), k=k)
        for name, k in criterion_picks(results).items()
    ]
    parts = [*picks, _("Each k is the best of {runs} restarts.").format(runs=runs)]
    used = max(
        (len(r.silhouette_rows) for r in results if r.silhouette_rows is not None), default=rows
    )
    if used < rows:
        parts.append(_("The silhouette is of a sample of {count:,} rows.").format(count=used))
    if collapsed := [str(result.settings.k) for result in results if result.collapsed]:
        text = _("At k = {ks} every restart collapsed, so no criterion picks it.")
        parts.append(text.format(ks=", ".join(collapsed)))
    return " ".join([*parts, failures(results)]).strip()


def study_table(results: Sequence[Result], kind: str, classes: bool = True) -> list[list[str]]:
    """A header, then a line for each run."""
    if not results:
        return [[]]
    criteria = [
        name for name in ("silhouette", "bic", "aic") if any(getattr(r, name) for r in results)
    ]
    scores = ["accuracy", "f_value"] * (classes and any(result.scores for result in results))
    first = {"restarts": _("Seed"), "k": "k", "pairs": _("Columns")}[kind]
    objective = _(METHODS[results[0].settings.algorithm].objective_name)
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
    return lines


def study_text(results: Sequence[Result], kind: str, runs: int, rows: int) -> str:
    summary = failures(results)
    if kind == "pairs":
        results = ranked(results)
    else:
        summary = k_summary(results, runs, rows) if kind == "k" else restarts_summary(results, True)
    return f"{aligned(study_table(results, kind), left=int(kind == 'pairs'))}\n\n{summary}".strip()


def study_record(results: Sequence[Result], kind: str) -> dict[str, Any]:
    def entry(result: Result) -> dict[str, Any]:
        settings = result.settings
        found = {
            "seed": settings.seed,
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
            found |= {
                "silhouette": result.silhouette,
                "silhouette_rows": 0 if rows is None else len(rows),
            }
            if METHODS[settings.algorithm].maximises:
                found |= {"bic": result.bic, "aic": result.aic}
        return found | ({"error": str(result.error)} if result.error else {})

    record = {"study": kind, "results": list(map(entry, results))}
    return record | ({"picks": criterion_picks(results)} if kind == "k" else {})
