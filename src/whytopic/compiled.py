"""Numba decorators for the hot loops (kernels).

Left to itself, Numba optimises each function again with every caller, and gives each its own
machine code and wrappers. Here only a kernel that Python calls gets those, once, for all that it
calls. That needs private parts of Numba, which is why pyproject.toml caps its version.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

import numba
from llvmlite import ir
from numba.core import compiler, types
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import type_callable

from whytopic import __version__
from whytopic.arrays import Array
from whytopic.interpreted import INTERPRETER, is_interpreting

P = ParamSpec("P")
R = TypeVar("R")
K = TypeVar("K", bound=Callable[..., Any])

_SIZES: dict[Callable[..., Any], Callable[..., int]] = {}

_OPTIONS = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz"},
    "no_cfunc_wrapper": True,
}


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a loop that releases the GIL, and keep its machine code on disk.

    Kernels run on our own threads, because Numba's `parallel=True` does not survive a fork.
    One that Python calls fills arrays that it is given: Numba crashes on a Ctrl-C that comes while
    it hands back an array of its own. Array expressions and NumPy's functions are slow to compile,
    so leave them to the Python caller. Arguments are positional.
    """
    return _compiled(function, _OPTIONS)


def no_refcount(function: Callable[P, R]) -> Callable[P, R]:
    """Compile a kernel that allocates no arrays, without reference counting.

    Counting is atomic: it would cost more than the work on a word, and more again on two threads.
    """
    return _compiled(function, _OPTIONS | {"_nrt": False})


def inlined(function: Callable[P, R]) -> Callable[P, R]:
    """Like `no_refcount`, for a small function that is always inlined into its callers."""
    return _compiled(function, _OPTIONS | {"_nrt": False, "forceinline": True})


def interpreted_if_small(size: Callable[..., int]) -> Callable[[K], K]:
    """Spare a kernel the compiler while inputs are small and few, unless its code is on disk.

    `size` gets the kernel's arguments. This is not for kernels whose results are sums of floats,
    since their last digits would depend on the run.
    """

    def register(made: K) -> K:
        _SIZES[made] = size
        return made

    return register


def prefetch(array: Array, index: Any) -> None:
    """In a kernel: start to fetch an element of the flat array, without waiting for it.

    A look-up in a large table is mostly a wait for memory, and many such waits can overlap.
    """


@type_callable(prefetch)  # type: ignore[untyped-decorator]
def _type_prefetch(context: Any) -> Any:
    return lambda array, index: types.none


@lower_builtin(prefetch, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _lower_prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    pointer, option = ir.IntType(8).as_pointer(), ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [pointer, option, option, option])
    instruction = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
    address = builder.bitcast(builder.gep(data, [index]), pointer)
    builder.call(instruction, [address, option(0), option(3), option(1)])  # read, keep, as data
    return context.get_dummy_value()


def _compiled(function: Callable[P, R], options: dict[str, Any]) -> Callable[P, R]:
    # Numba names its cache files by this, and fails on an older release's if a class was renamed.
    function.__qualname__ += "_" + __version__.replace(".", "_")

    @cache
    def dispatcher() -> Any:
        made = numba.njit(nogil=True, **options)(function)
        with suppress(RuntimeError):  # neither the install folder nor the user's cache is writable
            made._cache = _Cache(function)
        return made

    @wraps(function)
    def call(*arguments: Any) -> Any:
        if is_interpreting.get():
            return cast(Any, function)(*arguments)
        size = INTERPRETER.seconds_left > 0 and _SIZES.get(call)
        if size and not _is_compiled(dispatcher()) and INTERPRETER.accepts(size(*arguments)):
            return INTERPRETER.run(function, arguments)
        return dispatcher()(*arguments)

    _link_into_callers(call, function, options)
    return cast(Callable[P, R], call)


def _is_compiled(dispatcher: Any) -> bool:
    cache = dispatcher._cache
    return bool(dispatcher.overloads) or (isinstance(cache, _Cache) and cache.has_code())


def _link_into_callers(name: Any, function: Callable[..., Any], options: dict[str, Any]) -> None:
    """Teach Numba that a kernel which calls `name` gets the code of `function`."""

    @cache
    def lowered(arguments: tuple[Any, ...]) -> Any:
        flags, context = compiler.Flags(), cpu_target.target_context
        cpu_target.options.parse_as_flags(flags, options | {"nopython": True})
        flags.no_compile = flags.no_cpython_wrapper = True
        library = _Unoptimised(context.codegen(), function.__name__)
        return compiler.compile_extra(
            context.typing_context, context, function, arguments, None, flags, {}, library
        )

    class Call(AbstractTemplate):  # type: ignore[misc]
        key = staticmethod(name)

        def generic(self, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            return None if keywords else lowered(tuple(map(types.unliteral, arguments))).signature

    infer_global(name, types.Function(Call))

    @lower_builtin(name, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result = lowered(signature.args)
        context.add_linking_libs([result.library])
        return context.call_internal(builder, result.fndesc, signature, values)


class _Unoptimised(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that only ever runs as part of its callers."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


class _Cache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, except that a damaged file or a full disk costs only the time to compile."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Numba would import its whole compiler here
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def has_code(self) -> bool:
        with suppress(Exception):
            return bool(self._cache_file._load_index())
        return False

    def save_overload(self, signature: Any, result: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, result)
