"""A genetic algorithm: binary tournaments, pymoo's SBX and polynomial mutation, and elitism."""

from dataclasses import dataclass

import numpy as np

from mhbench.arrays import Floats
from mhbench.optimizers.adapters.pymoo import Pymoo
from mhbench.optimizers.parameters import Checked, Population, Share, Weight
from mhbench.task import Task

MOST_MATINGS = 100
SPARE = 1.1
"""A mating makes so many times the children that are needed, since some are copies."""


@dataclass(frozen=True)
class GA(Checked):
    """Genetic algorithm, with pymoo's operators and defaults."""

    citation = ("holland1975", "deb1995", Pymoo.source)
    uses_clip = False

    population_size: Population = 30
    crossover_rate: Share = 0.9
    crossover_eta: Weight = 15.0
    mutation_rate: Share = 0.9
    mutation_eta: Weight = 20.0

    def search(self, task: Task) -> None:
        while True:  # It starts again if mating can make nothing new.
            x = task.sample(self.population_size)
            fitness = task.evaluate(x)
            while len(children := self.new_children(x, fitness, task)):
                fitness = np.concatenate([fitness, task.evaluate(children)])
                best = fitness.argsort(kind="stable")[: self.population_size]
                x, fitness = np.concatenate([x, children])[best], fitness[best]

    def new_children(self, x: Floats, fitness: Floats, task: Task) -> Floats:
        """As many as there are parents, none equal to a parent or to another."""
        points = {point.tobytes(): point for point in x}
        known = len(points)
        for _ in range(MOST_MATINGS):
            points |= {child.tobytes(): child for child in self.mated(x, fitness, task)}
            if len(points) >= known + len(x):
                break
        return np.array([*points.values()][known : known + len(x)])

    def mated(self, x: Floats, fitness: Floats, task: Task) -> Floats:
        # On arrays, pymoo's operators take a fraction of the time that its `GA` takes.
        from pymoo.operators.crossover.sbx import cross_sbx
        from pymoo.operators.mutation.pm import mut_pm

        rng, box, pairs = task.rng, (task.lower, task.upper), int(SPARE * len(x) / 2) + 1
        entrants = np.concatenate([rng.permutation(len(x)) for _ in range(4)])[: 4 * pairs]
        one, other = np.resize(entrants, (2, 2, pairs))
        parents = x[np.where(fitness[one] <= fitness[other], one, other)]

        half, eta = np.full((pairs, 1), 0.5), np.full((pairs, 1), self.crossover_eta)
        crosses = rng.random((pairs, 1)) < self.crossover_rate
        children = cross_sbx(parents, *box, eta, half * crosses, half, random_state=rng)

        mutates = rng.random(2 * pairs) < self.mutation_rate
        etas, rates = np.full(2 * pairs, self.mutation_eta), mutates * min(0.5, 1 / task.dim)
        return mut_pm(children.reshape(-1, task.dim), *box, etas, rates, False, random_state=rng)
