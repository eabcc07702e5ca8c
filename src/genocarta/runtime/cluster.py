"""Running our functions on Dask workers.

Functions and items travel as bytes inside the task graph, never as scattered data, so the scheduler can
redo anything that a dead worker held.
"""

import pickle
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from typing import Any

from genocarta.runtime.errors import InputError
from genocarta.runtime.progress import notice
from genocarta.runtime.resources import using
from genocarta.runtime.version import __version__

CONNECT_SECONDS, WORKER_SECONDS = 10, 600


def _call(function: bytes, item: bytes) -> bytes:
    with using(threads=1):
        return pickle.dumps(pickle.loads(function)(pickle.loads(item)), pickle.HIGHEST_PROTOCOL)


def _version() -> str:
    return __version__


@dataclass(eq=False)
class Cluster:
    client: Any
    threads: int  #: Over all workers.
    sent: int = 0  #: Bytes handed to the scheduler.
    received: int = 0
    #: The batches last put on the workers, since an iteration asks for the same ones in every sweep.
    _kept: deque[tuple[Sequence[Any], list[Any]]] = field(default_factory=lambda: deque(maxlen=2))

    def _put(self, value: Any) -> Any:
        import cloudpickle

        content = cloudpickle.dumps(value, pickle.HIGHEST_PROTOCOL)
        self.sent += len(content)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.client.submit(bytes, content, pure=False)

    def _results(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """In order, for items that are on the cluster already."""
        shared, pending = self._put(function), deque[Any]()
        for item in items:
            pending.append(self.client.submit(_call, shared, item, pure=False))
            if len(pending) > 2 * self.threads:
                yield self._fetch(pending.popleft())
        while pending:
            yield self._fetch(pending.popleft())

    def _fetch(self, future: Any) -> Any:
        content = future.result()
        self.received += len(content)
        return pickle.loads(content)

    def map(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        return self._results(function, map(self._put, items))

    def map_batches(self, function: Callable[[Sequence[Any]], Any], items: Sequence[Any]) -> Iterator[Any]:
        """`function` of consecutive batches of `items`, one for each worker thread."""
        batches = next((futures for known, futures in self._kept if known is items), None)
        if batches is None:
            count = min(self.threads, len(items))
            ends = [len(items) * part // count for part in range(count + 1)]
            batches = [self._put(items[ends[part] : ends[part + 1]]) for part in range(count)]
            self._kept.append((items, batches))
        return self._results(function, batches)


def _connected(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise InputError(
            "--scheduler needs Dask, which is not installed.",
            hint="run `pip install '.[cluster]'` in a clone of genocarta, or `pip install distributed`.",
        ) from error
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"no Dask scheduler answers at {address}.",
            hint="give the address that `dask scheduler` printed, such as tcp://127.0.0.1:8786.",
        ) from error


@contextmanager
def cluster_at(address: str | None, client: Any) -> Iterator[Cluster | None]:
    """The user's `client`, or one of our own to the scheduler at `address`, once it has a worker."""
    if address is None and client is None:
        yield None
        return
    if client is not None and (address is not None or not hasattr(client, "nthreads")):
        raise InputError("client must be a Dask Client.", hint="give it, or a scheduler's address, not both.")
    with ExitStack() as stack:
        client = client or stack.enter_context(_connected(str(address)))
        from distributed import KilledWorker

        if not client.nthreads():
            notice("Waiting for a Dask worker.")
        try:
            client.wait_for_workers(1, WORKER_SECONDS)
            versions = client.run(_version, on_error="return")
        except TimeoutError as error:
            raise InputError(
                "the Dask cluster has no workers.", hint="start some with `dask worker`."
            ) from error
        if wrong := [worker for worker, version in versions.items() if version != __version__]:
            raise InputError(
                f"the Dask worker at {wrong[0]} does not have genocarta {__version__}.",
                hint="start the workers from the same environment as this command.",
            )
        try:
            yield Cluster(client, sum(client.nthreads().values()))
        except KilledWorker as error:
            raise InputError(
                "several Dask workers died on the same piece of work.", hint="give each worker more memory."
            ) from error
