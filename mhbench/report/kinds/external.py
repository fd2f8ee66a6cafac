"""The same tests and diagrams for a table of results that were made elsewhere."""

import pandas as pd

from mhbench.data.reading.headings import is_score
from mhbench.errors import UserError
from mhbench.report.analysis import names
from mhbench.report.analysis.comparison import Comparison
from mhbench.report.analysis.ranking import Scope, ranking_of
from mhbench.report.parts.best import Best
from mhbench.report.parts.report import Report
from mhbench.report.parts.section import Finding, paragraph
from mhbench.report.parts.shown import Part, printed
from mhbench.report.parts.slugs import slugs
from mhbench.report.plot.theme import Theme
from mhbench.report.sections import accuracy, ranking
from mhbench.report.sections.common import footnotes
from mhbench.report.sections.common.verdicts import winner
from mhbench.study.options import StatsOptions
from mhbench.words import Wording

SCOPE = Scope("datasets")
DRAWABLE = accuracy.figures.box, accuracy.figures.significance, ranking.figures.critical_difference
"""The other figures need a study's own records."""


class External:
    def __init__(self, cells: pd.DataFrame, metric: str | None, options: StatsOptions) -> None:
        """`cells` has a row for each value or blank: its dataset, run, method and value."""
        self.words, self._values = Wording(options.lang), cells.dropna(subset="value")
        column = (metric or "").lower()
        is_higher = options.higher_is_better or is_score(column)
        self._best: Best = "highest" if is_higher else names.metric_best(column)
        counts = cells.groupby("method", sort=False).value.count()
        self.labels = {name: name for name in counts.index[counts > 0]}
        self._blank = list(counts.index[counts == 0])
        given = options.reference or next(iter(self.labels))
        self._reference = reference = names.method_name(given, {n: n for n in counts.index})
        label = metric or self.words("report.value")
        self._all = _comparisons(self._values, label, self._best, reference, options)
        self._ranking = ranking_of(SCOPE, self._all, reference)
        self._repeated = [comparison for comparison in self._all if len(comparison.matrix) > 1]
        tested = [each for each in (*self._repeated, self._ranking) if each]
        if not tested:
            raise UserError.of("reading.no_common_datasets")
        if options.reference and all(each.reference != reference for each in tested):
            raise UserError.of("reading.sparse_reference", about="reference", method=reference)

    def report(self, theme: Theme) -> Report:
        """Its answer says what was read, and what was left out."""
        words, repeated = self.words, self._repeated
        parts: list[Part | None] = [
            printed(accuracy.finals(SCOPE.noun, repeated, words)),
            printed(accuracy.all_tests(SCOPE.noun, repeated, words)),
            printed(ranking.tables.overview(SCOPE, repeated, words)),
        ]
        for comparison in repeated:
            parts.append(Finding(winner(comparison, words)))
            parts.append(accuracy.figures.box(comparison, theme))
            parts.append(accuracy.figures.significance(comparison, theme))
        if found := self._ranking:
            ranks = ranking.tables.friedman(found, words)
            parts += [printed(ranks), printed(ranking.tables.pairs(found, words))]
            parts += [Finding(ranks.note), Finding(ranking.findings.verdicts(found, words))]
            parts.append(ranking.figures.critical_difference(found, theme))
        key = footnotes.key(repeated, words)
        return Report(words.lang, paragraph(*parts), key, answer=[self._reading()])

    def _reading(self) -> str:
        words, methods, repeated = self.words, list(self.labels), self._repeated
        counts = {"problems": len(self._all), "values": len(self._values)}
        said = [words(f"report.read_{self._best}", methods=methods, **counts)]
        if self._blank:
            said.append(words("report.no_values", methods=self._blank))
        short = {name for c in repeated for name in c.labels if c.matrix[name].isna().any()}
        if short:
            said.append(
                words("report.lacking", methods=[name for name in methods if name in short])
            )
        said.append(footnotes.left_out(self._ranking, words))
        subjects, reference = [*repeated, self._ranking], self._reference
        return words.join([*said, footnotes.stand_ins(subjects, reference, reference, words)])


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
        for (title, rows), slug in zip(groups.items(), slugs(groups), strict=True)
    ]
