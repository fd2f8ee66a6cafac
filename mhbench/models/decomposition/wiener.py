"""VMD's iteration, compiled, since it runs once for every row."""

import numpy as np

from mhbench.arrays import Floats
from mhbench.models.common.compiling import cached

MOST_STEPS = 499


@cached(fastmath=True)
def gains(power: Floats, modes: int, alpha: float, tolerance: float) -> tuple[Floats, Floats]:
    """Each mode's real gain at each frequency, and its centre.

    With τ = 0 a mode's spectrum is always the signal's times a gain, so only the power matters.
    """
    count = len(power)
    omega, centres = np.arange(count) / (2 * count), np.arange(modes) / (2 * modes)
    gain, before, total = np.zeros((modes, count)), np.zeros((modes, count)), np.zeros(count)
    for _ in range(MOST_STEPS):
        change = 0.0
        for k in range(modes):
            centre, moment, energy = centres[k], 0.0, 1e-300
            for i in range(count):
                old = before[k, i] = gain[k, i]
                new = gain[k, i] = (1 - total[i] + old) / (1 + alpha * (omega[i] - centre) ** 2)
                total[i] += new - old
                moment += omega[i] * new * new * power[i]
                energy += new * new * power[i]
                change += (new - old) ** 2 * power[i]
            centres[k] = moment / energy
        if change <= 2 * count * tolerance:
            break
    return before, centres  # The authors' code also returns the last step but one.
