"""A table: named columns of cells."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
import pandas as pd

from mhbench.arrays import Bools, Floats, Ints
from mhbench.data import limits
from mhbench.data.notes import Notes, quoted
from mhbench.data.parsing.cells import Cells
from mhbench.data.parsing.spelling import fold, tidy
from mhbench.errors import UserError, unknown


@dataclass(frozen=True)
class RawTable:
    columns: dict[str, Cells]
    rows: Ints
    """Each row's number, as a spreadsheet shows it."""
    aliases: dict[str, list[str]] = field(default_factory=dict)
    """Other words for columns: a header row's, or a MATLAB variable's."""
    targets: tuple[str, ...] = ()
    """The targets, where the source itself sets them apart."""
    decimal: str | None = None
    details: dict[str, str] = field(default_factory=dict)
    """How it was stored: encoding, separator, sheet."""
    unfilled: "RawTable | None" = None
    """Rows that are no data, such as a name alone, but whose place predictions must keep."""
    sideways: bool = False
    """Whether each sample was a column of its MATLAB variable."""

    @classmethod
    def of(cls, header: Sequence[str], columns: Sequence[Cells], rows: Ints, notes: Notes) -> Self:
        """Give every column a name of its own."""
        header = [given or f"column {number}" for number, given in enumerate(header, 1)]
        named: dict[str, Cells] = {}
        seen: Counter[str] = Counter()
        for given, cells in zip(header, columns, strict=True):
            name = given
            while name in named:
                seen[given] += 1
                name = f"{given} ({seen[given] + 1})"
            named[name] = cells
        for given, names in grouped(zip(header, named, strict=True)).items():
            if renamed := quoted(name for name in names if name != given):
                notes.add("notes.duplicate_names", name=given, renamed=renamed)
        return cls(named, rows)

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, notes: Notes) -> Self:
        """A DataFrame's columns. Labels that only number them from 0 are no names."""
        limits.check_cells(*frame.shape)
        header = [
            "" if label == j else tidy(" ".join(map(str, np.atleast_1d(label))))
            for j, label in enumerate(frame.columns)
        ]
        columns = [Cells.of([column]) for _, column in frame.items()]
        return cls.of(header, columns, np.arange(len(frame)) + 1 + any(header), notes)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, rows: Ints | Bools) -> Self:
        columns = {name: cells[rows] for name, cells in self.columns.items()}
        return replace(self, columns=columns, rows=self.rows[rows])

    def lookup(self) -> dict[str, list[str]]:
        """The columns that each folded name or alias stands for."""
        aliases = ((fold(alias), name) for alias, names in self.aliases.items() for name in names)
        return grouped(aliases) | grouped((fold(name), name) for name in self.columns)

    def select(self, parts: Sequence[str]) -> list[str]:
        """The columns that an option names, by header, by number, or as a span such as 2-8."""
        return list(dict.fromkeys(self._selected(list(parts)))) if parts else []

    def _selected(self, parts: list[str]) -> Iterator[str]:
        names, lookup = list(self.columns), self.lookup()
        while parts:
            # The option was split at commas, but a name may hold some.
            joins = (n for n in (4, 3, 2) if fold(",".join(parts[:n])) in lookup)
            count = next(joins, 1)
            text, parts = ",".join(parts[:count]), parts[count:]
            span = re.fullmatch(r"(\d+)(?:[-:](\d+))?", fold(text))
            if text in self.columns:
                yield text
            elif text in self.aliases:
                yield from self.aliases[text]
            elif len(alike := [name for name in names if fold(name) == fold(text)]) > 1:
                raise UserError.of("reading.ambiguous_column", name=text, names=quoted(alike))
            elif fold(text) in lookup:
                yield from lookup[fold(text)]
            elif span and 1 <= int(span[1]) <= int(span[2] or span[1]) <= len(names):
                yield from names[int(span[1]) - 1 : int(span[2] or span[1])]
            else:
                raise unknown("options.a_column", text, names)


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, name in pairs:
        groups.setdefault(key, []).append(name)
    return groups


def lies_sideways(columns: Sequence[Floats] | Floats) -> bool:
    """Whether a table is wide, with rows that differ in scale as only variables do."""
    if len(columns) < 3 * len(columns[0]):
        return False
    sizes = np.abs(np.nan_to_num(columns))
    by_row, by_column = sizes.mean(axis=0), sizes.mean(axis=1)
    return bool(by_row.max() > 10 * by_row.min() and by_row.std() > 3 * by_column.std())


def is_unnamed(name: str) -> bool:
    return re.fullmatch(r"column \d+", name) is not None
