"""The CEC competitions' suites, computed by minionpy, which wraps the organisers' C code."""

import threading
from functools import cache, partial
from importlib.resources import files
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.functions.function import Function, sliced

_latest = threading.local()


def function(year: int, number: int, dim: int) -> Function:
    problem, formula = _problem(year, number, dim), partial(_evaluate, year, number)
    shifts = files("minionpy") / f"cec_input_data/input_data_{year}"
    best = np.array((shifts / f"shift_data_{number}.txt").read_bytes().split()[:dim], float)
    try:
        formula(best[None])
    except RuntimeError:  # Its C code cannot open a path outside the system's code page.
        raise UserError.of("searching.minionpy_path", folder=shifts) from None
    lower, upper = np.transpose(problem.bounds)
    return Function(
        f"cec{year}_f{number}",
        formula,
        lower,
        upper,
        optimum=problem.f_opt,
        plane=partial(sliced, formula, best),
    )


def _evaluate(year: int, number: int, x: Floats) -> Floats:
    # A thread's C code reads its data anew for another number or dimension, but not another year.
    if getattr(_latest, "year", None) != year:
        _problem(year, 3 if number == 1 else 1, 10)([[0.0] * 10])
        _latest.year = year
    # It reads a list faster than an array.
    return np.array(_problem(year, number, x.shape[1])(x.tolist()))


@cache
def _problem(year: int, number: int, dim: int) -> Any:
    """Built once in each process, because it cannot be pickled."""
    import minionpy

    return getattr(minionpy, f"CEC{year}Functions")(number, dim)
