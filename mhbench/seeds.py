"""Random streams that depend on a study's seed and the run's number, and on nothing else."""

from zlib import crc32

import numpy as np


def run_seed(study_seed: int, run: int) -> int:
    """The seed that every method shares in a run; 48 bits, so that a spreadsheet keeps it whole."""
    return int(np.random.SeedSequence([study_seed, run]).generate_state(1, np.uint64)[0] >> 16)


def stream(seed: int, purpose: str) -> np.random.Generator:
    """A run's random numbers for one purpose, independent of those for any other."""
    return np.random.default_rng([seed, crc32(purpose.encode())])
