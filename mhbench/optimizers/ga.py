"""pymoo's genetic algorithm: binary tournaments, SBX, polynomial mutation, elitist survival."""

from dataclasses import dataclass

import numpy as np

from mhbench.optimizers.adapters.pymoo import Pymoo
from mhbench.optimizers.parameters import Checked, Population, Share, Weight
from mhbench.optimizers.shared import seed_from
from mhbench.task import Task


@dataclass(frozen=True)
class GA(Checked):
    """Genetic algorithm, from pymoo."""

    citation = Pymoo.citation
    library = "pymoo"

    population_size: Population = 30
    crossover_rate: Share = 0.9
    crossover_eta: Weight = 15.0
    mutation_rate: Share = 0.9
    mutation_eta: Weight = 20.0

    def search(self, task: Task) -> None:
        from pymoo.algorithms.soo.nonconvex.ga import PM, SBX
        from pymoo.core.problem import Problem
        from pymoo.core.termination import NoTermination

        from mhbench.optimizers.ga_parts import UnconstrainedGA

        problem = Problem(n_var=task.dim, xl=task.lower, xu=task.upper)
        while True:  # it starts again if mating can make nothing new
            algorithm = UnconstrainedGA(
                pop_size=self.population_size,
                sampling=task.sample(self.population_size),
                crossover=SBX(prob=self.crossover_rate, eta=self.crossover_eta),
                mutation=PM(prob=self.mutation_rate, eta=self.mutation_eta),
            )
            algorithm.setup(problem, termination=NoTermination(), seed=seed_from(task.rng))
            while (children := algorithm.ask()) is not None:
                x = np.array([child.X for child in children])
                for child, point, fitness in zip(
                    children, x, task.evaluate(x)[:, None], strict=True
                ):
                    child.X, child.F = point, fitness
                algorithm.tell(infills=children)
