"""A study's report, from its results to its files."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from mhbench.report import exports, figures, findings, names, overall, tables
from mhbench.report.analysis import Analysis
from mhbench.report.diagnoses import diagnose
from mhbench.report.formats.text import frame_to_csv
from mhbench.report.output import Folder
from mhbench.report.page import Contents, to_html
from mhbench.report.paper import latex, word, writing
from mhbench.report.table import Summary, Table, fitted, plain
from mhbench.report.tables import footnotes
from mhbench.report.wording import Wording
from mhbench.study.options import ReportOptions
from mhbench.study.results import MethodInfo, ProblemInfo, Results

VERDICT_COLUMNS = 5
"""How much of a Wilcoxon table the terminal shows."""


def check(
    options: ReportOptions, problems: Sequence[ProblemInfo], methods: Sequence[MethodInfo]
) -> None:
    """Refuse options that no report could follow, before any search starts."""
    figures.check(options.figures)
    if options.reference is not None:
        names.method_name(options.reference, {method.name: method.label for method in methods})
    names.explained_name(options.explain, {method.name: method.label for method in methods})
    if options.metric is not None:
        names.metric_column(options.metric, names.testable(problems))


def write(results: Results, path: Path) -> Summary:
    if results.runs.empty:
        with Folder(path, ["all"]):  # on leaving, it removes what an earlier report wrote
            return Summary([], [], [], [])
    analysis = Analysis(results)
    contents = compose(analysis)
    with Folder(path, results.study.figures) as folder:
        folder.put_tables(contents.every_table, results.study.lang, contents.key)
        for outcome in analysis.outcomes:
            for name, frame in exports.frames(outcome):
                folder.put(name, frame_to_csv(frame))
        drawn = figures.draw(analysis, folder)
        folder.put("report.html", to_html(analysis, contents, drawn, path))
        paper = writing.write(analysis, contents, drawn)
        folder.put("paper.docx", word.to_docx(paper, path / "figures"))
        folder.put("paper.tex", latex.to_tex(paper))
        folder.put("paper.bib", latex.to_bib(paper))
    undrawn = figures.undrawn(results.study, drawn)
    return replace(_summary(analysis, contents), skipped=folder.skipped, undrawn=undrawn)


def summarize(results: Results) -> Summary:
    """Where the files are there already."""
    analysis = Analysis(results)
    return _summary(analysis, compose(analysis))


def _summary(analysis: Analysis, contents: Contents) -> Summary:
    warnings = [each.line for each in contents.diagnoses if each.name != "failed"]
    return Summary(
        fitted(_headline_tables(analysis, contents)),
        list(map(plain, _headlines(analysis, contents))),
        list(map(plain, [*warnings, *contents.advice])),
        skipped=[],
        answer=list(map(plain, contents.answer)),
    )


def compose(analysis: Analysis) -> Contents:
    lang = analysis.options.lang
    said = Wording("findings", lang)
    return Contents(
        answer=overall.answer(analysis, said),
        key=footnotes.key(analysis.outcomes, said.tables),
        advice=findings.advice(analysis, said),
        overall=overall.of_study(analysis, said),
        findings={o.title: findings.of_outcome(o, said) for o in analysis.outcomes},
        diagnoses=diagnose(analysis, Wording("diagnoses", lang)),
        setup=list(tables.of_setup(analysis, said.tables)),
        tables=list(tables.of_results(analysis, said.tables)),
    )


def _headline_tables(analysis: Analysis, contents: Contents) -> Iterator[Table]:
    wanted = {"overview", "ranks", "types", "centre", "variants", "sensitivity"}
    if analysis.noun == "datasets":
        wanted |= {"test", "wilcoxon", "intervals", "horizons", "folds", "sweep", "ablation"}
    elif analysis.highlighted:
        wanted |= {"finals", "ablation", "design", "sweep"}
    later = {each.title for each in analysis.outcomes if each.problem.is_later_horizon}
    for table in contents.tables:
        kind = table.slug.partition("-")[0]
        if kind in wanted and table.outcome not in later:
            yield table.take(range(VERDICT_COLUMNS)) if kind == "wilcoxon" else table


def _headlines(analysis: Analysis, contents: Contents) -> Iterator[str]:
    words = Wording("tables", analysis.options.lang)
    yield from filter(None, [contents.key])
    for outcome in analysis.highlighted:
        yield from contents.findings[outcome.title]
    yield from contents.overall
    yield from filter(None, [footnotes.budgets(analysis.results.methods, words)])
