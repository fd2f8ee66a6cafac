"""compare, run and report."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from mhbench.cli.console import err, out, show
from mhbench.cli.flags import with_flags
from mhbench.data.options import DataOptions
from mhbench.functions import FunctionOptions
from mhbench.methods.options import SweptOptions
from mhbench.options import Language
from mhbench.study.options import DesignOptions, ReportOptions, RunOptions
from mhbench.words import say

if TYPE_CHECKING:
    from mhbench.api.reporting import StudyResult

EVERY = DesignOptions, SweptOptions, DataOptions, FunctionOptions, RunOptions, ReportOptions


@with_flags(*EVERY)
def compare(*data: str, **given: Any) -> int:
    """Compare methods on your data, and write the report.

    Args:
        data: Files, bundled datasets or test functions; see mhbench list.
    """
    return _run_study({"datasets": data} | given)


@with_flags(*EVERY)
def run(study: Path, /, **given: Any) -> int:
    """Run a study file. A flag overrides the key of the same name.

    Args:
        study: A TOML file, such as the study.toml of a results folder.
    """
    from mhbench.api.studies import from_file

    return _run_study(from_file(study, given), study)


@with_flags(ReportOptions)
def report(folder: Path, /, *, jobs: int | None = None, **given: Any) -> int:
    """Redraw a study's tables and figures, with no new search.

    Args:
        folder: A results folder.
        jobs: Processes that draw. Default: one per core.
    """
    from mhbench.api.reporting import redraw

    return _conclude(redraw(folder, given | {"jobs": jobs}))


def _run_study(settings: dict[str, Any], study_file: Path | None = None) -> int:
    from mhbench.api.studies import run_study
    from mhbench.cli.progress import Terminal

    return _conclude(run_study(settings, Terminal(Language.among(settings)), study_file))


def _conclude(result: "StudyResult") -> int:
    summary, failed = result.summary, len(result.results.failures)
    lang = result.results.study.lang
    for sentence in summary.answer:
        out.print(f"\n{sentence}", style="bold")
    for title, table in summary.tables:
        show(table, title)
    if summary.tables:
        out.print("", *summary.findings, sep="\n")
        for warning in summary.warnings:
            out.print(f"! {warning}", style="yellow")
        where = say("commands.results", lang, folder=result.folder)
        out.print(f"\n{where}")
    elif not failed:
        out.print(say("progress.none_finished", lang, folder=result.folder))
    for trouble in result.troubles():
        err.print(trouble.text(lang), style="red")
    if failed:
        err.print(say("progress.tries_again", lang))
    return 1 if failed or summary.undrawn or summary.skipped else 0
