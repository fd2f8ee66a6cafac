"""A model with a space that any optimizer can search, and the search itself."""

import warnings
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np

from mhbench.arrays import Bools, Floats
from mhbench.data.dataset import Dataset
from mhbench.data.splitters import Splitter
from mhbench.errors import UserError
from mhbench.models.base import Fit, Model, Role, setting
from mhbench.models.common.candidates import Guarded, one_by_one
from mhbench.models.space import Space
from mhbench.models.training import Training
from mhbench.task import Objective, Optimizer, Task, minimize


def population_for(budget: int) -> int | None:
    """About as many members as generations. The usual thirty need 900 evaluations."""
    return max(6, round(budget**0.5)) if budget < 900 else None


@dataclass(frozen=True)
class TunableModel(Model):
    """A model with a space that any optimizer can search."""

    role: ClassVar[Role] = "untuned"
    budget: ClassVar[int] = 300
    """The default number of evaluations."""
    runs: ClassVar[int | None] = None
    """The default runs of a study that searches it, if fewer than usual."""
    sizes_itself: ClassVar[bool] = False
    """Whether `settled` chooses by validation error."""

    fitness: Literal["auto", "cv", "holdout", "loo", "train"] = setting(
        "auto",
        "The error to search on: 5-fold, one 80/20 split, leave-one-out, or fitting error; auto is "
        "5-fold, but for ardkelm, bp and deep networks.",
    )

    @abstractmethod
    def space(self, training: Training) -> Space:
        """What a search chooses."""

    @abstractmethod
    def fit_with(self, training: Training, /, *args: Any, **values: Any) -> Fit:
        """Fit on all these rows, given a value for each of the space's names."""

    def settled(self, training: Training) -> Self:
        """With what it chooses before any search, alike for all methods of a run."""
        return self

    def searched(self, training: Training) -> Training:
        """The rows on which candidates are scored, if a search on all would take too long."""
        return training

    def criterion(self, data: Dataset) -> str:
        """The name of its fitness on these rows."""
        return "cv" if self.fitness == "auto" else self.fitness

    def population(self, budget: int) -> int | None:
        """Every optimizer's default size; None leaves each its own."""
        return population_for(budget)

    def component_population(self, share: int) -> int | None:
        """The same, for a component's share of the budget."""
        return population_for(share)

    def objective(self, training: Training, space: Space) -> Objective:
        """A population's fitness, by refitting on each fold. Override it with a quicker way."""
        return self.refitting(training, space, self.fit_with)

    def refitting(self, training: Training, space: Space, fit: Callable[..., Fit]) -> Objective:
        folds = training.folds(self.fitness)
        scored = [rows for _, rows in folds]

        def fitness(vector: Floats) -> float:
            values = space.decode(vector)
            # The final fit still gives its warnings.
            with warnings.catch_warnings(action="ignore"):
                outputs = [
                    training.outputs(fit(training.take(rest), **values).predictor, rows)
                    for rest, rows in folds
                ]
            # This is one error over all rows, as the ELMs' closed forms give.
            if self.fitness == "loo":
                return training.fitness([np.concatenate(outputs)], [np.concatenate(scored)])
            return training.fitness(outputs, scored)

        return one_by_one(fitness, space)

    def masked(self, training: Training, space: Space) -> Callable[[Floats, Bools], float]:
        """The fitness of one vector, given only some of the inputs."""

        def fitness(vector: Floats, inputs: Bools) -> float:
            return np.ravel(self.objective(training.only(inputs), space)(vector[np.newaxis]))[0]

        return fitness

    def default(self, training: Training, task: Task) -> Floats:
        """The point of the untuned model."""
        return (task.lower + task.upper) / 2

    @property
    def is_symmetric(self) -> bool:
        """Whether the opposite point of the box gives the same model."""
        return False

    def fit(self, training: Training) -> Fit:
        return self.tune(training, OnePoint(lambda task: self.default(training, task)), budget=1)

    def tune(self, training: Training, optimizer: Optimizer, **limits: Any) -> Fit:
        """Search the space, then refit the best point on all training rows."""
        model = self.settled(training)
        space = model.space(training)
        rows = model.searched(training)
        objective = Guarded(model.objective(rows, space))
        best = minimize(
            optimizer, objective, space.lower, space.upper, seed=training.seed, **limits
        )
        if objective.first_error and best.fitness == np.inf:
            raise objective.first_error
        refit = partial(model.fit_with, **space.decode(best.x))
        fit = refit(training)
        tuning = {"criterion": model.criterion(training.data), "failure": objective.cause}
        tuning |= space.summary(best.x)
        notes = {"failed_candidates": objective.failed} if objective.failed else {}
        notes |= {"searched_rows": len(rows.y)} if len(rows.y) < len(training.y) else {}
        return replace(fit, chosen=fit.chosen | notes, search=best, tuning=tuning, refit=refit)

    def check(self, data: Dataset, splitter: Splitter) -> None:
        if self.fitness == "loo" and splitter.ordered:
            raise UserError.of("modelling.loo_in_time", about="fitness", name=data.name)


@dataclass(frozen=True)
class OnePoint(Optimizer):
    """No search: it evaluates the point that a function of the task gives."""

    point: Any

    def search(self, task: Task) -> None:
        task.evaluate(self.point(task)[np.newaxis])
