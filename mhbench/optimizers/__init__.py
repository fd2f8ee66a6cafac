"""The built-in optimizers, in the order in which they are listed. One line here adds another.

docs/optimizers.md says where each departs from its paper.
"""

# isort: skip_file
from mhbench.optimizers.woa import WOA as WOA
from mhbench.optimizers.ssa import SSA as SSA
from mhbench.optimizers.pso import PSO as PSO
from mhbench.optimizers.ga import GA as GA
from mhbench.optimizers.gwo import GWO as GWO
from mhbench.optimizers.hho import HHO as HHO
from mhbench.optimizers.dbo import DBO as DBO
from mhbench.optimizers.de import DE as DE
from mhbench.optimizers.lshade import LSHADE as LSHADE
from mhbench.optimizers.cmaes import CMAES as CMAES
from mhbench.optimizers.random_search import RandomSearch as RandomSearch
from mhbench.optimizers.improvements import Improved as Improved
