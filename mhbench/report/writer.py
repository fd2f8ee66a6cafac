"""A study's report, from its results to its files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from mhbench.report import exports, figures, findings, names, tables
from mhbench.report.analysis import Analysis
from mhbench.report.diagnoses import diagnose
from mhbench.report.formats.text import frame_to_csv
from mhbench.report.output import Folder
from mhbench.report.page import Contents, to_html
from mhbench.report.table import Summary, Table, fitted, plain
from mhbench.report.tables import footnotes
from mhbench.report.wording import Wording
from mhbench.study.options import ReportOptions
from mhbench.study.results import MethodInfo, ProblemInfo, Results

VERDICT_COLUMNS = 8
"""How much of a Wilcoxon table the terminal shows."""


def check(
    options: ReportOptions, problems: Sequence[ProblemInfo], methods: Sequence[MethodInfo]
) -> None:
    """Refuse options that no report could follow, before any search starts."""
    figures.check(options.figures)
    if options.reference is not None:
        names.method_name(options.reference, {method.name: method.label for method in methods})
    if options.metric is not None:
        names.metric_column(options.metric, names.testable(problems))


def write(results: Results, path: Path) -> Summary:
    if results.runs.empty:
        with Folder(path, ["all"]):  # on leaving, it removes what an earlier report wrote
            return Summary([], [], [], [])
    analysis = Analysis(results)
    contents = compose(analysis)
    with Folder(path, results.study.figures) as folder:
        folder.put_tables(contents.every_table, results.study.lang)
        for outcome in analysis.outcomes:
            for name, frame in exports.frames(outcome):
                folder.put(name, frame_to_csv(frame))
        drawn = figures.draw(analysis, folder)
        folder.put("report.html", to_html(analysis, contents, drawn, path))
    return Summary(
        fitted(_headline_tables(analysis, contents)),
        list(map(plain, _headlines(analysis, contents))),
        [plain(each.line) for each in contents.diagnoses if each.name != "failed"],
        folder.skipped,
        figures.undrawn(results.study, drawn),
    )


def compose(analysis: Analysis) -> Contents:
    lang = analysis.options.lang
    said = Wording("findings", lang)
    return Contents(
        overall=findings.of_study(analysis, said),
        findings={o.title: findings.of_outcome(o, said) for o in analysis.outcomes},
        diagnoses=diagnose(analysis, Wording("diagnoses", lang)),
        setup=list(tables.of_setup(analysis, said.tables)),
        tables=list(tables.of_results(analysis, said.tables)),
    )


def _headline_tables(analysis: Analysis, contents: Contents) -> Iterator[Table]:
    wanted = {"overview", "ranks", "centre"}
    if analysis.noun == "datasets":
        wanted |= {"train", "test", "wilcoxon", "horizons", "folds", "sweep", "ablation"}
    elif analysis.highlighted:
        wanted |= {"finals", "ablation"}
    for table in sorted(contents.tables, key=lambda table: table.outcome is None):
        kind = table.slug.partition("-")[0]
        if kind in wanted:
            yield table.take(range(VERDICT_COLUMNS)) if kind == "wilcoxon" else table


def _headlines(analysis: Analysis, contents: Contents) -> Iterator[str]:
    words = Wording("findings", analysis.options.lang)
    if compared := [outcome for outcome in analysis.ranked if outcome.pairs]:
        yield footnotes.verdicts(compared, words.tables)
    for outcome in analysis.highlighted:
        first, *rest = contents.findings[outcome.title]
        yield words("on", problem=outcome.title, finding=first)
        yield from rest
    yield from contents.overall
