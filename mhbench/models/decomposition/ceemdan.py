"""The improved CEEMDAN (Colominas et al. 2014), which is what EMD-signal's CEEMDAN computes."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np
from annotated_types import Interval

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.models.base import setting
from mhbench.models.decomposition.base import IntoModes
from mhbench.seeds import stream
from mhbench.words import in_both

MODES = 4
NOISE = 0.2
"""Its standard deviation, as a share of the signal's."""


@dataclass(frozen=True)
class CEEMDAN(IntoModes):
    """Empirical mode decomposition with adaptive noise; the slowest modes are merged."""

    name = "ceemdan"
    label = "ICEEMDAN"
    citations = ("colominas2014",)

    trials: Annotated[int, Interval(ge=1, le=10_000)] = setting(
        50, "How many draws of noise ICEEMDAN averages."
    )
    seed: int = 0
    """The study's, so that all of its runs share the components."""

    @property
    def components(self) -> list[str]:
        return ["remainder", *(f"IMF {k}" for k in range(int(self.modes) - 1, 0, -1))]

    @property
    def chosen(self) -> dict[str, Any]:
        return {"modes": self.modes}

    def settled(self, train: Dataset) -> Self:
        return replace(self, modes=MODES) if self.modes == "auto" else self

    def oscillations(self, scores: Floats) -> Floats:
        import PyEMD

        seed, count = stream(self.seed, "ceemdan").integers(2**32), int(self.modes)
        sifter = PyEMD.CEEMDAN(self.trials, NOISE, parallel=False, seed=seed)
        *fast, _ = sifter(scores, max_imf=count - 1)
        return np.vstack([np.zeros((count - len(fast), len(scores))), *fast[::-1]])

    def describe(self) -> dict[str, str]:
        return in_both("models.ceemdan")
