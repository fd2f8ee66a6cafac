"""The built-in optimizers. SSA is sparrow search, never salp swarm."""

from mhbench.optimizers.cmaes import CMAES
from mhbench.optimizers.dbo import DBO
from mhbench.optimizers.de import DE
from mhbench.optimizers.ga import GA
from mhbench.optimizers.gwo import GWO
from mhbench.optimizers.hho import HHO
from mhbench.optimizers.improved import Improved
from mhbench.optimizers.lshade import LSHADE
from mhbench.optimizers.pso import PSO
from mhbench.optimizers.random_search import RandomSearch
from mhbench.optimizers.ssa import SSA
from mhbench.optimizers.woa import WOA

__all__ = [
    "CMAES",
    "DBO",
    "DE",
    "GA",
    "GWO",
    "HHO",
    "LSHADE",
    "PSO",
    "SSA",
    "WOA",
    "Improved",
    "RandomSearch",
]
