"""What captions say of the typical run."""

from mhbench.report.analysis.typical import TypicalRun
from mhbench.report.plot.theme import Theme
from mhbench.stats.ranks import ranks
from mhbench.words import Wording
from mhbench.words.wording import inline

MOST_ORDERED = 8
"""Of more methods, a caption does not spell out the order."""
PANELS = 12
"""The most that fit a printed page."""


def caption_of(run: TypicalRun, words: Wording) -> str:
    """Which run it is, what it leaves out, and where it is unlike the table."""
    outcome = run.outcome
    metric, splitter = inline(outcome.label), outcome.splitter
    absent = [label for name, label in outcome.labels.items() if name not in run.labels]
    pool = "most" if absent else "all" if run.among == len(outcome.matrix) else "complete"
    key = f"report.only_{pool}" if run.among == 1 else f"report.among_{pool}"
    said = [words(key, run=run.number, count=run.among, metric=metric)]
    if splitter.folds > 1:
        key = "report.tests_block" if splitter.ordered else "report.tests_fold"
        said.append(words(key, number=splitter.fold(run.number) + 1, count=splitter.folds))
    if absent:
        said.append(words("report.absent", methods=absent))
    # The run in the best order may be a lucky one, and must not pass for an average one.
    scores = outcome.matrix[run.lead]
    if abs((own := float(scores[run.number])) - scores.mean()) > scores.std():
        lead = run.labels[run.lead]
        said.append(words("report.far", method=lead, metric=metric, own=own, mean=scores.mean()))
    return words.join([*said, unlike_means(run, words)])


def unlike_means(run: TypicalRun, words: Wording) -> str:
    """Its own order, if that is not the table's."""
    if not run.departures:
        return ""
    metric, losses = inline(run.outcome.label), run.outcome.losses.loc[run.number].dropna()
    if len(losses) > MOST_ORDERED:
        return words("report.unlike_many", metric=metric)
    places = losses.rename(run.labels).groupby(ranks(losses.to_numpy()))
    order = " > ".join(" = ".join(tied.index) for _, tied in places)
    return words("report.unlike", metric=metric, order=order)


def panelled(run: TypicalRun, theme: Theme, most: int = PANELS) -> tuple[list[str], str]:
    """The methods that get a panel each, and the sentences that say which, and in what run."""
    ranked = [method for method in run.outcome.order if method in run.labels]
    kept = list(dict.fromkeys([run.lead, *ranked]))[:most]
    few = theme.say("report.few_panels") if len(kept) < len(ranked) else ""
    methods = [method for method in run.labels if method in kept]
    return methods, theme.join(few, caption_of(run, theme.words))


def axis_label(axis: str, words: Wording) -> str:
    """For `sample`, `step` or `date`."""
    return words(f"report.axis_{axis}")
