"""Whether a forecast beats the baselines."""

import numpy as np

from mhbench.report.analysis import names, steps
from mhbench.report.analysis.by_kind import ALL
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.outcome import Outcome
from mhbench.report.parts.best import as_loss
from mhbench.report.sections.common.prose import amount
from mhbench.report.sections.common.verdicts import challenge
from mhbench.words import Wording
from mhbench.words.wording import inline

MOST_SPANS = 5


def against_baseline(outcome: Outcome, words: Wording, short: bool = False) -> str:
    """To beat a weaker baseline says nothing, so only the best is spoken of."""
    base, rivals = steps.best_baseline(outcome), [m for m in outcome.methods if not m.naive]
    if not (base and rivals):
        return ""
    has_several = sum(m.naive for m in outcome.methods) > 1
    key = "forecasts.best_baseline" if has_several else "forecasts.baseline"
    value, metric = amount(outcome.matrix[base.name].mean(), outcome.unit), inline(outcome.label)
    opening = words(key, problem=outcome.title, base=base.label, metric=metric, value=value)
    verdicts = challenge(outcome, base, rivals, words, "" if short else "for")
    return words.join([opening, verdicts, _lost_steps(outcome, words)])


def _lost_steps(outcome: Outcome, words: Wording) -> str:
    """A lead over whole forecasts may hide steps at which no model is of use."""
    if not (isinstance(outcome, DatasetOutcome) and (found := outcome.by_step)):
        return ""
    metric = found.main(outcome)
    losses = as_loss(found.scores[metric].drop(ALL), names.metric_best(f"test_{metric}"))
    is_baseline = np.array([method.naive for method in outcome.methods])
    baseline, model = (losses.loc[:, side].min(axis=1) for side in (is_baseline, ~is_baseline))
    lost = losses.index[baseline < model].to_numpy()
    runs = np.split(lost, np.flatnonzero(np.diff(lost) > 1) + 1) if len(lost) else []
    spans = ["–".join(map(str, np.unique(run[[0, -1]]))) for run in runs]
    key = "forecasts.lost_steps" if len(spans) <= MOST_SPANS else "forecasts.many_lost_steps"
    counts = {"count": len(lost), "of": len(losses), "metric": inline(words.metric(metric))}
    best = [outcome.labels[name] for name in losses.loc[lost].idxmin(axis=1).unique()]
    return words(key, steps=spans, baselines=best, **counts) if spans else ""
