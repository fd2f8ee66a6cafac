"""What a design search found."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.designs import fronts
from mhbench.designs.goals import CHOSEN, CLOSENESS
from mhbench.designs.kept import ENDS, end_of
from mhbench.designs.options import DesignSearch
from mhbench.designs.problem import Problem, Values
from mhbench.designs.real import Real
from mhbench.headers import Renaming, name_and_unit, shown

STAGES = 20
"""The equal parts of the budget after which a search is scored."""
NEAREST = 3
RANDOM = "random"


@dataclass(frozen=True, eq=False)
class Found:
    options: DesignSearch
    values: Values
    """Of the designs that no other beats, in order of the first objective."""
    real: Real | None
    label: str
    """Of the search, with its `sources` and its `population`, if it has one."""
    sources: list[str]
    population: int | None
    runs: pd.DataFrame
    """A row per `method` and `run`, with its `seed` and `evaluations`. The method is the label, or
    `RANDOM`."""
    curves: Floats
    """For each of those rows, the hypervolume or the one objective's best value at each stage."""

    slug = "design"

    @property
    def problem(self) -> Problem:
        return self.values.problem

    @property
    def names(self) -> list[str]:
        """Of its inputs, objectives and outputs."""
        outputs = (name for each in self.problem.surrogates for name in each.kept.outputs)
        inputs = (each.name for each in self.problem.inputs)
        return list(dict.fromkeys([*inputs, *(o.name for o in self.problem.objectives), *outputs]))

    def shown(self, name: str) -> str:
        """Under its label, if it has one; or with the labels of the columns that it names."""
        labels = self.options.labels or {}
        if name in labels or name in self.headers:
            return shown(name, labels)
        return Renaming({old: name_and_unit(new)[0] for old, new in labels.items()})(name)

    @property
    def headers(self) -> list[str]:
        """The names that may end in a unit. The brackets of a formula or a class are none."""
        targets = (name for each in self.problem.surrogates for name in each.kept.schema.targets)
        given = (o.name for o in self.problem.objectives if o.name not in (o.text, o.formula.name))
        return [*(each.name for each in self.problem.inputs), *targets, *given]

    def with_unit_apart(self, name: str) -> tuple[str, str]:
        has_unit = name in self.headers or name in (self.options.labels or {})
        return name_and_unit(self.shown(name)) if has_unit else (self.shown(name), "")

    @property
    def has_front(self) -> bool:
        return len(self.problem.objectives) > 1

    @cached_property
    def closeness(self) -> Floats:
        return self._closeness(self.values.losses)

    @property
    def chosen(self) -> int:
        return int(self.closeness.argmax())

    @cached_property
    def best_real(self) -> int | None:
        """The place of the real sample that is chosen in the same way."""
        if not (self.real and len(self.real.rows)):
            return None
        losses = self.real.values.losses
        best = fronts.undominated(losses)
        return int(best[self._closeness(losses[best]).argmax()])

    def designs(self) -> pd.DataFrame:
        """As designs.csv has them."""
        problem, values = self.problem, self.values
        columns: dict[str, Any] = {i.name: i.shown(values[i.name]) for i in problem.inputs}
        columns |= {o.name: values[o.name] for o in problem.objectives if o.name not in columns}
        for surrogate in problem.surrogates:
            kept, target = surrogate.kept, surrogate.kept.schema.targets[0]
            columns |= {name: values[name] for name in kept.outputs}
            for name in kept.outputs if kept.ends else ():
                columns |= {f"{end}[{name}]": values[end_of(end, name)] for end in ENDS}
            distances, places = surrogate.region.nearest(values.x[:, surrogate.places], NEAREST)
            rows = kept.samples.rows[places].astype(str)
            columns[f"distance[{target}]"] = distances[:, 0]
            columns[f"nearest_rows[{target}]"] = list(map("; ".join, rows))
            measured = kept.measured()
            columns |= {f"nearest[{n}]": measured[n][places[:, 0]] for n in kept.outputs}
        if self.has_front:
            columns[CLOSENESS] = self.closeness
        return pd.DataFrame(columns | {CHOSEN: np.arange(len(values.x)) == self.chosen})

    def scores(self) -> pd.DataFrame:
        """As runs.csv has them."""
        return self.runs.assign(**{"hypervolume" if self.has_front else "best": self.curves[:, -1]})

    def _closeness(self, losses: Floats) -> Floats:
        return fronts.closeness(losses, np.array([o.weight for o in self.problem.objectives]))
