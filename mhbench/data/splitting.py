"""The splitter that the options mean for a dataset, and what it leaves untrained."""

from dataclasses import replace

import numpy as np

from mhbench.data.dataset import Dataset, Note
from mhbench.data.notes import quoted
from mhbench.data.options import DataOptions
from mhbench.data.splitters import Splitter, choose
from mhbench.errors import UserError


def split(data: Dataset, options: DataOptions) -> tuple[Dataset, Splitter]:
    """The dataset with any note on its split, and the splitter."""
    if options.split == "auto" and (evidence := data.note("notes.rows_follow")):
        raise UserError.of(
            "reading.choose_order", about="split", name=data.name, evidence=evidence.message
        )
    splitter = choose(data, options)
    if splitter.ordered and (untrained := _untrained(data, splitter)):
        note = Note.of("notes.untrained_classes", warning=True, classes=quoted(untrained))
        data = replace(data, notes=(*data.notes, note))
    return data, splitter


def _untrained(data: Dataset, splitter: Splitter) -> list[str]:
    """The classes that some run is tested on, and not trained on."""
    found: set[float] = set()
    for run in range(splitter.folds) if data.schema.classes else ():
        train, test = splitter.outer(data, run + 1, seed=0)
        found.update(np.setdiff1d(data.y[test], data.y[train]))
    return [data.schema.classes[int(index)] for index in sorted(found)]
