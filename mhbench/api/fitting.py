"""Train one model and keep it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import scipy.linalg  # noqa: F401  # Its BLAS must be loaded before its threads can be limited.
from joblib import Parallel, cpu_count, delayed
from threadpoolctl import threadpool_limits

from mhbench import usercode
from mhbench.api.types import Data, MethodSpec
from mhbench.data import splitters, splitting
from mhbench.data.dataset import Dataset
from mhbench.data.reading.loading import load
from mhbench.data.series import pairs
from mhbench.errors import UserError, speaking, warn_of_unused
from mhbench.files import Owned
from mhbench.methods import decomposing, residuals
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.keeping import Keeping
from mhbench.methods.method import Method
from mhbench.methods.options import MethodOptions
from mhbench.methods.parsing import parse
from mhbench.models import LINEAR, MODELS
from mhbench.models.fitted import saved
from mhbench.models.fitted.intervals import Intervals
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.fitted.writing import to_bytes
from mhbench.report.analysis.heldout import standard_errors
from mhbench.seeds import run_seed
from mhbench.study import events, pooling, store
from mhbench.study.fitted import replay
from mhbench.study.options import FitOptions
from mhbench.study.record import TEST, TRAIN, Record, sides_of
from mhbench.study.results import versions
from mhbench.study.running.runner import runs_that_fit
from mhbench.words import Setting
from mhbench.workers import processes

WORKER_START = 1e6
"""In the microseconds of `Model.effort`."""
Save = Callable[[bytes], None]


@dataclass(frozen=True)
class FitResult:
    """A saved model, and how it did on rows that its method's searches never saw."""

    model: Pipeline
    label: str
    scores: pd.DataFrame
    """A row per split. Where all have the same test rows, `se_test_rmse` and the like are the
    standard errors that come from those rows."""
    importance: pd.DataFrame
    """A row per split, and a column per input."""
    forecasts: pd.DataFrame
    """For a series of numbers, the errors of its forecasts from the origins of the test period: a
    row per `target` and `step`, where 0 stands for all steps. The other columns are `count`,
    `mae`, `rmse`, the best `baseline`, `baseline_mae` and `baseline_rmse`."""


def fit(
    data: Data,
    method: MethodSpec = "woa",
    *,
    out: str | Path,
    overwrite: bool = False,
    **settings: Any,
) -> FitResult:
    """Train on all rows, or take a results folder's `run`, and save the model at `out`.

    The settings are the command's flags.
    """
    with speaking(settings.get("lang")):
        save = destination(out, overwrite, inputs_of(data, method, settings))
        return fit_and_save(data, method, save, settings, events.warn_if_long)


def inputs_of(source: Any, method: Any, settings: dict[str, Any]) -> list[Any]:
    """Whatever may name a file that a fit reads."""
    stored = Path(source, store.FILE) if isinstance(source, str | Path) else None
    code = method.rpartition(":")[0] if isinstance(method, str) else None
    return [source, stored, code, settings.get("test"), settings.get("target")]


def destination(file: str | Path, overwrite: bool, inputs: list[Any]) -> Save:
    """What saves a model there. An earlier model is known as ours wherever it was written."""
    path = Path(file).expanduser()
    if str(file).endswith(("/", "\\")):
        raise UserError.of("running.out_is_folder", about="out", path=path)
    owned = Owned(path.parent, "fit")
    owned.claim(path.name, overwrite or saved.is_model(path), inputs)
    return partial(owned.write, path.name)


def fit_and_save(
    source: Any, method: Any, save: Save, settings: dict[str, Any], emit: events.Listener
) -> FitResult:
    settings = dict(settings)
    run, dataset = settings.pop("run", None), settings.pop("dataset", None)
    if isinstance(source, str | Path) and (Path(source) / store.FILE).is_file():
        if key := next((key for key in settings if key != "lang"), None):
            raise UserError.of("running.kept_as_it_is", about=key, setting=Setting(key))
        return _from_study(Path(source), dataset, method, 1 if run is None else run, save)
    if run is not None or dataset is not None:
        raise UserError.of("running.needs_study", about="run")
    options = FitOptions.parse(settings)
    parsed = parse(method, options.part(MethodOptions), seed=options.seed)
    data = load(source, options)
    if parsed.model.saved_as not in saved.PREDICTORS.values():
        raise UserError.of("running.unsavable", about="method", method=parsed.label)
    data, splitter = splitting.split(data, options)
    parsed.check(data, splitter)
    if options.interval and not data.schema.classes:
        residuals.check(data, splitter, max(options.interval))
    emit(events.Loaded.of(data))
    read = {*parsed.settings, *(["population", "model"] if parsed.optimizer else [])}
    if not data.schema.classes:
        read.add("interval")
    warn_of_unused((key for key in options.changed(MethodOptions) if key not in read), options.lang)
    if split := parsed.decomposition:
        trains = [*splitter.trainings(data), data.without_test_file()]
        tell = partial(events.tell_of_decomposing, emit, split.label, options.lang)
        decomposing.ahead_of_runs(split, data, trains, options.jobs, tell)
    return _from_data(parsed, data, splitter, options, save)


def _from_data(
    method: Method, data: Dataset, splitter: splitters.Splitter, options: FitOptions, save: Save
) -> FitResult:
    cores, room = options.jobs or cpu_count(), runs_that_fit(method.memory(data, len(data)))
    is_quick = method.model.effort(pairs.count(data), method.budget or 0) < WORKER_START
    runs = range(1, splitters.whole_repeats(options.runs, splitter.folds) + 1)
    workers = 1 if is_quick or method.model.threaded else min(cores, room, len(runs) + 1)
    seed, threads = options.seed, cores // workers
    keeping, own_seed = Keeping.of(data, splitter, method.interval), run_seed(seed, 0)
    fits = [(method, keeping.final), *keeping.onward_fits(method)]
    with threadpool_limits(1), processes(workers), _explained(method.label):
        found = Parallel()(
            [delayed(each.fit)(rows, splitter, own_seed, threads) for each, rows in fits]
            + [delayed(Evaluation.of)(method, data, splitter, run, seed, threads) for run in runs]
        )
        (model, *onward), done = found[: len(fits)], found[len(fits) :]
        model, forecasts = keeping.kept(model, [(each.model, each.test) for each in done], onward)
        scores, shuffled = [each.scores() for each in done], [each.importance() for each in done]
    if splitter.pools:
        sides = ({"sides": sides_of(len(data), each.train, each.test)} for each in done)
        records = (Record({}, each.arrays | own) for each, own in zip(done, sides, strict=True))
        for run, pooled in pooling.scores(data, enumerate(records, 1), splitter.folds).items():
            scores[run - 1] |= pooled
    # Runs on different test rows already show the rows' noise, in their spread.
    if splitter.test == "rows" and splitter.folds == 1:
        for score, each in zip(scores, done, strict=True):
            score |= standard_errors(data, splitter, each.test, each.arrays)
    importance = pd.DataFrame(shuffled, columns=list(data.schema.inputs))
    result = FitResult(model, method.label, pd.DataFrame(scores), importance, forecasts)
    return _saved(result, method.parameters | method.settings, save)


@contextmanager
def _explained(label: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise UserError.of(
            "running.fit_failed", method=label, cause=usercode.describe(error)
        ) from error


def _from_study(folder: Path, dataset: str | None, method: str, run: int, save: Save) -> FitResult:
    with store.reading(folder) as results, threadpool_limits(1):
        model, chosen, record = replay.model_of(results, dataset, method, run)
    problem, scores = next(p for p in results.datasets if dataset in (None, p.name)), record.scores
    test = np.flatnonzero(record["sides"] == TEST)
    if problem.splitter.test == "rows":
        scores = scores | standard_errors(problem.data, problem.splitter, test, record.arrays)
    levels = results.study.interval
    fitted = np.flatnonzero(record["sides"] == TRAIN)
    train, seed = problem.data.take(fitted), record.scores["seed"]
    if (shuffled := record.arrays.get("importance")) is None:
        shuffled = Evaluation(
            problem.data, fitted, test, model, record["predicted"], 0, seed
        ).importance()
    if "residuals" in record.arrays:  # An earlier store has no intervals in its models.
        model = replace(model, intervals=Intervals(record["residuals"], np.array(levels)))
    model = replace(model, fit=replace(model.fit, chosen=record.scores))
    keeping = Keeping(problem.data, problem.splitter, levels, train, train)
    # A stored study never runs its search again, so the later steps get a model that needs none.
    name = chosen.model if chosen.naive and chosen.model in MODELS else LINEAR
    with threadpool_limits(1):
        fits = keeping.onward_fits(Method(name, None, MODELS[name]()))
        onward = [each.fit(rows, problem.splitter, seed) for each, rows in fits]
        kept, forecasts = keeping.kept(model, [(model, test)], onward)
    # Its scores are of the run's own intervals. In time order, these need the later errors too.
    if model.intervals and problem.data.steps is None:
        kept = replace(kept, intervals=model.intervals)
    importance = pd.DataFrame([shuffled], columns=list(model.schema.inputs))
    result = FitResult(kept, chosen.label, pd.DataFrame([scores]), importance, forecasts)
    return _saved(result, chosen.parameters, save)


def _saved(result: FitResult, parameters: dict[str, Any], save: Save) -> FitResult:
    about = {"method": result.label, "parameters": parameters, "versions": versions()}
    tables = {"scores": result.scores, "forecasts": result.forecasts}
    save(to_bytes(result.model, about | {k: v.to_dict("records") for k, v in tables.items()}))
    return result
