"""Explicit SIMD for numba: `Lanes` is a few vector registers of doubles, with arithmetic.

LLVM's own vectoriser keeps to 256 bits and will not hold a matrix tile in registers. These
intrinsics emit portable vector IR, which LLVM lowers to AVX-512, AVX2 or NEON alike.
"""

import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

_features = config.CPU_FEATURES
_features = binding.get_host_cpu_features().flatten() if _features is None else _features
WIDTH = 8 if "+avx512f" in _features else 4 if "+avx" in _features else 2
"""Doubles per register."""
TILE = 3 if WIDTH == 4 else 4
"""The side of a tile of accumulators: AVX2 has 16 registers, and the others 32."""
CELLS = -(-(TILE**2) // WIDTH) * WIDTH
"""The doubles that hold a tile of plain numbers, row after row, in whole registers."""

_DOUBLES = ir.VectorType(ir.DoubleType(), WIDTH)
_BITS = ir.VectorType(ir.IntType(64), WIDTH)
_FUSED = ("contract",)
"""This lets a * b + c become one instruction."""


class Lanes(types.Type):
    def __init__(self, count: int) -> None:
        self.count = count
        super().__init__(f"Lanes({count})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, ir.ArrayType(_DOUBLES, kind.count))


def _registers(builder: Any, value: Any, count: int) -> list[Any]:
    """A value as `count` registers; a number or a single register is repeated."""
    if isinstance(value.type, ir.DoubleType):
        first = builder.insert_element(_DOUBLES(ir.Undefined), value, ir.IntType(32)(0))
        everywhere = ir.VectorType(ir.IntType(32), WIDTH)(None)
        return [builder.shuffle_vector(first, first, everywhere)] * count
    return [builder.extract_value(value, i % value.type.count) for i in range(count)]


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{WIDTH}f64")
    return builder.call(function, values)


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    """An operation on two operands, each of them `Lanes` or a float."""

    @intrinsic
    def operation(typing: Any, a: Any, b: Any) -> Any:
        count = max(getattr(a, "count", 1), getattr(b, "count", 1))

        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            left, right = (_registers(builder, value, count) for value in values)
            results = [emit(builder, x, y) for x, y in zip(left, right, strict=True)]
            return cgutils.pack_array(builder, results)

        return Lanes(count)(a, b), generate

    return operation


def _define(symbols: tuple[Any, ...], instruction: str) -> None:
    operation = _lanewise(lambda builder, x, y: getattr(builder, instruction)(x, y, flags=_FUSED))

    def choose(a: Any, b: Any) -> Any:
        if isinstance(a, Lanes) or isinstance(b, Lanes):
            return lambda a, b: operation(a, b)
        return None

    choose.__annotations__ = {}  # numba wants the same signature as the lambda's.
    for symbol in symbols:
        overload(symbol, jit_options={"forceinline": True})(choose)


_define((operator.add, operator.iadd), "fadd")
_define((operator.sub, operator.isub), "fsub")
_define((operator.mul,), "fmul")
_define((operator.truediv,), "fdiv")

maximum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered(">", x, y), x, y))
minimum = _lanewise(lambda b, x, y: b.select(b.fcmp_ordered("<", x, y), x, y))
at_least = _lanewise(lambda b, x, y: b.uitofp(b.fcmp_ordered(">=", x, y), _DOUBLES))
over_root = _lanewise(lambda b, x, y: b.fdiv(x, _call(b, "sqrt", _DOUBLES, y)))
"""x / √y."""


def _shifted(bits: int) -> Any:
    def emit(builder: Any, x: Any, k: Any) -> Any:
        moved = builder.shl(builder.bitcast(k, _BITS), _BITS([bits] * WIDTH))
        return builder.bitcast(builder.add(builder.bitcast(x, _BITS), moved), _DOUBLES)

    return _lanewise(emit)


ROUNDER = 1.5 * 2**52
"""Adding this rounds a double to a whole number k, and leaves k in the lowest bits."""
times_power_of_two = _shifted(52)
"""x · 2ᵏ, given k + ROUNDER."""
times_power_of_minus_one = _shifted(63)
"""x · (−1)ᵏ, given k + ROUNDER."""


def _pointers(
    context: Any, builder: Any, signature: Any, values: Any, item: Any, shape: tuple[int, int]
) -> list[Any]:
    """To a grid of numbers or registers, row after row, whose corner is `array[row, column]`."""
    kind, (array, row, column) = signature.args[0], values[:3]
    array = context.make_array(kind)(context, builder, array)
    pointers = []
    for i in range(shape[0]):
        place = [builder.add(row, row.type(i)), column]
        first = cgutils.get_item_pointer(context, builder, kind, array, place)
        first = builder.bitcast(first, item.as_pointer())
        pointers += [builder.gep(first, [row.type(j)]) for j in range(shape[1])]
    return pointers


def _loader(down: int, along: int, item: Any = _DOUBLES) -> Any:
    @intrinsic
    def load(typing: Any, array: Any, row: Any, column: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            pointers = _pointers(context, builder, signature, values, item, (down, along))
            found = [builder.load(pointer, align=8) for pointer in pointers]
            filled = [v if item == _DOUBLES else _registers(builder, v, 1)[0] for v in found]
            return cgutils.pack_array(builder, filled)

        return Lanes(down * along)(array, types.intp, types.intp), generate

    return load


load = _loader(1, 1)
"""`array[row, column : column + WIDTH]`, unchecked like every access here."""
load_rows = _loader(TILE, 1)
"""`array[row : row + TILE, column : column + WIDTH]`."""
load_along = _loader(1, TILE)
"""`array[row, column : column + TILE * WIDTH]`."""
load_cells = _loader(1, CELLS // WIDTH)
"""`array[row, column : column + CELLS]`."""
spread_rows = _loader(TILE, 1, ir.DoubleType())
"""`array[row : row + TILE, column]`, each number filling a register."""
spread_cells = _loader(1, TILE**2, ir.DoubleType())
"""`array[row, column : column + TILE**2]`, each number filling a register."""


def _storer(along: int) -> Any:
    @intrinsic
    def store(typing: Any, array: Any, row: Any, column: Any, lanes: Lanes) -> Any:
        def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
            shape = lanes.count // along, along
            pointers = _pointers(context, builder, signature, values, _DOUBLES, shape)
            registers = _registers(builder, values[3], lanes.count)
            for pointer, register in zip(pointers, registers, strict=True):
                builder.store(register, pointer, align=8)

        return types.void(array, types.intp, types.intp, lanes), generate

    return store


store = _storer(1)
"""The inverse of `load` and of `load_rows`."""
store_cells = _storer(CELLS // WIDTH)
"""The inverse of `load_cells`."""
store_tile = _storer(TILE)
"""An `outer` tile into `array[row : row + TILE, column : column + TILE * WIDTH]`."""


@intrinsic
def outer(typing: Any, a: Lanes, b: Lanes) -> Any:
    """Each register of `a` times each of `b`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        left, right = (
            _registers(builder, values[0], a.count),
            _registers(builder, values[1], b.count),
        )
        products = [builder.fmul(x, y, flags=_FUSED) for x in left for y in right]
        return cgutils.pack_array(builder, products)

    return Lanes(a.count * b.count)(a, b), generate


def _shuffled(builder: Any, a: Any, b: Any, places: Sequence[int]) -> Any:
    return builder.shuffle_vector(a, b, ir.VectorType(ir.IntType(32), len(places))(list(places)))


@intrinsic
def sums_of(typing: Any, tile: Lanes) -> Any:
    """The sum of each register of an `outer` tile, as `CELLS`, by halving pairs of them."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        registers = _registers(builder, values[0], tile.count)
        registers += [_DOUBLES(None)] * (CELLS - tile.count)
        for gap in (gap for gap in (1, 2, 4) if gap < WIDTH):
            low = [WIDTH + i - gap if i & gap else i for i in range(WIDTH)]
            high = [place + gap for place in low]
            registers = [
                builder.fadd(_shuffled(builder, a, b, low), _shuffled(builder, a, b, high))
                for a, b in zip(registers[::2], registers[1::2], strict=True)
            ]
        return cgutils.pack_array(builder, registers)

    return Lanes(CELLS // WIDTH)(tile), generate
