"""The deep networks that one run trained."""

from dataclasses import dataclass
from typing import Self

from mhbench.arrays import Floats
from mhbench.models.deep.kinds import DEEP
from mhbench.report.analysis.datasets import DatasetOutcome
from mhbench.report.analysis.typical import TypicalRun
from mhbench.study.results import MethodInfo


@dataclass(frozen=True, eq=False)
class Network:
    method: MethodInfo
    run: int
    component: str
    """Empty without a decomposition."""
    units: int
    window_steps: int
    channels: int
    further: int
    weights: int
    dropout: float
    losses: Floats
    """(epochs, 2): on the rows that were fitted, and on the validation rows."""

    @classmethod
    def all_of(cls, outcome: DatasetOutcome, method: MethodInfo) -> list[Self]:
        """One for each component, in the typical run if the method finished that."""
        run = TypicalRun.of(outcome).number_for(method.name)
        record, found = outcome.results.record(outcome.problem.name, method.name, run), []
        for key in (key for key in record.scores if key.startswith("best_epoch")):
            ending = key.removeprefix("best_epoch")
            names = "units", "window_steps", "channels", "further", "weights", "dropout"
            sizes = {name: record.scores[name + ending] for name in names}
            found.append(cls(method, run, ending[1:-1], losses=record[f"losses{ending}"], **sizes))
        return found


def deep_methods(outcome: DatasetOutcome) -> list[MethodInfo]:
    """The reference comes first."""
    finished = outcome.matrix.count()
    found = [m for m in outcome.methods if m.model in DEEP and finished[m.name]]
    return sorted(found, key=lambda method: method.name != outcome.reference)
