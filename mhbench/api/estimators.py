"""The models as scikit-learn estimators, trained by the same code as in a study."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.splitters import FOLDS, RandomSplit
from mhbench.errors import UserError
from mhbench.methods.parsing import parse
from mhbench.models import ELM, GradientELM, KernelELM

_INPUT: dict[str, Any] = {"dtype": float, "ensure_all_finite": "allow-nan"}


class _Estimator(BaseEstimator):
    _model: ClassVar[Any]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _train(self, x: Floats, y: Floats, classes: tuple[str, ...] = ()) -> Self:
        settings = self.get_params(deep=False)
        optimizer, state = settings.pop("optimizer", None), settings.pop("random_state")
        settings["class_weight"] = "balanced" if settings.pop("balanced", False) else None
        method = parse(optimizer or self._model, settings | {"model": self._model})
        if type(method.plain_model) is not self._model:
            raise UserError.of(
                "modelling.optimizer_is_model", about="optimizer", optimizer=repr(optimizer)
            )
        columns = tuple(Column(f"x{i}") for i in range(x.shape[1]))
        schema = Schema(columns, tuple(f"y{i}" for i in range(y.shape[1])), classes)
        data = Dataset("data", schema, x, y, np.arange(len(y)))
        has_folds = RandomSplit().groups(data).max() >= FOLDS
        splitter = RandomSplit(repeats="together" if has_folds else "apart")
        method.check(data, splitter)
        is_seed = isinstance(state, int | np.integer)
        seed = int(state if is_seed else check_random_state(state).randint(2**31 - 1))
        # On matrices this small, the threads of NumPy's and SciPy's BLAS only wait for each other.
        with threadpool_limits(1):
            self.model_ = method.fit(data, splitter, seed)
        search = self.model_.fit.search
        self.curve_ = search.curve if search else np.empty(0)
        self.chosen_ = self.model_.fit.chosen
        return self

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self)
        return validate_data(self, X, reset=False, **_INPUT)


class _Regressor(RegressorMixin, _Estimator):
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on all these rows. `curve_` is then the best fitness after each evaluation."""
        x, targets = validate_data(
            self, X, y, multi_output=True, y_numeric=True, ensure_min_samples=2, **_INPUT
        )
        self._shape = (-1, *targets.shape[1:])
        return self._train(x, targets.astype(float).reshape(len(x), -1))

    def predict(self, X: ArrayLike) -> Floats:
        x = self._checked(X)
        return self.model_.predict(x).reshape(self._shape)


class _Classifier(ClassifierMixin, _Estimator):
    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Train on all these rows. `curve_` is then the best fitness after each evaluation."""
        x, labels = validate_data(self, X, y, ensure_min_samples=2, **_INPUT)
        check_classification_targets(labels)
        self.classes_, codes = np.unique(labels, return_inverse=True)
        return self._train(x, codes[:, np.newaxis].astype(float), tuple(map(str, self.classes_)))

    def decision_function(self, X: ArrayLike) -> Floats:
        """An output per class, the largest of which wins; for two, the second's lead."""
        x = self._checked(X)
        outputs = self.model_.outputs(x)
        return outputs[:, 1] - outputs[:, 0] if len(self.classes_) == 2 else outputs

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A column for each of `classes_`, calibrated on validation rows."""
        x = self._checked(X)
        return self.model_.predict_proba(x)

    def predict(self, X: ArrayLike) -> np.ndarray:
        x = self._checked(X)
        return self.classes_[self.model_.predict(x)[:, 0].astype(int)]


@dataclass(eq=False, repr=False)
class _Elm(_Estimator):
    _model = ELM

    optimizer: Any = "woa"
    _: KW_ONLY
    hidden: int | str = ELM.hidden
    budget: int = ELM.budget
    population: int | None = None
    activation: str = ELM.activation
    ridge: float | str = ELM.ridge
    bound: float = ELM.bound
    clip: float | str = ELM.clip
    fitness: str = ELM.fitness
    scaling: str = ELM.scaling
    skew: str = ELM.skew
    random_state: Any = None


@dataclass(eq=False, repr=False)
class _KernelElm(_Estimator):
    _model = KernelELM

    optimizer: Any = "woa"
    _: KW_ONLY
    kernel: str = KernelELM.kernel
    degree: int = KernelELM.degree
    intercept: str = KernelELM.intercept
    budget: int = KernelELM.budget
    population: int | None = None
    fitness: str = KernelELM.fitness
    scaling: str = KernelELM.scaling
    skew: str = KernelELM.skew
    random_state: Any = None


class ELMRegressor(_Regressor, _Elm):
    """An ELM whose input weights are searched by `optimizer`: a name, an `Optimizer`, or None.

    >>> x = np.linspace(0, 3, 60).reshape(-1, 1)
    >>> model = ELMRegressor("pso", budget=300, random_state=0).fit(x, np.sin(x[:, 0]))
    >>> model.score(x, np.sin(x[:, 0])) > 0.99, len(model.curve_)
    (True, 300)
    """


@dataclass(eq=False, repr=False, kw_only=True)
class ELMClassifier(_Classifier, _Elm):
    """An ELM with an output per class, searched by `optimizer`: a name, an `Optimizer`, or None."""

    balanced: bool = False


class KernelELMRegressor(_Regressor, _KernelElm):
    """A kernel ELM whose C and γ are searched by `optimizer`; they end up in `chosen_`."""


@dataclass(eq=False, repr=False, kw_only=True)
class KernelELMClassifier(_Classifier, _KernelElm):
    """A kernel ELM with an output per class, whose C and γ are searched by `optimizer`."""

    balanced: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class GradientELMRegressor(_Regressor):
    """The ELM's network, trained by gradients instead of a search."""

    _model = GradientELM

    hidden: int | str = ELM.hidden
    clip: float | str = ELM.clip
    scaling: str = ELM.scaling
    skew: str = ELM.skew
    random_state: Any = None
