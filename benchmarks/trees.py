"""The trees' fitness against Optuna over scikit-learn, for the same candidates. It needs optuna."""

from collections.abc import Iterator

import numpy as np
import optuna
from problems import Row, dataset, seconds
from sklearn.ensemble import GradientBoostingRegressor, RandomForestRegressor
from sklearn.model_selection import cross_val_score

from mhbench.arrays import Floats
from mhbench.data.splitters import RandomSplit
from mhbench.models import TunedBoosting, TunedForest

ROWS, CANDIDATES = 500, 12


def measure() -> Iterator[Row]:
    optuna.logging.disable_default_handler()
    yield _against(TunedBoosting(), GradientBoostingRegressor)
    yield _against(TunedForest(), RandomForestRegressor)


def _against(model: TunedBoosting | TunedForest, kind: type) -> Row:
    training = model.prepare(dataset(ROWS, 8), RandomSplit(), seed=0)
    space, study = model.space(training), optuna.create_study()
    points = np.random.default_rng(0).uniform(
        space.lower, space.upper, (CANDIDATES, len(space.lower))
    )

    def trial(asked: optuna.Trial) -> float:
        fitted, rmse = kind(**space.decode(points[asked.number])), "neg_root_mean_squared_error"
        scores = cross_val_score(
            fitted, training.x, training.flat_y, cv=training.folds(), scoring=rmse
        )
        return -training.unit * scores.mean()

    def scored() -> Floats:
        # An objective remembers its candidates, so each timing needs a new one.
        return np.array(model.objective(training, space)(points))

    ours, theirs = seconds(scored, times=2), seconds(study.optimize, trial, CANDIDATES, times=1)
    apart = np.abs(scored() / [each.value for each in study.trials] - 1).mean()
    shown = f"{theirs / ours:.1f}× faster, with fitnesses {apart:.1%} apart"
    return f"Candidates of `{model.name}` on {ROWS} rows, against Optuna over scikit-learn", shown
