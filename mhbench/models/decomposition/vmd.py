"""Variational mode decomposition (Dragomiretskiy and Zosso 2014)."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Annotated, Any, Literal, Self

import numpy as np
import scipy  # SciPy loads its parts on first use.
from annotated_types import Gt

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.models.base import setting
from mhbench.models.decomposition.base import IntoModes, recalled
from mhbench.words import in_both, joined

MODES = range(2, 9)
ALPHAS = (100.0, 200.0, 500.0, 1000.0, 2000.0, 5000.0)


def vmd(signal: Floats, modes: int, alpha: float, tolerance: float = 1e-7) -> Floats:
    """(modes, values), the slowest first. τ is 0, and all centres start evenly spaced and move."""
    from mhbench.models.decomposition.wiener import gains

    count, half = len(signal), len(signal) // 2
    spectrum = np.fft.rfft(np.r_[signal[:half][::-1], signal, signal[half:][::-1]])[:count]
    filters, centres = gains(np.abs(spectrum) ** 2, modes, float(alpha), tolerance)
    spectra = filters[np.argsort(centres, kind="stable")] * spectrum
    # The authors' code fills the highest frequency from its neighbour.
    return np.fft.irfft(np.c_[spectra, spectra[:, -1].real])[:, half : half + count]


def envelope_entropy(modes: Floats) -> float:
    """That of the mode whose envelope is the least even."""
    return float(scipy.stats.entropy(np.abs(scipy.signal.hilbert(modes)) + 1e-300, axis=1).min())


@dataclass(frozen=True)
class VMD(IntoModes):
    """Variational mode decomposition, and a residual."""

    name = "vmd"
    label = "VMD"
    citations = ("dragomiretskiy2014",)

    vmd_alpha: Annotated[float, Gt(0)] | Literal["auto"] = setting(
        "auto", "VMD's penalty α on a mode's bandwidth; auto searches it on the training rows."
    )

    @property
    def components(self) -> list[str]:
        return [*(f"mode {k + 1}" for k in range(int(self.modes))), "residual"]

    @property
    def chosen(self) -> dict[str, Any]:
        return {"modes": self.modes, "vmd_alpha": self.vmd_alpha}

    def settled(self, train: Dataset) -> Self:
        """The K and α with the least envelope entropy, on the last window of the training rows."""
        history = train.history
        assert history
        counts = MODES if self.modes == "auto" else [self.modes]
        alphas = ALPHAS if self.vmd_alpha == "auto" else [self.vmd_alpha]
        places, last = train.schema.target_places, history.steps[-1:]
        windows = np.array([next(self.windows(history, last, place)) for place in places])
        scores = [(each - each.mean()) / (each.std() or 1) for each in windows]

        def entropy(pair: tuple[int, float]) -> float:
            return sum(envelope_entropy(vmd(each, *pair)) for each in scores)

        key = b"search" + self.key(windows)
        modes, alpha = recalled(history, key, lambda: min(product(counts, alphas), key=entropy))
        return replace(self, modes=modes, vmd_alpha=alpha)

    def oscillations(self, scores: Floats) -> Floats:
        modes = vmd(scores, int(self.modes), float(self.vmd_alpha))
        return np.vstack([modes, scores - modes.sum(axis=0)])

    def describe(self) -> dict[str, str]:
        searched = [key for key in ("modes", "vmd_alpha") if getattr(self, key) == "auto"]
        keys = ["models.vmd", *(f"models.vmd_{name}" for name in searched)]
        return joined(map(in_both, keys))
