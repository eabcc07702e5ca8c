"""Timing commands and functions, and printing the rows of the table."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from inputs import FOLDER

THREADS = len(os.sched_getaffinity(0))
GENOCARTA = str(Path(sys.executable).with_name("genocarta"))
OURS, THEIRS = FOLDER / "ours", FOLDER / "theirs"
#: These would slow one side only: by keeping BLAS off its best kernel, or Python from caching bytecode.
_HANDICAPS = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE", "PYTHONDONTWRITEBYTECODE")
#: A job is repeated, for its median, until it has run three times or for this long.
_PATIENCE_SECONDS = 10
#: A child's peak memory starts from its parent's, so commands are started by a process that holds nothing.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float | None = None


def _median(once: Callable[[], Timing], repeats: int) -> Timing:
    timings = [once()]
    while len(timings) < repeats and sum(each.seconds for each in timings) < _PATIENCE_SECONDS:
        timings.append(once())
    return Timing(statistics.median(each.seconds for each in timings), timings[0].gigabytes)


def command(*words: object, warm_up: bool = False) -> Timing:
    """The whole process, from start to exit."""

    def once() -> Timing:
        environment = {name: value for name, value in os.environ.items() if name not in _HANDICAPS}
        launched = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, words)]
        seconds, kilobytes, status = subprocess.check_output(launched, env=environment).split()
        if int(status):
            sys.exit(f"failed: {' '.join(map(str, words))}")
        return Timing(float(seconds), int(kilobytes) / 1e6)

    if warm_up:  # Compiles the kernels and fills the file cache.
        once()
    return _median(once, 3)


def ours(*words: object) -> Timing:
    return command(GENOCARTA, *words, "--out", OURS, "--quiet", warm_up=True)


def plink(program: str, *words: object) -> Timing:
    return command(program, *words, "--threads", THREADS, "--out", THEIRS)


def function(call: Callable[[], object]) -> Timing:
    def once() -> Timing:
        start = time.perf_counter()
        call()
        return Timing(time.perf_counter() - start)

    call()
    return _median(once, 9)


def heading() -> None:
    print("| Job | Command | Function | Peer | Its time | Ratio | Target | Memory | Agreement |")
    print("| --- " * 9 + "|")


def row(
    job: str,
    whole: Timing | None,
    in_process: Timing | None,
    peer: str = "",
    theirs: Timing | None = None,
    target: str = "",
    agreement: str = "",
) -> None:
    """The ratio is for the command where there is one, else for the function."""
    times = [f"{each.seconds:.3g} s" if each else "" for each in (whole, in_process, theirs)]
    ratio = f"{theirs.seconds / (whole or in_process).seconds:.1f}x" if theirs else ""
    memory = f"{whole.gigabytes:.2f} GB" if whole else ""
    print(
        "| " + " | ".join([job, *times[:2], peer, times[2], ratio, target, memory, agreement]) + " |",
        flush=True,
    )
