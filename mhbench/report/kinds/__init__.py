"""Which sections each kind of report has."""

from typing import Any

from mhbench.report.kinds.base import Kind
from mhbench.report.kinds.datasets import Datasets
from mhbench.report.kinds.functions import Functions
from mhbench.study.results import DatasetInfo, FunctionInfo, ProblemInfo, Results

KINDS: dict[type[ProblemInfo], type[Kind[Any]]] = {DatasetInfo: Datasets, FunctionInfo: Functions}


def kind_of(results: Results) -> Kind[Any]:
    """The only place where a report asks what its study is of."""
    return KINDS[type(results.problems[0])](results)
