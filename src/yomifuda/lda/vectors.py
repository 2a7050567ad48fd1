"""Fixed-width vectors for kernels, as portable LLVM code.

The lane count is the same on every CPU and nothing is reordered or fused, so every CPU gets the same bits.
Indices count elements from the start of a C-contiguous array, and are not checked.

Numba's cache does not watch this file: after changing it, touch `kernels.py` and `sparse.py`.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model, type_callable

LANES = 16
CACHE_LINE = 64
_INT = ir.IntType(32)


def aligned_zeros(shape: tuple[int, ...], dtype: type[np.generic]) -> Any:
    """Zeros that start on a cache line, so that no vector load straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def padded(topics: int) -> int:
    """The width of a table row: a whole number of vectors."""
    return -(-topics // LANES) * LANES


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """A part of a kernel. It may not allocate, which spares it atomic reference counts on its arrays."""
    compiled: Callable[..., Any] = register_jitable(forceinline=True, error_model="numpy", _nrt=False)(
        function
    )
    return compiled


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, name: str, element: Any) -> None:
        self.llvm = ir.VectorType(element, LANES)
        super().__init__(f"{name}x{LANES}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


FLOATS = Vector("float32", ir.FloatType())
INTS = Vector("int32", _INT)
MASK = Vector("bool", ir.IntType(1))


def _vector_of(scalar: Any) -> Vector:
    return FLOATS if isinstance(scalar, types.Float) else INTS


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """An intrinsic, from a function that maps argument types to a signature and a code generator."""
    compiled: Callable[..., Any] = intrinsic(define)
    return compiled


def _define_operator(symbol: Any, emitters: dict[Vector, Callable[..., Any]], result: Any = None) -> None:
    def infer(left: Any, right: Any) -> Any:
        return (result or left) if left == right and left in emitters else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emitters[signature.args[0]](builder, *values)

    type_callable(symbol)(lambda context: infer)
    for vector in emitters:
        lower_builtin(symbol, vector, vector)(generate)


_define_operator(operator.add, {FLOATS: ir.IRBuilder.fadd, INTS: ir.IRBuilder.add})
_define_operator(operator.sub, {FLOATS: ir.IRBuilder.fsub, INTS: ir.IRBuilder.sub})
_define_operator(operator.mul, {FLOATS: ir.IRBuilder.fmul, INTS: ir.IRBuilder.mul})
_define_operator(operator.truediv, {FLOATS: ir.IRBuilder.fdiv})
_define_operator(operator.eq, {INTS: lambda builder, a, b: builder.icmp_signed("==", a, b)}, MASK)
_define_operator(operator.ne, {INTS: lambda builder, a, b: builder.icmp_signed("!=", a, b)}, MASK)
_define_operator(
    operator.le,
    {
        FLOATS: lambda builder, a, b: builder.fcmp_ordered("<=", a, b),
        INTS: lambda builder, a, b: builder.icmp_signed("<=", a, b),
    },
    MASK,
)


def _ints(values: Any) -> Any:
    return ir.Constant(INTS.llvm, values if isinstance(values, list) else [values] * LANES)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _load(builder: Any, address: Any, vector: Vector) -> Any:
    return builder.load(builder.bitcast(address, vector.llvm.as_pointer()), align=4)


@_operation
def load(typing: Any, array: Any, index: Any) -> Any:
    """LANES values of a 32-bit array, or of a uint16 array, widened."""
    vector = _vector_of(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        address = _address(context, builder, array, *values)
        if array.dtype != types.uint16:
            return _load(builder, address, vector)
        narrow = builder.bitcast(address, ir.VectorType(ir.IntType(16), LANES).as_pointer())
        return builder.zext(builder.load(narrow, align=2), INTS.llvm)

    return vector(array, types.intp), generate


@_operation
def store(typing: Any, array: Any, index: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, *values[:2])
        builder.store(values[2], builder.bitcast(address, vector.llvm.as_pointer()), align=4)

    return types.void(array, types.intp, vector), generate


@_operation
def add(typing: Any, array: Any, index: Any, amount: Any) -> Any:
    """Add to one element of an integer array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = _address(context, builder, array, *values[:2])
        builder.store(builder.add(builder.load(address), values[2]), address)

    return types.void(array, types.intp, array.dtype), generate


@_operation
def item_size(typing: Any, array: Any) -> Any:
    """`array.itemsize`, as a constant."""
    size = cgutils.intp_t(array.dtype.bitwidth // 8)
    return types.intp(array), lambda context, builder, signature, values: size


@_operation
def gather(typing: Any, array: Any, indices: Any) -> Any:
    """The values at a vector of indices. Plain loads are used: gather instructions are often slower."""
    vector = _vector_of(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = ir.Constant(vector.llvm, None)
        for lane in map(_INT, range(LANES)):
            index = builder.zext(builder.extract_element(values[1], lane), cgutils.intp_t)
            value = builder.load(_address(context, builder, array, values[0], index))
            result = builder.insert_element(result, value, lane)
        return result

    return vector(array, INTS), generate


@_operation
def look_up(typing: Any, array: Any, indices: Any, start: Any) -> Any:
    """Like `gather`, for LANES unsigned indices that are still in memory, where they are quicker to reach."""
    vector = _vector_of(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result, first = ir.Constant(vector.llvm, None), _address(context, builder, indices, *values[1:])
        for lane in map(_INT, range(LANES)):
            index = builder.zext(builder.load(builder.gep(first, [lane])), cgutils.intp_t)
            value = builder.load(_address(context, builder, array, values[0], index))
            result = builder.insert_element(result, value, lane)
        return result

    return vector(array, indices, types.intp), generate


@_operation
def prefetch(typing: Any, array: Any, index: Any) -> Any:
    """Start to bring one cache line in."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        address = builder.bitcast(_address(context, builder, array, *values), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        for_reading, keep_close, as_data = _INT(0), _INT(3), _INT(1)
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, for_reading, keep_close, as_data])

    return types.void(array, types.intp), generate


@_operation
def splat(typing: Any, scalar: Any) -> Any:
    """The scalar in every lane, narrowed to 32 bits."""
    vector = _vector_of(scalar)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = builder.insert_element(ir.Constant(vector.llvm, None), values[0], _INT(0))
        return builder.shuffle_vector(first, first, _ints(0))

    return vector(types.float32 if vector == FLOATS else types.int32), generate


@_operation
def lane_numbers(typing: Any) -> Any:
    return INTS(), lambda context, builder, signature, values: _ints(list(range(LANES)))


@_operation
def to_floats(typing: Any, vector: Any) -> Any:
    return FLOATS(INTS), lambda context, builder, signature, values: builder.sitofp(values[0], FLOATS.llvm)


@_operation
def where(typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return chosen(MASK, chosen, chosen), lambda context, builder, signature, values: builder.select(*values)


@_operation
def to_bits(typing: Any, mask: Any) -> Any:
    """An integer whose bit i is lane i."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(MASK), generate


@_operation
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The position of the lowest set bit. There must be one."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.uint64(types.int64), generate


@_operation
def running_sums(typing: Any, vector: Any) -> Any:
    """Lane i is the sum of lanes 0 to i."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums, zeros = values[0], ir.Constant(FLOATS.llvm, None)
        for step in (1 << level for level in range(LANES.bit_length() - 1)):
            shifted = _ints([LANES + lane - step for lane in range(LANES)])
            sums = builder.fadd(sums, builder.shuffle_vector(zeros, sums, shifted))
        return sums

    return FLOATS(FLOATS), generate


@_operation
def last_lane(typing: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.extract_element(values[0], _INT(LANES - 1))

    return types.float32(FLOATS), generate


def _scramble(builder: Any, bits: Any) -> Any:
    """Chris Wellons's lowbias32 integer hash."""
    for shift, factor in ((16, 0x7FEB352D), (15, 0x846CA68B)):
        bits = builder.mul(builder.xor(bits, builder.lshr(bits, _ints(shift))), _ints(factor))
    return builder.xor(bits, builder.lshr(bits, _ints(16)))


@_operation
def uniforms(typing: Any, counters: Any, low_keys: Any, high_keys: Any) -> Any:
    """Random numbers in [0, 1), each a pure function of its lane's counter and 64-bit key."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        bits = _scramble(builder, builder.add(values[0], values[1]))
        bits = _scramble(builder, builder.xor(bits, values[2]))
        top_bits = builder.sitofp(builder.lshr(bits, _ints(8)), FLOATS.llvm)
        return builder.fmul(top_bits, ir.Constant(FLOATS.llvm, [2.0**-24] * LANES))

    return FLOATS(INTS, INTS, INTS), generate


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """Swap the off-diagonal tiles of a square, at each tile size."""
    rows = list(rows)
    for tile in (LANES >> level for level in range(1, LANES.bit_length())):
        low = [lane - tile + LANES if lane & tile else lane for lane in range(LANES)]
        high = [lane + LANES if lane & tile else lane + tile for lane in range(LANES)]
        for upper in (row for row in range(LANES) if not row & tile):
            pair = rows[upper], rows[upper + tile]
            rows[upper] = builder.shuffle_vector(*pair, _ints(low))
            rows[upper + tile] = builder.shuffle_vector(*pair, _ints(high))
    return rows


@_operation
def choose_lanes(typing: Any, weights: Any, start: Any, stride: Any, fractions: Any) -> Any:
    """For each of LANES weight vectors, `stride` apart, find the lane in which a fraction of its sum falls.

    Returns the lanes, and how far into its lane's weight each fraction reaches.
    """
    result = types.Tuple([INTS, FLOATS])

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        array, first, step, fraction = values
        starts = [builder.add(first, builder.mul(step, step.type(row))) for row in range(LANES)]
        rows = [_load(builder, _address(context, builder, weights, array, at), FLOATS) for at in starts]
        levels = [_transposed(builder, rows)]  # a binary tree of sums over the lanes, leaves first
        while len(levels[-1]) > 1:
            levels.append(list(map(builder.fadd, levels[-1][::2], levels[-1][1::2])))
        remainders = builder.fmul(fraction, levels.pop()[0])
        lanes = _ints(0)
        turns: list[Any] = []
        while levels:
            lefts = levels.pop()[::2]
            for right in turns:
                half = len(lefts) // 2
                lefts = [builder.select(right, b, a) for a, b in zip(lefts[:half], lefts[half:], strict=True)]
            turns.append(builder.fcmp_ordered("<=", lefts[0], remainders))
            remainders = builder.select(turns[-1], builder.fsub(remainders, lefts[0]), remainders)
            lanes = builder.select(turns[-1], builder.add(lanes, _ints(1 << len(levels))), lanes)
        return context.make_tuple(builder, result, [lanes, remainders])

    return result(weights, types.intp, types.intp, FLOATS), generate
