"""A user's scikit-learn estimator as a model, with ranges to search or without."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.data.notes import quoted
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError, unknown
from mhbench.models.base import Fit
from mhbench.models.space import Choice, Real, Space
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.words import Message


class Tunable:
    """A scikit-learn estimator, with a range for each parameter that a search may choose.

    >>> from sklearn.neighbors import KNeighborsRegressor
    >>> from mhbench import Integer
    >>> knn = Tunable(KNeighborsRegressor(), n_neighbors=Integer(1, 30))
    """

    def __init__(self, estimator: Any, /, **ranges: Real | Choice) -> None:
        if not is_estimator(estimator):
            raise UserError.of("modelling.no_estimator", given=repr(estimator))
        self.estimator = estimator() if isinstance(estimator, type) else estimator
        self.ranges, known = ranges, self.estimator.get_params()
        for name, given in ranges.items():
            if name not in known:
                raise unknown(Message("options.a_parameter", owner=self.name), name, known)
            if not isinstance(given, Real | Choice):
                raise UserError.of("modelling.no_range", name=name, given=repr(given))

    @property
    def name(self) -> str:
        """Its class's, or that of a pipeline's last step."""
        steps = getattr(self.estimator, "steps", [(None, self.estimator)])
        return type(steps[-1][1]).__name__


def is_estimator(thing: Any) -> bool:
    return all(hasattr(thing, name) for name in ("get_params", "set_params", "fit", "predict"))


def as_model(thing: Any) -> Any:
    """An estimator or a `Tunable` as a model; anything else as it is."""
    tunable = Tunable(thing) if is_estimator(thing) else thing
    return Estimator(given=tunable) if isinstance(tunable, Tunable) else thing


def _by_place(weights: dict[Any, float], classes: tuple[str, ...]) -> dict[int, float]:
    """The user weighs the file's labels, but the estimator is given their places among them."""
    places = {_folded(label): place for place, label in enumerate(classes)}
    found = {}
    for key, weight in weights.items():
        label = f"{key:.15g}" if isinstance(key, float) else str(key)
        if _folded(label) not in places:
            raise UserError.of("modelling.weighted_class", label=label, classes=quoted(classes))
        found[classes.index(label) if label in classes else places[_folded(label)]] = weight
    return found


def _folded(label: str) -> str:
    return {"false": "0", "true": "1"}.get(label.casefold(), label.casefold())


def _class_weights(estimator: Any, classes: tuple[str, ...]) -> dict[str, dict[int, float]]:
    return {
        name: _by_place(value, classes)
        for name, value in estimator.get_params().items()
        if name.endswith("class_weight") and isinstance(value, dict)
    }


@dataclass(frozen=True, eq=False)
class Columns:
    """The outputs of fitted regressors, side by side."""

    fitted: list[Any]

    def predict(self, x: Floats) -> Floats:
        return np.column_stack([each.predict(x) for each in self.fitted])


@dataclass(frozen=True, eq=False)
class Classes:
    """A fitted classifier's outputs, as a column for each class."""

    fitted: Any
    count: int

    def predict(self, x: Floats) -> Floats:
        fitted, outputs = self.fitted, np.full((len(x), self.count), -1.0)
        if hasattr(fitted, "predict_proba"):
            outputs[:, fitted.classes_] = 2 * fitted.predict_proba(x) - 1
        elif hasattr(fitted, "decision_function"):
            scores = fitted.decision_function(x)
            outputs[:, fitted.classes_] = np.c_[-scores, scores] if scores.ndim == 1 else scores
        # Its own answer stands, where that is not its highest score: an SVC's can differ.
        rows, answer = np.arange(len(x)), np.ravel(fitted.predict(x)).astype(int)
        highest = outputs.max(axis=1) + 1e-9 * (outputs.argmax(axis=1) != answer)
        outputs[rows, answer] = highest if self.has_scores else 1
        return outputs

    @property
    def has_scores(self) -> bool:
        return hasattr(self.fitted, "predict_proba") or hasattr(self.fitted, "decision_function")


@dataclass(frozen=True, kw_only=True)
class Estimator(TunableModel):
    """Untuned, it keeps the parameters that it was given."""

    name = "estimator"
    budget = 100
    weighs = True

    given: Tunable

    @property
    def label(self) -> str:  # type: ignore[override]
        return self.given.name

    def space(self, training: Training) -> Space:
        return Space(**self.given.ranges)

    def fit(self, training: Training) -> Fit:
        return self.fit_with(training)

    def fit_with(self, training: Training, /, **values: Any) -> Fit:
        from sklearn.base import clone
        from sklearn.utils import get_tags

        # A chosen value may be a step of a pipeline, which must be cloned too.
        made = clone(clone(self.given.estimator).set_params(**values))
        for name, value in made.get_params().items():
            if name.endswith("random_state") and value is None:
                made.set_params(**{name: training.random_state // 2})
        made.set_params(**_class_weights(made, training.data.schema.classes))
        chosen = {k: v if isinstance(v, int | float) else str(v) for k, v in values.items()}
        if training.classifies:
            weights = {} if training.weights is None else {self._weights: training.weights}
            made.fit(training.x, training.y.argmax(axis=1), **weights)
            probabilistic = hasattr(made, "predict_proba")
            return Fit(Classes(made, training.y.shape[1]), chosen, probabilistic)
        joint = hasattr(made, "__sklearn_tags__") and get_tags(made).target_tags.multi_output
        targets = [training.flat_y] if joint else training.y.T
        return Fit(Columns([clone(made).fit(training.x, y) for y in targets]), chosen)

    def check(self, data: Dataset, splitter: Splitter) -> None:
        from sklearn.base import is_classifier

        super().check(data, splitter)
        estimator, classes = self.given.estimator, bool(data.schema.classes)
        if (hasattr(estimator, "__sklearn_tags__") and is_classifier(estimator)) != classes:
            key = "modelling.no_classifier" if classes else "modelling.is_classifier"
            raise UserError.of(key, about="kind", method=self.label, name=data.name)
        _class_weights(estimator, data.schema.classes)  # It refuses an unknown label.
        if classes and self.class_weight != "none" and not self._weights:
            raise UserError.of(
                "modelling.no_sample_weight", about="class_weight", method=self.label
            )

    def warm_up(self) -> None:
        """A user's code runs only inside a run."""

    @property
    def _weights(self) -> str:
        """The keyword by which its `fit` takes the rows' weights; empty if it has none."""
        from sklearn.utils.validation import has_fit_parameter

        step, last = getattr(self.given.estimator, "steps", [("", self.given.estimator)])[-1]
        if not has_fit_parameter(last, "sample_weight"):
            return ""
        return f"{step}__sample_weight" if step else "sample_weight"
