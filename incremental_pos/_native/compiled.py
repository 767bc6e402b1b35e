"""How kernels are compiled. Python calls a `kernel` or a `loop`; only those call a `step` or an `inline`."""

import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.extending import intrinsic

from incremental_pos._native.cache import KernelCache
from incremental_pos._native.compilers import EntryCompiler, HelperCompiler

Function = TypeVar("Function", bound=Callable[..., Any])
_numba: Any = numba  # Its type stubs leave out the options used here.


def _widened(kind: types.Type) -> types.Type:
    """Left alone, numba compiles a callee again for every constant and width of integer."""
    return types.int64 if isinstance(kind, types.Integer) else types.unliteral(kind)


def _compile(function: Function, **options: Any) -> Any:
    # An option that is not given is inherited from the first caller, so rounding would vary with the cache.
    options = {"fastmath": False, "forceinline": False} | options
    # Nothing here is called from C, and wrappers for that would make the first run a tenth longer.
    dispatcher = _numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(function)
    resolve = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, keywords: resolve(tuple(map(_widened, args)), keywords)
    return dispatcher


def _entry(function: Function, allocates: bool) -> Function:
    dispatcher = _compile(function, _nrt=allocates, pipeline_class=EntryCompiler)
    dispatcher._cache = KernelCache(function, allocates)
    return cast(Function, dispatcher)


def _helper(function: Function, **options: Any) -> Function:
    """`_nrt` is private to numba. Bundles need it off, since their arrays count no references."""
    return _compile(function, _nrt=False, no_cpython_wrapper=True, pipeline_class=HelperCompiler, **options)


def kernel(function: Function) -> Function:
    """A compiled function that may allocate arrays."""
    return _entry(function, allocates=True)


def loop(function: Function) -> Function:
    """A compiled function that allocates nothing, and so spends no time counting references."""
    return _entry(function, allocates=False)


def step(function: Function) -> Function:
    """A `loop` that only kernels call, which is quicker to compile."""
    return _helper(function)


def inline(function: Function) -> Function:
    """A small `step` that is merged into its callers. Its sums may be reordered, to use SIMD."""
    return _helper(function, forceinline=True, fastmath={"reassoc", "contract", "nsz"})


def view(function: Function) -> Function:
    """An `inline` that returns part of an array, which without reference counts only a macro can."""
    return _compile(function, inline="always")


def _prefetch(typing: Any, array: types.Array, index: types.Integer) -> Any:
    """`prefetch(array, index)` asks memory for an element now, so that a later read need not wait.

    Without it, a large corpus takes a quarter longer.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        number = cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [address.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, number(0), number(3), number(1)])

    return types.void(array, index), generate


prefetch: Callable[[Any, int], None] = cast(Any, intrinsic(_prefetch))


class _Announcer(event.Listener):
    """Explains the pause, once, when a kernel is not in the cache."""

    once = threading.Lock()

    def on_start(self, started: event.Event) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("incremental_pos.")
        if ours and self.once.acquire(blocking=False):
            print("Compiling for this machine. It takes under a minute, and is kept.", file=sys.stderr)

    def on_end(self, ended: event.Event) -> None:
        pass


event.register("numba:compile", _Announcer())
