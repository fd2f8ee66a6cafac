"""Bring a results folder up to date: its runs, and then its report."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Any

from mhbench.data.notes import some
from mhbench.errors import speaking, warn_of_unused
from mhbench.files import Owned
from mhbench.methods.method import Method
from mhbench.report import build
from mhbench.report.folder import Folder
from mhbench.report.render.terminal import Summary
from mhbench.report.render.text import frame_to_csv
from mhbench.study import events, store
from mhbench.study.datasets import sources
from mhbench.study.fitted.explaining import Explainer
from mhbench.study.folder import earlier, holding
from mhbench.study.folder.contents import MANUSCRIPT, RUNS
from mhbench.study.folder.naming import Origin
from mhbench.study.folder.stamp import Stamp
from mhbench.study.options import ReportOptions, Study
from mhbench.study.plan import Plan
from mhbench.study.results import Results
from mhbench.study.running.execute import run_plan
from mhbench.words import Message


@dataclass(frozen=True)
class StudyResult:
    folder: Path
    results: Results
    summary: Summary

    def troubles(self) -> Iterator[Message]:
        """Unwritten files, figures that do not apply, and each cause of a failed run."""
        if skipped := self.summary.skipped:
            yield Message("running.not_written", files=some(skipped))
        yield from self.summary.undrawn
        failures = self.results.failures[["dataset", "method", "error"]].itertuples(index=False)
        for (dataset, method, cause), count in Counter(failures).items():
            yield Message(
                "running.runs_failed", method=method, count=count, dataset=dataset, cause=cause
            )


def run_and_report(
    plan: Plan, emit: events.Listener, study_file: Path | None, cancel: Event | None
) -> StudyResult:
    study, origin = plan.study, None
    build.check(study, plan.problems, plan.described)
    if not (out := study.out):
        origin = Origin.of(study, study_file)
        out = origin.folder()
    holding.check_is_for_results(out)
    for other in study.reuse:
        store.require(other)
    with holding.held(out):
        inputs = [study.test, *study.target, *(v for t in sources(study) for v in t.values())]
        holding.check_is_unedited(out, study, inputs)
        Folder(out, study.figures).check(inputs, MANUSCRIPT)
        if origin:
            origin.mark(out)
        for problem in plan.datasets:
            if not problem.is_later_horizon:
                emit(events.Loaded.of(problem.data))
        warn_of_unused(plan.unused_settings(), study.lang)
        if few := plan.few_runs():
            emit(few)
        stamp = Stamp(plan, out)
        run_plan(plan, out, emit, cancel, stamp.holds())
        with store.reading(out) as stored:
            methods = {cell.method.name: cell.method for cell in plan.cells}
            results = _explaining(_styled(stored, {"jobs": study.jobs}), out, methods)
            if stamp.holds():
                return StudyResult(out, results, build.summarize(results))
            done = _reported(out, results)
        if not any(done.troubles()):
            stamp.leave()
        return done


def redraw(out: Path, style: dict[str, Any]) -> StudyResult:
    """Write every table and the chosen figures again from the store, in this style."""
    store.require(out)
    with (
        holding.held(out),
        store.reading(out) as stored,
        speaking(style.get("lang") or stored.study.lang),
    ):
        results = _styled(stored, style)
        holding.check_is_unedited(out, None)
        Folder(out, results.study.figures).check()
        return _reported(out, _explaining(results, out, {}))


def _styled(results: Results, style: dict[str, Any]) -> Results:
    study = Study.parse(dict(results.study) | style)
    restyled = {
        k: v for k, v in study.part(ReportOptions).items() if v != getattr(results.study, k)
    }
    return replace(results, study=study, restyled=restyled)


def _explaining(results: Results, out: Path, methods: dict[str, Method]) -> Results:
    explain = None if results.study.explain == "none" else Explainer(results, out, methods)
    return replace(results, explain=explain)


def _reported(out: Path, results: Results) -> StudyResult:
    summary = build.write(results, out)
    try:
        Owned(out, "study").write(RUNS, frame_to_csv(results.runs.convert_dtypes()))
    except OSError:
        summary = replace(summary, skipped=[*summary.skipped, out / RUNS])
    if not summary.skipped and len(results.runs) == results.planned:
        earlier.remove(out)
    return StudyResult(out, results, summary)
