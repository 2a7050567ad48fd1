"""Fixed-width vectors for kernels, as portable LLVM code.

The lane count is the same on every CPU and nothing is reordered or fused, so every CPU gets the same bits.
Indices count elements from the start of a C-contiguous array, and are not checked. An operator's right side
may be a scalar.

Numba's cache does not watch this file: after changing it, delete `__pycache__`.
"""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_jitable, register_model, type_callable
from numba.np.arrayobj import populate_array

LANES, HALF = 16, 8
MAX_BATCH = 64  # one bit of an int64 for each token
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
    define = register_jitable(forceinline=True, error_model="numpy", _nrt=False)
    compiled: Callable[..., Any] = define(function)
    return compiled


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, element: Any, llvm_element: Any) -> None:
        self.element, self.llvm = element, ir.VectorType(llvm_element, LANES)
        super().__init__(f"{element}x{LANES}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


FLOATS = Vector(types.float32, ir.FloatType())
INTS = Vector(types.int32, _INT)
MASK = Vector(types.boolean, ir.IntType(1))


def _vector_of(scalar: Any) -> Vector:
    return FLOATS if isinstance(scalar, types.Float) else INTS


def _operation(define: Callable[..., Any]) -> Callable[..., Any]:
    """An intrinsic, from a function that maps argument types to a signature and a code generator."""
    compiled: Callable[..., Any] = intrinsic(define)
    return compiled


def _shuffled(builder: Any, left: Any, right: Any, lanes: Iterable[int]) -> Any:
    order = list(lanes)
    return builder.shuffle_vector(left, right, ir.Constant(ir.VectorType(_INT, len(order)), order))


def _repeated(builder: Any, scalar: Any) -> Any:
    first = builder.insert_element(ir.Constant(ir.VectorType(scalar.type, LANES), None), scalar, _INT(0))
    return _shuffled(builder, first, first, [0] * LANES)


def _define_operator(symbol: Any, emitters: dict[Vector, Callable[..., Any]], result: Any = None) -> None:
    def infer(left: Any, right: Any) -> Any:
        fits = left in emitters and (right == left or isinstance(right, types.Number))
        return (result or left) if fits else None

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (vector, other), (left, right) = signature.args, values
        if other != vector:
            right = _repeated(builder, context.cast(builder, right, other, vector.element))
        return emitters[vector](builder, left, right)

    type_callable(symbol)(lambda context: infer)
    for vector in emitters:
        for other in (vector, types.Number):
            lower_builtin(symbol, vector, other)(generate)


def _define_comparison(symbol: Any, sign: str) -> None:
    emitters: dict[Vector, Callable[..., Any]] = {
        FLOATS: lambda builder, left, right: builder.fcmp_ordered(sign, left, right),
        INTS: lambda builder, left, right: builder.icmp_signed(sign, left, right),
    }
    _define_operator(symbol, emitters, MASK)


_define_operator(operator.add, {FLOATS: ir.IRBuilder.fadd, INTS: ir.IRBuilder.add})
_define_operator(operator.sub, {FLOATS: ir.IRBuilder.fsub, INTS: ir.IRBuilder.sub})
_define_operator(operator.mul, {FLOATS: ir.IRBuilder.fmul, INTS: ir.IRBuilder.mul})
_define_operator(operator.truediv, {FLOATS: ir.IRBuilder.fdiv})
_define_operator(operator.and_, {INTS: ir.IRBuilder.and_, MASK: ir.IRBuilder.and_})
_define_operator(operator.or_, {INTS: ir.IRBuilder.or_})
_define_operator(operator.xor, {INTS: ir.IRBuilder.xor})
_define_operator(operator.lshift, {INTS: ir.IRBuilder.shl})
_define_operator(operator.rshift, {INTS: ir.IRBuilder.lshr})
for _symbol, _sign in ((operator.eq, "=="), (operator.ne, "!="), (operator.lt, "<"), (operator.le, "<=")):
    _define_comparison(_symbol, _sign)


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    return builder.gep(context.make_array(array_type)(context, builder, array).data, [index])


def _load(builder: Any, address: Any, element: Any, lanes: int = LANES) -> Any:
    return builder.load(builder.bitcast(address, ir.VectorType(element, lanes).as_pointer()), align=2)


def _load_at(context: Any, builder: Any, array_type: Any, array: Any, index: Any) -> Any:
    address = _address(context, builder, array_type, array, index)
    return _load(builder, address, context.get_data_type(array_type.dtype))


def _indices(context: Any, builder: Any, array_type: Any, array: Any, start: Any) -> list[Any]:
    """LANES unsigned indices, as scalars: they are quicker to reach in memory than in a vector."""
    first = _address(context, builder, array_type, array, start)
    return [builder.zext(builder.load(builder.gep(first, [_INT(i)])), cgutils.intp_t) for i in range(LANES)]


def _stack_array(dtype: Any) -> Callable[..., Any]:
    """Makes MAX_BATCH zeros on the stack, where they need no register and are known to overlap nothing."""
    kind = types.Array(dtype, 1, "C")

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        element = context.get_data_type(dtype)
        memory = cgutils.alloca_once(builder, ir.ArrayType(element, MAX_BATCH), zfill=True)
        memory.align = CACHE_LINE
        array, size = context.make_array(kind)(context, builder), cgutils.intp_t(dtype.bitwidth // 8)
        data = builder.bitcast(memory, element.as_pointer())
        return populate_array(array, data, [cgutils.intp_t(MAX_BATCH)], [size], size, None)._getvalue()

    def stack_array(typing: Any) -> Any:
        return kind(), generate

    return _operation(stack_array)


# They must not outlive the function that makes them. Unsigned indices spare Numba's check for negative ones.
slot_ints, slot_floats = _stack_array(types.uint32), _stack_array(types.float32)
slot_offsets = _stack_array(types.uint64)


@_operation
def load(typing: Any, array: Any, index: Any) -> Any:
    """LANES values of a 32-bit array."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _load_at(context, builder, array, *values)

    return _vector_of(array.dtype)(array, types.intp), generate


@_operation
def load_counts(typing: Any, counts: Any, index: Any) -> Any:
    """LANES counts, as floats: the even ones, then the odd ones.

    In that order, 16-bit values are widened by a mask and a shift, in half the time.
    """

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        loaded = _load_at(context, builder, counts, *values)
        order = [*range(0, LANES, 2), *range(1, LANES, 2)]
        if counts.dtype == types.uint16:
            order = [half for lane in order for half in (lane, LANES)]
        wide = _shuffled(builder, loaded, ir.Constant(loaded.type, None), order)
        return builder.sitofp(builder.bitcast(wide, INTS.llvm), FLOATS.llvm)

    return FLOATS(counts, types.intp), generate


@inlined
def place_of(topics: Any) -> Any:
    """Where a topic, or a vector of them, stands in a row that `load_counts` gave."""
    return topics & -LANES | topics >> 1 & HALF - 1 | (topics & 1) * HALF


@inlined
def topic_at(places: Any) -> Any:
    return places & -LANES | places << 1 & LANES - 1 | places >> 3 & 1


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
def look_up(typing: Any, array: Any, indices: Any, start: Any) -> Any:
    """The values at LANES of the `indices`. Plain loads are used: gather instructions are often slower."""
    vector = _vector_of(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = ir.Constant(ir.VectorType(context.get_data_type(array.dtype), LANES), None)
        for lane, index in enumerate(_indices(context, builder, indices, *values[1:])):
            value = builder.load(_address(context, builder, array, values[0], index))
            result = builder.insert_element(result, value, _INT(lane))
        return builder.zext(result, vector.llvm)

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
    return vector(vector.element), lambda context, builder, signature, values: _repeated(builder, *values)


@_operation
def lane_numbers(typing: Any) -> Any:
    return INTS(), lambda context, builder, signature, values: ir.Constant(INTS.llvm, list(range(LANES)))


@_operation
def to_floats(typing: Any, vector: Any) -> Any:
    return FLOATS(INTS), lambda context, builder, signature, values: builder.sitofp(values[0], FLOATS.llvm)


@_operation
def where(typing: Any, mask: Any, chosen: Any, otherwise: Any) -> Any:
    return chosen(MASK, chosen, chosen), lambda context, builder, signature, values: builder.select(*values)


@inlined
def least(left: Any, right: Any) -> Any:
    return where(left < right, left, right)


@_operation
def to_bits(typing: Any, mask: Any) -> Any:
    """An integer whose bit i is lane i."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.zext(builder.bitcast(values[0], ir.IntType(LANES)), ir.IntType(64))

    return types.int64(MASK), generate


@_operation
def bit_count(typing: Any, bits: Any) -> Any:
    return types.int64(types.int64), lambda context, builder, signature, values: builder.ctpop(*values)


@_operation
def lowest_bit(typing: Any, bits: Any) -> Any:
    """The position of the lowest set bit. There must be one."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.cttz(values[0], cgutils.true_bit)

    return types.uint64(types.int64), generate


@_operation
def lane_sum(typing: Any, vector: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sums = values[0]
        while half := sums.type.count // 2:
            sums = builder.fadd(*(_shuffled(builder, sums, sums, range(at, at + half)) for at in (0, half)))
        return builder.extract_element(sums, _INT(0))

    return types.float32(FLOATS), generate


@inlined
def uniforms(counters: Any, low_keys: Any, high_keys: Any) -> Any:
    """Random numbers in [0, 1), each a pure function of its lane's counter and the halves of a key.

    The key picks a start and an odd stride, and Chris Wellons's lowbias32 hash mixes the steps.
    """
    bits = counters * (high_keys | 1) + low_keys
    bits = (bits ^ bits >> 16) * 0x7FEB352D
    bits = (bits ^ bits >> 15) * 0x846CA68B
    return to_floats((bits ^ bits >> 16) >> 8) * 2.0**-24


def _transposed(builder: Any, rows: list[Any]) -> list[Any]:
    """The columns of a square of side HALF, by the shuffles that CPUs have."""
    for low, to_high in (
        ((0, 8, 1, 9, 4, 12, 5, 13), 2),
        ((0, 1, 8, 9, 4, 5, 12, 13), 2),
        ((0, 1, 2, 3, 8, 9, 10, 11), 4),
    ):
        pairs, high = list(zip(rows[::2], rows[1::2], strict=True)), [lane + to_high for lane in low]
        rows = [_shuffled(builder, left, right, lanes) for lanes in (low, high) for left, right in pairs]
    return [rows[column] for column in (0, 2, 1, 3, 4, 6, 5, 7)]


def _descend(builder: Any, leaves: list[Any], fractions: Any, apart: Any) -> tuple[Any, Any]:
    """Lane by lane, the leaf in which a fraction of the sum falls, and how far into it."""
    levels = [leaves]  # a binary tree of sums
    while len(levels[-1]) > 1:
        levels.append(list(map(builder.fadd, levels[-1][::2], levels[-1][1::2])))
    remainders = builder.fsub(builder.fmul(fractions, builder.fadd(levels.pop()[0], apart)), apart)
    chosen = ir.Constant(ir.VectorType(_INT, HALF), None)
    turns: list[Any] = []
    while levels:
        lefts = levels.pop()[::2]
        for right in turns:
            half = len(lefts) // 2
            lefts = [builder.select(right, b, a) for a, b in zip(lefts[:half], lefts[half:], strict=True)]
        turns.append(builder.fcmp_ordered("<=", lefts[0], remainders))
        remainders = builder.select(turns[-1], builder.fsub(remainders, lefts[0]), remainders)
        chosen = builder.sub(builder.add(chosen, chosen), builder.sext(turns[-1], chosen.type))
    return chosen, remainders


@_operation
def choose_lanes(typing: Any, weights: Any, indices: Any, start: Any, fractions: Any, apart: Any) -> Any:
    """For the weight vectors at LANES of the `indices`, find where a fraction of each one's sum falls.

    Lanes i and HALF + i count as one. Returns i, and how far into their weight the fraction reaches.
    The weight `apart` comes before all lanes: a fraction that falls in it has a negative remainder.
    """
    result = types.Tuple([INTS, FLOATS])

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def folded(index: Any) -> Any:
            address = _address(context, builder, weights, values[0], index)
            halves = (builder.gep(address, [_INT(lane)]) for lane in (0, HALF))
            return builder.fadd(*(_load(builder, half, ir.FloatType(), HALF) for half in halves))

        rows, found = list(map(folded, _indices(context, builder, indices, *values[1:3]))), []
        for lanes in (range(HALF), range(HALF, LANES)):
            given = (_shuffled(builder, vector, vector, lanes) for vector in values[3:])
            found.append(_descend(builder, _transposed(builder, [rows[lane] for lane in lanes]), *given))
        joined = [_shuffled(builder, low, high, range(LANES)) for low, high in zip(*found, strict=True)]
        return context.make_tuple(builder, result, joined)

    return result(weights, indices, types.intp, FLOATS, FLOATS), generate
