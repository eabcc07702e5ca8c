"""Mapping a function over blocks of work on threads.

Results come back in order and the blocks never depend on the thread count, so neither does any sum.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, TypeVar

import numpy as np
from threadpoolctl import ThreadpoolController

from genocarta.runtime.progress import track

T = TypeVar("T")
R = TypeVar("R")

_threads: ContextVar[int | None] = ContextVar("threads", default=None)


def thread_count() -> int:
    """Threads to use here: as requested, else the cores this process may run on."""
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _threads.get() or available or 1


@cache
def _native_pools() -> Any:
    return ThreadpoolController()


@contextmanager
def using_threads(threads: int | None) -> Iterator[None]:
    """Run on `threads` of our own, with BLAS on one so that its threads do not spin beside them."""
    token = _threads.set(threads or _threads.get())
    try:
        with _native_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        _threads.reset(token)


def _in_order(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    threads = thread_count()
    if threads == 1 or (isinstance(items, Sized) and len(items) < 2):
        yield from map(function, items)
        return
    # Work started inside a worker stays on that worker.
    pool = ThreadPoolExecutor(threads, initializer=_threads.set, initargs=(1,))
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:  # Bounds the results held in memory.
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def map_blocks(
    function: Callable[[T], R], items: Iterable[T], label: str | None = None, total: int | None = None
) -> Iterator[R]:
    """`function` of each item, in order. A `label` puts the work on the progress display."""
    results = _in_order(function, items)
    if label is None:
        return results
    return track(results, label, len(items) if isinstance(items, Sized) else total)


def sum_blocks(
    function: Callable[[T], np.ndarray], items: Iterable[T], label: str | None = None
) -> np.ndarray:
    """The double-precision sum of `function` over at least one item."""
    parts = map_blocks(function, items, label)
    total = next(parts).astype(np.float64)
    for part in parts:
        total += part
    return total


def spans(length: int, step: int) -> list[slice]:
    """Consecutive slices of at most `step` that cover `length`."""
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
