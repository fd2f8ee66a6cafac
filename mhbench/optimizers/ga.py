"""pymoo's genetic algorithm: binary tournaments, SBX, polynomial mutation, elitist survival."""

from dataclasses import dataclass

from mhbench.optimizers.parameters import Checked, Population, Share, Weight
from mhbench.task import Task


@dataclass(frozen=True)
class GA(Checked):
    """Genetic algorithm, from pymoo."""

    citation = (
        "Blank, J. and Deb, K. (2020). pymoo: multi-objective optimization in Python. "
        "IEEE Access 8, 89497–89509."
    )
    library = "pymoo"

    population_size: Population = 30
    crossover_rate: Share = 0.9
    crossover_eta: Weight = 15.0
    mutation_rate: Share = 0.9
    mutation_eta: Weight = 20.0

    def search(self, task: Task) -> None:
        from pymoo.algorithms.soo.nonconvex.ga import GA, PM, SBX
        from pymoo.core.problem import Problem
        from pymoo.core.termination import NoTermination

        problem = Problem(n_var=task.dim, xl=task.lower, xu=task.upper)
        while True:
            algorithm = GA(
                pop_size=self.population_size,
                sampling=task.sample(self.population_size),
                crossover=SBX(prob=self.crossover_rate, eta=self.crossover_eta),
                mutation=PM(prob=self.mutation_rate, eta=self.mutation_eta),
            )
            algorithm.setup(
                problem, termination=NoTermination(), seed=int(task.rng.integers(2**32))
            )
            while (population := algorithm.ask()) is not None:
                population.set("F", task.evaluate(task.clip(population.get("X")))[:, None])
                algorithm.tell(infills=population)
