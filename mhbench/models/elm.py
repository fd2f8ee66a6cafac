"""The ELM's input weights and biases, as a space to search."""

from typing import ClassVar

import numpy as np

from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.models import network
from mhbench.models.learner import Fit, Training
from mhbench.models.size import hidden_size, largest_size
from mhbench.options import ModelOptions

MOST_WEIGHTS = 200_000


class ElmSpace:
    """Vectors of nodes × (inputs + 1) numbers, the same encoding for every optimizer."""

    budget: ClassVar[int] = 3000
    settings: ClassVar[tuple[str, ...]] = ("hidden", "activation", "ridge", "bound")

    def __init__(self, training: Training) -> None:
        from mhbench.models.objective import CompiledObjective

        self._training, self._nodes = training, hidden_size(training)
        self.upper: Floats = np.full(
            self._nodes * (training.x.shape[1] + 1), training.options.bound
        )
        self.lower: Floats = -self.upper
        self._objective = CompiledObjective(training, self._nodes, training.options.fitness)

    def __call__(self, population: Floats) -> Floats:
        return self._objective(population)

    def untuned(self) -> None:
        return None

    def fit(self, vector: Floats) -> Fit:
        return Fit(network.refit(vector, self._training), chosen={"hidden": self._nodes})

    @staticmethod
    def memory(rows: int, inputs: int, options: ModelOptions) -> int:
        nodes = largest_size(rows, options)
        weights = nodes * (inputs + 1)
        if weights > MOST_WEIGHTS:
            raise UserError(
                f"{nodes} nodes on {inputs} inputs are {weights:,} weights to search, and the "
                f"limit is {MOST_WEIGHTS:,}. Lower --hidden, or choose fewer --inputs."
            )
        whole_layers = 4 * rows * nodes if options.ridge < ModelOptions().ridge else 0
        populations = 10 * (options.population or 30) * weights
        return 8 * (8 * rows * (inputs + 4) + 30 * nodes**2 + populations + whole_layers)
