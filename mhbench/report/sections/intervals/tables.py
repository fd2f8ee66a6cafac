"""The scores of the intervals."""

from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.cells import Number, embolden
from mhbench.report.parts.table import Table, headed, named
from mhbench.words import Wording


def intervals(outcome: DatasetOutcome, level: float, words: Wording) -> Table:
    keys = "picp", "pinaw", "winkler"
    picp, pinaw, winkler = (
        [Number.mean(sample) for sample in outcome.samples(f"test_{key}").values()] for key in keys
    )
    return Table(
        f"intervals-{outcome.slug}",
        words("intervals.intervals", problem=outcome.title, level=f"{100 * level:g}"),
        headed(words, "report.method") + named(map(words.metric, keys)),
        list(zip(outcome.labels.values(), picp, pinaw, embolden(winkler, "lowest"), strict=True)),
        words("intervals.intervals_note"),
    )
