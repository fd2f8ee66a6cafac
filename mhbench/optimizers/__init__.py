"""The built-in optimizers. SSA is sparrow search, never salp swarm."""

from mhbench.optimizers.ga import GA
from mhbench.optimizers.pso import PSO
from mhbench.optimizers.random_search import RandomSearch
from mhbench.optimizers.ssa import SSA
from mhbench.optimizers.woa import WOA

__all__ = ["GA", "PSO", "SSA", "WOA", "RandomSearch"]
