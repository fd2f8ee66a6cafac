"""The boxes and optima of the 23 classical functions, and their shifted twins."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.functions import formulas as f
from mhbench.functions.function import About, Formula, Function, dimension, sliced

NEAR = 0.05
"""An optimum is central if no coordinate is further from the centre than this share of the box."""


@dataclass(frozen=True)
class Classic:
    formula: Formula
    lower: float | tuple[float, ...]
    upper: float | tuple[float, ...]
    best: float | tuple[float, ...] = 0
    """Where it is lowest: a point, or in any dimension one number for every coordinate."""

    @property
    def name(self) -> str:
        return self.formula.__name__

    @property
    def central(self) -> bool:
        place = np.subtract(self.best, self.lower) / np.subtract(self.upper, self.lower)
        return bool(np.all(np.abs(place - 0.5) <= NEAR))

    def forms(self, dim: int | None, shift: str) -> list[Function]:
        """The function as published, its shifted twin, or both."""
        published = self._published(dim)
        if shift == "no" or not self.central:
            return [published]
        # Each coordinate moves differently: an equal shift would reward moves along the diagonal.
        offset = 0.5 * published.upper * np.sin(np.arange(1, published.dim + 1))
        twin = replace(
            published,
            name=f"shifted_{self.name}",
            formula=partial(_shifted, self.formula, offset),
            plane=published.plane and partial(_shifted, published.plane, offset[:2]),
        )
        return [twin] if shift == "yes" else [replace(published, shifted_as=twin.name), twin]

    def _published(self, dim: int | None) -> Function:
        fixed = isinstance(self.best, tuple)
        best = np.array(self.best, float) if fixed else np.full(dimension(dim), self.best, float)
        if len(best) < 2 and self.formula is f.rosenbrock:
            raise UserError.of("searching.rosenbrock", about="dim")
        number = ALL.index(self) + 1
        group = "fixed" if fixed else "unimodal" if number <= 7 else "multimodal"
        lowest = float(self.formula(best[None])[0])
        return Function(
            self.name,
            self.formula,
            np.full_like(best, self.lower),
            np.full_like(best, self.upper),
            # In floating point, sin(π) is not quite 0.
            optimum=lowest if abs(lowest) > 1e-20 else 0.0,
            plane=partial(sliced, self.formula, best) if fixed else self.formula,
            noisy=self.formula is f.quartic,
            about=About("classic", number, group),
        )


def _shifted(formula: Formula, offset: Floats, x: Floats) -> Floats:
    return formula(x - offset)


ALL = (
    Classic(f.sphere, -100, 100),
    Classic(f.schwefel_2_22, -10, 10),
    Classic(f.schwefel_1_2, -100, 100),
    Classic(f.schwefel_2_21, -100, 100),
    Classic(f.rosenbrock, -30, 30, 1),
    Classic(f.step, -100, 100),
    Classic(f.quartic, -1.28, 1.28),
    Classic(f.schwefel_2_26, -500, 500, 420.968746359982),
    Classic(f.rastrigin, -5.12, 5.12),
    Classic(f.ackley, -32, 32),
    Classic(f.griewank, -600, 600),
    Classic(f.penalized_1, -50, 50, -1),
    Classic(f.penalized_2, -50, 50, 1),
    Classic(f.foxholes, -65.536, 65.536, (-31.97833733, -31.97833861)),
    Classic(f.kowalik, -5, 5, (0.19283345, 0.19083624, 0.1231173, 0.13576599)),
    Classic(f.six_hump_camel, -5, 5, (0.08984202, -0.7126564)),
    Classic(f.branin, (-5, 0), (10, 15), (np.pi, 2.275)),
    Classic(f.goldstein_price, -2, 2, (0, -1)),
    Classic(f.hartmann_3, 0, 1, (0.11461434, 0.55564885, 0.85254695)),
    Classic(
        f.hartmann_6, 0, 1, (0.20170762, 0.14678095, 0.47674485, 0.27534239, 0.31165187, 0.65727516)
    ),
    Classic(f.shekel_5, 0, 10, (4.00003715, 4.00013328, 4.00003715, 4.00013328)),
    Classic(f.shekel_7, 0, 10, (4.00057291, 4.00068937, 3.99948971, 3.99960616)),
    Classic(f.shekel_10, 0, 10, (4.00074653, 4.00059294, 3.9996634, 3.9995098)),
)
NAMED: dict[str, tuple[Classic, ...]] = {
    "classic": ALL,
    **{entry.name: (entry,) for entry in ALL},
    **{f"f{number}": (entry,) for number, entry in enumerate(ALL, 1)},
    **{f"shifted_{entry.name}": (entry,) for entry in ALL if entry.central},
}
