"""Other libraries' optimizers, under the same exact budget and seeds."""

from mhbench.optimizers.adapters.adapter import Adapter
from mhbench.optimizers.adapters.mealpy import Mealpy
from mhbench.optimizers.adapters.minion import Minion
from mhbench.optimizers.adapters.niapy import NiaPy
from mhbench.optimizers.adapters.pymoo import Pymoo
from mhbench.optimizers.adapters.scipy import SciPy

ADAPTERS: dict[str, type[Adapter]] = {
    kind.library: kind for kind in (Pymoo, SciPy, NiaPy, Mealpy, Minion)
}
