"""Keep one model, and use it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count
from threadpoolctl import threadpool_limits

from mhbench.arrays import Floats
from mhbench.data import splits
from mhbench.data.dataset import Dataset, Note
from mhbench.data.loading import load
from mhbench.data.matching import match
from mhbench.errors import UserError
from mhbench.models import recipes, saved
from mhbench.models.training import Model, train, warm_up
from mhbench.models.trial import Trial
from mhbench.options import FileOptions, FitOptions
from mhbench.seeds import run_seed
from mhbench.study import replay, store
from mhbench.study.keys import versions
from mhbench.study.runner import runs_that_fit

MOST_STEPS = 100_000


@dataclass(frozen=True)
class Kept:
    """A saved model, and how it did on rows that its method's searches never saw."""

    model: Model
    label: str
    scores: pd.DataFrame
    """A row per split."""
    importance: pd.DataFrame
    """A row per split, and a column per input."""


def fit(data: Any, method: Any = "woa", *, out: str | Path, **settings: Any) -> Kept:
    """Train on all rows and save the model at `out`. The settings are the command's flags."""
    return fit_dataset(data, method, Path(out), settings, lambda data: None)


def fit_dataset(
    source: Any, method: Any, out: Path, settings: dict[str, Any], read: Callable[[Dataset], None]
) -> Kept:
    options = FitOptions.parse(settings)
    refuse_overwriting(out, source, options.test)
    recipe, data = recipes.resolve(method, options), load(source, options)
    splits.check(data, options.test_size)
    recipe.check(data)
    runs_that_fit(recipe.memory(data, len(data)))
    read(data)
    learner, threads = recipe.learner, options.jobs or cpu_count()
    own = data if data.fixed_test is None else data.take(np.flatnonzero(~data.fixed_test))
    warm_up(learner, recipe.options)  # so that every BLAS is loaded, and is limited below
    with threadpool_limits(1):
        scores, importance = [], []
        for run in range(1, options.runs + 1):
            seed = run_seed(options.seed, run)
            trial = Trial.of(learner, data, recipe.options, options.test_size, seed, threads)
            scores.append(trial.scores())
            importance.append(trial.importance())
        model = train(learner, own, recipe.options, run_seed(options.seed, 0), threads)
    return _keep(model, recipe.label, recipe.parameters | recipe.settings, scores, importance, out)


def keep_run(folder: Path, dataset: str | None, method: str, run: int, out: Path) -> Kept:
    """Save the model of one finished run of a study."""
    refuse_overwriting(out, folder / store.FILE)
    results = store.read(folder)
    with threadpool_limits(1):
        model, record = replay.model_of(results, dataset, method, run)
    chosen = next(each for each in results.methods if each.name == method)
    return _keep(model, chosen.label, chosen.parameters, [record.scores], [record.importance], out)


def _keep(
    model: Model,
    label: str,
    parameters: dict[str, Any],
    scores: list[dict[str, float]],
    importance: list[Floats],
    out: Path,
) -> Kept:
    about = {"method": label, "parameters": parameters, "scores": scores, "versions": versions()}
    saved.save(model, about, out)
    shuffled = pd.DataFrame(importance, columns=list(model.schema.inputs))
    return Kept(model, label, pd.DataFrame(scores), shuffled)


def predict(
    model: str | Path, data: Any, *, steps: int | None = None, **settings: Any
) -> pd.DataFrame:
    """The file's rows and a last column `prediction`; with `steps`, a series' next values.

    The frame's `attrs["notes"]` say how the file was read.
    """
    loaded = saved.load(Path(model))
    if steps is not None and not loaded.schema.lags:
        raise UserError("--steps continues a series, and this model was fitted without --lags.")
    if steps is not None and not 1 <= steps <= MOST_STEPS:
        raise UserError(f"--steps must be from 1 to {MOST_STEPS:,}.")
    matched = match(data, loaded.schema, FileOptions.parse(settings))
    if steps is None:
        return _with_predictions(matched.table, loaded, matched.x, matched.usable, matched.notes)
    ahead = matched.forecast(loaded.predict, steps)
    rows = pd.DataFrame({loaded.schema.time or "step": ahead.times})
    return _with_predictions(
        rows, loaded, ahead.x, np.ones(steps, bool), matched.notes + ahead.notes
    )


def _with_predictions(
    rows: pd.DataFrame, model: Model, x: Floats, usable: np.ndarray, notes: tuple[Note, ...]
) -> pd.DataFrame:
    schema, predicted = model.schema, model.predict(x)
    usable = usable & ~np.isnan(x).all(axis=1)
    names = np.array([column.name for column in schema.columns])
    outside, marks = model.preparation.outside(x), np.full(len(x), "", dtype=object)
    for row in np.flatnonzero(outside.any(axis=1) & usable):
        marks[row] = "; ".join(dict.fromkeys(names[outside[row]]))
    added = {"outside_training_range": pd.Series(marks)}
    for target, values in zip(schema.targets, predicted.T, strict=True):
        shown = np.array(schema.classes)[values.astype(int)] if schema.classes else values
        name = "prediction" if len(schema.targets) == 1 else f"prediction[{target}]"
        added[name] = pd.Series(shown).where(usable)
    # The file may be an earlier output, whose columns are kept.
    frame = rows.rename(columns={name: f"{name} (earlier)" for name in added}).assign(**added)
    frame.attrs["notes"] = [note.en for note in notes]
    if not usable.all():
        why = "too little history before them" if schema.lags else "no inputs"
        frame.attrs["notes"].append(f"{np.sum(~usable)} row(s) have {why}, and so no prediction.")
    return frame


def refuse_overwriting(out: Path, *inputs: Any) -> None:
    if out.is_dir():
        raise UserError(f"{out} is a folder. Give --out the name of a file.")
    for each in inputs:
        if (
            isinstance(each, str | Path)
            and Path(each).exists()
            and out.exists()
            and out.samefile(each)
        ):
            raise UserError(f"--out would overwrite {each}. Choose another name.")
