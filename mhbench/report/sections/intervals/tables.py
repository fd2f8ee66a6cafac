"""The scores of the intervals."""

from collections.abc import Sequence

from mhbench.metrics import at_level
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.parts.cells import Cell, Number, embolden
from mhbench.report.parts.table import Table, headed, named
from mhbench.words import Wording


def intervals(outcome: DatasetOutcome, levels: Sequence[float], words: Wording) -> Table:
    keys, is_several = ("picp", "pinaw", "winkler"), len(levels) > 1
    rows: list[list[Cell]] = []
    for level in levels:
        samples = (outcome.samples(f"test_{key}{at_level(level, levels)}") for key in keys)
        picp, pinaw, winkler = ([*map(Number.mean, each.values())] for each in samples)
        first = [f"{100 * level:g}%"] if is_several else []
        columns = outcome.labels.values(), picp, pinaw, embolden(winkler, "lowest")
        rows += [[*first, *row] for row in zip(*columns, strict=True)]
    key = "intervals.at_levels" if is_several else "intervals.intervals"
    labels = ["intervals.level", "report.method"] if is_several else ["report.method"]
    return Table(
        f"intervals-{outcome.slug}",
        words(key, problem=outcome.title, level=f"{100 * levels[0]:g}"),
        headed(words, *labels) + named(map(words.metric, keys)),
        rows,
        words("intervals.intervals_note"),
        label_columns=len(labels),
    )
