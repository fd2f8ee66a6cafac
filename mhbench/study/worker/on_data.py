"""What one run does on a dataset."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.data.dataset import Dataset
from mhbench.data.series import pairs
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.fingerprints import fingerprint
from mhbench.methods import forecasts, residuals
from mhbench.methods.evaluation import Evaluation
from mhbench.methods.method import Method
from mhbench.models.fitted.pipeline import Pipeline
from mhbench.models.fitted.writing import to_bytes
from mhbench.study.record import DETAILED_RUNS, Record, sides_of

OWN_COLUMNS = ("dataset", "method", "run", "evaluations", "fitness", "seconds", "seed")


@dataclass(frozen=True, eq=False)
class DataProblem:
    data: Dataset
    splitter: Splitter

    @property
    def libraries(self) -> tuple[str, ...]:
        """Those that any fit to such data imports, so that the first method's time lacks them."""
        needed = {
            "scipy.optimize": bool(self.data.schema.classes),
            "scipy.sparse.csgraph": self.data.groups is not None,
            "scipy.signal": self.data.schema.is_framed,
        }
        return tuple(name for name in needed if needed[name])

    def fingerprint(self) -> str:
        """Its name, its notes and the labels of its rows change no number."""
        numbers = replace(self.data, name="", notes=(), rows=np.empty(0, int), times=None)
        history = numbers.history and replace(numbers.history, computed={})
        return fingerprint(replace(self, data=replace(numbers, history=history)))

    def run(self, method: Method, run: int, seed: int) -> Record:
        done = Evaluation.of(method, self.data, self.splitter, run, seed)
        scores = done.scores() | {"train_rows": len(done.train), "test_rows": len(done.test)}
        if self.splitter.folds > 1:
            scores["fold"] = self.splitter.fold(run) + 1
        if self.data.schema.lags:
            scores["changes"] = int(done.model.models_changes and not self.data.schema.is_framed)
        if limits := done.model.limits:
            scores["never_negative"] = int(limits.never_negative.any())
            scores["running_total"] = int(np.isfinite(limits.setbacks).any())
            scores["rests"] = int(np.isfinite(limits.resting).any())
        straightened = done.model.preparation.straightened(self.data.schema)
        scores["straightened"] = int(straightened.sum())
        sides = sides_of(len(self.data), done.train, done.test)
        arrays: dict[str, Any] = done.arrays | {"sides": sides}
        arrays |= forecasts.components(done.model, self.data, done.test)
        arrays |= forecasts.past_the_end(done.model, self.data, done.train)
        if straightened.any():
            arrays["straightened"] = straightened
        fit = done.model.fit
        arrays |= fit.arrays
        if fit.tuning:
            arrays["tuning"] = np.bytes_(json.dumps(fit.tuning, default=float))
        if fit.selected is not None:
            arrays["selected"] = fit.selected
        if taken := sorted(fit.chosen.keys() & {*scores, *OWN_COLUMNS}):
            raise UserError.of("modelling.column_taken", name=taken[0])
        record = Record.of(fit.search, done.seconds, scores | fit.chosen, done.seed, arrays)
        if run > DETAILED_RUNS:
            return record
        importance = {"importance": done.importance()}
        return Record(record.scores, {**record.arrays, **importance}, _as_file(done.model, method))

    def effort(self, method: Method) -> float:
        return method.model.effort(pairs.count(self.data), method.budget or 0) * self.fits(method)

    def fits(self, method: Method) -> int:
        """How often a run trains the whole method."""
        if not method.interval or self.data.schema.classes:
            return 1
        train = self.splitter.trainings(self.data)[0]
        return 1 + len(residuals.folds(train, self.splitter, 0, max(method.interval)))

    def memory(self, method: Method) -> int:
        """The bytes that one run needs."""
        return method.memory(self.data, len(self.splitter.outer(self.data, run=1, seed=0)[0]))


def _as_file(model: Pipeline, method: Method) -> bytes | None:
    """Only our own predictors can be read again without running code."""
    kind = method.model.saved_as
    is_ours = kind is not None and kind.__module__.startswith("mhbench.")
    return to_bytes(model, about={}) if is_ours else None
