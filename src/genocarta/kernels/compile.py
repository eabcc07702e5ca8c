"""The one place that sets numba's options."""

import hashlib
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
    """numba's cache on disk, made quick to load and safe for many first runs at once."""

    def _file_for(self, signature: Any, codegen: Any) -> Any:
        """numba would number the variants of a kernel, and two processes can take the same number.

        It also watches only the kernel's own source, and not what that takes in from other files.
        """
        variant = repr((signature, codegen.magic_tuple(), numba.__version__, _checksum_of_kernels()))
        name = f"{self._impl.filename_base}.{hashlib.sha256(variant.encode()).hexdigest()[:16]}"
        return caching.IndexDataCacheFile(self.cache_path, name, source_stamp=None)

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba would first load the compiler's registries and SciPy, which is a third of start-up.
        stored = self._file_for(sig, target_context.codegen()).load(key=None)
        return stored and self._impl.rebuild(target_context, stored)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):  # A full disk or quota costs only the next run's time.
            if self._impl.check_cachable(data):
                self._impl.locator.ensure_cache_path()
                self._file_for(sig, data.codegen).save(None, self._impl.reduce(data))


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
