"""The same tests and diagrams for a table of results that were made elsewhere."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from mhbench.errors import UserError
from mhbench.report import figures, findings, names, overall, reshape, tables
from mhbench.report.comparison import Best, Comparison, ranking_of
from mhbench.report.output import Folder
from mhbench.report.table import Summary, fitted, plain
from mhbench.report.tables import footnotes
from mhbench.report.wording import Wording
from mhbench.study import contents
from mhbench.study.options import StatsOptions

SCORE = re.compile(r"(?<![a-z])(r\^?[2²]|acc|accuracy|auc|f1)(?![a-z\d])|准确率|精确率|决定系数")
"""Usual names of values that are better when higher."""


def write(table: pd.DataFrame, source: str, options: StatsOptions) -> Summary:
    """Test a table in any of the usual layouts, and write the files if there is a folder.

    The first finding says what was read, and what was left out.
    """
    figures.check(options.figures)
    if options.out:
        _require_free(options.out, options, source)
    title = Path(source).stem
    cells, metric = reshape.lengthen(table, title, options)
    values = cells.dropna(subset="value")
    column = (metric or "").lower()
    is_score = options.higher_is_better or SCORE.search(column)
    best = "highest" if is_score else names.metric_best(column)
    said, headed = Wording("findings", options.lang), Wording("tables", options.lang)
    counts = cells.groupby("method", sort=False).value.count()
    methods, blank = list(counts.index[counts > 0]), list(counts.index[counts == 0])
    reference = names.method_name(options.reference or methods[0], {n: n for n in counts.index})
    comparisons = _comparisons(values, metric or headed("value"), best, reference, options)
    ranking = ranking_of("datasets", comparisons, reference)
    repeated = [comparison for comparison in comparisons if len(comparison.matrix) > 1]
    if not (repeated or ranking):
        raise UserError("No two methods have values on two datasets. Fill in the blank cells.")
    if options.reference and all(s.reference != reference for s in [*repeated, ranking] if s):
        raise UserError(f"The reference '{reference}' has too few values. Choose another.")
    short = {name for c in repeated for name in c.labels if c.matrix[name].isna().any()}
    read = [
        said(f"read_{best}", methods=methods, problems=len(comparisons), values=len(values)),
        said("no_values", methods=blank) if blank else "",
        said("lacking", methods=[name for name in methods if name in short]) if short else "",
        footnotes.left_out(ranking, headed),
        footnotes.stand_ins([*repeated, ranking], reference, reference, headed),
    ]
    made = [
        *tables.of_one_value("datasets", repeated, headed),
        *tables.across("datasets", repeated, ranking, headed),
    ]
    told = [
        said.join(read),
        *filter(None, [key := footnotes.key(repeated, headed)]),
        *(findings.winner(comparison, said) for comparison in repeated),
        *(table.note for table in made if table.slug == "ranks"),
        *([overall.of_ranking(ranking, said)] if ranking else []),
    ]
    summary = Summary(fitted(made), list(map(plain, told)), [], [])
    if not options.out:
        return summary
    with Folder(options.out, options.figures, "stats") as folder:
        folder.put_tables(made, options.lang, key)
        drawn = figures.draw_external(repeated, ranking, folder)
    undrawn = figures.undrawn(options, drawn, external=True)
    return replace(summary, skipped=folder.skipped, undrawn=undrawn)


def _require_free(out: Path, options: StatsOptions, source: str) -> None:
    if out.is_file():
        raise UserError(f"{out} is a file, and tables need a folder. Choose another --out.")
    if any((out / name).exists() for name in ("report.html", "study.sqlite")):
        raise UserError(f"{out} holds a study's results. Give --out a new folder.")
    if (out / contents.LIST).exists():
        contents.adopt(out, {"stats": contents.listed(out)})
    Folder(out, options.figures, "stats").check([source])


def _comparisons(
    values: pd.DataFrame, label: str, best: Best, reference: str, options: StatsOptions
) -> list[Comparison]:
    groups = dict(list(values.groupby("dataset", sort=False)))
    return [
        Comparison(
            title=title,
            slug=slug,
            label=label,
            best=best,
            matrix=rows.pivot(index="run", columns="method", values="value")[rows.method.unique()],
            labels={name: name for name in rows.method},
            reference=reference if reference in set(rows.method) else rows.method.iloc[0],
            options=options,
        )
        for (title, rows), slug in zip(groups.items(), names.slugs(groups), strict=True)
    ]
