"""A study's results, analysed once for tables, findings and figures alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import floor, log10
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats, Ints
from mhbench.models import selection
from mhbench.report import names, optima
from mhbench.report.comparison import Comparison, Ranking, ranking_of
from mhbench.report.heldout import RowTest
from mhbench.report.optima import SOLVED
from mhbench.report.wording import Wording
from mhbench.stats.significance import DIGITS
from mhbench.stats.verdicts import PairTest
from mhbench.study.options import Study
from mhbench.study.record import Record, evenly
from mhbench.study.results import MethodInfo, ProblemInfo, Results, Role


@dataclass(frozen=True, eq=False, kw_only=True)
class Outcome(Comparison):
    """The results on a problem as a whole, or on one of its several targets."""

    results: Results
    problem: ProblemInfo
    target: str | None
    """One of several targets; None for the problem as a whole."""
    scores: pd.DataFrame
    """Its rows of `Results.runs`, with a target's metrics under their plain names."""
    metric: str
    """The tested column of `scores`."""
    declined: str | None
    """The metric that was asked for, if some run lacks it, as MAPE with a zero target."""
    methods: tuple[MethodInfo, ...]
    """Those with a finished run, in the study's order: the columns of `matrix`."""
    explained: str
    """The method whose inputs are explained."""

    @property
    def column(self) -> int | None:
        """Its column of the dataset's `y`; None for a function, or several targets together."""
        if self.problem.data is None:
            return None
        targets = self.problem.data.schema.targets
        if self.target is not None:
            return targets.index(self.target)
        return 0 if len(targets) == 1 else None

    @property
    def heading(self) -> str:
        """Its title as papers have it: F1 sphere, or CEC 2017 F1."""
        about = self.problem.about
        if not about.number:
            return self.title
        if about.suite == "classic":
            return f"F{about.number} {self.title}"
        return f"{about.suite} F{about.number}" + f" (D={self.problem.dim})" * bool(about.family)

    @property
    def second_level(self) -> str | None:
        return self._row_test.name if self._row_test else super().second_level

    def values(self, column: str) -> pd.DataFrame:
        """Any column of `scores`, laid out like `matrix`."""
        return self._wide[column].reindex(columns=self.matrix.columns).astype(float)

    def samples(self, column: str) -> dict[str, Floats]:
        """Each method's values of a column of `scores`; NaN here means not defined."""
        values = self.scores[column].to_numpy(float)
        return {name: values[self._rows[name]] for name in self.labels}

    def having(self, *roles: Role) -> list[MethodInfo]:
        return [method for method in self.methods if method.role in roles]

    @property
    def untuned(self) -> list[MethodInfo]:
        """Models without a search, and a reference model where a search tunes it too."""
        searched = {method.model for method in self.having("search", "random")}
        return [
            m
            for m in self.having("untuned", "reference")
            if m.role == "untuned" or m.model in searched
        ]

    def baseline(self, method: MethodInfo, role: Role) -> MethodInfo | None:
        """The `random` or `untuned` method with this one's model and swept settings."""
        alike = [m for m in self.having(role) if m.refinements == method.refinements]
        others = self.untuned if role == "untuned" else alike
        for other in (each for each in others if each.decomposition == method.decomposition):
            shared = other.swept.keys() & method.swept.keys()
            if other.model == method.model and all(
                other.swept[key] == method.swept[key] for key in shared
            ):
                return other
        return None

    def records(self, method: str, most: int | None = None) -> Iterator[Record]:
        """Those of a method's finished runs, or of its first few."""
        for run in self.matrix[method].dropna().index[:most]:
            yield self.results.record(self.problem.name, method, run)

    @cached_property
    def tunings(self) -> dict[str, list[dict[str, Any]]]:
        """For each search, `Fit.tuning` of its first hundred runs, where it has any."""
        searches = (method.name for method in self.methods if method.budget and self.problem.data)
        found = {name: [r.tuning for r in self.records(name, 100)] for name in searches}
        return {name: runs for name, runs in found.items() if all(runs) and runs}

    def criterion(self, method: MethodInfo) -> str:
        """The name of a search's fitness."""
        runs = self.tunings.get(method.name)
        asked = method.parameters.get("fitness", self.results.study.fitness)
        return runs[0]["criterion"] if runs else str(asked).replace("auto", "cv")

    def curves(self, method: str, evaluations: Ints) -> Floats:
        return self.results.curves(self.problem.name, method, evaluations)

    @cached_property
    def convergence(self) -> dict[str, pd.DataFrame]:
        """For each method that searches, `q1`, `median` and `q3` of fitness by evaluations."""
        found, sizes = {}, [m.parameters.get("population_size") for m in self.methods]
        usual = min(filter(None, sizes), default=1)
        for method in self.having("search", "random"):
            last = method.budget or int(self.samples("evaluations")[method.name].max())
            first = min(method.parameters.get("population_size", usual), last)
            counts = np.unique(evenly(last).clip(min=first))
            curves = self.curves(method.name, counts)
            quartiles = np.quantile(curves.clip(max=1e300), [0.25, 0.5, 0.75], axis=0)
            found[method.name] = pd.DataFrame(quartiles.T, counts, ["q1", "median", "q3"])
        return found

    @cached_property
    def importance(self) -> pd.DataFrame:
        """The explained method's permutation importance, (runs, inputs); empty if there is none."""
        if self.problem.data is None or self.target is not None:
            return pd.DataFrame()
        rows = [record["importance"] for record in self.records(self.explained, 100)]
        return pd.DataFrame(rows, columns=list(self.problem.data.schema.inputs))

    @cached_property
    def selections(self) -> dict[str, pd.DataFrame]:
        """For each method that chooses its inputs, whether each run kept each input."""
        data = self.problem.data
        return {
            m.name: pd.DataFrame(
                [r["selected"] for r in self.records(m.name)], columns=data.schema.inputs
            )
            for m in self.methods
            if data and self.target is None and selection.NAME in m.refinements
        }

    @cached_property
    def _row_test(self) -> RowTest | None:
        data, splitter = self.problem.data, self.problem.splitter
        side, _, metric = self.metric.partition("_")
        if data is None or splitter is None or splitter.test != "rows" or side != "test":
            return None
        return RowTest(data, splitter, metric, self.column)

    @cached_property
    def _pair_tests(self) -> dict[tuple[int, int], PairTest]:
        splitter, test, problem = self.problem.splitter, self._row_test, self.problem.name
        if splitter is None or splitter.test != "rows":
            return self._compare_all(self.losses)
        over_rows = test and test.of_pairs(
            ((run, self.results.record(problem, name, run)) for run in runs.dropna().index)
            for name, runs in self.matrix.items()
        )
        every_run = self.losses.reindex(range(1, self.losses.index.max() + 1))
        return self._compare_all(every_run, over_rows=over_rows, folds=splitter.folds)

    @cached_property
    def _rows(self) -> dict[str, Ints]:
        return self.scores.groupby("method").indices

    @cached_property
    def _wide(self) -> pd.DataFrame:
        return self.scores.set_index(["run", "method"]).select_dtypes("number").unstack()


class Analysis:
    """Every problem with a finished run, and the ranking across them."""

    def __init__(self, results: Results) -> None:
        self.wrong_optima = optima.wrong(results)
        self.options: Study = results.study
        typed = {method.name: method.label for method in results.methods}
        self.results = results = _translated(optima.corrected(results))
        self.labels = {method.name: method.label for method in results.methods}
        given, explained = self.options.reference, self.options.explain
        self.reference = names.method_name(given, typed) if given else next(iter(self.labels))
        self._explained = names.explained_name(explained, typed) or self.reference
        asked = self.options.metric
        self._asked_metric = asked and names.metric_column(asked, names.testable(results.problems))
        parts = [
            (problem, target, problem.name if target is None else f"{problem.name} ({target})")
            for problem in results.problems
            if len(results.scores(problem.name))
            for target in (None, *_several_targets(problem))
        ]
        slugs = names.slugs(title for *_, title in parts)
        self.outcomes = [self._outcome(*p, slug) for p, slug in zip(parts, slugs, strict=True)]

    @property
    def wholes(self) -> list[Outcome]:
        """One outcome per problem."""
        return [outcome for outcome in self.outcomes if outcome.target is None]

    @property
    def firsts(self) -> list[Outcome]:
        """Without a series' later horizons, and a function's later dimensions."""
        wholes = [each for each in self.wholes if not each.problem.is_later_horizon]
        return next(iter(by_dimension(wholes).values()))

    @property
    def noun(self) -> str:
        """What the study's problems are."""
        return "functions" if self.results.problems[0].kind == "function" else "datasets"

    @property
    def slug(self) -> str:
        return self.noun

    @cached_property
    def standing(self) -> list[Outcome]:
        """One outcome per problem, where a function's shifted form stands for the published one.

        A series counts once, since its horizons are no independent evidence.
        """
        finished = {outcome.problem.name for outcome in self.wholes}
        return [
            outcome
            for outcome in self.wholes
            if outcome.problem.shifted_as not in finished and not outcome.problem.is_later_horizon
        ]

    @property
    def ranked(self) -> list[Outcome]:
        """Those of the main ranking, where a function counts once, in its first dimension."""
        return next(iter(by_dimension(self.standing).values()))

    @property
    def highlighted(self) -> list[Outcome]:
        """Those whose findings open the report. A suite of functions is judged as a whole."""
        if self.noun == "datasets":
            return self.outcomes
        return self.standing if len(self.ranked) <= 3 else []

    @property
    def ranking(self) -> Ranking | None:
        return next(iter(self.rankings.values()))

    @cached_property
    def rankings(self) -> dict[int | None, Ranking | None]:
        """For each of `by_dimension`."""
        for_series, found = [m.name for m in self.results.methods if m.naive], {}
        for place, (dim, outcomes) in enumerate(by_dimension(self.standing).items()):
            ranking = ranking_of(self.noun, outcomes, self.reference, for_series)
            slug = self.noun + f"-D{dim}" * bool(place)
            found[dim] = ranking and replace(ranking, slug=slug, dim=dim)
        return found

    @cached_property
    def shift_ratios(self) -> pd.DataFrame:
        """Mean error when shifted over mean error as published, as (functions, methods)."""
        errors = {
            outcome.problem.name: outcome.values("error").clip(lower=SOLVED).mean()
            for outcome in self.wholes
            if outcome.problem.optimum is not None
        }
        ratios = {
            problem.name: errors[problem.shifted_as] / errors[problem.name]
            for problem in self.results.problems
            if problem.name in errors and problem.shifted_as in errors
        }
        return pd.DataFrame(ratios, index=list(self.labels)).T.dropna(axis="columns", how="all")

    @property
    def centre_bias(self) -> pd.Series:
        """Each method's geometric mean of `shift_ratios`."""
        return np.exp(np.log(self.shift_ratios).mean())

    def _outcome(self, problem: ProblemInfo, target: str | None, title: str, slug: str) -> Outcome:
        scores = self.results.scores(problem.name, target)
        asked, default = self._asked_metric, problem.metric if target is None else "test_rmse"
        metric = asked if asked and asked in scores and scores[asked].notna().all() else default
        matrix = scores.pivot(index="run", columns="method", values=metric).astype(float)
        if metric == "error" and problem.optimum:
            # Subtracting the optimum leaves the values' rounding noise, which is no difference.
            matrix = matrix.round(DIGITS - 1 - floor(log10(abs(problem.optimum))))
        methods = tuple(_on(problem, m) for m in self.results.methods if m.name in matrix)
        labels = {method.name: method.label for method in methods}
        resampled = (
            problem.splitter and problem.splitter.test == "resampled" and metric.startswith("test_")
        )
        reference = self.reference if self.reference in labels else methods[0].name
        return Outcome(
            explained=self._explained if self._explained in labels else reference,
            title=title,
            slug=slug,
            label=names.metric_label(metric, self.options.lang),
            best=names.metric_best(metric),
            matrix=matrix[list(labels)],
            labels=labels,
            reference=reference,
            options=self.options,
            on_rows=problem.data is not None,
            test_ratio=scores.test_rows.sum() / scores.train_rows.sum() if resampled else None,
            results=self.results,
            problem=problem,
            target=target,
            scores=scores,
            metric=metric,
            declined=None if asked == metric else asked,
            methods=methods,
        )


def by_dimension(outcomes: Sequence[Outcome]) -> dict[int | None, list[Outcome]]:
    """All under None, unless several dimensions are compared. A fixed size goes with the first."""
    first = next((each.problem.dim for each in outcomes if each.problem.about.family), None)
    found: dict[int | None, list[Outcome]] = {first: []}
    for each in outcomes:
        found.setdefault(each.problem.dim if each.problem.about.family else first, []).append(each)
    return found


def _on(problem: ProblemInfo, method: MethodInfo) -> MethodInfo:
    if method.per_dimension and method.budget and problem.dim:
        return replace(method, budget=method.budget * problem.dim, per_dimension=False)
    return method


def _several_targets(problem: ProblemInfo) -> tuple[str, ...]:
    targets = problem.data.schema.targets if problem.data is not None else ()
    return targets if len(targets) > 1 else ()


def _translated(results: Results) -> Results:
    local = Wording("glossary", results.study.lang).label
    methods = (
        replace(m, label=local(m.label), family=local(m.family), model_label=local(m.model_label))
        for m in results.methods
    )
    return replace(results, methods=tuple(methods))
