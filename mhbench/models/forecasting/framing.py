"""From a series' rows to the table that a model learns from, and from its outputs back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from mhbench.arrays import Floats
from mhbench.data.dataset import Column, Dataset, Schema, at_lag
from mhbench.data.history import Past
from mhbench.data.series.windows import TOTAL
from mhbench.models.forecasting.inputs import Input, Outlook, calendar
from mhbench.models.forecasting.limits import Limits
from mhbench.models.forecasting.smoothing import LATEST, Smoother

ECHO = 0.7
"""A single value counts by this much less for each further step ahead."""
CLIPPED = 0.2
"""The share of a noisy series' errors, the largest, that are cut to the size of the next."""


@dataclass(frozen=True, eq=False)
class Frame:
    """Some forecasts as a model sees them. Each is its base, plus its unit times an output."""

    inputs: list[Input]
    x: Floats
    base: Floats
    unit: Floats


@dataclass(frozen=True)
class Framing:
    """All that is chosen from the training rows before any model is fitted."""

    periods: tuple[int, ...]
    """One or two, the shorter first; (1,) for none."""
    smoothers: tuple[Smoother, ...]
    """One for each target; classes have none."""
    climbing: tuple[str, ...]
    """The columns whose levels a model is not shown."""
    lags: dict[str, tuple[int, ...]]
    """Those that are read of each column."""
    effects: tuple[tuple[float, ...], ...] = ()
    """(surprises, targets): what an unexpected unit of a known driver adds to the base forecast."""
    is_noisy: bool = False
    """Whether errors are measured against the series' latest changes, and the largest are cut."""
    units: tuple[float, ...] = ()
    """Then, the mean of each target's unit, so that errors keep about their size."""
    sizes: tuple[float, ...] = ()
    """And for each input, the size beyond which it is compressed; 0 for never."""
    trust: float = 1.0
    """The share of a model's correction that is made."""
    has_window: bool = False
    """Whether the rows' own lags follow the other inputs, for a model that reads them in order."""

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        fields: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()
        }
        fields["smoothers"] = tuple(Smoother(**each) for each in stored["smoothers"])
        return cls(**fields)

    @property
    def chosen(self) -> dict[str, Any]:
        """Its columns of runs.csv."""
        read = (f"{name}: {' '.join(map(str, lags))}" for name, lags in self.lags.items())
        found: dict[str, Any] = {
            "periods": ";".join(map(str, self.periods)),
            "lags": ";".join(read),
        }
        if LATEST in self.smoothers:
            found["from_latest"] = 1
        if self.effects:
            found["driver_effects"] = 1
        if self.smoothers:
            found["trust"] = self.trust
        return found

    def frame(self, schema: Schema, x: Floats, past: Past, limits: Limits | None) -> Frame:
        outlooks = self.outlooks(schema, past, limits)
        base = np.transpose([each.base for each in outlooks.values()])
        surprises = self.surprises(schema, x, past)
        if self.effects:
            base += np.nan_to_num([*surprises.values()]).T @ self.effects
        units: dict[str, Floats] = dict.fromkeys(schema.targets, np.ones(len(x)))
        for (name, outlook), mean in zip(outlooks.items(), self.units, strict=False):
            units[name] = outlook.unit / mean + 1e-3
        found: list[Input] = []
        for name in schema.inputs:
            if name in outlooks:
                found += self._of_target(name, outlooks[name], schema, past, units[name])
            else:
                found += self._of_driver(name, schema, x)
            for (driver, target), surprise in surprises.items():
                if driver == name:
                    column = Column(name, role="unexpected")
                    found.append(Input(column, surprise / units[target], is_departure=True))
        found += calendar(past, schema, self.periods)
        table, sizes = np.transpose([each.values for each in found]), np.array(self.sizes)
        if sizes.any():
            table[:, sizes > 0] = np.arcsinh(table[:, sizes > 0] / sizes[sizes > 0])
        if self.has_window:
            window = list(self._window(schema, x, units))
            found, table = found + window, np.c_[table, np.transpose([e.values for e in window])]
        return Frame(found, table, base, np.transpose([*units.values()]))

    def table(self, rows: Dataset, frame: Frame) -> Dataset:
        """What a model is fitted on: what the base forecast leaves of these rows' targets."""
        y = rows.y if rows.schema.classes else (rows.y - frame.base) / frame.unit
        if self.is_noisy:
            largest = np.quantile(np.abs(y), 1 - CLIPPED, axis=0)
            y = y.clip(-largest, largest)
        schema = replace(rows.schema, columns=tuple(each.column for each in frame.inputs))
        return replace(rows, schema=schema, x=frame.x, y=y, history=None)

    def outlooks(self, schema: Schema, past: Past, limits: Limits | None) -> dict[str, Outlook]:
        """By target; none for classes."""
        if not limits:
            return {}
        places = schema.target_places
        least, most = limits.ranges(past, places)
        each = zip(schema.targets, places, self.smoothers, least.T, most.T, strict=True)
        return {
            name: Outlook(past, place, self.periods, smoother, (low, high))
            for name, place, smoother, low, high in each
        }

    def surprises(self, schema: Schema, x: Floats, past: Past) -> dict[tuple[str, str], Floats]:
        """By how much each known driver exceeds what smoothing it like a target expects.

        The first target that climbs stands for all that do, and likewise for those that do not.
        """
        found = {}
        for target in self.leading_targets(schema) if self.smoothers else ():
            plain = replace(self.smoothers[schema.targets.index(target)], log_share=0)
            for place, column in enumerate(schema.columns):
                adds_up = self.adds_up(column.name, target, schema)
                lag = -schema.horizon - 1 if adds_up and schema.every_step else -schema.horizon
                if column.lag == lag and not column.levels:
                    driver = schema.inputs.index(column.name)
                    own = Outlook(past, driver, self.periods, plain, None, adds_up)
                    surprise = x[:, place] - own.base + (own.latest if adds_up else 0)
                    found[column.name, target] = surprise
        return found

    def leading_targets(self, schema: Schema) -> list[str]:
        climbs = [name in self.climbing for name in schema.targets]
        return [schema.targets[climbs.index(each)] for each in dict.fromkeys(climbs)]

    def adds_up(self, driver: str, target: str, schema: Schema) -> bool:
        """Whether it is the driver's total since the origin that counts, as rain's does for a
        slope that creeps. With one far horizon, the rows do not hold that total."""
        has_total = schema.every_step or schema.horizon == 1
        return has_total and target in self.climbing and driver not in self.climbing

    def _of_target(
        self, name: str, outlook: Outlook, schema: Schema, past: Past, unit: Floats
    ) -> Iterator[Input]:
        echo = ECHO ** (past.ahead - schema.steps_ahead[0]).clip(0)
        for lag in self.lags[name]:
            yield Input(
                Column(name, role=at_lag(lag)), outlook.at_lag(lag) * echo / unit, True, lag
            )
        for role, departure in outlook.departures(schema):
            yield Input(Column(name, role=role), departure / unit, is_departure=True)
        if name not in self.climbing:
            yield Input(Column(name, role="base"), outlook.base / unit, is_departure=True)

    def _window(self, schema: Schema, x: Floats, units: dict[str, Floats]) -> Iterator[Input]:
        """Of a column that climbs it has the changes from step to step, and so one step fewer."""
        places = {(column.name, column.lag): i for i, column in enumerate(schema.columns)}
        for column, values in zip(schema.columns, x.T, strict=True):
            if (lag := column.lag or 0) < 0:
                continue
            if column.name in self.climbing:
                if lag and (column.name, lag + 1) not in places:
                    continue
                before = x[:, places.get((column.name, lag + 1), places[column.name, lag])]
                values = (values - before) / units.get(column.name, 1)
            yield Input(replace(column, role=f"window, {at_lag(lag)}"), values)

    def _of_driver(self, name: str, schema: Schema, x: Floats) -> Iterator[Input]:
        """Its values come from the rows, so that an explanation can exchange them."""
        own = {c.lag or 0: (c, x[:, i]) for i, c in enumerate(schema.columns) if c.name == name}
        adds_up = any(self.adds_up(name, target, schema) for target in schema.targets)
        for lag, (column, values) in own.items():
            role = column.role or at_lag(lag)
            if lag not in self.lags[name] or (role == TOTAL and not adds_up):
                continue
            # Of one that climbs, only changes are shown: since the origin, or from step to step.
            if name in self.climbing and (since := own.get(0 if lag < 0 else lag + 1)):
                yield Input(Column(name, role=f"Δ{role}"), values - since[1], lag=lag)
            else:
                yield Input(Column(name, column.levels, role=role), values, lag=lag)
