"""Hashes and versions that say whether a stored run is still the one asked for."""

import hashlib
import json
import platform
from functools import cache
from importlib.metadata import version
from pathlib import Path

import numpy as np

LIBRARIES = ("mhbench", "numpy", "scipy", "numba", "pymoo", "cmaes", "scikit-learn")
_DECISIVE = (
    "task.py",
    "seeds.py",
    "metrics.py",
    "data/splits.py",
    "data/preparation.py",
    "data/trend.py",
    "models/*.py",
    "study/problems.py",
)


def digest(*parts: object) -> str:
    """A hash of arrays and of anything that JSON can hold."""
    hashed = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray):
            hashed.update(str(part.shape).encode() + part.astype("<f8").tobytes())
        else:
            hashed.update(json.dumps(part, sort_keys=True, default=repr).encode())
    return hashed.hexdigest()[:32]


@cache
def own_code() -> str:
    """A hash of the package's code that splits, trains and scores."""
    package = Path(__file__).parents[1]
    files = [file for pattern in _DECISIVE for file in sorted(package.glob(pattern), key=str)]
    return digest(*(file.read_text(encoding="utf-8") for file in files))


@cache
def versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {name: version(name) for name in LIBRARIES}
