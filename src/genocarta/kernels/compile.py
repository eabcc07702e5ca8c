"""The one place that sets numba's options."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numba
import numpy as np
from numba.core import event

from genocarta.kernels.vectors import VECTOR_BYTES
from genocarta.runtime.progress import notice


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first use and cache on disk. Kernels release the GIL; `map_blocks` threads them."""
    # Letting sums be regrouped is what lets them be vectorised; NaN and infinity keep their meaning.
    compiled = numba.njit(nogil=True, error_model="numpy", fastmath={"reassoc", "contract"})(function)
    # With no folder that can be written to, each run compiles afresh.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


def inlined(function: Callable[..., Any]) -> Callable[..., Any]:
    """A helper that is compiled into each kernel that calls it."""
    return numba.njit(inline="always")(function)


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
