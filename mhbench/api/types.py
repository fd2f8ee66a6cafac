"""What the public functions take."""

from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd
from numpy.typing import ArrayLike

from mhbench.models.base import Model
from mhbench.models.estimator import Tunable
from mhbench.task import Optimizer

Data: TypeAlias = str | Path | pd.DataFrame | ArrayLike | tuple[ArrayLike, ArrayLike]
"""A path, a bundled name, a table, or the pair `(X, y)`."""
MethodSpec: TypeAlias = (
    str | Optimizer | Model | Tunable | type[Optimizer] | type[Model] | dict[str, Any]
)
"""A name such as `ssa-kelm`, a class or an object of your own, or a table as in a study file."""
