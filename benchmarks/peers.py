"""How other programs get ten PCs from a file."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from inputs import Study
from timing import THEIRS, Timing, command, plink

PCA = "--allow-extra-chr --maf 0.05 --pca 10"
ADEGENET = """
suppressMessages(library(adegenet))
words <- commandArgs(TRUE); path <- words[1]; n <- as.integer(words[2]); loci <- as.integer(words[3])
calls <- tab(%s, freq = TRUE, NA.method = "mean")
scores <- dudi.pca(calls, scale = %s, scannf = FALSE, nf = 10)$li
table <- data.frame(id = rownames(scores), scores)
write.table(table, words[4], quote = FALSE, row.names = FALSE, sep = "\\t")
"""
READ_STRUCTURE = (
    "read.structure(path, n, loci, onerowperind = TRUE, col.lab = 1, col.pop = 2, col.others = 0, "
    'row.marknames = 1, NA.char = "-9", ask = FALSE, quiet = TRUE)'
)
SCIKIT_ALLEL = """
import sys, allel, numpy as np
read = allel.read_vcf(sys.argv[1], fields=["samples", "calldata/GT"], numbers={"calldata/GT": 4})
calls = allel.GenotypeArray(read["calldata/GT"]).to_n_alt(fill=-1)
calls = np.where(calls < 0, calls.mean(axis=1, where=calls >= 0, dtype="f", keepdims=True), calls)
scores = allel.randomized_pca(calls[calls.std(axis=1) > 0], n_components=10, ploidy=4)[0]
table = np.c_[read["samples"], scores[:, :2]]
np.savetxt(sys.argv[4], table, "%s", "\\t", header="id\\tPC1\\tPC2", comments="")
"""
#: A script is stopped when it has taken this long, and this many times as long as genocarta.
PATIENCE_SECONDS, PATIENCE_TIMES = 20, 10


@dataclass(frozen=True)
class Made:
    study: Study
    path: Path
    seconds: float  #: That genocarta took.


#: Gives its name, its time, and the map that it drew, if it did.
Peer = Callable[[Made], tuple[str, Timing, str | None]]


def plink2(flags: str, made: Made) -> tuple[str, Timing, str]:
    words = [
        word.format(made.path, stem=made.path.with_suffix(""), study=made.study.prefix)
        for word in flags.split()
    ]
    return "plink2", plink("plink2", *words, *PCA.split()), f"{THEIRS}.eigenvec"


def via_convertf(made: Made) -> tuple[str, Timing, str]:
    """Faster than smartpca. plink2 gets the study's own .bed, since convertf renames the families."""
    suffixes = {"genotype": (".geno", ".bed"), "snp": (".snp", ".bim"), "indiv": (".ind", ".pedind")}
    settings = [
        f"{key}name: {made.path.with_suffix(old)}\n{key}outname: {THEIRS}{new}\n"
        for key, (old, new) in suffixes.items()
    ]
    made.path.with_suffix(".par").write_text("".join(settings) + "outputformat: PACKEDPED\n")
    _, timing, points = plink2("--bfile {study}", made)
    return "convertf, plink2", command("convertf", "-p", made.path.with_suffix(".par")) + timing, points


def script(name: str, words: tuple[str, ...], made: Made) -> tuple[str, Timing, str | None]:
    limit, out = max(PATIENCE_SECONDS, PATIENCE_TIMES * made.seconds), f"{THEIRS}.tsv"
    timing = command(*words, made.path, made.study.samples, made.study.loci, out, limit=limit)
    return name, timing, None if timing.stopped else out


def adegenet(reader: str, *, scale: bool = True) -> Peer:
    return partial(script, "adegenet", ("Rscript", "-e", ADEGENET % (reader, str(scale).upper())))


scikit_allel: Peer = partial(script, "scikit-allel", (sys.executable, "-c", SCIKIT_ALLEL))
