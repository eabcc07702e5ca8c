"""Time the spatial null on simulated genotypes.

usage: python benchmarks/null.py [SAMPLES ...] [--loci N]

The command is `genocarta null --no-figures`, and the function `genocarta.null`. Both include the PCA.
"""

import argparse
from functools import partial

import timing
from inputs import Study

import genocarta

TARGETS = {150: "1 s", 1000: "10 s", 10_000: "60 s, 2 GB"}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("samples", type=int, nargs="*", default=list(TARGETS))
    parser.add_argument("--loci", type=int, default=10_000)
    options = parser.parse_args()
    timing.heading()
    for samples in options.samples:
        study = Study(samples, options.loci)
        whole = timing.ours("null", study.bed, "--samples", study.sheet, "--no-figures")
        in_process = timing.function(partial(genocarta.null, study.bed, samples=study.sheet))
        timing.row(f"`null`, {study}", whole, in_process, target=TARGETS.get(samples, ""))


if __name__ == "__main__":
    main()
