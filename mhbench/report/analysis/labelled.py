"""Results under the names that the user gave for the report."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from mhbench.errors import UserError
from mhbench.headers import name_and_unit, shown
from mhbench.study.results import DatasetInfo, MethodInfo, ProblemInfo, Results


def base_name(problem: ProblemInfo) -> str:
    """Without the horizon of a series."""
    if not isinstance(problem, DatasetInfo):
        return problem.name
    return problem.name.removesuffix(f" (h={problem.data.schema.horizon})")


def title_of(problem: ProblemInfo, labels: Mapping[str, str] | None) -> str:
    base = base_name(problem)
    return (labels or {}).get(base, base) + problem.name.removeprefix(base)


def with_columns_renamed(results: Results) -> Results:
    if not (labels := results.study.labels):
        return results
    problems = tuple(_renamed(each, labels) for each in results.problems)
    targets = {name for each in results.datasets for name in each.data.schema.targets}
    scores = {
        column: f"{column.removesuffix(f'[{name}]')}[{shown(name, labels)}]"
        for name in targets
        for column in results.runs.filter(regex="^(train|test)_")
        if column.endswith(f"[{name}]")
    }
    runs = results.runs.rename(columns=scores)
    if "lags" in runs:
        runs["lags"] = runs.lags.map(lambda text: _in_lags(text, labels), na_action="ignore")
    inputs = {name for each in results.datasets for name in each.data.schema.inputs}
    by = results.study.by
    study = results.study.model_copy(update={"by": shown(by, labels) if by in inputs else by})
    return replace(results, study=study, problems=problems, runs=runs)


def check(
    problems: Sequence[ProblemInfo], methods: Sequence[MethodInfo], labels: Mapping[str, str] | None
) -> None:
    """Two columns, datasets or methods under one name could not be told apart."""
    if not labels:
        return
    require_distinct(title_of(each, labels) for each in problems)
    require_distinct(
        labels.get(each.name) or labels.get(each.label, each.label) for each in methods
    )
    for schema in (each.data.schema for each in problems if isinstance(each, DatasetInfo)):
        require_distinct(shown(name, labels) for name in {*schema.inputs, *schema.targets})


def require_distinct(names: Iterable[str]) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise UserError.of("options.same_label", about="labels", name=name)


def unused(results: Results) -> list[str]:
    """The names among the labels that stand for nothing in the study."""
    known = {base_name(each) for each in results.problems} | of_methods_and_columns(results)
    return [name for name in results.study.labels or () if name not in known]


def of_methods_and_columns(results: Results) -> set[str]:
    """The names under which they take a label."""
    known = {name for each in results.methods for name in (each.name, each.label)}
    for schema in (each.data.schema for each in results.datasets):
        known |= {
            text for n in (*schema.inputs, *schema.targets) for text in (n, name_and_unit(n)[0])
        }
    return known


def _renamed(problem: ProblemInfo, labels: Mapping[str, str]) -> ProblemInfo:
    if not isinstance(problem, DatasetInfo):
        return problem
    old = problem.data.schema
    new = replace(
        old,
        columns=tuple(replace(each, name=shown(each.name, labels)) for each in old.columns),
        targets=tuple(shown(name, labels) for name in old.targets),
        header=tuple(shown(name, labels) for name in old.header),
        constants=tuple((shown(name, labels), value) for name, value in old.constants),
        group=old.group and shown(old.group, labels),
    )
    return replace(problem, data=replace(problem.data, schema=new))


def _in_lags(text: str, labels: Mapping[str, str]) -> str:
    """As runs.csv has them: `name: 0 1;other: 0`."""
    pairs = (item.rpartition(": ") for item in str(text).split(";"))
    return ";".join(shown(name, labels) + colon + lags for name, colon, lags in pairs)
