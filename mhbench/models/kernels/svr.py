"""Support vector machines with an RBF kernel on standard scores, fitted by scikit-learn."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np
from annotated_types import Ge, Gt

from mhbench.models.base import Fit
from mhbench.models.common.standardized import Standardized
from mhbench.models.kernels.sums import KernelSum
from mhbench.models.space import Real, Space
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective
from mhbench.words import in_both

CITATION = "chang2011"


@dataclass(frozen=True)
class TunedSVR(TunableModel):
    """The support vector machine whose C, γ and ε are searched."""

    name = "svr"
    label = "SVR"
    budget = 100
    saved_as = KernelSum
    weighs = True
    citations = (CITATION,)
    description = in_both("models.svr")

    most_rows: Annotated[int, Gt(0)] = 10_000
    """A larger table is sampled, since the time grows faster than the rows squared."""
    searched_rows: Annotated[int, Ge(100)] = 1000
    """Candidates are scored on a sample of so many rows."""
    search_steps: Annotated[int, Gt(0)] = 100
    """Solver steps per row for a candidate, where a large C takes thousands; the best gets all."""

    def space(self, training: Training) -> Space:
        inputs = training.x.shape[1]
        ranges = {"C": Real(0.1, 1000, log=True), "gamma": Real(1e-3 / inputs, 30 / inputs, True)}
        return Space(**ranges | ({} if training.classifies else {"epsilon": Real(1e-3, 1, True)}))

    def searched(self, training: Training) -> Training:
        return training.at_most(self.searched_rows)

    def objective(self, training: Training, space: Space) -> Objective:
        steps = self.search_steps * min(len(training.y), self.most_rows)
        return self.refitting(training, space, partial(self.fit_with, max_iter=steps))

    def fit_with(self, training: Training, **values: float) -> Fit:
        rows = training.at_most(self.most_rows)
        x, y = Standardized.of(rows.x), Standardized.of(rows.y)
        if training.classifies:
            y = Standardized(rows.y, np.zeros_like(y.mean), np.ones_like(y.spread))
        return Fit(machine(rows, x, y, **values), dict(values))

    def effort(self, rows: int, evaluations: int) -> float:
        return (
            evaluations * min(rows, self.searched_rows) ** 2 + min(rows, self.most_rows) ** 2
        ) / 2


def machine(rows: Training, x: Standardized, y: Standardized, **values: float) -> KernelSum:
    """A machine for each column of these rows' scores; a classifier if no `epsilon` is given."""
    from sklearn import svm

    alpha, intercept = np.zeros(y.values.shape), y.values[0].copy()
    kind = svm.SVR if "epsilon" in values else svm.SVC
    is_mirrored = kind is svm.SVC and len(intercept) == 2
    for i in range(is_mirrored, len(intercept)):
        if np.ptp(y.values[:, i]):
            fitted = kind(**values).fit(x.values, y.values[:, i], rows.weights)
            alpha[fitted.support_, i], intercept[i] = fitted.dual_coef_[0], fitted.intercept_[0]
    if is_mirrored:
        alpha[:, 0], intercept[0] = -alpha[:, 1], -intercept[1]
    used = alpha.any(axis=1)
    centres, alpha = rows.x[used] / x.spread, alpha[used] * y.spread
    return KernelSum(centres, alpha, "rbf", values["gamma"], 1, 1 / x.spread, y.restore(intercept))
