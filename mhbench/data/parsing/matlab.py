"""MATLAB files: one matrix, or input and target variables under any names."""

import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pymatreader import read_mat, whosmat
from scipy.sparse import issparse

from mhbench.data import limits
from mhbench.data.dataset import Schema
from mhbench.data.notes import Notes, quoted, some
from mhbench.data.options import FileOptions
from mhbench.data.parsing.raw_table import RawTable, grouped, lies_sideways
from mhbench.errors import UserError, unknown
from mhbench.words import Setting

_TARGET = re.compile(
    r"(.*[_.]|train|test)?(y|t|targets?|outputs?|labels?)(_.*|train|test)?", re.IGNORECASE
)
_PAIRS = ("x", "y"), ("p", "t"), ("in", "out")
"""How the names of an input and its target differ, as in x, y, xt and yt."""
_OBJECTS = {"opaque", "object", "table", "string", "categorical"}

Variables = dict[str, NDArray[Any]]


def read_matlab(
    path: Path, options: FileOptions, mentioned: Sequence[str], like: Schema | None, notes: Notes
) -> RawTable:
    """The wanted variables side by side; else all, or those that other options mention."""
    variables, wanted = _variables(path), options.sheet
    if wanted:
        variables = dict(_chosen(part.strip(), variables) for part in wanted.split(","))
    elif not _is_one_table(variables) and len(set(mentioned) & set(variables)) > 1:
        variables = {name: array for name, array in variables.items() if name in mentioned}
    if not _common_lengths(variables) or not (wanted or _is_one_table(variables)):
        raise UserError.of(
            "reading.not_one_table",
            about="sheet",
            variables=_described(variables),
            settings=_likely_options(variables, path.name),
        )
    rows = _count_samples(variables, options, like)
    notes.add("notes.matlab", variables=_described(variables), rows=rows)
    # A square variable lies like the others, or like the training file's.
    sideways = options.transpose or any(len(array) != rows for array in variables.values())
    turned = (sideways or bool(like and like.sideways)) and "'" not in (wanted or "")
    variables = {
        name: a.T if len(a) != rows or (turned and a.shape[1] == rows) else a
        for name, a in variables.items()
    }
    target = _target(variables)
    if not target and len(variables) > 1 and not wanted and not mentioned:
        raise UserError.of("reading.which_target", about="target", names=quoted(variables))
    variables = dict(sorted(variables.items(), key=lambda item: item[0] == target and not wanted))
    owners = [name for name, array in variables.items() for _ in array.T]
    frame = pd.concat(map(pd.DataFrame, variables.values()), axis=1).infer_objects()
    frame.columns = [name if variables[name].shape[1] == 1 else "" for name in owners]
    table = RawTable.of_frame(frame, notes)
    aliases = grouped(zip(owners, table.columns, strict=True))
    targets = tuple(aliases[owners[-1]]) if len(variables) > 1 else ()
    sideways = sideways or "'" in (wanted or "")
    return replace(
        table, rows=np.arange(rows) + 1, aliases=aliases, targets=targets, sideways=sideways
    )


def _variables(path: Path) -> Variables:
    try:
        listed = whosmat(path)
        _check_size(sum(prod(shape) for _, shape, _ in listed))
        # The reader warns of objects, which are skipped anyway.
        with warnings.catch_warnings(action="ignore"):
            variables = dict(_arrays(read_mat(path), ""))
    except (UserError, MemoryError):
        raise
    except Exception as error:  # Its readers raise errors of nearly any kind for a damaged file.
        raise UserError.of("reading.damaged_mat", error=str(error)) from None
    # Beside a lone matrix, an object that cannot be read may well be the target.
    if len(variables) < 1 + any(kind in _OBJECTS for _, _, kind in listed):
        raise UserError.of("reading.no_matrices")
    return variables


def _check_size(cells: int) -> None:
    limits.check_bytes(8 * cells, 8 * limits.CELLS, "reading.unpacked_too_large")


def _arrays(struct: dict[str, Any], prefix: str) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _arrays(value, f"{prefix}{name}.")
            continue
        if issparse(value):
            _check_size(prod(value.shape))
            value = value.toarray()
        elif isinstance(value, list) and all(isinstance(item, str) for item in value):
            value = np.array(value)
        if _is_data(value) and not name.startswith("_"):
            yield prefix + name, value.reshape(len(value), -1)


def _is_data(value: Any) -> bool:
    """Numbers, or labels. Text whose entries all differ is names."""
    if not isinstance(value, np.ndarray) or value.size < 2 or value.ndim > 2:
        return False
    kind = value.dtype.kind
    return kind in "fiub" or (kind == "U" and len(np.unique(value)) < value.size)


def _chosen(part: str, variables: Variables) -> tuple[str, NDArray[Any]]:
    name = part.rstrip("'")
    if name not in variables:
        raise unknown("options.a_variable", name, variables, about="sheet")
    return name, variables[name].T if part.endswith("'") else variables[name]


def _common_lengths(variables: Variables) -> set[int]:
    return set.intersection(*(set(array.shape) for array in variables.values())) - {1}


def _is_one_table(variables: Variables) -> bool:
    """Training and test variables are two, even if they are equally long or wide."""
    lengths, names = _common_lengths(variables), [name.lower() for name in variables]
    if not lengths or len({"test" in name for name in names}) > 1:
        return False
    matrices = [array.shape for array in variables.values() if min(array.shape) > 1]
    has_twins = len(variables) > 2 and len(set(matrices)) < len(matrices)
    is_stacked = sum(max(shape) > max(lengths) for shape in matrices) > 1
    has_pairs = any(
        sum(n.replace(x, y, 1) in names for n in names if x in n) > 1 for x, y in _PAIRS
    )
    return not (has_twins or is_stacked or has_pairs)


def _likely_options(variables: Variables, file: str) -> list[Setting]:
    """The largest variable and its target, and a second such pair as the test."""
    left = sorted(variables, key=lambda name: ("test" in name.lower(), -variables[name].size))
    pairs: list[list[str]] = []
    while left and len(pairs) < 2:
        x = variables[first := left.pop(0)]
        ys = [n for n in left if {*variables[n].shape} & {*x.shape} - {1}]
        ys = [n for n in ys if max(x.shape) in variables[n].shape or 1 in variables[n].shape]
        ys.sort(key=lambda name: (variables[name].size, name[0].lower() not in "yt"))
        pairs.append([first, *ys[:1]])
        left = [name for name in left if name not in ys[:1]]
    options = Setting("sheet", ",".join(pairs[0]))
    is_test = len(pairs) == 2 and not left and len(pairs[0]) == len(pairs[1])
    return [options, Setting("test", f"{file}#{','.join(pairs[1])}")] if is_test else [options]


def _count_samples(variables: Variables, options: FileOptions, like: Schema | None) -> int:
    lengths = _common_lengths(variables)
    name, array = next(iter(variables.items()))
    height, width = array.shape
    if options.transpose and width in lengths:
        return width
    if like:  # The training file tells how many columns there must be.
        widths, size = set(map(len, like.layouts)), sum(a.size for a in variables.values())
        usual = (width, height) if like.sideways else (height, width)
        for count in usual:
            if all(count in a.shape for a in variables.values()) and size / count in widths:
                return count
    if len(lengths) == 1 or height > width:
        return max(lengths)
    if options.sheet and height >= limits.FEWEST_ROWS:
        return height
    if height < 10 or lies_sideways(array.T):
        return width
    if np.nanmean(array, axis=0).std() > 3 * np.nanmean(array, axis=1).std():
        return height
    raise UserError.of(
        "reading.rows_or_columns", about="transpose", variables=_described(variables), name=name
    )


def _target(variables: Variables) -> str | None:
    """The variable that is named like a target, or else narrower than all the others."""
    narrowest = min(array.shape[1] for array in variables.values())
    narrow = [name for name, array in variables.items() if array.shape[1] == narrowest]
    # Among several vectors, t is as likely to be the time.
    named = [n for n in variables if _TARGET.fullmatch(n) and (n != "t" or len(variables) == 2)]
    found = next((names[0] for names in (named, narrow) if len(names) == 1), None)
    is_named = found in named and found != "t"
    return found if found and (is_named or not _is_ramp(variables[found])) else None


def _is_ramp(array: NDArray[Any]) -> bool:
    """As a workspace keeps from `randperm` or `linspace`."""
    if array.shape[1] > 1 or array.dtype.kind not in "fiu":
        return False
    steps = np.diff(np.sort(array[:, 0].astype(float)))
    return bool(steps[0] and np.allclose(steps, steps[0], atol=0))


def _described(variables: Variables) -> str:
    return some(f"{name} ({a.shape[0]}×{a.shape[1]})" for name, a in variables.items())
