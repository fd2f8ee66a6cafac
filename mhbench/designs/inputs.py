"""The inputs that a design sets, and the values that each may take."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from mhbench.arrays import Floats
from mhbench.designs.formulas import plain, spellings
from mhbench.designs.kept import Kept
from mhbench.designs.options import DesignSearch
from mhbench.errors import UserError, unknown
from mhbench.options import as_list
from mhbench.words.numbers import exact

MOST_FREE = 100


@dataclass(frozen=True)
class Input:
    """A text input's value is a place among its `levels`, of which the allowed ones come first."""

    name: str
    low: float
    high: float
    seen: tuple[float, float]
    """Its range in the samples."""
    is_whole: bool
    levels: tuple[str, ...] = ()
    trace: float = 0
    """Of an amount that may be 0, less than this is none: no sample has nearly so little."""

    @property
    def is_free(self) -> bool:
        return self.low < self.high

    @property
    def allowed(self) -> tuple[str, ...]:
        return self.levels[: int(self.high) + 1] if self.levels else ()

    def shown(self, values: Floats) -> Any:
        """As they stand in a table."""
        if self.levels:
            return np.array(self.levels, object)[values.astype(int)]
        return values.astype(np.int64) if self.is_whole else values


def seen_by(models: Sequence[Kept]) -> dict[str, Input]:
    """The inputs of all models, each within what every model that reads it has seen."""
    found: dict[str, Input] = {}
    for each in (own for kept in models for own in _as_seen(kept)):
        found[each.name] = _shared(found.get(each.name, each), each)
    return found


def inputs_of(models: Sequence[Kept], options: DesignSearch) -> list[Input]:
    """The same, with the values and ranges that were given."""
    found = seen_by(models)
    fixed, ranges = named(options.fix, found, "fix"), named(options.range, found, "range")
    if both := [name for name in fixed if name in ranges]:
        raise UserError.of("designing.given_twice", about="fix", name=both[0])
    for name, value in fixed.items():
        found[name] = _limited(found[name], [value, value], options.region, is_fixed=True)
    for name, value in ranges.items():
        is_text = isinstance(value, str) and value not in found[name].levels
        ends = re.split("[,~、]", plain(value)) if is_text else list(as_list(value))
        found[name] = _limited(found[name], ends, options.region, is_fixed=False)
    if not 0 < (free := sum(each.is_free for each in found.values())) <= MOST_FREE:
        raise UserError.of("designing.free_inputs", about="fix", count=free, most=MOST_FREE)
    return list(found.values())


def named(given: Mapping[str, Any], names: Any, setting: str) -> dict[str, Any]:
    """The same values by these names, however those were typed."""
    known, found = spellings(names), {}
    for typed, value in given.items():
        if not (name := known.get(plain(typed))):
            raise unknown(f"designing.name_for_{setting}", typed, names, about=setting)
        if name in found:
            raise UserError.of("designing.given_twice", about=setting, name=name)
        found[name] = value
    return found


def number(value: Any, name: str, setting: str) -> float:
    try:
        if np.isfinite(found := float(plain(str(value)))):
            return found
    except ValueError:
        pass
    raise UserError.of("designing.no_number", about=setting, name=name, value=str(value))


def _as_seen(kept: Kept) -> Iterator[Input]:
    for column, values in zip(kept.schema.columns, kept.samples.x.T, strict=True):
        known = np.unique(values[~np.isnan(values)]) if np.isfinite(values).any() else np.zeros(1)
        levels = tuple(column.levels[int(k)] for k in known if 0 <= k < len(column.levels))
        ends = (0.0, len(levels) - 1.0) if levels else (float(known[0]), float(known[-1]))
        is_whole = not (known % 1).any() and np.abs(known).max() < 2**53
        trace = min(known[1] / 2, known[-1] / 100) if len(known) > 1 and not known[0] else 0
        yield Input(column.name, *ends, ends, bool(is_whole), levels, float(trace))


def _shared(first: Input, second: Input) -> Input:
    if first.levels or second.levels:
        both = [level for level in first.allowed if level in second.levels]
        found = _only(replace(first, levels=first.levels + second.levels), both)
    else:
        ends = max(first.low, second.low), min(first.high, second.high)
        is_whole, trace = first.is_whole and second.is_whole, min(first.trace, second.trace)
        found = Input(first.name, *ends, ends, is_whole, trace=trace)
    if found.low > found.high:
        raise UserError.of("designing.nothing_shared", name=first.name)
    return found


def _only(text: Input, allowed: Sequence[str]) -> Input:
    levels = tuple(dict.fromkeys([*allowed, *text.levels]))
    return replace(text, low=0, high=len(set(allowed)) - 1, levels=levels)


def _limited(seen: Input, ends: list[Any], region: str, is_fixed: bool) -> Input:
    name, setting = seen.name, "fix" if is_fixed else "range"
    if seen.levels:
        known = {plain(level).casefold(): level for level in seen.allowed}
        levels = [e if e in seen.allowed else known.get(plain(str(e)).casefold()) for e in ends]
        if None in levels or not levels:
            wrong = str(ends[levels.index(None)]) if levels else ""
            raise unknown("designing.a_value", wrong, seen.allowed, about=setting)
        return _only(seen, list(map(str, levels)))
    if len(ends) != 2:
        raise UserError.of("designing.needs_two_ends", about=setting, name=name)
    low, high = (
        usual
        if not is_fixed and (end is None or not str(end).strip())
        else number(end, name, setting)
        for end, usual in zip(ends, seen.seen, strict=True)
    )
    if region == "data" and (max(low, high) < seen.low or min(low, high) > seen.high):
        values = {"name": name, "low": exact(seen.low), "high": exact(seen.high)}
        raise UserError.of("designing.outside_samples", about=setting, **values)
    if region == "data":
        low, high = max(low, seen.low), min(high, seen.high)
    if is_fixed:
        return replace(seen, low=low, high=high, is_whole=seen.is_whole and not low % 1)
    if seen.is_whole:
        low, high = float(np.ceil(low)), float(np.floor(high))
    if low > high:
        raise UserError.of("designing.empty_range", about=setting, name=name)
    return replace(seen, low=low, high=high)
