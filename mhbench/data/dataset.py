"""A table as numbers, and what its columns mean."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.history import History, Past
from mhbench.words import Message


@dataclass(frozen=True)
class Note:
    """A decision taken while reading."""

    message: Message
    warning: bool
    key: str
    """That of its message, which a stored note keeps though its message is only text."""

    @classmethod
    def of(cls, key: str, /, *, warning: bool = False, **values: Any) -> Self:
        return cls(Message(key, **values), warning, key)


def at_lag(lag: int) -> str:
    return f"t{-lag:+}".replace("-", "−") if lag else "t"


@dataclass(frozen=True)
class Column:
    """One input. A text column holds indices into `levels`."""

    name: str
    """Its name in the file; the lags of one series share it."""
    levels: tuple[str, ...] = ()
    lag: int | None = None
    """In a series, the steps before the forecast's origin: 0 is the latest known value.

    A driver that is known ahead has negative ones too, which move with the forecast's own step.
    """
    role: str = ""
    """What its label says in place of a lag, such as `t+h`."""

    @property
    def label(self) -> str:
        if self.lag is None and not self.role:
            return self.name
        return f"{self.name}({self.role or at_lag(self.lag or 0)})"


@dataclass(frozen=True)
class Schema:
    """What the columns mean: all that is needed to read another file the same way."""

    columns: tuple[Column, ...]
    """In a series a column's lags are adjacent, newest first, and the targets' are among them."""
    targets: tuple[str, ...]
    classes: tuple[str, ...] = ()
    """The labels of a classification, whose one target holds indices into them."""
    header: tuple[str, ...] = ()
    """Every column of the file in order, used or not, for matching by position."""
    missing: tuple[str, ...] = ()
    """The user's own markers of a missing value."""
    time: str | None = None
    """The column that orders the rows; of a date in parts, the year."""
    lags: int | None = None
    horizon: int = 1
    every_step: bool = False
    """Whether each step up to the horizon is forecast, and not the last alone."""
    chooses_lags: bool = False
    """Whether a fit chooses among the `lags`, and may read further back in the history."""
    step: float = 1.0
    """In a series, the usual time between rows: in seconds if it has dates."""
    weekdays: bool = False
    """Whether a series skips weekends."""
    week: str = "1111100"
    """Which days are then its working days, from Monday on."""
    holidays: bool = False
    """Whether a few working days without a value are skipped too."""
    times_of_day: tuple[float, ...] = ()
    """In seconds, if a series is finer than a day, and skips some hours or days."""
    days_of_month: tuple[int, ...] = ()
    """If a series has a few fixed ones."""
    dated: bool = True
    """False if the time column is plain numbers, even where they could pass for dates."""
    markers: tuple[tuple[str, float, float], ...] = ()
    """For each column, the bounds from which on a number such as -999 means a missing value."""
    sideways: bool = False
    """Whether MATLAB's variables had a sample in each column, which a square one cannot show."""
    group: str | None = None
    """The column whose equal values mark rows that stay together."""
    period: int | None = None
    """The steps in a series' season, if the user gave them; 1 for none."""
    outages: bool = False
    """Whether an input counts as missing while its sensor is out."""
    constants: tuple[tuple[str, float], ...] = ()
    """Further targets that have one value in every row, and so need no model."""
    units: tuple[tuple[str, str], ...] = ()
    """The columns whose cells were typed with a unit, and that unit."""

    @property
    def known(self) -> tuple[str, ...]:
        """The drivers whose value at the forecast's own step is given."""
        return tuple(dict.fromkeys(each.name for each in self.columns if (each.lag or 0) < 0))

    @property
    def is_framed(self) -> bool:
        """Whether a model corrects a base forecast, and is not just given a row's lags."""
        return self.every_step or self.chooses_lags

    @property
    def steps_ahead(self) -> range:
        """Those that are forecast from an origin."""
        return range(1 if self.every_step else self.horizon, self.horizon + 1)

    def at_target(self, name: str) -> str:
        """The label of a series' value at the step that is forecast."""
        return f"{name}(t+{'h' if self.every_step else self.horizon})"

    @property
    def target_places(self) -> list[int]:
        """In a series, where the targets are among the `inputs`."""
        return [self.inputs.index(name) for name in self.targets]

    @property
    def inputs(self) -> tuple[str, ...]:
        """The inputs' names in the file."""
        return tuple(dict.fromkeys(column.name for column in self.columns))

    @property
    def input_places(self) -> Ints:
        """For each column, where its input is among the `inputs`."""
        places = {name: place for place, name in enumerate(self.inputs)}
        return np.array([places[column.name] for column in self.columns])

    @property
    def outputs(self) -> list[str]:
        """The targets, with any constant ones among them in the file's order."""
        names = [*self.targets, *dict(self.constants)]
        return sorted(names, key=self.header.index) if self.constants else names

    @property
    def layouts(self) -> list[list[str]]:
        """What a file without names may hold: all columns, all but the targets, or the inputs."""
        inputs = set(self.inputs)
        return [
            list(self.header),
            [name for name in self.header if name not in self.outputs],
            [name for name in self.header if name in inputs],
        ]

    @property
    def features(self) -> int:
        """How many numbers a row becomes, at most, once text is one-hot encoded."""
        return sum(len(column.levels) or 1 for column in self.columns)

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """The inverse of `dataclasses.asdict` after a trip through JSON."""
        fields: dict[str, Any] = {
            k: tuple(v) if isinstance(v, list) else v for k, v in stored.items()
        }
        columns = (Column(**c | {"levels": tuple(c["levels"])}) for c in stored["columns"])
        fields["columns"] = tuple(columns)
        for key in "markers", "constants", "units":
            fields[key] = tuple(map(tuple, stored.get(key, ())))
        return cls(**fields)


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows ready for learning. Nothing in it is scaled, filled or one-hot encoded yet."""

    name: str
    schema: Schema
    x: Floats
    """(rows, columns), with NaN for a missing value."""
    y: Floats
    """(rows, targets), never NaN."""
    rows: Ints
    """Each target's row number, as the user's spreadsheet shows it."""
    times: NDArray[np.datetime64] | None = None
    """Each target's date, if the table has dates."""
    steps: Ints | None = None
    """Each target's place in time, if the split is ordered; equal dates share one."""
    fixed_test: Bools | None = None
    """The rows that came from a test file."""
    groups: Ints | None = None
    """A number per row, shared by the rows of one value of `Schema.group`."""
    notes: tuple[Note, ...] = ()
    history: History | None = None
    """A series up to the last of these rows' targets, and no further."""
    ahead: Ints | None = None
    """With `Schema.every_step`, how many steps after its origin each target lies."""
    coming: History | None = None
    """With it too, the steps after the file's end: their dates, and the drivers that it gives."""

    @property
    def origins(self) -> Ints:
        """The latest step that is known when each row is forecast. They ascend."""
        assert self.steps is not None
        return self.steps - (self.schema.horizon if self.ahead is None else self.ahead)

    @property
    def past(self) -> Past | None:
        if self.history is None or self.steps is None:
            return None
        return Past(self.history, self.origins, self.steps - self.origins, self.times)

    def __len__(self) -> int:
        return len(self.y)

    def note(self, key: str) -> Note | None:
        return next((note for note in self.notes if note.key == key), None)

    def without_test_file(self) -> Self:
        return self if self.fixed_test is None else self.take(np.flatnonzero(~self.fixed_test))

    @property
    def arrays(self) -> dict[str, Any]:
        """Each field that has a value per row."""
        return {name: value for name, value in vars(self).items() if isinstance(value, np.ndarray)}

    def take(self, index: Ints) -> Self:
        """The same dataset with only these rows."""
        parts = {name: value[index] for name, value in self.arrays.items()}
        if self.history and len(parts["steps"]):
            parts["history"] = self.history.until(parts["steps"].max())
        return replace(self, **parts, coming=None)
