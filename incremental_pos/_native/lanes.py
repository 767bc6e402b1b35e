"""Sixteen single-precision numbers that a kernel computes with at once (SIMD).

LLVM vectorises long loops by itself, but the loops over categories and dimensions are too short for that.
Lanes take `+`, `-`, `*` and `/`, with each other and with plain numbers.
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16
Lanes = Any
_INTEGER = ir.IntType(32)
_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), LANES), ir.VectorType(_INTEGER, LANES)


class _LanesType(types.Type):
    pass


_lanes = _LanesType("Lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _LanesType) -> None:
        super().__init__(manager, kind, _FLOATS)


def padded(count: int) -> int:
    """The least multiple of LANES that holds this many numbers."""
    return -(-count // LANES) * LANES


def _as_lanes(context: Any, builder: Any, kind: types.Type, value: Any) -> Any:
    if kind == _lanes:
        return value
    first = builder.insert_element(
        _FLOATS(None), context.cast(builder, value, kind, types.float32), _INTEGER(0)
    )
    return builder.shuffle_vector(first, first, _INTEGERS(None))


def _define(function: Any, result: types.Type, arity: int, build: Callable[..., Any]) -> Any:
    """Teaches numba a function of lanes. A number in their place stands for sixteen of itself."""

    def infer(*kinds: types.Type) -> types.Type | None:
        return result if _lanes in kinds or arity == 1 else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        typed = zip(signature.args, values, strict=True)
        return build(builder, *(_as_lanes(context, builder, kind, value) for kind, value in typed))

    type_callable(function)(lambda _: (lambda a: infer(a)) if arity == 1 else lambda a, b: infer(a, b))
    for kinds in product((_LanesType, types.Number), repeat=arity):
        if _LanesType in kinds or arity == 1:
            lower_builtin(function, *kinds)(lower)
    return function


def _llvm(builder: Any, name: str, result: ir.Type, *values: Any) -> Any:
    kind = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}"), values)


def _log(builder: Any, x: Any) -> Any:
    bits = builder.bitcast(x, _INTEGERS)
    exponent = builder.sitofp(builder.sub(builder.ashr(bits, _INTEGERS(23)), _INTEGERS(127)), _FLOATS)
    mantissa = builder.bitcast(
        builder.or_(builder.and_(bits, _INTEGERS(0x7FFFFF)), _INTEGERS(0x3F800000)), _FLOATS
    )
    result = _FLOATS(-0.056570851)
    for coefficient in (0.44717955, -1.4699568, 2.8212026, -1.7417939):
        result = _llvm(builder, "fmuladd.v16f32", _FLOATS, result, mantissa, _FLOATS(coefficient))
    return _llvm(builder, "fmuladd.v16f32", _FLOATS, exponent, _FLOATS(0.69314718), result)


def _maximum(builder: Any, x: Any, y: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", x, y), x, y)


def _folded(builder: Any, x: Any, combine: Callable[[Any, Any], Any]) -> Any:
    for distance in (8, 4, 2, 1):
        x = combine(x, builder.shuffle_vector(x, x, _INTEGERS([lane ^ distance for lane in range(LANES)])))
    return builder.extract_element(x, _INTEGER(0))


def _first_equal(builder: Any, x: Any, y: Any) -> Any:
    mask = builder.bitcast(builder.fcmp_ordered("==", x, y), ir.IntType(LANES))
    return builder.zext(builder.cttz(mask, cgutils.false_bit), ir.IntType(64))


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _prefix in ("", "i"):
        _define(getattr(operator, _prefix + _name), _lanes, 2, getattr(ir.IRBuilder, _instruction))

spread = _define(lambda number: ..., _lanes, 1, lambda builder, x: x)
# The natural logarithm, to within 0.0002.
log = _define(lambda x: ..., _lanes, 1, _log)
sqrt = _define(lambda x: ..., _lanes, 1, lambda builder, x: _llvm(builder, "sqrt.v16f32", _FLOATS, x))
minimum = _define(
    lambda x, y: ..., _lanes, 2, lambda builder, x, y: builder.select(builder.fcmp_ordered("<", x, y), x, y)
)
maximum = _define(lambda x, y: ..., _lanes, 2, _maximum)
total = _define(lambda x: ..., types.float32, 1, lambda builder, x: _folded(builder, x, builder.fadd))
highest = _define(
    lambda x: ...,
    types.float32,
    1,
    lambda builder, x: _folded(builder, x, lambda *xs: _maximum(builder, *xs)),
)
# The first lane in which the two are equal, or LANES if there is none.
first_equal = _define(lambda x, y: ..., types.int64, 2, _first_equal)


def _holds_lanes(array: types.Array) -> bool:
    return array.dtype == types.float32 and array.layout == "C"


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind, index = signature.args[:2]
    parts = (
        zip(index, cgutils.unpack_tuple(builder, values[1]), strict=True)
        if kind.ndim > 1
        else [(index, values[1])]
    )
    indices = [context.cast(builder, value, part, types.intp) for part, value in parts]
    array = context.make_array(kind)(context, builder, values[0])
    return builder.bitcast(
        cgutils.get_item_pointer(context, builder, kind, array, indices), _FLOATS.as_pointer()
    )


def _load(typing: Any, array: types.Array, index: types.Type) -> Any:
    """`load(array, (row, at))` is `array[row, at : at + LANES]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4)

    return (_lanes(array, index), generate) if _holds_lanes(array) else None


def _store(typing: Any, array: types.Array, index: types.Type, lanes: types.Type) -> Any:
    """`store(array, (row, at), lanes)` sets `array[row, at : at + LANES]`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return (types.void(array, index, _lanes), generate) if _holds_lanes(array) else None


load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
