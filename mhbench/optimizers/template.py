"""A new optimizer. Try it with:

mhbench check template.py:Template
mhbench compare sphere rastrigin --methods template.py:Template,woa,pso
mhbench compare concrete --methods template.py:Template,woa,random
"""

from dataclasses import dataclass

from mhbench.task import Optimizer, Task


@dataclass(frozen=True)
class Template(Optimizer):
    """Each agent steps towards the best point, with noise that fades, and keeps what is better."""

    # Every field is a parameter that a study file can set. --population sets population_size.
    population_size: int = 30
    noise: float = 0.1

    def search(self, task: Task) -> None:
        # One agent per row. Every optimizer of a run gets this same first population.
        x = task.sample(self.population_size)
        fitness = task.evaluate(x)  # Each row gets one value, and lower is better.

        # No stopping rule: task.evaluate ends the search once the budget is spent.
        while True:
            # task.progress runs from 0 to 1; use it where a paper writes t/T.
            radius = self.noise * (1 - task.progress) * (task.upper - task.lower)

            # Your move goes here. Draw only from task.rng, so that runs can be repeated.
            pull = task.rng.random(x.shape) * (task.best_x - x)
            trials = task.clip(x + pull + radius * task.rng.normal(size=x.shape))

            tried = task.evaluate(trials)
            better = tried < fitness
            x[better], fitness[better] = trials[better], tried[better]
