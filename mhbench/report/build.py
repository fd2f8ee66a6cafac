"""From results to a report, and from that to its files."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from mhbench.designs.found import Found
from mhbench.errors import UserError
from mhbench.headers import Renaming
from mhbench.report.analysis import labelled, names
from mhbench.report.folder import Folder
from mhbench.report.kinds import design, external, kind_of
from mhbench.report.kinds.base import Kind
from mhbench.report.parts.figure import Figure
from mhbench.report.parts.report import Cover, Report
from mhbench.report.parts.section import Export
from mhbench.report.parts.table import Table
from mhbench.report.plot import canvas
from mhbench.report.plot.drawing import draw_all, warming_up
from mhbench.report.plot.specification import FIGURES, Specification, chosen
from mhbench.report.plot.theme import Theme
from mhbench.report.render.manuscript import formulas, latex, word
from mhbench.report.render.manuscript.document import Document
from mhbench.report.render.page import to_html
from mhbench.report.render.terminal import Summary, summary_of
from mhbench.report.render.text import frame_to_csv
from mhbench.report.sections.summary import code_names
from mhbench.study import store
from mhbench.study.folder.contents import DESIGNS, MANUSCRIPT, PAGE, RUNS
from mhbench.study.options import ComparisonOptions, ReportOptions, StatsOptions
from mhbench.study.results import MethodInfo, ProblemInfo, Results
from mhbench.words import Message
from mhbench.words.catalogue import SPACES


def check(
    options: ReportOptions, problems: Sequence[ProblemInfo], methods: Sequence[MethodInfo]
) -> None:
    """Refuse options that no report could follow, before any search starts."""
    chosen(options.figures)
    labelled.check(problems, methods, options.labels)
    labels = {method.name: method.label for method in methods}
    for method, lang in product(methods, SPACES):
        texts = method.equations.get(lang, ""), method.pseudocode.get(lang, "")
        formulas.check(*texts, method.optimizer_label)
    if options.reference is not None:
        names.method_name(options.reference, labels)
    names.explained_name(options.explain, labels)
    if options.metric is not None:
        names.metric_column(options.metric, names.testable(problems))


def write(results: Results, path: Path) -> Summary:
    """A study's tables, figures, exports, page and manuscript."""
    if results.runs.empty:
        with Folder(path, ["all"]):  # On leaving, it removes what an earlier report wrote.
            return Summary()
    labelled.check(results.problems, results.methods, results.study.labels)
    kind, study = kind_of(results), results.study
    with Folder(path, study.figures) as folder:
        theme = theme_of(study, _in_figures(kind), folder)
        with warming_up(kind.__module__, theme, study.jobs):
            planned, cover = kind.report(theme), kind.cover()
        with writing_exhibits(planned, theme, folder, study.jobs):
            own, english = kind.for_manuscript(study.lang), None
            for_paper = planned if own is kind else own.report(theme)
            if study.lang != "en":
                other = kind.for_manuscript("en")
                english = other.report(replace(theme, lang="en", labels=_in_figures(other)))
        report = as_written(planned, theme, folder)
        paper = report if own is kind else as_written(for_paper, theme, folder)
        _write_documents(report, cover, Document(paper, cover.paper_title, english), folder)
    if theme.kept and {"lang", "labels"} & results.restyled.keys():
        report = replace(report, advice=[*report.advice, theme.words("report.figures_as_before")])
    undrawn = _undrawn(study, planned, FIGURES.values())
    return replace(summary_of(report), skipped=folder.skipped, undrawn=undrawn)


def _in_figures(kind: Kind) -> dict[str, str]:
    """The methods' labels without code names, since the manuscript shares the figures."""
    bare = Renaming(code_names.of_methods(kind.analysis))
    return {name: bare(label) for name, label in kind.analysis.labels.items()}


def summarize(results: Results) -> Summary:
    """What `write` gives, where the files are there already."""
    return summary_of(report_of(results))


def report_of(results: Results) -> Report:
    """Without its figures."""
    kind = kind_of(results)
    return kind.report(theme_of(results.study, kind.analysis.labels))


def write_external(
    cells: pd.DataFrame, metric: str | None, source: str, options: StatsOptions
) -> Summary:
    """Test results that were made elsewhere, and write the files if there is a folder."""
    chosen(options.figures)
    kind = external.External(cells, metric, options)
    if not options.out:
        return summary_of(kind.report(theme_of(options, kind.labels)))
    _require_folder(options.out, [PAGE, store.FILE])
    Folder(options.out, options.figures, "stats").check([source])
    with Folder(options.out, options.figures, "stats") as folder:
        theme = theme_of(options, kind.labels, folder)
        report = kind.report(theme)
        with writing_exhibits(report, theme, folder, jobs=None):
            summary = summary_of(report)
    undrawn = _undrawn(options, report, external.DRAWABLE)
    return replace(summary, skipped=folder.skipped, undrawn=undrawn)


def check_design(out: Path, inputs: Iterable[Any]) -> None:
    """Refuse a folder in which something would be lost, before any search starts."""
    folder = Folder(out, ["all"], "design")
    _require_folder(out, [store.FILE])
    folder.check(inputs, [*MANUSCRIPT, RUNS, DESIGNS], "designing.edited_advice")


def write_design(found: Found) -> Summary:
    """Without a folder, only what is printed."""
    lang, width, out = found.options.lang, found.options.width, found.options.out
    if not out:
        return summary_of(design.report_of(found, Theme(lang, width, {})))
    with Folder(out, ["all"], "design") as folder:
        theme = Theme(lang, width, {}, folder.asked)
        planned, cover = design.report_of(found, theme), design.cover_of(found, theme.words)
        with writing_exhibits(planned, theme, folder, jobs=1):
            english = None if lang == "en" else design.report_of(found, replace(theme, lang="en"))
        report = as_written(planned, theme, folder)
        _write_documents(report, cover, Document(report, cover.paper_title, english), folder)
    return replace(summary_of(report), skipped=folder.skipped)


def theme_of(
    options: ComparisonOptions, labels: dict[str, str], folder: Folder | None = None
) -> Theme:
    """Without a folder, no figure is wanted."""
    asked, kept = (folder.asked, folder.kept_figures()) if folder else ((), ())
    return Theme(options.lang, options.width, labels, asked, kept)


@contextmanager
def writing_exhibits(
    report: Report, theme: Theme, folder: Folder, jobs: int | None
) -> Iterator[None]:
    """The figures are drawn while the block runs, and written when it ends."""
    new = [figure for figure in report.on_page(Figure) if figure.name in theme.asked]
    with draw_all([each.chart for each in new], theme, jobs) as drawn:
        folder.put_tables(report.on_page(Table), report.lang, report.key)
        for export in report.on_page(Export):
            folder.put(export.path, frame_to_csv(export.frame()))
        yield
        for figure, files in zip(new, drawn, strict=True):
            for suffix, content in files.items():
                folder.put(f"figures/{figure.stem}.{suffix}", content)


def as_written(report: Report, theme: Theme, folder: Folder) -> Report:
    """With only the figures whose image is ours, and an earlier image under its own caption."""

    def as_in_folder(figure: Figure) -> Figure | None:
        image = folder.folder / "figures" / f"{figure.stem}.png"
        if figure.stem in theme.kept:
            caption = canvas.stored_caption(image) or figure.caption
            return replace(figure, chart=replace(figure.chart, caption=caption))
        return None if image in folder.skipped else figure

    return report.changed(Figure, as_in_folder)


def _undrawn(
    options: ComparisonOptions, report: Report, drawable: Iterable[Specification[Any]]
) -> list[Message]:
    """Why each figure that was asked for by name is missing."""
    asked = dict.fromkeys(name.casefold() for name in options.figures)
    drawn = {figure.name for figure in report.on_page(Figure)}
    needs = {each.name: each.needs for each in drawable}
    return [
        Message("report.undrawn", name=name, needs=needs.get(name, Message("report.elsewhere")))
        for name in asked
        if name in FIGURES and name not in drawn
    ]


def _write_documents(report: Report, cover: Cover, paper: Document, folder: Folder) -> None:
    folder.put(PAGE, to_html(report, cover, folder.folder))
    folder.put("paper.docx", word.to_docx(paper, folder.folder / "figures"))
    folder.put("paper.tex", latex.to_tex(paper))
    folder.put("paper.bib", latex.to_bib(paper))


def _require_folder(out: Path, of_a_study: Iterable[str]) -> None:
    if out.is_file():
        raise UserError.of("running.tables_need_folder", about="out", out=out)
    if any((out / name).exists() for name in of_a_study):
        raise UserError.of("running.holds_a_study", about="out", out=out)
