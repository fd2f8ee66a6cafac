"""Explain a stored run's model, once: the result is kept beside the store."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from mhbench import usercode
from mhbench.errors import UserError
from mhbench.files import Owned
from mhbench.fingerprints import fingerprint
from mhbench.methods.method import Method
from mhbench.models.fitted.explanation import MOST_INPUTS, Explanation
from mhbench.study.fitted import replay
from mhbench.study.record import TEST, TRAIN
from mhbench.study.results import Results
from mhbench.study.store import encoding
from mhbench.words import Message

HOME = ".explanations"


@dataclass(frozen=True, eq=False)
class Explainer:
    results: Results
    folder: Path
    methods: Mapping[str, Method]
    """Those of a study that has just run, by name. A store alone holds no code of the user's."""
    _known: dict[tuple[str, str, int], Explanation | Message] = field(default_factory=dict)

    def __call__(self, problem: str, method: str, run: int) -> Explanation | Message:
        """The run's explanation, or why there is none."""
        if (key := (problem, method, run)) not in self._known:
            try:
                self._known[key] = self._kept(*key)
            except Exception as error:  # A report is worth having without the explanation.
                self._known[key] = (
                    error.message if isinstance(error, UserError) else usercode.describe(error)
                )
        return self._known[key]

    def _kept(self, problem: str, method: str, run: int) -> Explanation:
        data = next(each.data for each in self.results.datasets if each.name == problem)
        record, owned = self.results.record(problem, method, run), Owned(self.folder, "explain")
        if len(data.schema.inputs) > MOST_INPUTS:
            raise UserError.of("running.too_wide_to_explain", most=MOST_INPUTS)
        said = [record.arrays.get(name) for name in ("predicted", "probabilities", "sides")]
        name = f"{HOME}/{fingerprint(Explanation, method, record.scores['seed'], said, data.x)}.npz"
        if name in owned.names and owned.is_free(name):
            return Explanation(**encoding.unpack((self.folder / name).read_bytes()))
        with threadpool_limits(1):
            model, *_ = replay.model_of(
                self.results, problem, method, run, self.methods.get(method)
            )
            train, test = (np.flatnonzero(record["sides"] == side) for side in (TRAIN, TEST))
            found = Explanation.of(model, data, train, test, record.scores["seed"])
        with suppress(OSError):
            owned.write(name, encoding.pack(vars(found)))
        return found
