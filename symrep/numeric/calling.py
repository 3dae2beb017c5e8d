"""Calling a kernel by its address, so that the code that calls it is compiled once for all kernels."""

from typing import Any

from llvmlite import ir
from numba import types

from symrep.native.interpreted import call_by_address
from symrep.native.jit import intrinsic

_FLOATS = types.CPointer(types.float64)
SIGNATURE = types.void(_FLOATS, _FLOATS, types.int64)


@intrinsic(in_python=call_by_address)
def call(typing: Any, address: Any, settings: Any, work: Any, count: Any) -> Any:
    """`kernel(settings, work, count)`, for the kernel at `address`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        arrays = zip(signature.args[1:3], arguments[1:3], strict=True)
        values = [
            *(context.make_array(kind)(context, builder, array).data for kind, array in arrays),
            arguments[3],
        ]
        function = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(builder.inttoptr(arguments[0], function.as_pointer()), values)

    return types.void(types.int64, settings, work, types.int64), generate


@intrinsic(in_python=lambda data: data)
def as_array(typing: Any, pointer: Any) -> Any:
    """A kernel's `settings` or `work` as an array with no known end. `numba.carray` would not run as plain Python."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array = context.make_array(signature.return_type)(context, builder)
        array.data, array.nitems, array.itemsize = arguments[0], ir.IntType(64)(1 << 40), ir.IntType(64)(8)
        array.shape, array.strides = array.shape.type([1 << 40]), array.strides.type([8])
        return array._getvalue()

    return types.float64[::1](pointer), generate
