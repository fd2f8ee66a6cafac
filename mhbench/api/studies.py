"""Run a study, and report on it."""

import warnings
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from threading import Event
from typing import Any

import pandas as pd

from mhbench.api.types import Data
from mhbench.data.notes import some
from mhbench.errors import UserError, speaking, warn_of_unused
from mhbench.files import Owned
from mhbench.methods.method import Method
from mhbench.options import Language
from mhbench.report import build
from mhbench.report.folder import Folder
from mhbench.report.render.terminal import Summary
from mhbench.report.render.text import frame_to_csv
from mhbench.study import events, store
from mhbench.study.datasets import sources
from mhbench.study.fitted.explaining import Explainer
from mhbench.study.folder import earlier, file, holding
from mhbench.study.folder.contents import MANUSCRIPT, RUNS, SETTINGS
from mhbench.study.folder.naming import Origin
from mhbench.study.folder.stamp import Stamp
from mhbench.study.options import ReportOptions, Study
from mhbench.study.plan import Plan
from mhbench.study.results import Results
from mhbench.study.running.execute import run_plan
from mhbench.study.running.runner import Pool
from mhbench.task import Objective
from mhbench.words import Message
from mhbench.words.message import as_keyword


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


@dataclass(frozen=True)
class Outlook:
    """A study that is ready to run."""

    labels: dict[str, str]
    runs: int
    seconds: float
    """Of all its searches on this machine's workers, by the models' own rough figures."""
    few_runs: events.FewRuns | None


def outlook(settings: dict[str, Any]) -> Outlook:
    """Refuse what a study would refuse, and run nothing."""
    plan = Plan.of(Study.parse(settings))
    build.check(plan.study, plan.problems, plan.described)
    jobs = plan.jobs(set())
    seconds = sum(job.effort for job in jobs) / 1e6 / Pool.sized_for(jobs, plan.study.jobs).workers
    labels = {each.name: each.label for each in plan.described}
    return Outlook(labels, len(jobs), seconds, plan.few_runs())


def compare(
    *datasets: Data | Objective | dict[str, Any],
    on_event: events.Listener = events.warn_if_long,
    cancel: Event | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """Compare methods on data, write the results folder, and return its runs.csv.

    A dataset is a path, a bundled name, a DataFrame, an array, an `(X, y)` pair, or a function to
    minimize. The settings are the command's flags. The frame's `attrs` hold the `folder` and the
    `findings`. `on_event` is told how the study is going, and setting `cancel` stops it with
    `Cancelled`.
    """
    if len(datasets) == 1 and isinstance(datasets[0], list):
        datasets = tuple(datasets[0])
    if len(datasets) == 2 and getattr(datasets[1], "ndim", 0) == 1:
        raise UserError(Message("running.not_a_pair"), Language.among(settings))
    return _as_frame(run_study({"datasets": datasets} | settings, on_event, cancel=cancel))


def run(
    study: str | Path,
    *,
    on_event: events.Listener = events.warn_if_long,
    cancel: Event | None = None,
    **settings: Any,
) -> pd.DataFrame:
    """The same as `compare`, from a study file. Settings given here override the file's."""
    with speaking(settings.get("lang")):
        merged = from_file(Path(study), settings)
    return _as_frame(run_study(merged, on_event, Path(study), cancel))


def from_file(path: Path, overrides: dict[str, Any]) -> dict[str, Any]:
    """A study file's settings. An override beats a dataset's own key too."""
    path = _study_file(path)
    beside_store = path.name == SETTINGS and (path.parent / store.FILE).exists()
    settings, given = file.read(path), {k: v for k, v in overrides.items() if v is not None}
    settings["datasets"] = [
        {k: v for k, v in each.items() if k not in given} if isinstance(each, dict) else each
        for each in settings["datasets"]
    ]
    return {"out": path.parent if beside_store else None} | settings | given


def _study_file(path: Path) -> Path:
    return path / SETTINGS if path.is_dir() else path


def run_study(
    settings: dict[str, Any],
    emit: events.Listener,
    study_file: Path | None = None,
    cancel: Event | None = None,
) -> StudyResult:
    """Do the runs that the folder lacks, and report on all of the study's."""
    with speaking(settings.get("lang")):
        return _run_and_report(Plan.of(Study.parse(settings)), emit, study_file, cancel)


def _run_and_report(
    plan: Plan, emit: events.Listener, study_file: Path | None, cancel: Event | None
) -> StudyResult:
    study, origin = plan.study, None
    build.check(study, plan.problems, plan.described)
    if not (out := study.out):
        origin = Origin.of(study, study_file and _study_file(study_file))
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


def _as_frame(result: StudyResult) -> pd.DataFrame:
    for cause in result.troubles():
        warnings.warn(
            cause.text(result.results.study.lang, as_keyword), RuntimeWarning, stacklevel=3
        )
    runs = result.results.runs
    findings = [*result.summary.all_findings, *result.summary.warnings]
    runs.attrs = {"folder": str(result.folder), "findings": findings}
    return runs
