"""The one place that sets numba's options."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, event

from genocarta.kernels.vectors import VECTOR_BYTES
from genocarta.runtime.progress import notice

#: Letting sums be regrouped is what lets them be vectorised; NaN and infinity keep their meaning.
#: Kernels are handed every array that they use, so they do without numba's memory management.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "fastmath": {"reassoc", "contract"}, "_nrt": False}


@cache
def _checksum_of_kernels() -> int:
    return zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


class _MachineCode(caching.FunctionCache):
    """numba's cache, without first loading the compiler's registries and SciPy: a third of start-up.

    Compiled code needs neither. After a miss, compiling loads them for itself.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)

    def _index_key(self, sig: Any, codegen: Any) -> Any:
        # numba watches only a kernel's own file, and would keep code that it took in from an older one.
        return (*super()._index_key(sig, codegen), _checksum_of_kernels())


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use and cache on disk. Kernels release the GIL; `map_blocks` threads them."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    # With no folder that can be written to, each run compiles afresh.
    with suppress(RuntimeError):
        compiled._cache = _MachineCode(function)
    return compiled


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """A helper that is compiled into each kernel that calls it."""
    return numba.njit(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True, **_OPTIONS)(function)


def aligned_zeros(size: int, dtype: Any) -> np.ndarray:
    """A flat array that starts on a cache line; a vector that straddles two costs double."""
    itemsize = np.dtype(dtype).itemsize
    raw = np.zeros(size * itemsize + VECTOR_BYTES, np.uint8)
    start = -raw.ctypes.data % VECTOR_BYTES
    return raw[start : start + size * itemsize].view(dtype)


class _CompileNotice(event.Listener):
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("genocarta."):
            notice("Compiling for this processor. This happens once and takes a few seconds.")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
