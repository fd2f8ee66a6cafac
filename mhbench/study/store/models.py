"""The fitted models that a store keeps, within a bound on their size."""

import sqlite3
from bisect import insort
from collections.abc import Collection

MOST_BYTES = 64_000_000
TABLE = "CREATE TABLE models (cell TEXT, run INTEGER, model BLOB, PRIMARY KEY (cell, run));"
ADD = "INSERT OR REPLACE INTO models VALUES (?, ?, ?)"


class Shelf:
    """When it is full, it keeps the models that are most likely to be asked for.

    Those are the first run of each method, which is kept by default; then the runs of the explained
    method, any of which may be the typical one; then the others, earliest first. Those of the
    folder's earlier studies go first of all.
    """

    def __init__(
        self, db: sqlite3.Connection, current: Collection[str], explained: Collection[str]
    ) -> None:
        """`current` and `explained` are keys of cells."""
        self._db, self._current, self._explained = db, set(current), set(explained)
        stored = db.execute("SELECT cell, run, length(model) FROM models")
        self._sizes: dict[tuple[str, int], int] = {(cell, run): size for cell, run, size in stored}
        self._total = sum(self._sizes.values())
        self._most_wanted_first = sorted(self._sizes, key=self._place)

    def add(self, cell: str, run: int, model: bytes) -> None:
        """Within the transaction that stores its run."""
        if len(model) > MOST_BYTES:
            return
        new = cell, run
        if new not in self._sizes:
            insort(self._most_wanted_first, new, key=self._place)
        self._total += len(model) - self._sizes.get(new, 0)
        self._sizes[new] = len(model)
        while self._total > MOST_BYTES:
            least_wanted = self._most_wanted_first.pop()
            self._total -= self._sizes.pop(least_wanted)
            self._db.execute("DELETE FROM models WHERE cell = ? AND run = ?", least_wanted)
        if new in self._sizes:
            self._db.execute(ADD, (*new, model))

    def _place(self, model: tuple[str, int]) -> tuple[bool, bool, bool, int]:
        cell, run = model
        return cell not in self._current, run > 1, cell not in self._explained, run
