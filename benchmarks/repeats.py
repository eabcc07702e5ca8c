"""Commands that make many maps, against running `pca` or `mds` once for each."""

from functools import partial

from inputs import EUROPE, WOLVES, Study
from timing import Timing, both, ours, row

#: The maps made, the cost of each as a share of the full one, and the options.
COMMANDS = {
    "bootstrap": (1000, 1, {}),
    "influence": (36, 1, {}),
    "sweep": (25, 0.9, {"by": "noise", "cutoffs": "0.76:1:0.01"}),
}


def repeated(name: str, method: str, study: Study) -> None:
    maps, share, options = COMMANDS[name]
    reruns = Timing(maps * share * ours(method, study.bed).seconds)
    timings = both(name, study.bed, samples=study.sheet, method=method, **options)
    row(
        f"`{name}`, {maps:,} {method.upper()} maps, {study}", *timings, f"reruns of `{method}`", reruns, "10x"
    )


JOBS = {
    f"{name}-{method}{size}": partial(repeated, name, method, study)
    for name in COMMANDS
    for method in ("pca", "mds")
    for size, study in (("-small", WOLVES), ("", EUROPE))
}
