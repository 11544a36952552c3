"""A value that holds one float32 for each row of a tile, for use in compiled code.

LLVM splits it over the processor's vector registers, so a running sum never touches memory.
Each function reads as its scalar namesake would, and takes a plain number in place of a value.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

LANES = 64  # eight AVX2 registers: enough independent sums to keep both multipliers busy
FOLDED = 16  # the width of a partial sum over rows


def _vector(width: int) -> Any:
    return ir.VectorType(ir.FloatType(), width)


Lanes = Any  # such a value, in annotations


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_lanes = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _vector(LANES)))


def _pick(builder: Any, value: Any, lanes: list[int]) -> Any:
    mask = ir.Constant(ir.VectorType(ir.IntType(32), len(lanes)), lanes)
    return builder.shuffle_vector(value, value, mask)


def _spread(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    if kind == _lanes:
        return value
    number = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_vector(1)(ir.Undefined), number, ir.IntType(32)(0))
    return _pick(builder, first, [0] * LANES)


def _pointer(context: Any, builder: Any, signature: Any, arguments: Any, width: int) -> Any:
    """To the `width` numbers at a slot of a contiguous float32 array. Bounds are not checked."""
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    slot = context.cast(builder, arguments[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(data, _vector(width).as_pointer()), [slot])


def _built_in(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        lanes = values[0].type
        kind, full = ir.FunctionType(lanes, [lanes] * len(values)), f"llvm.{name}.v{lanes.count}f32"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full), values)

    return emit


_multiply_add = _built_in("fmuladd")
_WHOLES = ir.VectorType(ir.IntType(32), LANES)
_BIAS, _MANTISSA_BITS = (ir.Constant(_WHOLES, [number] * LANES) for number in (127, 23))


def _power_of_two(builder: Any, whole: Any) -> Any:
    biased = builder.add(builder.fptosi(whole, _WHOLES), _BIAS)
    return builder.bitcast(builder.shl(biased, _MANTISSA_BITS), whole.type)


def _binary_exponent(builder: Any, positive: Any) -> Any:
    biased = builder.lshr(builder.bitcast(positive, _WHOLES), _MANTISSA_BITS)
    return builder.sitofp(builder.sub(biased, _BIAS), positive.type)


def _if_positive(builder: Any, test: Any, then: Any, otherwise: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, test.type(None)), then, otherwise)


def _lanewise(emit: Callable[..., Any]) -> Callable[..., Any]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(signature.args, arguments, strict=True)
        return emit(builder, *(_spread(context, builder, *pair) for pair in pairs))

    return generate


def _unary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a: (_lanes(a), _lanewise(emit)))


def _binary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a, b: (_lanes(a, b), _lanewise(emit)))


def _ternary(emit: Callable[..., Any]) -> Any:
    return intrinsic(lambda _, a, b, c: (_lanes(a, b, c), _lanewise(emit)))


spread = _unary(lambda _, a: a)
absolute = _unary(_built_in("fabs"))
rounded = _unary(_built_in("rint"))
power_of_two = _unary(_power_of_two)
binary_exponent = _unary(_binary_exponent)
multiply_add = _ternary(_multiply_add)
if_positive = _ternary(_if_positive)
add = _binary(ir.IRBuilder.fadd)
subtract = _binary(ir.IRBuilder.fsub)
multiply = _binary(ir.IRBuilder.fmul)
divide = _binary(ir.IRBuilder.fdiv)
at_most = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", b, a), b, a))
at_least = _binary(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", b, a), b, a))


def _load(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return builder.load(_pointer(context, builder, signature, arguments, LANES), align=4)


def _store(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    value = _spread(context, builder, signature.args[2], arguments[2])
    builder.store(value, _pointer(context, builder, signature, arguments, LANES), align=4)


def _add_products(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    pointer = _pointer(context, builder, signature, arguments, FOLDED)
    total = builder.load(pointer, align=4)
    for first in range(0, LANES, FOLDED):
        part = list(range(first, first + FOLDED))
        a, b = (_pick(builder, value, part) for value in arguments[2:])
        total = _multiply_add(builder, a, b, total)
    builder.store(total, pointer, align=4)


def _sum(builder: Any, total: Any) -> Any:
    while (half := total.type.count // 2) > 0:
        parts = (_pick(builder, total, list(range(at, at + half))) for at in (0, half))
        total = builder.fadd(*parts)
    return builder.extract_element(total, ir.IntType(32)(0))


def _summed(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    return _sum(builder, arguments[0])


def _total_at(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    pointer = _pointer(context, builder, signature, arguments, FOLDED)
    return _sum(builder, builder.load(pointer, align=4))


summed = intrinsic(lambda _, value: (types.float32(value), _summed))
load = intrinsic(lambda _, array, slot: (_lanes(array, slot), _load))
store = intrinsic(lambda _, array, slot, value: (types.void(array, slot, value), _store))
# Adds the products of a and b to the FOLDED partial sums at a slot.
add_products = intrinsic(
    lambda _, array, slot, a, b: (types.void(array, slot, a, b), _add_products)
)
total_at = intrinsic(lambda _, array, slot: (types.float32(array, slot), _total_at))
