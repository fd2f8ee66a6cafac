"""The results on datasets."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats, Ints
from mhbench.data.dataset import Dataset
from mhbench.data.series.screening import screen
from mhbench.data.splitters import Splitter
from mhbench.headers import name_and_unit
from mhbench.models import selection
from mhbench.report.analysis import series
from mhbench.report.analysis.by_kind import ByKind
from mhbench.report.analysis.heldout import RowTest
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.analysis.ranking import Scope
from mhbench.report.analysis.resampled import CorrectedTest, SplitTest
from mhbench.report.analysis.study import Analysis, Group
from mhbench.report.parts.best import as_loss
from mhbench.stats.verdicts import PairTest
from mhbench.study import pooling
from mhbench.study.record import DETAILED_RUNS
from mhbench.study.results import DatasetInfo, MethodInfo


@dataclass(frozen=True, eq=False, kw_only=True)
class DatasetOutcome(Outcome):
    problem: DatasetInfo
    on_rows: bool = True

    @property
    def data(self) -> Dataset:
        return self.problem.data

    @property
    def least_fall(self) -> float:
        """An error rate that falls by far less than a row has only had a tie broken."""
        return 0.1 / len(self.data) if self.data.schema.classes else 0

    @property
    def splitter(self) -> Splitter:
        return self.problem.splitter

    @property
    def name(self) -> str:
        """Its title without its horizon."""
        return self.title.replace(f" (h={self.data.schema.horizon})", "")

    @property
    def column(self) -> int | None:
        """Its column of the dataset's `y`; None for several targets together."""
        targets = self.data.schema.targets
        if self.target is not None:
            return targets.index(self.target)
        return 0 if len(targets) == 1 else None

    @property
    def is_number(self) -> bool:
        """Whether it is of one target, and that is a number."""
        return self.column is not None and not self.data.schema.classes

    @property
    def target_unit(self) -> str:
        if not self.is_number:
            return ""
        return name_and_unit(self.data.schema.targets[self.column or 0])[1]

    @property
    def unit(self) -> str:
        return self.target_unit if self.metric.endswith(("_rmse", "_mae", "_bias")) else ""

    @property
    def minimized(self) -> str:
        if self.data.schema.classes:
            return "error_rate"
        return "scaled_rmse" if self.column is None else "rmse"

    def has(self, column: str) -> bool:
        """Whether some run has this score."""
        return column in self.scores and bool(self.scores[column].notna().any())

    @property
    def second_level(self) -> str | None:
        return self._new_data_test.name if self._new_data_test else None

    @property
    def drifting(self) -> list[tuple[str, str]]:
        pairs = combinations(self.order, 2) if self.splitter.ordered else ()
        tests = {pair: self.compare(*pair).expected for pair in pairs}
        return [pair for pair, new in tests.items() if new and np.isnan(new.error)]

    @property
    def is_pooled(self) -> bool:
        """Whether the tested score is of a repeat's folds together."""
        return self.splitter.pools and self.metric in pooling.POOLED

    @cached_property
    def repeats_itself(self) -> bool:
        """A pooled score is the same for a repeat's runs, but is tested by values that are not."""
        return not self.is_pooled and super().repeats_itself

    def independent(self, column: str) -> dict[str, Floats]:
        """As `samples`, but with a pooled score once for each repeat."""
        if not (self.splitter.pools and column in pooling.POOLED):
            return self.samples(column)
        repeats = self.scores.assign(run=(self.scores.run - 1) // self.splitter.folds)
        once = repeats.drop_duplicates(["method", "run"])
        return {name: once[column][once.method == name].to_numpy(float) for name in self.labels}

    def by_kind(self, kinds: Ints) -> ByKind:
        """The errors of its one target on each kind of test row."""
        assert self.column is not None
        return ByKind.of(self, self.data, self.column, kinds)

    @cached_property
    def by_step(self) -> ByKind | None:
        ahead = self.data.ahead
        return None if ahead is None or self.column is None else self.by_kind(ahead)

    @cached_property
    def screened(self) -> pd.DataFrame:
        """A series' factors against its one target. They are numbered, since labels rename them."""
        train = series.training(self)
        if not train or self.column is None or train.schema.classes:
            return pd.DataFrame()
        return screen(train, series.modelled(self, train, self.column)[0])

    @cached_property
    def tunings(self) -> dict[str, list[dict[str, Any]]]:
        """For each search, `Fit.tuning` of its first hundred runs, where it has any."""
        searches = (method.name for method in self.methods if method.budget)
        found = {name: [r.tuning for r in self.records(name, 100)] for name in searches}
        return {name: runs for name, runs in found.items() if all(runs) and runs}

    def criterion(self, method: MethodInfo) -> str:
        """The name of a search's fitness."""
        runs = self.tunings.get(method.name)
        asked = method.parameters.get("fitness", self.results.study.fitness)
        return runs[0]["criterion"] if runs else str(asked).replace("auto", "cv")

    @cached_property
    def importance(self) -> pd.DataFrame:
        """The explained method's permutation importance, (runs, inputs); empty if there is none."""
        if self.target is not None:
            return pd.DataFrame()
        runs = self.runs(self.explained, DETAILED_RUNS)
        rows = [record["importance"] for run, record in runs if run <= DETAILED_RUNS]
        return pd.DataFrame(rows, columns=list(self.data.schema.inputs))

    @cached_property
    def selections(self) -> dict[str, pd.DataFrame]:
        """For each method that chooses inputs, and not components: those that each run kept."""
        return {
            m.name: pd.DataFrame(
                [r["selected"] for r in self.records(m.name)], columns=self.data.schema.inputs
            )
            for m in self.methods
            if self.target is None and selection.NAME in m.refinements and not m.reduction
        }

    @property
    def kept_shares(self) -> pd.DataFrame:
        """The per cent of runs that kept each input, with a column for each of those methods."""
        return pd.DataFrame({name: 100 * kept.mean() for name, kept in self.selections.items()})

    @property
    def straightening(self) -> list[MethodInfo]:
        """The methods that straightened an input in some run."""
        if "straightened" not in self.scores:
            return []
        counts = self.samples("straightened")
        return [method for method in self.methods if counts[method.name].any()]

    @cached_property
    def _new_data_test(self) -> RowTest | SplitTest | CorrectedTest | None:
        data, splitter = self.data, self.splitter
        side, _, metric = self.metric.partition("_")
        if side != "test":
            return None
        if splitter.test == "rows":
            return RowTest(data, splitter, metric, self.column)
        ratio = self.scores.test_rows.sum() / self.scores.train_rows.sum()
        if self.results.study.new_data_test == CorrectedTest.name:
            return CorrectedTest(self._tested_losses, ratio)
        return SplitTest(self._tested_losses, ratio, data, splitter, metric, self.column)

    @cached_property
    def _pair_tests(self) -> dict[tuple[int, int], PairTest]:
        splitter, test, losses = self.splitter, self._new_data_test, self._tested_losses
        on_new_data = test and test.of_pairs(map(self._tested_runs, self.matrix.columns))
        if splitter.test != "rows":
            return self._compare_all(losses, on_new_data=on_new_data)
        every_run = losses.reindex(range(1, losses.index.max() + 1))
        return self._compare_all(every_run, on_new_data=on_new_data, folds=splitter.folds)

    @cached_property
    def _tested_losses(self) -> pd.DataFrame:
        """A repeat's folds share a pooled score, which must not count once for each of them."""
        data, splitter = self.data, self.splitter
        if not self.is_pooled:
            return self.losses
        values = {
            name: pooling.pseudo_values(data, self.runs(name), splitter.folds, self.metric)
            for name in self.matrix.columns
        }
        return as_loss(pd.DataFrame(values).sort_index(), self.best)

    def _tested_runs(self, method: str) -> pooling.Runs:
        if not self.is_pooled:
            return self.runs(method)
        repeats = pooling.repeats(self.runs(method), self.splitter.folds)
        return (run for repeat in repeats for run in repeat.items())


class DatasetAnalysis(Analysis[DatasetOutcome]):
    outcome_type = DatasetOutcome

    @property
    def described(self) -> list[DatasetOutcome]:
        return [each for each in self.per_problem if not each.problem.is_later_horizon]

    @cached_property
    def groups(self) -> list[Group[DatasetOutcome]]:
        """A series counts once, since its horizons are no independent evidence."""
        return [self.group(Scope("datasets"), self.described)]

    def targets(self, problem: DatasetInfo) -> tuple[str, ...]:
        targets = problem.data.schema.targets
        return targets if len(targets) > 1 else ()
