"""A user's own function, of one point or of an `(n, dim)` array."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from math import isfinite
from numbers import Real
from typing import Any

import numpy as np

from mhbench import usercode
from mhbench.arrays import Floats
from mhbench.errors import UserError
from mhbench.functions.function import Formula, Function, dimension, multiples
from mhbench.seeds import seeded_globals
from mhbench.words import Message


def function(given: str | Formula, bounds: tuple[Any, ...], dim: int | None) -> Function:
    """A function, or FILE.py:name. It may have `bounds`, `optimum`, `constraints` and `steps`."""
    spec = given if isinstance(given, str) else usercode.name_of(given)
    own = usercode.load(given) if isinstance(given, str) else usercode.sendable(given, spec)
    lower, upper = _box(spec, bounds or getattr(own, "bounds", ()), dim, is_setting=bool(bounds))
    found = design(spec, own, own, lower, upper)
    formula = _of_rows(spec, own, found)
    optimum = getattr(own, "optimum", None)
    if optimum is not None and not (isinstance(optimum, Real) and isfinite(optimum)):
        raise UserError.of("searching.optimum_is_one", function=spec)
    is_plane = len(lower) == 2 and (lower < upper).all() and not found.is_design
    return replace(
        found,
        formula=formula,
        optimum=None if optimum is None else float(optimum),
        plane=formula if is_plane else None,
        probed=_probed(formula, _trials(found)) + found.probed,
    )


def design(spec: str, own: Any, formula: Formula, lower: Floats, upper: Floats) -> Function:
    """The formula, with the `constraints` and `steps` that the user's function has."""
    steps = _steps(spec, getattr(own, "steps", None), lower, upper)
    found = Function(spec.rpartition(":")[2], formula, lower, upper, steps=steps, is_own=True)
    constraints = _constraints(spec, getattr(own, "constraints", None), _trials(found))
    probed = _probed(constraints, _trials(found)) if constraints else ()
    return replace(found, constraints=constraints, probed=probed)


def _trials(function: Function) -> Floats:
    # With as many points as coordinates, a value per column would pass for a value per row.
    shape = 4 if function.dim == 3 else 3, function.dim
    return function.snapped(np.random.default_rng(0).uniform(function.lower, function.upper, shape))


def _probed(formula: Formula, points: Floats) -> tuple[str, ...]:
    """Nothing if the values do not repeat, or else no study of it could be resumed."""

    def values() -> tuple[str, ...]:
        with seeded_globals(0), np.errstate(all="ignore"):
            return tuple(f"{value:.9g}" for value in np.ravel(formula(points.copy())))

    first = values()
    return first if first == values() else ()


def _box(spec: str, bounds: Any, dim: int | None, is_setting: bool) -> tuple[Floats, Floats]:
    advice = Message("searching.give_bounds")
    try:
        ends = [np.array(end, dtype=float) for end in _ends(spec, bounds, is_setting)]
        lower, upper = np.broadcast_arrays(*ends)
    except UserError:
        raise
    except (TypeError, ValueError):
        raise UserError.of(
            "searching.needs_box", about="bounds", function=spec, advice=advice
        ) from None
    if lower.ndim > 1 or not np.all(np.isfinite(upper - lower) & (lower <= upper)):
        raise UserError.of("searching.crossed_bounds", about="bounds", function=spec, advice=advice)
    if (lower == upper).all():
        raise UserError.of("searching.empty_box", about="bounds", function=spec, advice=advice)
    size = len(lower) if lower.ndim else dimension(dim)
    return np.full(size, lower), np.full(size, upper)


def _ends(spec: str, bounds: Any, is_setting: bool) -> Any:
    """The lower ends and the upper ends, also from SciPy's pair for each variable."""
    named = bounds[0] if isinstance(bounds, tuple) and bounds else bounds
    if isinstance(named, dict):
        return named.get("lower"), named.get("upper")
    if hasattr(bounds, "lb"):
        return bounds.lb, bounds.ub
    if not all(np.shape(each) == (2,) for each in bounds):
        return bounds
    given = np.array(bounds, dtype=float)
    if len(given) != 2:
        return given.T
    readings = [r for r in (given, given.T) if (r[0] <= r[1]).all() and (r[0] < r[1]).any()]
    if len(readings) < 2 or np.array_equal(given, given.T):
        return readings[0] if readings else given
    # Pairs are usually tuples, and two variables' ranges usually overlap; here both must agree.
    # A setting is kept in study.toml, which has only lists, and those are always the two ends.
    are_pairs = isinstance(bounds[0], tuple)
    lower, upper = given.T if are_pairs else given
    is_clear = not are_pairs if is_setting else lower.max() < upper.min()
    if is_clear:
        return lower, upper
    first, second = (
        Message("searching.ends", lower=str(low.tolist()), upper=str(high.tolist()))
        for low, high in readings
    )
    raise UserError.of(
        "searching.two_readings", about="bounds", function=spec, first=first, second=second
    )


def _steps(spec: str, given: Any, lower: Floats, upper: Floats) -> Floats | None:
    if given is None:
        return None
    try:
        steps = np.broadcast_to(np.array(given, dtype=float), lower.shape).copy()
    except (TypeError, ValueError):
        steps = np.array(np.nan)
    if not np.all((steps >= 0) & np.isfinite(steps)):
        raise UserError.of("searching.wrong_steps", function=spec, count=len(lower))
    least, most = multiples(lower, upper, np.where(steps, steps, 1))
    if len(empty := np.flatnonzero((least > most) & (steps > 0))):
        raise UserError.of("searching.no_step_within", number=empty[0] + 1, function=spec)
    return steps


def _constraints(spec: str, given: Any, points: Floats) -> Formula | None:
    """One function or several, each giving one number or several."""
    if given is None:
        return None
    limits = given if isinstance(given, list | tuple) else [given]
    return partial(_stacked, [_limit(spec, each, points) for each in limits]) if limits else None


def _limit(spec: str, own: Any, points: Floats) -> Formula:
    """It gets a point at a time: from an array, rows and columns could not be told apart."""
    causes = []
    for shape in (-1,), (1, -1):
        limit = partial(_each, own, shape)
        try:
            with np.errstate(all="ignore"):
                values = limit(points.copy())
        except Exception as error:
            causes.append(usercode.describe(error))
        else:
            if values.dtype.kind in "fiu" and values.size:
                return limit
            causes.append(Message("searching.gave_no_numbers"))
    raise UserError.of("searching.wrong_constraints", function=spec, cause=causes[0])


def _each(own: Callable[[Floats], Any], shape: tuple[int, ...], x: Floats) -> Floats:
    return np.array([own(point.reshape(shape)) for point in x]).reshape(len(x), -1)


def _stacked(limits: list[Formula], x: Floats) -> Floats:
    return np.hstack([limit(x) for limit in limits]).astype(float)


def _of_rows(spec: str, own: Any, function: Function) -> Formula:
    """Point by point is right whenever it works; all at once is used if it agrees, or must be."""
    one_by_one, may_be_undefined = partial(_one_by_one, own), bool(function.constraints)

    def both(points: Floats) -> list[Floats | Message]:
        return [_tried(form, points, may_be_undefined) for form in (one_by_one, own)]

    each, together = both(_trials(function))
    if not isinstance(each, Message):
        return own if _agree(each, together) and _agree(*both(_all_over(function))) else one_by_one
    if not isinstance(together, Message):
        return own
    raise UserError.of(
        "searching.wrong_values", function=spec, dim=function.dim, one=each, many=together
    )


def _all_over(function: Function) -> Floats:
    """Points from the centre to the corners, since a branch may be taken only in some of them."""
    rng, lower, upper = np.random.default_rng(0), function.lower, function.upper
    shares = 0.5 + np.geomspace(1e-3, 10, 101)[:, None] * rng.uniform(-1, 1, (101, function.dim))
    return function.snapped(np.vstack([lower + shares.clip(0, 1) * (upper - lower), lower, upper]))


def _agree(each: Floats | Message, together: Floats | Message) -> bool:
    if isinstance(each, Message) or isinstance(together, Message):
        return False
    return np.allclose(each, together, rtol=1e-9, atol=0, equal_nan=True)


def _one_by_one(own: Callable[[Floats], Any], x: Floats) -> Floats:
    return np.array([own(point) for point in x], dtype=float).reshape(len(x), -1).squeeze(1)


def _tried(formula: Formula, points: Floats, may_be_undefined: bool) -> Floats | Message:
    """The points' values, or what went wrong."""
    try:
        with np.errstate(all="ignore"):
            values = np.array(formula(points.copy()), dtype=float).reshape(-1)
    except Exception as error:
        return usercode.describe(error)
    if len(values) != len(points):
        return Message("searching.other_count", count=len(values), points=len(points))
    if np.isnan(values).all() and not may_be_undefined:
        return Message("searching.only_nan")
    return values
