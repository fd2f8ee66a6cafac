"""Run a study, and report on it."""

import warnings
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING, Any

import pandas as pd

from mhbench.api.types import Data
from mhbench.errors import UserError, speaking
from mhbench.options import Language
from mhbench.study import events, store
from mhbench.study.folder import file
from mhbench.study.folder.contents import SETTINGS
from mhbench.study.options import Study
from mhbench.study.plan import Plan
from mhbench.study.running.runner import starting_workers
from mhbench.task import Objective
from mhbench.words import Message
from mhbench.words.message import as_keyword

if TYPE_CHECKING:
    from mhbench.api.reporting import StudyResult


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
) -> "StudyResult":
    """Do the runs that the folder lacks, and report on all of the study's."""
    with speaking(settings.get("lang")):
        study = Study.parse(settings)
        with starting_workers(study):
            from mhbench.api.reporting import run_and_report  # This takes as long as they do.

            plan = Plan.of(study)
        return run_and_report(plan, emit, study_file and _study_file(study_file), cancel)


def _as_frame(result: "StudyResult") -> pd.DataFrame:
    for cause in result.troubles():
        warnings.warn(
            cause.text(result.results.study.lang, as_keyword), RuntimeWarning, stacklevel=3
        )
    runs = result.results.runs
    findings = [*result.summary.all_findings, *result.summary.warnings]
    runs.attrs = {"folder": str(result.folder), "findings": findings}
    return runs
