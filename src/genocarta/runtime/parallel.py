"""Mapping a function over blocks of work, on threads or on a cluster.

Results come back in order and the blocks never depend on the thread count, so neither does any sum.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

import numpy as np

from genocarta.runtime.progress import track
from genocarta.runtime.resources import current, work_alone

T = TypeVar("T")
R = TypeVar("R")


class Portable:
    """A block of loci. Work on a sequence of these goes to the cluster, if there is one."""


def _are_portable(items: Iterable[Any]) -> bool:
    """Several blocks, or tuples that hold one."""
    if not isinstance(items, Sequence) or len(items) < 2:
        return False
    return any(
        isinstance(each, Portable) for each in (items[0] if isinstance(items[0], tuple) else items[:1])
    )


def _on_threads(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    resources = current()
    if resources.threads == 1 or (isinstance(items, Sized) and len(items) < 2):
        yield from map(function, items)
        return
    pool = ThreadPoolExecutor(resources.threads, initializer=work_alone, initargs=(resources.memory,))
    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * resources.threads:  # Bounds the results held in memory.
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_blocks(
    function: Callable[[T], R],
    items: Iterable[T],
    label: str | None = None,
    total: int | None = None,
    *,
    replicates: bool = False,
) -> Iterator[R]:
    """`function` of each item, in order. A `label` puts the work on the progress display.

    `replicates` are independent pieces of work that are also worth sending to a cluster.
    """
    cluster = current().cluster
    remote = cluster and (replicates or _are_portable(items))
    results = cluster.map(function, items) if cluster and remote else _on_threads(function, items)
    if label is None:
        return results
    return track(results, label, len(items) if isinstance(items, Sized) else total)


def _total(parts: Iterator[np.ndarray]) -> np.ndarray:
    total = next(parts).astype(np.float64)
    for part in parts:
        total += part
    return total


def sum_batches(
    function: Callable[[Sequence[T]], np.ndarray], items: Sequence[T], label: str | None
) -> np.ndarray:
    """`function` of all the items, which adds up over them and so can be split among a cluster's workers."""
    cluster = current().cluster
    if not (cluster and _are_portable(items)):
        return function(items)
    parts = cluster.map_batches(function, items)
    return _total(parts if label is None else track(parts, label, min(cluster.threads, len(items))))


def _sum_here(function: Callable[[T], np.ndarray], label: str | None, items: Sequence[T]) -> np.ndarray:
    return _total(map_blocks(function, items, label))


def sum_blocks(
    function: Callable[[T], np.ndarray], items: Sequence[T], label: str | None = None
) -> np.ndarray:
    """The double-precision sum of `function` over at least one item."""
    return sum_batches(partial(_sum_here, function, label), items, label)


def spans(length: int, step: int) -> list[slice]:
    """Consecutive slices of at most `step` that cover `length`."""
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]
