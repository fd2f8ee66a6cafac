"""Ordinary methods to hold the ELMs against, each lightly tuned on training rows.

Like the ELMs, they learn classes as a column of ±1 each.
"""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar, TypeVar

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.errors import UserError
from mhbench.models.kelm import KernelModel
from mhbench.models.learner import Fit, Learner, Predictor, Training
from mhbench.models.network import Network
from mhbench.models.scores import Scores, unscored
from mhbench.models.trees import Trees

T = TypeVar("T")


class Reference:
    """A method that reads none of the ELM's settings, and whose parameters are all positive."""

    citations: ClassVar[tuple[str, ...]] = (
        "Pedregosa, F. et al. (2011). Scikit-learn: Machine learning in Python. "
        "Journal of Machine Learning Research 12, 2825–2830.",
    )
    settings: ClassVar[tuple[str, ...]] = ()

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not value > 0:
                raise UserError(f"'{name}' cannot be {value}: it must be above 0.")


@dataclass(frozen=True, eq=False)
class Plane:
    weights: Floats
    intercept: Floats

    matlab: ClassVar[str] = "out = X * weights + intercept;"

    def predict(self, x: Floats) -> Floats:
        return x @ self.weights + self.intercept


@dataclass(frozen=True)
class Linear(Reference):
    """Least squares on standard scores, with as much of a ridge penalty as the folds ask for."""

    label: ClassVar[str] = "Linear"
    citations: ClassVar[tuple[str, ...]] = ()

    def fit(self, training: Training) -> Fit:
        x, penalties = Scores.of(training.x), np.logspace(-6, 4, 21)

        def planes(rows: Ints) -> list[Plane]:
            # One SVD serves every penalty, and spares each worker the import of scikit-learn.
            centre, level = training.x[rows].mean(axis=0), training.y[rows].mean(axis=0)
            u, s, vt = np.linalg.svd((training.x[rows] - centre) / x.spread, full_matrices=False)
            along = u.T @ (training.y[rows] - level)
            slopes = [(vt / x.spread).T * (s / (s**2 + penalty)) @ along for penalty in penalties]
            return [Plane(weights, level - centre @ weights) for weights in slopes]

        best = _best(training, training.folds(), planes)
        return Fit(planes(np.arange(len(x.values)))[best], chosen={"alpha": float(penalties[best])})


@dataclass(frozen=True)
class SupportVectors(Reference):
    """ε-SVR with an RBF kernel on standard scores; C and γ are tuned."""

    epsilon: float = 0.05
    most_rows: int = 10_000
    """A larger table is sampled, since the time grows faster than the rows squared."""

    label: ClassVar[str] = "SVR"

    def fit(self, training: Training) -> Fit:
        from sklearn.svm import SVR

        x, y = Scores.of(training.x), Scores.of(training.y)

        def machine(setting: tuple[float, float], rows: Ints) -> KernelModel:
            c, gamma = setting
            alpha, intercept = np.zeros(y.values.shape), []
            for column, target in zip(alpha.T, y.values.T, strict=True):
                svr = SVR(C=c, gamma=gamma, epsilon=self.epsilon).fit(x.values[rows], target[rows])
                column[rows[svr.support_]] = svr.dual_coef_[0]
                intercept.append(svr.intercept_[0])
            used = alpha.any(axis=1)
            return KernelModel(
                training.x[used] / x.spread,
                alpha[used] * y.spread,
                "rbf",
                gamma,
                scale=1 / x.spread,
                intercept=y.restore(np.array(intercept)),
            )

        widths = [each / training.x.shape[1] for each in (0.04, 0.2, 1.0, 5.0)]
        setting = _tune(training, machine, list(product((1.0, 10.0, 100.0), widths)), 1000)
        rows = _sample(training, np.arange(len(training.y)), self.most_rows)
        chosen = {"C": setting[0], "gamma": setting[1], "fitted_rows": len(rows)}
        return Fit(machine(setting, rows), chosen=chosen)


@dataclass(frozen=True)
class Perceptron(Reference):
    """The "BP network": one tanh layer, trained by L-BFGS; its weight decay is tuned."""

    nodes: int = 30
    iterations: int = 400

    label: ClassVar[str] = "BP network"

    def fit(self, training: Training) -> Fit:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPRegressor

        x, y = Scores.of(training.x), Scores.of(training.y)

        def network(alpha: float, rows: Ints) -> Network:
            mlp = MLPRegressor(
                hidden_layer_sizes=(self.nodes,),
                activation="tanh",
                solver="lbfgs",
                alpha=alpha,
                max_iter=self.iterations,
                tol=1e-6,
                random_state=_seed(training),
            )
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                mlp.fit(x.values[rows], _flat(y.values[rows]))
            (weights, beta), (biases, intercept) = mlp.coefs_, mlp.intercepts_
            return unscored(Network(weights, biases, beta, "tanh", intercept), x, y)

        alpha = _tune(training, network, (0.01, 0.1, 1.0, 3.0, 10.0))
        return Fit(network(alpha, np.arange(len(training.y))), chosen={"alpha": alpha})


@dataclass(frozen=True)
class Forest(Reference):
    """A random forest; the share of inputs tried at a split and the leaves' size are tuned."""

    trees: int = 200

    label: ClassVar[str] = "Random forest"

    def fit(self, training: Training) -> Fit:
        from sklearn.ensemble import RandomForestRegressor

        def forest(setting: tuple[float, int], rows: Ints, trees: int = 30) -> Trees:
            grown = RandomForestRegressor(
                trees,
                max_features=setting[0],
                min_samples_leaf=setting[1],
                max_samples=min(len(rows), 20_000),  # bounds the model's size
                random_state=_seed(training),
            ).fit(training.x[rows], _flat(training.y[rows]))
            return Trees.of(grown.estimators_, np.full(trees, 1 / trees))

        share, leaf = _tune(training, forest, list(product((0.4, 1.0), (1, 5))))
        predictor = forest((share, leaf), np.arange(len(training.y)), self.trees)
        return Fit(predictor, chosen={"max_features": share, "min_samples_leaf": leaf})


@dataclass(frozen=True)
class Boosting(Reference):
    """Stochastic gradient boosting; the trees' depth and number are tuned."""

    learning_rate: float = 0.08
    most_trees: int = 400

    label: ClassVar[str] = "Gradient boosting"

    def fit(self, training: Training) -> Fit:
        from sklearn.ensemble import GradientBoostingRegressor

        x, y = training.x, training.y

        def boosters(depth: int, trees: int, rows: Ints) -> list[Any]:
            return [
                GradientBoostingRegressor(
                    learning_rate=self.learning_rate,
                    n_estimators=trees,
                    max_depth=depth,
                    subsample=min(0.7, 2000 / len(rows)),
                    max_features=max(0.7 * min(1, 20 / x.shape[1]), 0.1),
                    random_state=_seed(training),
                ).fit(x[rows], target[rows])
                for target in y.T
            ]

        ((fitted, scored),) = training.folds("holdout")
        errors = {}
        for depth in (3, 6):
            grown = boosters(depth, self.most_trees, fitted)
            stages = zip(*(each.staged_predict(x[scored]) for each in grown), strict=True)
            for trees, outputs in enumerate(stages, 1):
                errors[depth, trees] = np.mean((np.transpose(outputs) - y[scored]) ** 2)
        depth, trees = min(errors, key=errors.__getitem__)
        trees = round(trees * len(y) / len(fitted))  # more rows bear more trees
        final = boosters(depth, trees, np.arange(len(y)))
        predictor = Trees.of(
            [tree for each in final for tree in each.estimators_[:, 0]],
            self.learning_rate * np.eye(len(final)).repeat(trees, axis=0),
            y.mean(axis=0),
        )
        return Fit(predictor, chosen={"max_depth": depth, "trees": trees})


def _tune(
    training: Training,
    build: Callable[[T, Ints], Predictor],
    settings: Sequence[T],
    most_rows: int = 5000,
) -> T:
    """The best setting, on as many folds as it takes to score about 300 rows."""
    folds = training.folds()[-int(np.ceil(1400 / len(training.y))) :]
    sampled = [(_sample(training, fitted, most_rows), scored) for fitted, scored in folds]
    return settings[_best(training, sampled, lambda rows: [build(s, rows) for s in settings])]


def _best(
    training: Training,
    folds: list[tuple[Ints, Ints]],
    candidates: Callable[[Ints], Sequence[Predictor]],
) -> int:
    """Which of the candidates, fitted on each fold in turn, has the best fitness."""
    outputs = [
        [each.predict(training.x[scored]) for each in candidates(fitted)]
        for fitted, scored in folds
    ]
    rows = [scored for _, scored in folds]
    return int(np.argmin([training.fitness(list(o), rows) for o in zip(*outputs, strict=True)]))


def _sample(training: Training, rows: Ints, most: int) -> Ints:
    return np.sort(training.rng("sample").permutation(rows)[:most])


def _seed(training: Training) -> int:
    return int(training.rng("reference").integers(2**32))


def _flat(y: Floats) -> Floats:
    """scikit-learn wants a single target as a vector."""
    return y[:, 0] if y.shape[1] == 1 else y


REFERENCES: dict[str, Learner] = {
    "linear": Linear(),
    "svr": SupportVectors(),
    "mlp": Perceptron(),
    "forest": Forest(),
    "boosting": Boosting(),
}
