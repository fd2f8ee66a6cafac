"""What a model said of some rows, with all that their intervals depend on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data.dataset import Schema
from mhbench.data.history import Past
from mhbench.data.parsing.spelling import DAY
from mhbench.data.preparation import latest


@dataclass(frozen=True, eq=False)
class Said:
    predicted: Floats
    errors: Floats
    """NaN where the actual value is not known."""
    signs: Floats
    """What may tell a hard row from an easy one."""
    is_free: Bools
    """(rows, targets): False where a series is at rest, and its forecast has hardly any error."""
    origins: Ints
    ahead: Ints
    """These two are 0 for rows in no order."""

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(**{k: np.concatenate([vars(p)[k] for p in parts]) for k in vars(parts[0])})


def signs_of(schema: Schema, x: Floats, predicted: Floats, past: Past | None) -> Floats:
    """A table's inputs. Of a series, its newest values and the clock."""
    if not past:
        return np.c_[predicted, x]
    newest = [i for i, column in enumerate(schema.columns) if column.lag == 0]
    now = x[:, [latest(schema, name) for name in schema.targets]]
    before = past.history.at(past.origins - 1)[:, schema.target_places]
    signs = [predicted, np.abs(predicted - now), np.abs(now - before), x[:, newest]]
    if past.times is not None:
        days = past.times.astype("datetime64[s]").astype(float) / DAY
        # The hour, and the weekday from Monday on.
        signs += [days % 1, (days // 1 + 3) % 7 * (schema.step <= DAY)]
    return np.column_stack(signs)
