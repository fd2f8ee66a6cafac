"""The model of a finished run, rebuilt from the store without running any of the user's code."""

import numpy as np

from mhbench.errors import UserError, unknown
from mhbench.models import recipes
from mhbench.models.learner import Learner
from mhbench.models.search import Refined, Untuned
from mhbench.models.training import Model, train
from mhbench.options import ModelOptions
from mhbench.study.record import TRAIN, Record
from mhbench.study.results import Method, Results


def model_of(
    results: Results, dataset: str | None, method: str, run: int
) -> tuple[Model, Method, Record]:
    datasets = {problem.name: problem.data for problem in results.problems if problem.data}
    methods = {each.name: each for each in results.methods}
    if not datasets:
        raise UserError("This study is of test functions, so it holds no model.")
    if dataset is None and len(datasets) > 1:
        raise UserError(f"Say which --dataset: {', '.join(datasets)}.")
    name = dataset or next(iter(datasets))
    if name not in datasets:
        raise unknown("dataset", name, datasets)
    if method not in methods:
        method = next((name for name in methods if name.lower() == method.lower()), method)
    if method not in methods:
        raise unknown("method", method, methods)
    rows = results.scores(name)
    if not ((rows.method == method) & (rows.run == run)).any():
        raise UserError(f"The study has no finished run {run} of {method} on {name}.")

    data, record = datasets[name], results.record(name, method, run)
    options = ModelOptions.parse(methods[method].options)
    fitted = data.take(np.flatnonzero(record.sides == TRAIN))
    model = train(_learner(methods[method], record), fitted, options, record.scores["seed"])
    if not np.allclose(model.predict(data.x), record.predicted, rtol=0, atol=1e-6 * np.ptp(data.y)):
        raise UserError(
            f"Run {run} of {method} was made on another machine or version, and its model does not "
            "come out the same here. Run the study again here, or fit on the data file."
        )
    return model, methods[method], record


def _learner(method: Method, record: Record) -> Learner:
    if method.model in recipes.SPACES:
        found = Untuned(recipes.SPACES[method.model], record.best_x)
        return Refined(found) if method.role == "gradient" else found
    own = {key: value for key, value in method.parameters.items() if key not in method.options}
    return recipes.unsearched(method.model, ModelOptions(), own).learner
