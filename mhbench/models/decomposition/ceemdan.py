"""The improved CEEMDAN (Colominas et al. 2014), equal to EMD-signal's with the same noise."""

from dataclasses import dataclass, replace
from functools import lru_cache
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
        from mhbench.models.decomposition.sifting import mean_mode, oscillates, sifted

        count = int(self.modes)
        noises, parts = _noises(self.seed, self.trials, len(scores), count - 1), []
        parts.append(mean_mode(scores + NOISE * noises[0])[0])
        rest = scores - parts[0]
        for noise in noises[1:]:
            if not oscillates(sifted(rest)[0]) or np.ptp(rest) < 0.01 or np.abs(rest).sum() < 0.05:
                break
            slower = mean_mode(rest + NOISE * rest.std() * noise)[1]
            parts.append(rest - slower)
            rest = slower
        return np.vstack([np.zeros((count - len(parts), len(scores))), *parts[::-1]])

    def describe(self) -> dict[str, str]:
        return in_both("models.ceemdan")


@lru_cache(1)
def _noises(seed: int, trials: int, length: int, count: int) -> Floats:
    """The first modes of white noise, as (modes, trials, length). All full windows share them."""
    from mhbench.models.decomposition.sifting import modes

    rng = np.random.RandomState(stream(seed, "ceemdan").integers(2**32))
    found = np.stack([modes(each, count) for each in rng.normal(size=(trials, length))], axis=1)
    return found / found[0].std(axis=1, keepdims=True)
