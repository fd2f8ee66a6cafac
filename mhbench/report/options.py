"""The settings of `mhbench stats`, beyond those of any report."""

from pathlib import Path
from typing import Literal

from mhbench.options import ReportOptions, Several


class StatsOptions(ReportOptions):
    """What a table of results means."""

    out: Path | None = None
    """A folder for the tables and diagrams. Default: only print the tests."""
    higher_is_better: bool = False
    """Higher values are better, as for an AUC."""
    rows: Literal["runs", "datasets"] | None = None
    """runs or datasets. Default: datasets if a column of text names the rows."""
    methods: Several[str] = ()
    """The methods to compare. Default: all."""
