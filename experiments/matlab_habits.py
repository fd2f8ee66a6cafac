"""How much better do the habits of many MATLAB scripts make WOA-ELM look?

Each habit is tried alone, on the same seeds as the fair protocol, and printed as the mean change
in the number that the script would report.
"""

import argparse
from dataclasses import replace

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from mhbench import metrics, minimize
from mhbench.data.dataset import Dataset
from mhbench.data.options import DataOptions
from mhbench.data.preparation import Preparation
from mhbench.data.reading.loading import load
from mhbench.data.splitters import RandomSplit
from mhbench.models import ELM
from mhbench.optimizers import WOA
from mhbench.seeds import run_seed

DATASETS = ("concrete", "yacht", "real_estate", "wine_red", "tecator_fat", "diabetes")


def predictions(data: Dataset, run: int, budget: int, habit: str) -> tuple[np.ndarray, np.ndarray]:
    """One run's actual and predicted test values."""
    splitter = RandomSplit(
        repeats="apart" if habit == "Repeated rows on both sides" else "together"
    )
    train, test = map(data.take, splitter.outer(data, run, seed=0))
    seed = run_seed(0, run)
    model = ELM(hidden="sqrt", ridge=1e-6, clip="none", skew="keep")
    training = model.prepare(train, splitter, seed)
    model = model.settled(training)
    preparation = Preparation.fit(data if habit == "Scaling before the split" else train)
    x, y = preparation.inputs(train.x), preparation.outputs(train.x, train.y)
    training = replace(training, x=x, y=y, preparation=preparation)

    def predict(vector: np.ndarray) -> np.ndarray:
        outputs = model.fit_with(training, vector).predictor.predict(preparation.inputs(test.x))
        return preparation.targets(test.x, outputs)

    def test_error(population: np.ndarray) -> list[float]:
        return [metrics.rmse(test.y, predict(vector)) for vector in population]

    space = model.space(training)
    objective = test_error if habit == "Fitness on test rows" else model.objective(training, space)
    budget = round(1.9 * budget) if habit == "1.9 times the evaluations" else budget
    best = minimize(WOA(), objective, space.lower, space.upper, budget=budget, seed=seed).x
    return test.y[:, 0], predict(best)[:, 0]


def effects(name: str, runs: int, budget: int) -> dict[str, str]:
    data = load(name, DataOptions())

    def pairs(habit: str) -> list[tuple[np.ndarray, np.ndarray]]:
        return Parallel(-1)(
            delayed(predictions)(data, run + 1, budget, habit) for run in range(runs)
        )

    fair = pairs("")
    errors = np.array([metrics.rmse(*pair) for pair in fair])
    found = {"Fair test RMSE": f"{errors.mean():.3g}"}
    for habit in (
        "Fitness on test rows",
        "Scaling before the split",
        "1.9 times the evaluations",
        "Repeated rows on both sides",
    ):
        change = (
            100
            * (np.array([metrics.rmse(*pair) for pair in pairs(habit)]) - errors)
            / errors.mean()
        )
        found[habit] = f"{change.mean():+.1f}% ± {change.std(ddof=1) / runs**0.5:.1f}"
    found["The best run shown"] = f"{errors.min() / errors.mean() - 1:+.1%}"
    gains = [np.corrcoef(*pair)[0, 1] ** 2 - metrics.r2(*pair) for pair in fair]
    return found | {"Squared correlation as R² (rise in R²)": f"{np.mean(gains):+.3f}"}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=DATASETS)
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--budget", type=int, default=3000)
    given = parser.parse_args()
    table = pd.DataFrame({name: effects(name, given.runs, given.budget) for name in given.datasets})
    print(table.to_csv(sep="|"))
