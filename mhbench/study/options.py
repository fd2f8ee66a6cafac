"""A study's own settings, and those of its parts gathered into one."""

import re
from contextlib import suppress
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from mhbench.data.options import DataOptions
from mhbench.data.reading.labels import Naming
from mhbench.errors import cannot_be
from mhbench.functions import FunctionOptions
from mhbench.methods.options import MethodOptions, SweptOptions
from mhbench.options import Count, Folder, Language, Options, Several, as_list


class ComparisonOptions(Language):
    """How results are tested and drawn. None of these calls for a new search."""

    reference: str | None = None
    """The method that the others are held against. Default: the first, and if its parameters
    are swept, with their default values."""
    metric: str | None = None
    """The metric that is tested, such as test_mae. Default: test_rmse, or test_accuracy."""
    alpha: Annotated[float, Field(gt=0, lt=1)] = 0.05
    """The significance level."""
    wilcoxon: Literal["signed-rank", "rank-sum"] = "signed-rank"
    """The test within a dataset; rank-sum ignores that runs are paired."""
    posthoc: Literal["wilcoxon", "nemenyi"] = "wilcoxon"
    """The pairwise test across datasets."""
    figures: Several[str] = ("all",)
    """The figures to draw, by name; or all, or none."""
    width: Literal["one", "two"] = "two"
    """The figures' width, in journal columns."""

    @property
    def is_paired(self) -> bool:
        return self.wilcoxon == "signed-rank"


class ReportOptions(ComparisonOptions, Naming):
    """What more is reported of a study. None of these calls for a new search."""

    explain: str | None = None
    """The method whose inputs are explained, or whose search is drawn on a test function; none
    gives no SHAP values. Default: the reference."""
    extra_metrics: Several[
        Literal["nse", "kge", "rpd", "bias", "smape", "vaf", "a20", "willmott"]
    ] = ()
    """More metrics for the tables: nse, kge, rpd, bias, smape, vaf, a20, willmott."""
    by: str | None = None
    """Give the test errors by this column's values, or by season, month or weekday. Default: with
    steps, by the calendar."""
    new_data_test: Literal["variance-components", "nadeau-bengio"] = "variance-components"
    """The test behind a double sign, for random and K-fold splits. Nadeau and Bengio's seldom
    tells two searches apart."""


class StatsOptions(ComparisonOptions):
    """What a table of results means."""

    out: Folder | None = None
    """A folder for the tables and diagrams. Default: only print the tests."""
    higher_is_better: bool = False
    """Higher values are better, as for an AUC."""
    rows: Literal["runs", "datasets"] | None = None
    """runs or datasets. Default: datasets if a column of text names the rows."""
    methods: Several[str] = ()
    """The methods to compare. Default: all."""


class RunOptions(Options):
    """Where a study runs. None of these changes a number."""

    out: Folder | None = None
    """The results folder. Default: results/NAME."""
    reuse: Several[Folder] = ()
    """Other results folders. Their finished runs are copied, where this study has the same."""
    jobs: Count | None = None
    """The cores to use. Default: all."""
    timeout: Annotated[float, Field(gt=0)] | None = None
    """Seconds after which a run counts as failed."""
    scheduler: str | None = None
    """The address of a Dask scheduler that you trust, such as tcp://HOST:PORT."""


def _assigned(text: Any) -> Any:
    """`a=1,2,b=x` as {"a": [1, 2], "b": "x"}."""
    if not isinstance(text, str):
        return text
    before, *parts = re.split(r"(\w+)\s*=", text)
    lists = [list(map(_value, re.findall(r"[^\s,，;；]+", values))) for values in parts[1::2]]
    if before.strip() or not (lists and all(lists)):
        raise cannot_be("parameters", repr(text), "options.assignments")
    return {k: v if len(v) > 1 else v[0] for k, v in zip(parts[::2], lists, strict=True)}


def _value(text: str) -> Any:
    for kind in int, float:
        with suppress(ValueError):
            return kind(text)
    return {"true": True, "false": False}.get(text.lower(), text)


class DesignOptions(Options):
    """What is compared, and how often."""

    methods: Several[Any] = ()
    """The methods to compare. Default: woa,ssa,pso,ga,random, the untuned model and linear."""
    runs: Annotated[int, Field(ge=1, le=100_000)] = 30
    """Runs of each method, each on its own split. Where a deep network is searched, the default
    is 12."""
    seed: Annotated[int, Field(ge=0)] = 0
    """Every random number derives from this."""
    ablate: bool = False
    """Add each improved optimizer's base, and its variants that lack one improvement or switch.
    For a deep network, add each step from the plain network to the whole method."""
    parameters: Annotated[dict[str, Any], BeforeValidator(_assigned)] | None = None
    """Values for the optimizers that have these parameters, as leaders=1,3,5,noise=0.1. Several
    values are compared."""


class Study(RunOptions, ReportOptions, FunctionOptions, DataOptions, SweptOptions, DesignOptions):
    """A whole study."""

    datasets: Annotated[tuple[Any, ...], BeforeValidator(as_list)] = ()
    """Files, bundled names or test functions; or tables of one of those and its own settings."""


class FitOptions(MethodOptions, DataOptions, Language):
    """Training one model."""

    runs: Annotated[int, Field(ge=1, le=1000)] = 5
    """The splits, each with a search of its own, that the error is estimated from."""
    seed: int = DesignOptions.model_fields["seed"]  # type: ignore[assignment]
    jobs: int | None = RunOptions.model_fields["jobs"]  # type: ignore[assignment]
