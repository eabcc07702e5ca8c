"""Fixed-width SIMD values for kernels.

LLVM splits them into whatever registers the processor has, so one source serves AVX-512, AVX2,
NEON and plain scalar code. Offsets count array elements from the start of a C-contiguous array.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic, models, register_model

VECTOR_BYTES = 64
FLOAT_LANES = 16
WORD_LANES = 8


class Vector(types.Type):
    """64 bytes of one scalar type."""

    def __init__(self, scalar: Any) -> None:
        self.scalar = scalar
        self.lanes = 8 * VECTOR_BYTES // scalar.bitwidth
        super().__init__(f"Vector({scalar})")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        element = manager.lookup(kind.scalar).get_value_type()
        super().__init__(manager, kind, ir.VectorType(element, kind.lanes))


def _address(context: Any, builder: Any, array_type: Any, args: Any, kind: Any, length: int) -> Any:
    """Of a value of this `kind`, which covers `length` elements. `args` are the array and the offset."""
    struct, offset = context.make_array(array_type)(context, builder, args[0]), args[1]
    if config.BOUNDSCHECK:
        for index in (offset, builder.add(offset, offset.type(length - 1))):
            cgutils.do_boundscheck(context, builder, index, struct.nitems)
    return builder.bitcast(builder.gep(struct.data, [offset]), kind.as_pointer())


@intrinsic
def load(_: Any, array: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        return builder.load(
            _address(context, builder, array, args, vector, vector.count), align=1, typ=vector
        )

    return Vector(array.dtype)(array, types.intp), emit


def _bytes_as(scalar: Any) -> Callable[..., Any]:
    def operation(_: Any, array: Any, offset: Any) -> Any:
        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            vector = context.get_value_type(signature.return_type)
            struct = context.make_array(array)(context, builder, args[0])
            if config.BOUNDSCHECK:
                cgutils.do_boundscheck(context, builder, args[1], struct.nitems)
            start, left = builder.gep(struct.data, [args[1]]), builder.sub(struct.nitems, args[1])
            padded = cgutils.alloca_once(builder, vector)
            near_end = builder.icmp_signed("<", left, left.type(VECTOR_BYTES))
            with cgutils.if_unlikely(builder, near_end):
                builder.store(vector(None), padded)
                cgutils.raw_memcpy(builder, padded, start, left, 1)
            address = builder.select(near_end, padded, builder.bitcast(start, padded.type))
            return builder.load(address, align=1, typ=vector)

        packed = array.dtype == types.uint8 and array.layout == "C"
        return (Vector(scalar)(array, types.intp), emit) if packed else None

    return intrinsic(operation)


#: Bytes from any offset, as wider lanes. Those past the end of the array are zero.
load_as_uint32, load_as_uint64 = _bytes_as(types.uint32), _bytes_as(types.uint64)


@intrinsic
def four_bytes(_: Any, array: Any, offset: Any) -> Any:
    """As one uint32. A kernel that used `view` for this would take 25 ms longer to load."""

    def emit(context: Any, builder: Any, _: Any, args: Any) -> Any:
        word = ir.IntType(32)
        return builder.load(_address(context, builder, array, args, word, 4), align=1, typ=word)

    return types.uint32(array, types.intp), emit


@intrinsic
def store(_: Any, array: Any, offset: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
        vector = args[2].type
        builder.store(args[2], _address(context, builder, array, args, vector, vector.count), align=1)

    return types.none(array, types.intp, Vector(array.dtype)), emit


@intrinsic
def splat(_: Any, scalar: Any) -> Any:
    """The scalar in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = context.get_value_type(signature.return_type)
        first = builder.insert_element(vector(ir.Undefined), args[0], ir.IntType(32)(0))
        return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), vector.count)(None))

    return Vector(scalar)(scalar), emit


def _lanewise(for_floats: str | None, for_integers: str) -> Callable[..., Any]:
    def operation(_: Any, left: Any, right: Any) -> Any:
        name = for_floats if isinstance(left.scalar, types.Float) else for_integers
        return left(left, left), lambda _c, builder, _s, args: getattr(builder, str(name))(*args)

    return intrinsic(operation)


add = _lanewise("fadd", "add")
multiply = _lanewise("fmul", "mul")
bit_and = _lanewise(None, "and_")
bit_or = _lanewise(None, "or_")
bit_xor = _lanewise(None, "xor")
shift_left = _lanewise(None, "shl")
shift_right = _lanewise(None, "lshr")


@intrinsic
def where(_: Any, condition: Any, if_set: Any, if_zero: Any) -> Any:
    def emit(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        return builder.select(builder.icmp_unsigned("!=", args[0], args[0].type(None)), args[1], args[2])

    return if_set(condition, if_set, if_set), emit


@intrinsic
def popcount(_: Any, value: Any) -> Any:
    """Set bits in an integer, or in each lane of a vector."""

    def emit(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        kind = args[0].type
        suffix = f"v{kind.count}{kind.element}" if isinstance(kind, ir.VectorType) else str(kind)
        signature = ir.FunctionType(kind, [kind])
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.ctpop.{suffix}")
        return builder.call(function, args)

    return value(value), emit


@intrinsic
def lane_sum(_: Any, value: Any) -> Any:
    """Of a vector of integers."""

    def emit(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        kind = args[0].type
        signature, name = ir.FunctionType(kind.element, [kind]), f"v{kind.count}{kind.element}"
        function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.vector.reduce.add.{name}")
        return builder.call(function, args)

    return value.scalar(value), emit


@intrinsic
def equal_lanes(_: Any, left: Any, right: Any) -> Any:
    """A 64-bit mask of the positions at which two byte vectors agree."""

    def emit(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        return builder.bitcast(builder.icmp_unsigned("==", *args), ir.IntType(64))

    return types.int64(left, left), emit


@intrinsic
def trailing_zeros(_: Any, mask: Any) -> Any:
    def emit(_c: Any, builder: Any, _s: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.int64), emit
