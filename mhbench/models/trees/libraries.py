"""XGBoost and LightGBM, which are extras. Untuned, each has its library's own defaults."""

import json
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import Fit
from mhbench.models.space import Integer, Real, Space
from mhbench.models.training import Training
from mhbench.models.trees.arrays import Tree
from mhbench.models.trees.boosting import SHARED, Booster

PENALISED = SHARED | {"colsample_bytree": Real(0.3, 1), "reg_lambda": Real(0.01, 100, log=True)}


@dataclass(frozen=True)
class Library(Booster):
    def fit(self, training: Training) -> Fit:
        return self.fit_with(training)

    def check(self, data: Dataset, splitter: Splitter) -> None:
        if not find_spec(self.name):
            raise UserError.of("modelling.not_installed", model=self.label, package=self.name)
        try:
            import_module(self.name)
        except Exception as error:  # XGBoost raises an error of its own, and LightGBM an OSError.
            if "libomp" not in str(error):
                raise
            raise UserError.of("modelling.needs_openmp", model=self.label) from None
        super().check(data, splitter)


@dataclass(frozen=True)
class XGBoost(Library):
    """Boosted trees by XGBoost, which is installed separately."""

    name = "xgboost"
    label = "XGBoost"
    citations = ("chen2016",)

    def space(self, training: Training) -> Space:
        return Space(**PENALISED, max_depth=Integer(2, 10), min_child_weight=Real(0.1, 10, True))

    def boost(self, rows: Training, y: Floats, **values: Any) -> tuple[list[Tree], float]:
        import xgboost

        kind = xgboost.XGBClassifier if rows.classifies else xgboost.XGBRegressor
        fitted = kind(n_jobs=1, random_state=rows.random_state, **values)
        fitted.fit(rows.x, y, sample_weight=rows.weights)
        model = json.loads(fitted.get_booster().save_raw("json"))["learner"]["gradient_booster"]
        trees = []
        for tree in model["model"]["trees"]:
            # For a leaf, this number is its value.
            numbers = np.array(tree["split_conditions"], np.float32)
            below = np.nextafter(numbers, -np.inf)  # XGBoost goes left only below a threshold.
            children = np.c_[tree["left_children"], tree["right_children"]]
            trees.append(Tree(np.array(tree["split_indices"]), below, children, numbers[:, None]))
        return trees, float(fitted.predict(rows.x[:1], output_margin=True)[0])


@dataclass(frozen=True)
class LightGBM(Library):
    """Boosted trees by LightGBM, which is installed separately."""

    name = "lightgbm"
    label = "LightGBM"
    citations = ("ke2017",)

    def space(self, training: Training) -> Space:
        leaves = {"num_leaves": Integer(4, 128, True), "min_child_samples": Integer(2, 50, True)}
        return Space(**PENALISED, **leaves)

    def boost(self, rows: Training, y: Floats, **values: Any) -> tuple[list[Tree], float]:
        import lightgbm

        x, goal = rows.x.astype(np.float32), "binary" if rows.classifies else "regression"
        fixed = {"objective": goal, "subsample_freq": 1, "seed": rows.random_state // 2}
        fixed |= {"num_threads": 1, "deterministic": True, "force_row_wise": True, "verbosity": -1}
        rounds = values.pop("n_estimators", 100)
        fitted = lightgbm.train(fixed | values, lightgbm.Dataset(x, y, weight=rows.weights), rounds)
        trees = [_flattened(tree["tree_structure"]) for tree in fitted.dump_model()["tree_info"]]
        return trees, float(np.ravel(fitted.predict(x[:1], raw_score=True, num_threads=1))[0])


def _flattened(root: dict[str, Any]) -> Tree:
    nodes, children = [root], []
    for node in nodes:
        below = [node[side] for side in ("left_child", "right_child") if side in node]
        children.append([len(nodes), len(nodes) + 1] if below else [-1, -1])
        nodes += below
    feature, threshold, value = (
        np.array([node.get(key, 0) for node in nodes])
        for key in ("split_feature", "threshold", "leaf_value")
    )
    return Tree(feature, threshold, np.array(children), value[:, None])
