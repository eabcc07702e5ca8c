"""The threads, memory and cluster that the work in hand may use."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadpoolctl import ThreadpoolController

from genocarta.runtime.errors import InputError

if TYPE_CHECKING:
    from genocarta.runtime.cluster import Cluster

#: The share of the memory allowed to this process that is used by default.
SAFE_SHARE = 0.8
LEAST_MEMORY = 400e6
#: What one thread may need for the largest blocks. Less memory than this each means fewer threads.
THREAD_MEMORY = 350e6
CGROUPS, MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


@dataclass(frozen=True)
class Resources:
    threads: int
    memory: float  #: In bytes.
    cluster: "Cluster | None" = None


def _control_values(controller: str, name: str) -> Iterator[list[float]]:
    """The numbers in a file of this process's control group and of those above it, in either version."""
    lines = MEMBERSHIP.read_text().splitlines() if MEMBERSHIP.exists() else []
    for _, controllers, group in (line.split(":", 2) for line in lines):
        if not controllers or controller in controllers.split(","):
            for folder in (Path(group), *Path(group).parents):
                with suppress(OSError, ValueError):  # The file is absent, or says "max".
                    text = (CGROUPS / controllers / folder.relative_to("/") / name).read_text()
                    yield [float(word) for word in text.split()]


def allowed() -> Resources:
    """What the machine, and the job's share of it, allow."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    old_style = zip(
        *(_control_values("cpu", f"cpu.cfs_{name}_us") for name in ("quota", "period")), strict=False
    )
    quotas = [*_control_values("cpu", "cpu.max"), *(quota + period for quota, period in old_style)]
    threads = min([cores, *(math.ceil(quota / period) for quota, period in quotas if quota > 0)])
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if hasattr(os, "sysconf") else 16e9
    limits = [
        each[0]
        for name in ("memory.max", "memory.limit_in_bytes")
        for each in _control_values("memory", name)
    ]
    return Resources(threads, SAFE_SHARE * min([installed, *limits]))


_default = cache(allowed)
_chosen: ContextVar[Resources | None] = ContextVar("resources", default=None)


def current() -> Resources:
    return _chosen.get() or _default()


def work_alone(memory: float) -> None:
    """Called by each worker thread: work started inside it stays on it."""
    _chosen.set(Resources(1, memory))


def parse_memory(text: str) -> float:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?([MGT])(i?)B?", text.strip(), re.IGNORECASE)
    size = (
        float(match[1]) * (1024 if match[3] else 1000) ** (2 + "MGT".index(match[2].upper())) if match else 0
    )
    if size < LEAST_MEMORY:
        raise InputError(
            f"--memory cannot be {text!r}.",
            hint=f"give a size with its unit, such as 8GB, of at least {LEAST_MEMORY / 1e6:.0f}MB.",
        )
    return size


def _size(count: float) -> str:
    return f"{count / 1e6:,.0f} MB" if count < 2e9 else f"{count / 1e9:,.1f} GB"


def require_memory(needed: float, what: str, hint: str, file: str | None = None) -> None:
    if needed > (memory := current().memory):
        raise InputError(
            f"{what} would need {_size(needed)} of memory, and {_size(memory)} is allowed.",
            file=file,
            hint=f"{hint} --memory sets what is allowed.",
        )


@cache
def _native_pools() -> Any:
    return ThreadpoolController()


@contextmanager
def using(
    threads: int | None = None, memory: float | None = None, cluster: "Cluster | None" = None
) -> Iterator[None]:
    """Use these, with BLAS on one thread so that its own do not spin beside ours."""
    before = current()
    memory = memory or before.memory
    threads = min(threads or before.threads, max(1, int(memory // THREAD_MEMORY)))
    token = _chosen.set(Resources(threads, memory, cluster or before.cluster))
    try:
        with _native_pools().limit(limits=1, user_api="blas"):
            yield
    finally:
        _chosen.reset(token)
