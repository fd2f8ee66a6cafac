"""Which columns are targets, and which are inputs."""

import re
from string import digits

import numpy as np
import pandas as pd

from mhbench.arrays import Floats
from mhbench.data.dataset import Column
from mhbench.data.limits import FEWEST_ROWS, LEVELS
from mhbench.data.notes import quoted
from mhbench.data.options import DataOptions
from mhbench.data.parsing.cells import Cells
from mhbench.data.parsing.raw_table import RawTable, is_unnamed, lies_sideways
from mhbench.data.parsing.spelling import BLANK, DATE, NUMBER, TEXT, fold, is_identifier
from mhbench.data.reading import dates, suspects, timing
from mhbench.data.reading.variables import Reader
from mhbench.errors import UserError

MOST_LEVELS = 1000

_REMARKS = re.compile(
    r"((remark|note|comment|ref(erence)?|datasource)s?\.?|备注|说明|注|(参考)?文献|数据来源)(:.*)?"
)
_CITATION = re.compile(r"\[\d+\]|\bet al\b|\((19|20)\d\d[a-z]?\)|^ref\b|文献", re.IGNORECASE)
_COUNT = re.compile(
    r"[ijkn]|nr|(row|line|record|obs|observation|case|point|item|trial|run|seq|sequence|order)?"
    r"(num|number|count|counter)?\.?|[计次行]数|行号|顺序"
)
_CLASSES = re.compile(
    r"((.*[ _.-])?(?i:class(es)?|labels?|categor(y|ies)|type|species)|.*[a-z](Class|Label|Type))"
    r"([ _.-]?(?i:id|no\.?|code|index|label))?( ?[(（].*)?|.*(类别?|类型|标签)(编?号)?( ?[(（].*)?"
)


def choose_targets(reader: Reader, options: DataOptions) -> list[str]:
    """The named targets, or else the last real column."""
    table = reader.table
    if named := table.select(options.target) or list(table.targets):
        return named
    taken = {*table.select(options.drop), *table.select(() if options.lags else options.inputs)}
    passed: list[str] = []
    for name in reversed([name for name in table.columns if name not in taken]):
        cells = table.columns[name]
        kind, share = reader.kind(name), np.mean(cells.kinds != BLANK)
        is_remark = _REMARKS.fullmatch(fold(name)) and (kind == "text" or share < 0.5)
        is_remark = is_remark or (kind == "text" and _are_citations(cells))
        if not share and not is_remark:
            raise UserError.of("reading.last_is_empty", about="target", name=name)
        is_id = is_identifier(name) and cells.count_distinct() > 0.9 * len(table)
        is_id = is_id and not cells.has_fractions()
        is_clock = timing.is_numeric_clock(reader, name) and timing.is_even(cells.rough_numbers())
        is_time = kind == "date" or is_clock
        if not (is_time or is_remark or is_id) and share >= (0.5 if kind == "text" else 0.1):
            _check_default_target(table, name, options)
            if passed:
                reader.notes.add(
                    "notes.target_not_last", warning=True, name=name, passed=quoted(passed)
                )
            return [name]
        passed.append(name)
    raise UserError.of("reading.nothing_to_predict", about="target")


def _are_citations(cells: Cells) -> bool:
    """The name Source leaves it open: the source of a water sample may well be its class."""
    words = cells.distinct(TEXT)
    return 2 * sum(bool(_CITATION.search(word)) for word in words) > len(words)


def _check_default_target(table: RawTable, name: str, options: DataOptions) -> None:
    names = list(table.columns)
    number = names.index(name) + 1
    if is_unnamed(name) and 2 * sum(map(is_unnamed, names)) < len(names):
        raise UserError.of("reading.unnamed_last", about="target", number=number)
    numbers = table.columns[name].rough_numbers()
    # A named quantity may well rise by one, as the concentrations of a calibration do.
    may_count = _COUNT.fullmatch(fold(name)) or (is_unnamed(name) and numbers[0] in (0, 1))
    counts = len(table) >= FEWEST_ROWS and np.mean(np.diff(numbers) == 1) > 0.9
    if may_count and counts and number > 1:
        raise UserError.of("reading.last_counts", about="target", name=name, number=number)
    months = {dates.part_number(other) for other in names if not other.isdecimal()}
    if options.lags and months >= {*range(1, 13)}:
        raise UserError.of("reading.month_columns", about="target", name=name)


def read_targets(
    reader: Reader, names: list[str], options: DataOptions
) -> tuple[Floats, tuple[str, ...]]:
    """The targets, NaN where missing, and the classes if it is a classification."""
    for name in names:
        if np.mean(reader.table.columns[name].kinds == DATE) > 0.5:
            raise UserError.of("reading.target_is_dates", about="target", name=name)
    labelled = [name for name in names if _holds_labels(reader, name, options)]
    if not (labelled or options.kind or options.lags or len(names) > 1):
        labelled = [name for name in names if _are_numbered_classes(reader, name)]
    if not labelled:
        return np.column_stack([reader.numbers(name) for name in names]), ()
    if len(names) > 1:
        raise UserError.of("reading.classes_among_targets", about="target", name=labelled[0])
    codes, classes = reader.labels(names[0], options.case == "ignore")
    known = np.count_nonzero(~np.isnan(codes))
    if len(classes) > min(MOST_LEVELS if options.kind else LEVELS, max(known / 2, 2)):
        raise UserError.of(
            "reading.too_many_classes",
            about="target",
            name=names[0],
            count=len(classes),
            rows=known,
            classes=quoted(classes[:3]),
        )
    return codes[:, None], classes


def _holds_labels(reader: Reader, name: str, options: DataOptions) -> bool:
    if options.kind:
        return options.kind == "classification"
    cells = reader.table.columns[name]
    # Grades such as 1级 and 2级 look like numbers with a unit.
    graded = (cells.kinds != NUMBER).all() and 0 < len(cells.distinct(TEXT)) <= 10
    return reader.kind(name) == "text" or (graded and not options.lags)


def _are_numbered_classes(reader: Reader, name: str) -> bool:
    """Few whole numbers are classes if the name says so; otherwise the user is told how."""
    numbers = reader.table.columns[name].rough_numbers()
    if (numbers[:100] % 1 > 0).any():
        return False
    values, counts = np.unique(numbers[~np.isnan(numbers)], return_counts=True)
    if (values % 1).any() or not 1 < len(values) <= min(LEVELS, counts.sum() / 3):
        return False
    is_few = len(values) <= suspects.FEW_VALUES
    if _CLASSES.fullmatch(name) and (is_few or counts.min() >= 3):
        reader.notes.add("notes.numbered_classes", name=name)
        return True
    if is_few:
        reader.notes.add("notes.maybe_classes", name=name, count=len(values))
    return False


def constant_targets(y: Floats, names: list[str], classes: tuple[str, ...]) -> dict[str, float]:
    """Those that have one value, as night hours do. It is an error if nothing can be learnt."""
    if len(y) < FEWEST_ROWS:
        raise UserError.of(
            "reading.too_few_rows",
            about="target",
            count=len(y),
            names=quoted(names),
            fewest=FEWEST_ROWS,
        )
    found = {name: float(own[0]) for name, own in zip(names, y.T, strict=True) if not np.ptp(own)}
    if len(found) == len(names):
        value = classes[int(y[0, 0])] if classes else f"{y[0, 0]:g}"
        raise UserError.of("reading.constant_target", about="target", name=names[0], value=value)
    return found


def read_inputs(
    reader: Reader,
    names: list[str],
    targets: dict[str, Floats],
    classes: bool,
    options: DataOptions,
) -> dict[Column, Floats]:
    """The usable columns among these. Those that the user chose need only be readable."""
    inputs, chosen, ignore_case = {}, bool(options.inputs), options.case == "ignore"
    left_out: dict[str, list[str]] = {}
    for name in names:
        kind = reader.kind(name)
        if kind == "date":
            left_out.setdefault("dates", []).append(name)
            continue
        is_text = kind == "text"
        values, levels = reader.labels(name, ignore_case) if is_text else (reader.numbers(name), ())
        reason = _why_unusable(name, values, levels)
        if chosen and reason not in ("empty", "constant") and len(levels) <= MOST_LEVELS:
            reason = None
        if reason:
            left_out.setdefault(reason, []).append(name)
            continue
        # In a series, only a copy's past is an input.
        rivals = {} if options.lags or (levels and not classes) else targets
        if copied := [t for t, y in rivals.items() if suspects.is_copy(values, y, classes)]:
            # To list MATLAB's variables, as in --sheet P,T, is to choose the inputs too.
            stays = chosen or ("," in (options.sheet or "") and not reader.table.details)
            key = "notes.copy" if stays else "notes.left_out_copy"
            reader.notes.add(key, warning=stays, name=name, target=copied[0])
            if not stays:
                continue
        inputs[Column(name, levels)] = values
        if levels:
            reader.notes.add("notes.levels", name=name, count=len(levels), levels=quoted(levels))
    for reason, columns in left_out.items():
        reader.notes.add(f"notes.left_out_{reason}", names=quoted(columns))
    holes = {c.name: nan for c, values in inputs.items() if (nan := np.isnan(values)).any()}
    rows = np.flatnonzero(np.any([*holes.values()], axis=0))
    reader.notes.about_rows("notes.filled", reader.table.rows[rows], names=quoted(holes))
    return inputs


def choose_known(
    reader: Reader,
    inputs: dict[Column, Floats],
    targets: dict[str, Floats],
    clock: Floats,
    options: DataOptions,
) -> list[str]:
    """The drivers that are given at the forecast's own step. None may give the target away."""
    names, columns = reader.table.select(options.known), {each.name: each for each in inputs}
    for name in names:
        if name in targets or name not in columns:
            key = "reading.known_is_target" if name in targets else "reading.known_is_no_input"
            raise UserError.of(key, about="known", name=name)
        values = inputs[columns[name]]
        for target, y in targets.items():
            is_classes = bool(columns[target].levels)
            is_derived = not is_classes and (
                suspects.is_change(values, y, clock) or suspects.is_total(values, y, clock)
            )
            if is_derived or suspects.is_copy(values, y, is_classes):
                raise UserError.of(
                    "reading.known_is_answer", about="known", name=name, target=target
                )
    if names:
        reader.notes.add("notes.known", warning=True, names=quoted(names))
    return list(names)


def _why_unusable(name: str, values: Floats, levels: tuple[str, ...]) -> str | None:
    """Why a column makes no input."""
    missing = np.isnan(values)
    known = values[~missing] if missing.any() else values
    if not len(known):
        return "empty"
    if 2 * len(known) < len(values):
        return "sparse"
    if (known == known[0]).all():
        return "constant"
    if levels:
        most = 10 if is_identifier(name) else LEVELS
        return "text" if len(levels) > min(most, len(known) / 2) else None
    return "counter" if _is_counter(name, known) else None


def _is_counter(name: str, values: Floats) -> bool:
    if (values[:100] % 1).any() or len(values) < FEWEST_ROWS:
        return False
    steps, distinct = np.diff(values), len(pd.unique(values))
    if is_identifier(name) and 2 * distinct > len(values):
        return True
    lowest = values.min()
    # Temperatures of 20, 21, 22 are measured: a counter starts near 0, at 101 or far higher.
    if not (is_unnamed(name) or 0 <= lowest < 10 or lowest % 100 == 1 or lowest >= 1000):
        return False
    # Numbering may start again for a second batch; hours and months do so far more often.
    restarts = np.count_nonzero(steps <= 0)
    batches = restarts <= 2 and values[0] in (0, 1) and distinct > 31
    counting = np.mean(steps == 1) > 0.5 and (batches or not restarts)
    return bool(counting or distinct == len(values) == np.ptp(values) + 1)


def check_orientation(table: RawTable, inputs: dict[Column, Floats], y: Floats) -> None:
    """Refuse a wide table whose default target looks like one more sample."""
    numeric = [values for column, values in inputs.items() if not column.levels]
    if len(numeric) < 2 * len(y):
        return
    by_column, by_row = np.nanmean(numeric, axis=1), np.nan_to_num(numeric).mean(axis=0)
    first, *_, last_but_one, last = table.columns
    is_numbered = last.rstrip(digits) == last_but_one.rstrip(digits)
    is_labelled = is_unnamed(first) and (table.columns[first].kinds == TEXT).all()
    is_alike = abs(y.mean() - by_column.mean()) < 3 * by_column.std() < 9 * by_row.std()
    if lies_sideways(numeric) or (table.details and (is_numbered or is_labelled) and is_alike):
        raise UserError.of("reading.maybe_sideways", about="transpose", last=len(table.columns))
