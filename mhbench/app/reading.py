"""A form's file as it was read, and the names by which a command picks its parts."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count

from mhbench.app.form import COLUMNS, Form
from mhbench.data.dataset import Note
from mhbench.data.notes import Notes
from mhbench.data.options import DataOptions, FileOptions
from mhbench.data.parsing.raw_table import RawTable
from mhbench.data.reading import loading, sources
from mhbench.errors import UserError


@dataclass
class Seen:
    """As much as could be read. The table may be there though its roles are wrong."""

    sheets: list[str] = field(default_factory=list)
    table: RawTable | None = None
    reading: loading.Reading | None = None
    error: UserError | None = None

    @property
    def succession(self) -> Note | None:
        """The evidence that its rows are a record in time, though no column says so."""
        return self.reading.dataset.note("notes.rows_follow") if self.reading else None

    def column_key(self, name: str) -> str:
        table = self.table
        assert table
        return _key(name, list(table.columns), lambda key: table.select([key]) == [name])

    def sheet_key(self, name: str) -> str:
        return _key(name, self.sheets, lambda key: key == name or key not in self.sheets)


def look_at(form: Form) -> Seen:
    """Chosen columns that the table lacks are forgotten: --target would take them for a file."""
    seen = Seen()
    try:
        source = form.source()
        with sources.about(source):
            seen.sheets = sources.sheets_of(source)
            seen.table = sources.read_table(source, FileOptions.parse(form.of_file()), Notes())
        for key in COLUMNS:
            form.enter(key, [each for each in form.entries.get(key, ()) if _has(seen.table, each)])
        options = DataOptions.parse(form.given(DataOptions))
        first = options.model_copy(update={"horizon": options.horizon[:1]})
        seen.reading = loading.read(source, first)
        seen.table = seen.reading.table
    except UserError as error:
        seen.error = error
    return seen


def _has(table: RawTable, key: str) -> bool:
    with suppress(UserError):
        return bool(re.fullmatch(r"\w+", key) and table.select([key]))
    return False


def _key(name: str, names: list[str], picks: Callable[[str], bool]) -> str:
    """Its name if that is plain in every shell, and else its number."""
    numbers = ("0" * zeros + str(names.index(name) + 1) for zeros in count())
    return next(filter(picks, chain(re.findall(r"^\w+$", name), numbers)))
