"""Decompose a series once, on all cores, for every run and method that will ask for it."""

import time
from collections.abc import Callable, Iterable

from joblib import Parallel, cpu_count, delayed

from mhbench.arrays import Floats
from mhbench.data.dataset import Dataset
from mhbench.models.decomposition import Decomposition
from mhbench.workers import processes

SECONDS_A_TASK, WORTH_WORKERS, WORTH_A_WORD = 2, 5, 60


def ahead_of_runs(
    decomposition: Decomposition,
    data: Dataset,
    trains: Iterable[Dataset],
    cores: int | None,
    tell: Callable[[float], object],
) -> None:
    """Fill the history's `computed`. `tell` first hears the seconds, if that will take long."""
    history = data.history
    assert history
    for settled in {decomposition.settled(train) for train in trains}:
        windows = {
            key: window
            for place in data.schema.target_places
            for window in settled.windows(history, history.steps, place)
            if (key := settled.key(window)) not in history.computed
        }
        if not windows:
            continue
        waiting = list(windows.values())
        # The first call is slow, because it loads compiled code.
        each = min(_seconds(settled, waiting[-1]) for _ in range(2))
        workers = (cores or cpu_count()) if each * len(waiting) > WORTH_WORKERS else 1
        if (seconds := each * len(waiting) / workers) > WORTH_A_WORD:
            tell(seconds)
        size = 1 + int(SECONDS_A_TASK / max(each, 1e-6))
        with processes(workers):
            batches = (waiting[start : start + size] for start in range(0, len(waiting), size))
            ends = Parallel()(delayed(_ends)(settled, batch) for batch in batches)
        history.computed.update(zip(windows, (e for batch in ends for e in batch), strict=True))


def _ends(decomposition: Decomposition, windows: list[Floats]) -> list[Floats]:
    return [decomposition.end(window) for window in windows]


def _seconds(decomposition: Decomposition, window: Floats) -> float:
    start = time.perf_counter()
    decomposition.end(window)
    return time.perf_counter() - start
