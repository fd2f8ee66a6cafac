"""Exponential smoothing in state space form, chosen by the AICc (Hyndman et al. 2002)."""

import warnings
from dataclasses import dataclass
from itertools import product
from typing import Any, ClassVar

import numpy as np

from mhbench.arrays import Floats, Ints
from mhbench.errors import UserError
from mhbench.models.baselines.statistical import OfOneSeries, Statistical
from mhbench.models.forecasting.smoothing import last_cycle
from mhbench.words import in_both

MOST_VALUES = 2000
"""The rates are estimated from the latest so many, or from five periods."""
FORMS = {"N": None, "A": "add", "Ad": "add", "M": "mul"}


@dataclass(frozen=True, eq=False)
class States(OfOneSeries):
    """Each target's spec has its `form` such as M,Ad,M, its `rates`, and as `start` the number of
    first values that its initial state is taken from."""

    kind: ClassVar[str] = "ets"

    def continued(self, spec: dict[str, Any], values: Floats, origins: Ints, ahead: Ints) -> Floats:
        _, trend, season = spec["form"].split(",")
        if len(values) < (needed := _fewest(self.period if season != "N" else 1)):
            raise UserError.of("modelling.short_history", method="ETS", needed=needed)
        with warnings.catch_warnings(action="ignore"):
            states = _model(values, spec["form"], self.period, spec["start"]).smooth(spec["rates"])
        found = states.level[origins]
        if trend != "N":
            damping = spec["rates"][-1]
            steps = damping * (1 - damping**ahead) / (1 - damping) if trend == "Ad" else ahead
            found = found + steps * states.slope[origins]
        if season == "N":
            return found
        seasonal = states.season[last_cycle(origins, ahead, self.period)]
        return found + seasonal if season == "A" else found * seasonal


class ETS(Statistical):
    """Exponential smoothing, whose error, trend and season are chosen by the AICc."""

    name = "ets"
    label = "ETS"
    saved_as = States
    citations = ("hyndman2002", "seabold2010")
    description = in_both("models.ets")

    def spec_of(self, values: Floats, period: int) -> dict[str, Any]:
        values = values[-max(MOST_VALUES, 5 * period) :]
        start, kinds = min(len(values), max(5 * period, 10)), "AM" if values.min() > 0 else "A"
        seasons = ("N", *kinds) if period > 1 else ("N",)
        forms = [
            f"{error},{trend},{season}"
            for error, trend, season in product(kinds, ("N", "A", "Ad"), seasons)
            if (error, season) != ("A", "M")
        ]
        fits = {form: _model(values, form, period, start).fit(disp=False) for form in forms}

        def aicc(form: str) -> float:
            # statsmodels leaves out the seasonal states, which are taken from the data too.
            cost = fits[form].aicc + (0 if form.endswith("N") else 2 * (period - 1))
            return np.inf if np.isnan(cost) else cost

        form = min(fits, key=aicc)
        return {"form": form, "rates": fits[form].params.tolist(), "start": start}


def _fewest(period: int) -> int:
    return max(2 * period, period + 11)


def _model(values: Floats, form: str, period: int, start: int) -> Any:
    """Left to itself, statsmodels could take the initial state from test rows."""
    from statsmodels.tsa.exponential_smoothing.ets import ETSModel

    error, trend, season = form.split(",")
    values = np.maximum(values, 1e-6 * np.abs(values[:start]).mean()) if "M" in form else values
    shape = (
        FORMS[error],
        FORMS[trend],
        trend == "Ad",
        FORMS[season],
        period if FORMS[season] else None,
    )
    first = ETSModel(values[:start], *shape, initialization_method="heuristic")
    state = {
        f"initial_{part}": getattr(first, f"initial_{part}")
        for part, kind in [("level", "A"), ("trend", trend), ("seasonal", season)]
        if kind != "N"
    }
    return ETSModel(values, *shape, initialization_method="known", **state)
