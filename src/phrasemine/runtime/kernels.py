"""How kernels are compiled, and the few machine operations that Numba does not expose.

Kernels never allocate: callers pass the buffers. That lets Numba leave out reference counting,
and keeps compile times short.
"""

import contextlib
import functools
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.extending import intrinsic, register_jitable
from numba.np.arrayobj import populate_array
from numpy.typing import NDArray

from phrasemine.runtime import notes

type Array = NDArray[Any]

GOLDEN = -0x61C8864680B583EB  # 2**64 / phi as a signed integer: spreads keys over a hash table
VECTOR = 64
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_BYTE = ir.IntType(8)
_INT32 = ir.IntType(32)
_INT64 = ir.IntType(64)


@functools.cache
def _sources_stamp() -> str:
    """A checksum of the package's code."""
    paths = sorted(Path(__file__).parents[1].rglob("*.py"))
    return f"{zlib.crc32(b''.join(path.read_bytes() for path in paths)):08x}"


@contextlib.contextmanager
def _jit_on() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is for debugging other code. Kernels have no form that Python can run."""
    was_disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, 0
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = was_disabled


def _compiled(function: Callable[..., Any], **options: Any) -> Any:
    with _jit_on():
        return numba.njit(**options, **_OPTIONS)(function)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL and is cached on disk."""
    # Numba names a cache file after this, and sees no change to a helper in another file.
    function.__qualname__ += f"_{_sources_stamp()}"
    compiled = _compiled(function, nogil=True)
    try:
        compiled.enable_caching()
    except RuntimeError:  # no folder is writable, so each process compiles
        _notice.sentence = "Compiling. Set NUMBA_CACHE_DIR to a writable folder to do it only once."
    return cast(Function, compiled)


def helper[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call."""
    return cast(Function, _compiled(function, no_cpython_wrapper=True))


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """A small helper on a hot path."""
    return cast(Function, _compiled(function, no_cpython_wrapper=True, forceinline=True))


def formula[Function: Callable[..., Any]](function: Function) -> Function:
    """Arithmetic that both Python and kernels call."""
    return cast(Function, register_jitable(forceinline=True, **_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    sentence = "Compiling for this machine. It takes some seconds, on first use only."
    given = False

    def __init__(self) -> None:
        self._under_way: list[contextlib.ExitStack] = []  # nested, and on one thread at a time

    def on_start(self, started: Any) -> None:
        self._under_way.append(stack := contextlib.ExitStack())
        if started.data["dispatcher"].__module__.startswith("phrasemine."):
            stack.enter_context(_jit_on())  # for Numba's own versions of min, len and the like
            if not self.given:
                self.given = True
                notes.logger.warning(self.sentence)

    def on_end(self, ended: Any) -> None:
        self._under_way.pop().close()


_notice = _CompileNotice()
event.register("numba:compile", _notice)


def _element_address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


@intrinsic
def _load_eight(typing: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _element_address(context, builder, signature, arguments)
        return builder.load(builder.bitcast(address, _INT64.as_pointer()), align=1)

    return types.int64(array, types.int64), generate


@intrinsic
def _store_eight(typing: Any, array: Any, at: Any, eight: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _element_address(context, builder, signature, arguments)
        builder.store(arguments[2], builder.bitcast(address, _INT64.as_pointer()), align=1)
        return context.get_dummy_value()

    return types.void(array, types.int64, types.int64), generate


@intrinsic
def _prefetch(typing: Any, array: Any, at: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        address = _element_address(context, builder, signature, arguments)
        kind = ir.FunctionType(ir.VoidType(), [_BYTE.as_pointer(), _INT32, _INT32, _INT32])
        call = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        read = _INT32(0)
        keep_close = _INT32(3)
        data = _INT32(1)
        builder.call(call, [builder.bitcast(address, _BYTE.as_pointer()), read, keep_close, data])
        return context.get_dummy_value()

    return types.void(array, types.int64), generate


@intrinsic
def _count_ones(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return types.int64(types.int64), generate


@intrinsic
def _trailing_zeros(typing: Any, bits: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate


@intrinsic
def _mix(typing: Any, value: Any, factor: Any, added: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.add(builder.mul(arguments[0], arguments[1]), arguments[2])

    return types.int64(types.int64, types.int64, types.int64), generate


@intrinsic
def _above(typing: Any, array: Any, at: Any, limit: Any) -> Any:
    if array.layout != "C":
        return None

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        element = context.get_value_type(array.dtype)
        vector = ir.VectorType(element, VECTOR)
        address = _element_address(context, builder, signature, arguments)
        values = builder.load(builder.bitcast(address, vector.as_pointer()), align=1)
        bound = context.cast(builder, arguments[2], types.int64, array.dtype)
        bounds = builder.insert_element(vector(None), bound, _INT32(0))
        bounds = builder.shuffle_vector(bounds, bounds, ir.VectorType(_INT32, VECTOR)(None))
        return builder.bitcast(builder.icmp_unsigned(">", values, bounds), ir.IntType(VECTOR))

    return types.int64(array, types.int64, types.int64), generate


# Casts. An unsigned offset spares Numba's test for a negative index.
signed: Callable[[Any], int] = np.int64  # type: ignore[assignment]
unsigned: Callable[[Any], int] = np.uint64  # type: ignore[assignment]
# value * factor + added, modulo 2**64. Numba's own * and + let the compiler assume no overflow.
mix: Callable[[int, int, int], int] = _mix
# Eight bytes from any offset, as a little-endian integer.
load_eight: Callable[[Array, int], int] = _load_eight
store_eight: Callable[[Array, int, int], None] = _store_eight
# Start fetching the element at a flat offset. An offset out of range does no harm.
prefetch: Callable[[Array, int], None] = _prefetch
# A bit for each of the VECTOR counts from an offset on that exceeds a limit.
above: Callable[[Array, int, int], int] = _above
count_ones: Callable[[int], int] = _count_ones
trailing_zeros: Callable[[int], int] = _trailing_zeros


def row_reader(slot: int, dtype: type[np.generic]) -> Callable[[Array, int], Array]:
    """A kernel function (table, row) that gives the array in one slot of a table of addresses.

    `table[row, slot]` holds an address and a length; the table's owner keeps the arrays alive.
    """
    element = numba.from_dtype(np.dtype(dtype))
    result = types.Array(element, 1, "C", readonly=True)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = context.make_array(signature.args[0])(context, builder, arguments[0])
        index = [arguments[1], _INT64(slot), _INT64(0)]
        entry = cgutils.get_item_pointer(context, builder, signature.args[0], table, index)
        array = context.make_array(result)(context, builder)
        size = _INT64(np.dtype(dtype).itemsize)
        populate_array(
            array,
            data=builder.inttoptr(builder.load(entry), array.data.type),
            shape=[builder.load(builder.gep(entry, [_INT64(1)]))],
            strides=[size],
            itemsize=size,
            meminfo=None,
        )
        return array._getvalue()

    def read(typing: Any, table: Any, row: Any) -> Any:
        return result(table, types.int64), generate

    return cast(Callable[[Array, int], Array], intrinsic(read))


@inlined
def scrambled(value: int, state: int) -> int:
    """A hash of a value and of the hash so far. Its high bits are the best."""
    return mix(state ^ (state >> 29 & 0x7FFFFFFFF) ^ value, GOLDEN, 0)


@inlined
def lower_bound(values: Array, wanted: int) -> int:
    """The first place in ascending `values` whose value is not below `wanted`."""
    low = 0
    size = len(values)
    while size > 0:
        half = size >> 1
        below = values[unsigned(low + half)] < wanted
        low += (size - half) * below
        size = half
    return low


@inlined
def append_bits(bits: int, first: int, places: Array, size: int) -> int:
    """Append `first` plus the number of each bit that is set, and return the new size."""
    while bits:
        places[unsigned(size)] = first + trailing_zeros(bits)
        bits &= mix(bits, 1, -1)
        size += 1
    return size


@kernel
def _list_true(flags: Array, places: Array) -> None:
    size = signed(0)
    whole = len(flags) - len(flags) % VECTOR
    for first in range(0, whole, VECTOR):
        size = append_bits(above(flags, first, 0), first, places, size)
    for at in range(whole, len(flags)):
        size = append_bits(signed(flags[at]), at, places, size)


def true_places(mask: Array) -> Array:
    """As `np.flatnonzero`, which is several times slower where under a tenth is true."""
    places = np.empty(np.count_nonzero(mask), np.int64)
    _list_true(np.ascontiguousarray(mask).view(np.uint8), places)
    return places


def written(fill: Callable[[Array], int], size: int) -> str:
    """The text that a kernel writes. Where room runs out, it returns a size that may do."""
    while (needed := fill(text := np.empty(size, np.uint8))) > size:
        size = needed
    return str(text[:needed].data, "utf-8")


def offsets_of(sizes: Array) -> Array:
    """Where each of several consecutive parts starts, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def span_rows(values: Array, starts: Array, ends: Array, width: int) -> Array:
    """A row of terms for each span, filled up with zeros."""
    offsets = starts[:, None] + np.arange(width)
    return np.where(offsets < ends[:, None], values.take(offsets, mode="clip"), 0).astype(np.int32)
