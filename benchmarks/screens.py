"""The kinship screen and LD pruning. No command does either alone, so the process is a Python that does."""

import sys
from functools import partial
from pathlib import Path

from inputs import Study
from timing import THEIRS, Agreement, both, command, function, plink, row, same_map

SETUP = """
import genocarta
from genocarta.quality.kinship import find_relatives
from genocarta.quality.ld import linked_loci
from genocarta.runtime.resources import using
with using():
    genotypes = genocarta.read_genotypes({bed!r})
    found = {screen}
"""
#: Our call, plink2's flags, and the file in which it lists what it found.
KINSHIP = "len(find_relatives(genotypes).pairs)", "--make-king-table --king-table-filter 0.088", "kin0"
PRUNING = "linked_loci(genotypes, window=200, r2=0.2).sum()", "--indep-pairwise 200 1 0.2", "prune.out"
#: Which of two linked loci goes differs between the programs, and so the counts do.
ALIKE_COUNTS = 0.15
LINKED = Study(10_000, 100_000, shape="linked")


def alone(job: str, screen: tuple[str, str, str], study: Study, target: str) -> None:
    call, flags, listing = screen
    code, names = SETUP.format(bed=study.bed, screen=call), {}
    in_process = function(partial(exec, code, names))
    whole, theirs = (
        command(sys.executable, "-c", code),
        plink("plink2", "--bfile", study.prefix, *flags.split()),
    )
    found = sum(not line.startswith("#") for line in Path(f"{THEIRS}.{listing}").read_text().splitlines())
    agreement = Agreement(
        f"{names['found']:,} and {found:,} found", abs(names["found"] - found) <= ALIKE_COUNTS * found
    )
    row(f"{job}, {study}", whole, in_process, f"`plink2 {flags.split()[0]}`", theirs, target, agreement)


def pruned_pca(study: Study) -> None:
    timings, source = both("pca", study.bed, ld="prune"), ["plink2", "--bfile", study.prefix]
    theirs = plink(*source, *PRUNING[1].split())
    theirs += plink(*source, "--extract", f"{THEIRS}.prune.in", "--pca", 10, "approx")
    agreement = same_map(f"{THEIRS}.eigenvec", scale_axes=True)
    row(f"`pca --ld prune`, {study}", *timings, "plink2, twice", theirs, "2x", agreement)


JOBS = {
    "kinship": partial(alone, "Kinship screen", KINSHIP, Study(5000, 100_000), "3x"),
    "pruning": partial(alone, "LD pruning", PRUNING, Study(10_000, 100_000), "2x"),
    "pruning-linked": partial(alone, "LD pruning", PRUNING, LINKED, "2x"),
    "pruning-pca": partial(pruned_pca, LINKED),
}
