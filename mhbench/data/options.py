"""The settings of reading and splitting data."""

from os.path import isfile
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from mhbench.options import Count, Language, Levels, Options, Several


def _whole_if_file(value: Any) -> Any:
    """A file's name may hold commas."""
    is_file = isinstance(value, Path) or (isinstance(value, str) and isfile(value))  # noqa: PTH113
    return [str(value)] if is_file else value


class FileOptions(Options):
    """How to find the table in a file."""

    sheet: str | None = None
    """The sheet of a workbook, by name or number. Default: the first that holds data."""
    range: str | None = None
    """The cells that hold the table, such as B3:H120."""
    transpose: bool = False
    """Each sample is a column of the file, not a row."""
    encoding: str | None = None
    """The encoding of a text file, such as gbk. Default: detected."""
    decimal: Literal["point", "comma"] | None = None
    """The decimal mark, point or comma, for numbers such as 1,234. Default: detected."""
    dates: Literal["dmy", "mdy", "ymd"] | None = None
    """The order in dates such as 01/02/03: dmy, mdy or ymd. Default: detected."""
    missing: Several[str] = ()
    """More markers of a missing value, such as -1."""
    markers: Literal["missing", "keep"] = "missing"
    """What becomes of numbers such as -999, or a sensor's outage, far from their column's rest."""


class DataOptions(FileOptions):
    """What a table's columns mean, and how its rows are split."""

    target: Annotated[Several[str], BeforeValidator(_whole_if_file)] = ()
    """The column or columns to predict, by name or number; or their file. Default: the last."""
    inputs: Several[str] = ()
    """The input columns. Default: every usable one."""
    drop: Several[str] = ()
    """Columns to leave out."""
    kind: Literal["regression", "classification"] | None = None
    """regression or classification. Default: classes for text, or under a name such as class."""
    case: Literal["ignore", "keep"] = "ignore"
    """Whether Good and good are one label or two."""
    test: Annotated[Any, Field(repr=False)] = None
    """A file of fixed test rows."""
    test_size: Annotated[float, Field(gt=0, lt=1)] | Count = 0.3
    """The share of rows kept for the test, or as a whole number their count."""
    split: Literal["auto", "random", "ordered", "kfold", "rolling"] = "auto"
    """How rows are split; auto is ordered for a series or a table with times, or else random."""
    folds: Annotated[int, Field(ge=2, le=1000)] = 5
    """The folds of a K-fold split, or the origins of a rolling one. Each run tests one of them."""
    group: str = "auto"
    """A column whose equal values stay together, or none; auto takes an identifier that repeats."""
    repeats: Literal["together", "apart"] = "together"
    """Whether rows with identical inputs stay on one side of a random split."""
    lags: Count | Literal["auto"] | None = None
    """Forecast the target from this many past values of it and of the other columns; auto chooses
    them from the training rows, with the season and the calendar."""
    steps: Annotated[int, Field(ge=1, le=10_000)] | None = None
    """Train for each of the next so many steps, and score whole forecasts of that length."""
    horizon: Several[Annotated[int, Field(ge=1, le=1_000_000)]] = (1,)
    """How many steps ahead to forecast; a study takes several, as in 1,3,6."""
    known: Several[str] = ()
    """Columns whose value at the forecast's own step is given, such as a planned water level."""
    period: Count | None = None
    """The steps in a series' season, or 1 for none. Default: from its dates or training rows."""

    @model_validator(mode="before")
    @classmethod
    def _with_lags(cls, values: dict[str, Any]) -> dict[str, Any]:
        """Only a series has steps."""
        lacks_lags = values.get("steps") and values.get("lags") is None
        return values | {"lags": "auto"} if lacks_lags else values

    @property
    def is_ordered(self) -> bool:
        """Whether these alone ask for a split in time order."""
        return bool(self.lags) or self.split in ("ordered", "rolling")


class PredictOptions(FileOptions, Language):
    """What is predicted."""

    interval: Levels = ()
    """Add prediction intervals at these levels, such as 0.9. Default: those given to fit."""
    steps: Annotated[int, Field(ge=1, le=100_000)] | None = None
    """For a series, forecast this many steps past the file's end instead."""
    drivers: Literal["season", "hold"] = "season"
    """Where the file lacks a driver's later values, follow its usual season or hold its latest."""
