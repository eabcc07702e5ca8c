"""The kinship screen and LD pruning beside plink2, and what `--ld auto` and saving add to `pca`.

No command screens or prunes alone, so the whole process is a Python that reads the file and does only that.

usage: python benchmarks/screens.py [kinship] [pruning] [linked] [auto]
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import timing
from inputs import Study

import genocarta
from genocarta.io.plink import MAGIC
from genocarta.quality.kinship import find_relatives
from genocarta.quality.ld import linked_loci
from genocarta.runtime.resources import using

SCREENS = {
    "kinship": lambda bed: len(find_relatives(genocarta.read_genotypes(bed)).pairs),
    "pruning": lambda bed: int(linked_loci(genocarta.read_genotypes(bed), window=200, r2=0.2).sum()),
}


def with_linkage(study):
    """A copy in which each locus repeats the one before it in a random share of the samples."""
    prefix = f"{study.prefix}-linked"
    if not Path(f"{prefix}.fam").exists():
        rng, rows = (
            np.random.default_rng(0),
            np.fromfile(study.bed, np.uint8, offset=3).reshape(study.loci, -1),
        )
        for locus in range(1, len(rows)):
            np.copyto(rows[locus], rows[locus - 1], where=rng.random(rows.shape[1]) < rng.random() ** 0.5)
        Path(f"{prefix}.bed").write_bytes(MAGIC + rows.tobytes())
        for suffix in ("bim", "fam"):
            shutil.copy(f"{study.prefix}.{suffix}", f"{prefix}.{suffix}")
    return prefix


def beside_plink(job, screen, prefix, flags, output, target):
    whole = timing.command(sys.executable, __file__, "--alone", screen, f"{prefix}.bed", warm_up=True)
    alone = timing.function(lambda: SCREENS[screen](f"{prefix}.bed"))
    theirs = timing.plink("plink2", "--bfile", prefix, *flags.split())
    lines = Path(f"{timing.THEIRS}.{output}").read_text().splitlines()
    counts = SCREENS[screen](f"{prefix}.bed"), sum(not line.startswith("#") for line in lines)
    timing.row(
        job, whole, alone, f"`plink2 {flags}`", theirs, target, "{:,} found; the peer {:,}".format(*counts)
    )


def kinship():
    study, flags = Study(5000, 100_000), "--make-king-table --king-table-filter 0.088"
    beside_plink(f"Kinship screen, {study}", "kinship", study.prefix, flags, "kin0", "3x")


def pruning(linked=False):
    study = Study(10_000, 100_000)
    job, prefix = f"LD pruning, {study}{', linked' * linked}", with_linkage(study) if linked else study.prefix
    beside_plink(job, "pruning", prefix, "--indep-pairwise 200 1 0.2", "prune.out", "" if linked else "2x")


def auto():
    study = Study(1387, 197_146)
    for job, options in (
        ("--ld keep", {"ld": "keep"}),
        ("--ld auto", {}),
        ("and saved", {"out": timing.OURS}),
    ):
        timing.row(
            f"10 PCs, {study}, {job}", None, timing.function(lambda o=options: genocarta.pca(study.bed, **o))
        )


if __name__ == "__main__":
    jobs = {"kinship": kinship, "pruning": pruning, "linked": lambda: pruning(linked=True), "auto": auto}
    with using(None):
        if sys.argv[1:2] == ["--alone"]:
            SCREENS[sys.argv[2]](sys.argv[3])
        else:
            timing.heading()
            for name in sys.argv[1:] or jobs:
                jobs[name]()
