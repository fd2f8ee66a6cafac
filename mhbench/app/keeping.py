"""The models of a study: how one of its methods is kept, and what is said of a kept one."""

from contextlib import suppress
from pathlib import Path
from statistics import fmean
from typing import Any

from mhbench.api.outlook import outlook
from mhbench.app import home
from mhbench.app.form import Form, built_in
from mhbench.app.reading import look_at, settings_of
from mhbench.app.standing import Standing
from mhbench.data.notes import some
from mhbench.errors import UserError
from mhbench.methods.options import MethodOptions
from mhbench.models.fitted import saved
from mhbench.models.fitted.intervals import USUAL_LEVEL
from mhbench.options import listed
from mhbench.study.options import FitOptions
from mhbench.words import Wording

SCORES = ("test_accuracy", "test_rmse", "test_nrmse")


def form_to_fit(standing: Standing, method: str) -> Form | None:
    """The study's form, if that says all about the method; not where values are compared."""
    if not standing.note:
        return None
    with suppress(UserError):
        form, given = standing.note.form, standing.note.form.given()
        compared = given.keys() & {*MethodOptions.model_fields, "horizon"} - {"interval"}
        if "parameters" not in given and all(len(listed(given[key])) == 1 for key in compared):
            built_in(method)
            return form
    return None


def settings(standing: Standing, dataset: str, method: str) -> dict[str, Any]:
    """Those of `fit`, for a file that replaces no other."""
    folder = standing.folder / home.MODELS
    files = (folder / f"{name}.model" for name in home.numbered(method))
    out = home.inside(next(file for file in files if not file.exists()))
    common = {"method": method, "out": out.as_posix()}
    if not (form := form_to_fit(standing, method)):
        return common | {"data": standing.folder.as_posix(), "dataset": dataset}
    study = settings_of(form, seen := look_at(form))
    # Test rows of the user's own give no errors for intervals, so those must be asked for.
    if "test" in study and seen.reading and not seen.reading.dataset.schema.classes:
        with suppress(UserError):  # Too few rows allow none.
            outlook(with_level := {"interval": USUAL_LEVEL} | study)
            study = with_level
    own = {key: study[key] for key in study.keys() & FitOptions.model_fields.keys() - {"runs"}}
    return common | {"data": form.source()} | own


def kept_models(words: Wording) -> dict[str, str]:
    """Those of every study, by their paths."""
    return {
        file.as_posix(): f"{folder.name} / {described(file, words)}"
        for folder in home.studies()
        for file in home.models_of(folder)
    }


def described(file: Path, words: Wording) -> str:
    """Its method, its target and its error."""
    with suppress(UserError, LookupError, TypeError, ValueError):
        about = saved.about(file)
        names = {"method": words.label(about["method"]), "targets": some(about["targets"])}
        return words("app.kept_as", file=file.stem, score=_score(about, words), **names)
    return file.stem


def _score(about: dict[str, Any], words: Wording) -> str:
    # A score of one step ahead would flatter a model that is used for many.
    forecasts = about.get("forecasts", ())
    if whole := next((row for row in forecasts if not row["step"]), None):
        return words(
            "app.forecast_score",
            steps=max(row["step"] for row in forecasts),
            baseline=words.label(whole["baseline"]),
            value=whole["rmse"],
            other=whole["baseline_rmse"],
        )
    runs = about["scores"]
    if key := next((each for each in SCORES if each in runs[0]), None):
        return words("app.score", metric=words.metric(key), value=fmean(run[key] for run in runs))
    return ""
