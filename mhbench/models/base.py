"""What every model declares and does. Its settings are the fields of a frozen dataclass."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from dataclasses import Field, dataclass, field, fields, replace
from typing import Any, ClassVar, Literal, Protocol, Self

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Column, Dataset, Schema
from mhbench.data.history import Past
from mhbench.data.preparation import Preparation
from mhbench.data.splitters import RandomSplit, Splitter
from mhbench.models.common import choices, straightening
from mhbench.models.training import Training, balancing
from mhbench.task import Result

Role = Literal["search", "random", "untuned", "gradient", "conventional"]
"""A method's part in a comparison. Only `search` and `random` are within the equal budget."""
ALL = slice(None)


def setting(default: Any, description: str, *, sweep: bool = False) -> Any:
    """A field that is also a flag, a study's key and a keyword; a `sweep` takes several values."""
    metadata = {"description": description, "sweep": sweep}
    return field(default=default, kw_only=True, metadata=metadata)


def settings_of(model: Any) -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(model) if "sweep" in each.metadata}


class Predictor(Protocol):
    def predict(self, x: Floats) -> Floats:
        """Outputs shaped like `Training.y`, for inputs prepared like `Training.x`."""


class OnSums(ABC):
    """A predictor that reads its features only through sums over them, such as distances."""

    @abstractmethod
    def sums(self, x: Floats, features: slice = ALL) -> Floats:
        """What these features of the rows add to them."""

    @abstractmethod
    def of_sums(self, sums: Floats) -> Floats:
        """Its outputs, given the sums over all features."""


class Forecaster(ABC):
    """A predictor that reads more of a series' past than a row's lags."""

    @abstractmethod
    def forecast(self, schema: Schema, x: Floats, past: Past) -> Floats:
        """Like `Dataset.y`, for rows like `Dataset.x`."""

    def outputs(self, schema: Schema, x: Floats, past: Past, preparation: Preparation) -> Floats:
        """The same, like `Training.y`."""
        return preparation.outputs(x, self.forecast(schema, x, past))


@dataclass(frozen=True, eq=False)
class Fit:
    """What fitting a model gives: a predictor, and how it came about."""

    predictor: Any
    """A `Predictor` or a `Forecaster`."""
    chosen: dict[str, Any] = field(default_factory=dict)
    """What was settled while fitting, such as `hidden`; each becomes a column of runs.csv."""
    probabilistic: bool = False
    """Whether the outputs for classes are probabilities already, stretched to −1..1."""
    search: Result | None = None
    tuning: dict[str, Any] = field(default_factory=dict)
    """A search's `criterion`, `ranges` and best `values`, and the cause of its first `failure`."""
    refit: Callable[[Training], "Fit"] | None = None
    """Fits the search's best point on other rows."""
    selected: Bools | None = None
    """Which of the inputs it was given, if not all."""
    arrays: dict[str, Floats] = field(default_factory=dict)
    """What joins a run's record, such as a network's `losses`."""
    held_out: tuple[Ints, Floats] | None = None
    """Training rows, and the outputs for them of fits that left them out, if it made any."""


@dataclass(frozen=True)
class Model(ABC):
    """A model that needs no optimizer."""

    name: ClassVar[str]
    """As it is typed."""
    label: ClassVar[str]
    """As it is shown. Default: the class's name."""
    role: ClassVar[Role] = "conventional"
    naive: ClassVar[bool] = False
    """Whether it is a baseline for a series: a forecast to beat, from the target's past alone."""
    citations: ClassVar[tuple[str, ...]] = ()
    """Each is a key of words/sources.bib, or a reference as text."""
    description: ClassVar[dict[str, str]] = {}
    """By language, its sentence in the methods text. $NAME is a setting, or a value it chose."""
    saved_as: ClassVar[Any] = None
    """Its predictor's class: a dataclass of arrays, numbers and strings, with a `kind`."""
    threaded: ClassVar[bool] = False
    """Whether one fit can use all of `Training.threads`."""
    weighs: ClassVar[bool] = False
    """Whether its fit follows `Training.weights`."""
    reads_window: ClassVar[bool] = False
    """Whether it needs a series' latest values in order, beside what a base forecast gives it."""
    optional_parts: ClassVar[tuple[str, ...]] = ()
    """Those that it can do `without`, in the order in which an ablation adds them."""

    scaling: Literal["unit", "symmetric", "standard"] = setting(
        "unit", "Scale columns to 0..1, to -1..1, or to standard scores."
    )
    skew: Literal["auto", "always", "keep"] = setting(
        "auto",
        "Whether skewed inputs are straightened by a logarithm; auto does so in a table where that "
        "clearly lowers the validation error.",
    )
    changes: Literal["auto", "yes", "no"] = setting(
        "auto",
        "Whether to forecast changes instead of levels; auto decides from the training rows.",
    )
    class_weight: Literal["none", "balanced"] = setting(
        "none", "With balanced, each class counts equally in the fit and the fitness, however rare."
    )

    @abstractmethod
    def fit(self, training: Training) -> Fit:
        """Fit on all these rows, without an optimizer."""

    def prepare(self, data: Dataset, splitter: Splitter, seed: int, threads: int = 1) -> Training:
        """These training rows as the model wants them."""
        weights = balancing(data) if self.class_weight == "balanced" else None

        def fitted(straighten: bool) -> Preparation:
            return Preparation.fit(data, self.scaling, self.changes, straighten)

        def prepared(preparation: Preparation) -> Training:
            x, y = preparation.inputs(data.x), preparation.outputs(data.x, data.y)
            return Training(data, x, y, preparation, splitter, seed, threads, weights)

        def better() -> Preparation:
            straight = fitted(straighten=True)
            if not straight.bend.any():
                return straight
            plain = fitted(straighten=False)
            helps = straightening.helps(prepared(plain), prepared(straight), self.is_linear)
            return straight if helps else plain

        if self.skew != "auto" or data.schema.lags:
            return prepared(fitted(straighten=self.skew == "always"))
        settings = seed, self.scaling, self.changes, self.class_weight, self.is_linear
        return prepared(choices.once(better, data.x, data.y, data.rows, *settings))

    @property
    def is_linear(self) -> bool:
        """Whether its outputs are linear in its inputs."""
        return False

    def describe(self) -> dict[str, str]:
        """Its `description`. Override this where the sentence depends on its settings."""
        return self.description

    def without(self, parts: Collection[str]) -> Self:
        return self

    def as_in(self, run: dict[str, Any]) -> Self:
        """With what it chose for itself in this row of runs.csv, so that no rule is run again."""
        if self.skew != "auto":
            return self
        return replace(self, skew="always" if run["straightened"] else "keep")

    def check(self, data: Dataset, splitter: Splitter) -> None:  # noqa: B027
        """Raise a `UserError` for data that the model does not suit."""

    def joins(self, train: Dataset) -> bool:
        """Whether it is added to a study with these training rows, without being named."""
        return False

    def memory(self, rows: int, features: int, population: int) -> int:
        """The bytes that one run needs at its peak, besides its data."""
        return 0

    def effort(self, rows: int, evaluations: int) -> float:
        """A run's rough microseconds, to start the longest first and estimate the time left."""
        return 1e6 + 700 * rows * max(1, evaluations / 100)

    def is_compiled(self) -> bool:
        """False if `warm_up` would compile, which is then done once before the workers start."""
        return True

    def warm_up(self) -> None:
        """Import and compile what it needs, on a toy table, so that no run's time has it."""
        x = np.linspace(0, 1, 20)[:, np.newaxis] ** 6  # It is skewed, so straightening is tried.
        toy = Dataset("toy", Schema((Column("x"),), ("y",)), x, x, np.arange(20))
        self.fit(self.prepare(toy, RandomSplit(), seed=0))
