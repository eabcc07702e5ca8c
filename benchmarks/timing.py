"""Timing commands and functions, and printing the rows of the table."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from inputs import FOLDER

import genocarta

THREADS = len(os.sched_getaffinity(0))
GENOCARTA = str(Path(sys.executable).with_name("genocarta"))
OURS, THEIRS = FOLDER / "ours", FOLDER / "theirs"
#: A job is repeated, for its median, until it has run five times or for this long.
_PATIENCE_SECONDS = 10
#: A child's peak memory starts from its parent's, so commands are started by a process that holds nothing.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
try:
    status = subprocess.call(sys.argv[2:], stdout=subprocess.DEVNULL, timeout=float(sys.argv[1]) or None)
except subprocess.TimeoutExpired:
    status = "stopped"
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, status)
"""


#: Two maps agree if t is at least this. Programs differ in how they treat missing calls.
_AGREEING_T = 0.98
#: The jobs whose two answers differ.
disagreements: list[str] = []


@dataclass(frozen=True)
class Timing:
    seconds: float
    gigabytes: float | None = None
    stopped: bool = False  #: It had not finished by then.

    def __add__(self, other: "Timing") -> "Timing":
        return Timing(self.seconds + other.seconds)

    def __str__(self) -> str:
        return "over " * self.stopped + (
            f"{self.seconds:.3g} s" if self.seconds < 999 else f"{self.seconds:,.0f} s"
        )


@dataclass(frozen=True)
class Agreement:
    text: str
    holds: bool


def within(what: str, gap: float, allowed: float) -> Agreement:
    return Agreement(f"{what} within {gap:.0e}", gap <= allowed)


def same_map(theirs: object, **options: object) -> Agreement:
    t = genocarta.compare(OURS / "map.tsv", to=theirs, permutations=0, **options).procrustes.t
    return Agreement(f"t = {t:.5f}", t >= _AGREEING_T)


def _median(once: Callable[[], Timing], repeats: int) -> Timing:
    timings = [once()]
    while len(timings) < repeats and sum(each.seconds for each in timings) < _PATIENCE_SECONDS:
        timings.append(once())
    return replace(timings[0], seconds=statistics.median(each.seconds for each in timings))


def _process(words: Sequence[object], limit: float = 0) -> Timing:
    launched = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, (limit, *words))]
    seconds, kilobytes, status = subprocess.check_output(launched, text=True).split()
    if status not in ("0", "stopped"):
        sys.exit(f"failed: {' '.join(map(str, words))}")
    return Timing(float(seconds), int(kilobytes) / 1e6, status == "stopped")


def command(*words: object, limit: float = 0, repeats: int = 5) -> Timing:
    """The whole process, from start to exit, or until `limit` seconds have passed."""
    return _median(partial(_process, words, limit), repeats)


def ours(*words: object, warm_up: bool = True) -> Timing:
    def once() -> Timing:
        shutil.rmtree(OURS, ignore_errors=True)
        return _process([GENOCARTA, *words, "--out", OURS, "--quiet"])

    if warm_up:  # Compiles the kernels and fills the file cache.
        once()
    return _median(once, 5)


def plink(program: str, *words: object, repeats: int = 5) -> Timing:
    return command(program, *words, "--threads", THREADS, "--out", THEIRS, repeats=repeats)


def function(call: Callable[[], object], *, warm_up: bool = True) -> Timing:
    def once() -> Timing:
        start = time.perf_counter()
        call()
        return Timing(time.perf_counter() - start)

    if warm_up:
        call()
    return _median(once, 9)


def both(name: str, *inputs: object, **options: object) -> tuple[Timing, Timing]:
    """A command, and the function of the same name. Neither draws figures."""
    flags = [
        f"--{key.replace('_', '-')}" + f"={value}" * (value is not True) for key, value in options.items()
    ]
    whole = ours(name, *inputs, *flags, "--no-figures")
    call = partial(getattr(genocarta, name), *([inputs] if len(inputs) > 1 else inputs), **options)
    return whole, function(call, warm_up=whole.seconds < _PATIENCE_SECONDS / 3)


def heading() -> None:
    print("| Job | Command | Function | Memory | Peer | Its time | Ratio | Target | Agreement |")
    print("| --- " * 9 + "|")


def row(
    job: str,
    whole: Timing | None,
    in_process: Timing | None,
    peer: str = "",
    theirs: Timing | None = None,
    target: str = "",
    agreement: Agreement | None = None,
) -> None:
    """The ratio is for the command where there is one, else for the function."""
    ratio = verdict = ""
    if theirs:
        times = theirs.seconds / (whole or in_process).seconds
        ratio = "over " * theirs.stopped + f"{times:,.{int(times < 9.95)}f}x"
    if agreement:
        verdict = "DISAGREE: " * (not agreement.holds) + agreement.text
        disagreements.extend([job] * (not agreement.holds))
    cells = [
        job,
        whole,
        in_process,
        whole and f"{whole.gigabytes:.2f} GB",
        peer,
        theirs,
        ratio,
        target,
        verdict,
    ]
    print("| " + " | ".join(str(cell or "") for cell in cells) + " |", flush=True)
