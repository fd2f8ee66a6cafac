"""The one run that stands for a table, wherever a report shows single predictions.

The methods of a run share its test rows. Runs of their own would score them on different rows.
"""

from dataclasses import dataclass
from itertools import permutations
from typing import Any, Self

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.report import names
from mhbench.report.outcome import Outcome
from mhbench.report.wording import Wording
from mhbench.stats.significance import DIGITS
from mhbench.study.record import TEST, Record

MOST_PAIRS = 3
"""How many departures from the table's order a caption spells out."""

Samples = np.ndarray
"""Records of `row` in the user's file, `x` (see `axis`), `actual`, `predicted` and `error`."""


@dataclass(frozen=True)
class TypicalRun:
    outcome: Outcome
    number: int
    among: int
    """How many runs it was chosen from."""

    @classmethod
    def of(cls, outcome: Outcome) -> Self:
        """Of the most complete runs, the nearest to the means in order, and then in size."""
        scores, ours = outcome.matrix, _order(outcome.mean_losses)
        finished = scores.count(axis="columns")
        runs = scores.index[finished == finished.max()]
        # In each method's own deviations, so that an erratic one does not choose for all.
        distance = (((scores - scores.mean()) / scores.std()) ** 2).sum(axis="columns")

        def oddness(run: int) -> tuple[bool, float, float]:
            disorder = np.nansum(np.abs(_order(outcome.losses.loc[run]) - ours))
            return np.isnan(scores[outcome.reference][run]), disorder, round(distance[run], 9)

        return cls(outcome, int(min(runs, key=oddness)), len(runs))

    @property
    def labels(self) -> dict[str, str]:
        """The methods that finished it."""
        scores = self.outcome.matrix.loc[self.number].dropna()
        return {name: self.outcome.labels[name] for name in scores.index}

    @property
    def lead(self) -> str:
        """The reference method, or another if that did not finish it."""
        return max(self.labels, key=lambda name: name == self.outcome.reference)

    @property
    def data(self) -> Dataset:
        assert self.outcome.problem.data is not None
        return self.outcome.problem.data

    @property
    def target(self) -> str:
        assert self.outcome.column is not None
        return self.data.schema.targets[self.outcome.column]

    @property
    def axis(self) -> str:
        """What places a sample: its date, its step in time, or a count from 1."""
        data = self.data
        return "date" if data.times is not None else "sample" if data.steps is None else "step"

    def record(self, method: str) -> Record:
        return self.outcome.results.record(self.outcome.problem.name, method, self.number)

    def samples(self, method: str, side: int = TEST) -> Samples:
        data, record, column = self.data, self.record(method), self.outcome.column
        rows = np.flatnonzero(record["sides"] == side)
        x: Any = np.arange(1, len(rows) + 1)
        if data.times is not None:
            rows = rows[np.argsort(data.times[rows], kind="stable")]
            x = data.times[rows]
        elif data.steps is not None:
            x = data.steps[rows] + 1
        actual, predicted = data.y[rows, column], record["predicted"][rows, column]
        columns = [data.rows[rows], x, actual, predicted, predicted - actual]
        return np.rec.fromarrays(columns, formats=None, names="row,x,actual,predicted,error")

    @property
    def caption(self) -> str:
        """Which run it is, what it leaves out, and where it is unlike the table."""
        outcome, words = self.outcome, Wording("typical", self.outcome.options.lang)
        metric, splitter = names.inline(outcome.label), outcome.problem.splitter
        absent = [label for name, label in outcome.labels.items() if name not in self.labels]
        pool = "most" if absent else "all" if self.among == len(outcome.matrix) else "complete"
        key = f"only_{pool}" if self.among == 1 else f"among_{pool}"
        said = [words(key, run=self.number, count=self.among, metric=metric)]
        if splitter and splitter.folds > 1:
            part = "block" if splitter.ordered else "fold"
            said.append(words(part, number=splitter.fold(self.number) + 1, count=splitter.folds))
        if absent:
            said.append(words("absent", methods=absent))
        # The run in the best order may be a lucky one, and must not pass for an average one.
        scores = outcome.matrix[self.lead]
        if abs((own := float(scores[self.number])) - scores.mean()) > scores.std():
            lead = self.labels[self.lead]
            said.append(words("far", method=lead, metric=metric, own=own, mean=scores.mean()))
        return words.join([*said, self.unlike])

    @property
    def unlike(self) -> str:
        """The sentence on its `departures`, if it has any."""
        words, pairs = Wording("typical", self.outcome.options.lang), self.departures
        if len(pairs) > MOST_PAIRS + 1:
            pairs[MOST_PAIRS:] = [words("more", count=len(pairs) - MOST_PAIRS)]
        metric = names.inline(self.outcome.label)
        return (
            words(
                "unlike",
                metric=metric,
                pairs=pairs if words.lang == "en" else words("comma").join(pairs),
            )
            if pairs
            else ""
        )

    @property
    def departures(self) -> list[str]:
        """Each pair of methods that it orders otherwise than the means do."""
        words = Wording("typical", self.outcome.options.lang)
        labels = list(self.outcome.labels.values())
        here, means = _order(self.outcome.losses.loc[self.number]), _order(self.outcome.mean_losses)
        return [
            words("ahead" if here[a, b] else "level", first=labels[a], second=labels[b])
            for a, b in permutations(range(len(labels)), 2)
            if here[a, b] <= 0 and here[a, b] < means[a, b]
        ]


def relative_error(actual: Floats, predicted: Floats) -> Floats:
    """In per cent, positive where a prediction is too high; NaN where the actual value is zero."""
    return 100 * (predicted - actual) / np.where(actual == 0, np.nan, np.abs(actual))


def _order(losses: pd.Series) -> Floats:
    """For each pair: −1 if the first is better, 1 if worse, 0 if level, NaN if one is missing."""
    ranks = losses.map(lambda loss: float(f"{loss:.{DIGITS}g}")).rank().to_numpy()
    return np.sign(ranks[:, None] - ranks)
