"""The Extreme Learning Machine, whose input weights and biases are searched."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from annotated_types import Ge, Interval

from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import Fit, Model, setting
from mhbench.models.common.ridge import RIDGES
from mhbench.models.elm import network, size
from mhbench.models.space import Real, Space
from mhbench.models.training import Training
from mhbench.models.tunable import TunableModel
from mhbench.task import Objective, Task
from mhbench.words import in_both, joined

MOST_WEIGHTS = 200_000


@dataclass(frozen=True)
class HiddenLayer(Model):
    """A model with the ELM's one layer of hidden nodes."""

    saved_as: ClassVar[Any] = network.Network

    hidden: Annotated[int, Interval(ge=1, le=2000)] | Literal["auto", "sqrt"] = setting(
        "auto",
        "Hidden nodes; auto chooses them from the training rows, and sqrt is the root of those.",
        sweep=True,
    )
    activation: Literal["sigmoid", "relu", "tanh", "sine", "hardlim"] = setting(
        "sigmoid", "The hidden nodes' function: sigmoid, relu, tanh, sine or hardlim.", sweep=True
    )

    clip: Annotated[float, Ge(0)] | Literal["none"] = setting(
        0.5, "Hold each input within its training range, widened by this share each way; or none."
    )

    def prepare(self, data: Dataset, splitter: Splitter, seed: int, threads: int = 1) -> Training:
        training, margin = super().prepare(data, splitter, seed, threads), self.clip
        guarded = replace(training.preparation, margin=inf if margin == "none" else margin)
        return replace(training, preparation=guarded)

    def default(self, training: Training, task: Task) -> Floats:
        """Untuned, its weights are random: at the box's centre all nodes would be alike."""
        return task.sample(1)[0]

    def given_nodes(self, rows: int) -> int | None:
        """None for `auto`, which each model settles in its own way."""
        if self.hidden == "sqrt":
            return min(max(round(rows**0.5), 5), 100)
        return None if self.hidden == "auto" else self.hidden

    def as_in(self, run: dict[str, Any]) -> Self:
        chosen = {key: run[key] for key in ("hidden", "ridge") if key in run.keys() & vars(self)}
        return replace(super().as_in(run), **chosen)


@dataclass(frozen=True)
class ELM(HiddenLayer, TunableModel):
    """The Extreme Learning Machine: a search chooses its input weights."""

    name = "elm"
    label = "ELM"
    budget = 3000
    threaded = weighs = sizes_itself = True
    citations: ClassVar[tuple[str, ...]] = ("huang2006",)

    ridge: Annotated[float, Ge(0)] | Literal["auto"] = setting(
        "auto",
        "The output weights' penalty λ; auto chooses it likewise, and 0 is the pseudo-inverse.",
        sweep=True,
    )
    bound: Annotated[float, Interval(gt=0, le=1000)] = setting(
        1.0, "Input weights and biases lie within plus and minus this."
    )

    def settled(self, training: Training) -> Self:
        """With numbers for its size and λ, which are the same for all methods of a run."""
        sizes = self._sizes(*training.x.shape)
        ridges = RIDGES if self.ridge == "auto" else [self.ridge]
        nodes, ridge = sizes[0], ridges[0]
        if len(sizes) * len(ridges) > 1:
            nodes, ridge = size.choose(training, sizes, ridges, self.activation, self.bound)
        return replace(self, hidden=nodes, ridge=ridge)

    def population(self, budget: int) -> None:
        return None

    def space(self, training: Training) -> Space:
        weights = int(self.hidden) * (training.x.shape[1] + 1)
        return Space(weights=Real(-self.bound, self.bound, size=weights))

    def objective(self, training: Training, space: Space) -> Objective:
        from mhbench.models.elm.objective import CompiledObjective

        nodes, ridge = int(self.hidden), float(self.ridge)
        return CompiledObjective(training, nodes, self.fitness, self.activation, ridge)

    def masked(self, training: Training, space: Space) -> Callable[[Floats, Bools], float]:
        """An input that is left out is one whose weights are zero."""
        objective, nodes = self.objective(training, space), int(self.hidden)

        def fitness(vector: Floats, inputs: Bools) -> float:
            kept = np.r_[np.tile(training.features_of(inputs), nodes), np.ones(nodes)]
            return np.ravel(objective((vector * kept)[np.newaxis]))[0]

        return fitness

    def fit_with(self, training: Training, weights: Floats) -> Fit:
        fitted = network.refit(weights, training, self.activation, float(self.ridge))
        return Fit(fitted, {"hidden": self.hidden, "ridge": self.ridge})

    def describe(self) -> dict[str, str]:
        said = ["network", *(key for key in ("hidden", "ridge") if getattr(self, key) == "auto")]
        if self.clip != "none":
            said.append("clip")
        return joined(in_both(f"models.elm_{key}") for key in said)

    @property
    def is_symmetric(self) -> bool:
        return self.activation in ("tanh", "sine")

    def check(self, data: Dataset, splitter: Splitter) -> None:
        super().check(data, splitter)
        if self.fitness == "loo" and data.schema.group:
            raise UserError.of(
                "modelling.loo_with_groups", about="fitness", group=data.schema.group
            )
        if self.fitness == "loo" and self.class_weight != "none" and data.schema.classes:
            raise UserError.of("modelling.loo_with_weights", about="fitness")
        check_weights(self._sizes(len(data), data.schema.features)[-1], data.schema.features)

    def memory(self, rows: int, features: int, population: int) -> int:
        nodes = self._sizes(rows, features)[-1]
        needs_svd = self.ridge != "auto" and self.ridge < RIDGES[0]
        whole_layers = 4 * rows * nodes * needs_svd
        populations = 10 * population * nodes * (features + 1)
        return 8 * (8 * rows * (features + 4) + 30 * nodes**2 + populations + whole_layers)

    def effort(self, rows: int, evaluations: int) -> float:
        nodes = self._sizes(rows, 0)[-1]
        return (100 + evaluations) * (10 + nodes**2 * (rows + 10 * nodes) / 50_000)

    def is_compiled(self) -> bool:
        from mhbench.models.elm.compiled import is_cached

        return is_cached()

    def warm_up(self) -> None:
        Model.warm_up(ELM(hidden=2, ridge=1))

    def _sizes(self, rows: int, inputs: int) -> list[int]:
        """Those that it may have."""
        if nodes := self.given_nodes(rows):
            return [nodes]
        return [n for n in size.SIZES if n * (inputs + 1) <= MOST_WEIGHTS] or [size.SIZES[0]]


def check_weights(nodes: int, inputs: int) -> None:
    if (weights := nodes * (inputs + 1)) > MOST_WEIGHTS:
        raise UserError.of(
            "modelling.too_many_weights",
            about="hidden",
            nodes=nodes,
            inputs=inputs,
            weights=weights,
            most=MOST_WEIGHTS,
        )
