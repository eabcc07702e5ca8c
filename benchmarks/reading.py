"""Time each reader on simulated calls, beside PLINK's import of the same file.

    python benchmarks/reading.py [FORMAT ...]

Ours is `read_genotypes` in a running process; PLINK's is the whole command that converts the file.
Needs plink2, plink1.9, bgzip and convertf.
"""

import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
from inputs import Study
from timing import function, plink

from genocarta import read_genotypes

SNPS, RADSEQ, LABELLED = Study(1000, 50_000), Study(200, 50_000, missing=0.2), Study(500, 20_000)


def made(study: Study, suffix: str, write: Callable[[Study, Path], None]) -> str:
    path = Path(f"{study.prefix}-reading{suffix}")
    if not path.exists():
        write(study, path)
    return str(path)


def exported(options: str, study: Study, path: Path) -> None:
    out = f"{study.prefix}-reading"
    subprocess.run(
        ["plink2", "--bfile", study.prefix, *options.split(), "--out", out, "--silent"], check=True
    )


def converted(layout: str, study: Study, path: Path) -> None:
    names = {"genotype": (".bed", ".geno"), "snp": (".bim", ".snp"), "indiv": (".fam", ".ind")}
    fam = Path(f"{study.prefix}.fam").read_text()
    path.with_suffix(".fam").write_text(fam.replace("-9", "1"))  # convertf drops samples without a phenotype.
    settings = "".join(
        f"{key}name: {path.with_suffix(old) if key == 'indiv' else study.prefix + old}\n"
        f"{key}outname: {path.with_suffix(new)}\n"
        for key, (old, new) in names.items()
    )
    path.with_suffix(".par").write_text(f"{settings}outputformat: {layout}\nfamilynames: NO\n")
    subprocess.run(["convertf", "-p", path.with_suffix(".par")], check=True, stdout=subprocess.DEVNULL)


def copies(study: Study) -> np.ndarray:
    """Shape (loci, samples), with 3 for missing."""
    packed = np.fromfile(study.bed, np.uint8, offset=3).reshape(study.loci, -1, 1)
    codes = (packed >> np.array([0, 2, 4, 6], np.uint8) & 3).reshape(study.loci, -1)[:, : study.samples]
    return np.array([2, 3, 1, 0], np.uint8)[codes]


def write_radseq(study: Study, path: Path) -> None:
    """As Stacks writes it: a contig for every few SNPs, and depths and likelihoods in every call."""
    rng = np.random.default_rng(1)

    def cell(count: int) -> str:
        depth = rng.integers(5, 60)
        alternate, likelihoods = (
            rng.binomial(depth, count / 2),
            -rng.uniform(0, 60, 3) * (np.arange(3) != count),
        )
        fields = f"{depth}:{depth - alternate},{alternate}:{rng.integers(13, 41)}"
        return f"{('0/0', '0/1', '1/1')[count]}:{fields}:" + ",".join(f"{value:.2f}" for value in likelihoods)

    cells = np.array(
        [[cell(count) for _ in range(5000)] for count in range(3)] + [["./.:.:.:.:."] * 5000], object
    )
    with path.open("w") as stream:
        stream.write("##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t")
        stream.write("\t".join(f"s{sample}" for sample in range(study.samples)) + "\n")
        for locus, row in enumerate(copies(study)):
            fixed = (
                f"tag{locus // 5}\t{10 * (locus % 5 + 1)}\t.\tT\tC\t.\tPASS\tNS=160;AF=0.3\tGT:DP:AD:GQ:GL"
            )
            stream.write("\t".join([fixed, *cells[row, rng.integers(5000, size=len(row))]]) + "\n")


def write_bgzf(study: Study, path: Path) -> None:
    subprocess.run(["bgzip", "--keep", made(study, ".vcf", write_radseq)], check=True)


def write_rows(head: str, label: str, calls: tuple[str, ...], study: Study, path: Path) -> None:
    with path.open("w") as stream:
        stream.write(head.format(" ".join(f"snp{locus}" for locus in range(study.loci))).replace("|", "\n"))
        for sample, row in enumerate(copies(study).T):
            stream.write(" ".join([label.format(sample), *np.array(calls, object)[row]]) + "\n")


def write_genepop(study: Study, path: Path) -> None:
    names = ",".join(f"snp{locus}" for locus in range(study.loci))
    write_rows(f"Simulated|{names}|Pop|", "s{},", ("0101", "0102", "0202", "0000"), study, path)


STRUCTURE = partial(write_rows, "{}|", "s{} 1", ("1 1", "1 2", "2 2", "-9 -9"))
#: The study, the file's suffix, how to make it, and how PLINK imports it.
FORMATS = {
    "radseq-vcf": (RADSEQ, ".vcf", write_radseq, "plink2 --allow-extra-chr --vcf {}"),
    "radseq-bgzf": (RADSEQ, ".vcf.gz", write_bgzf, "plink2 --allow-extra-chr --vcf {}"),
    "bgzf": (SNPS, ".vcf.gz", partial(exported, "--export vcf bgz"), "plink2 --vcf {}"),
    "bcf": (SNPS, ".bcf", partial(exported, "--export bcf"), "plink2 --bcf {}"),
    "bed": (SNPS, ".bed", partial(exported, "--make-bed"), ""),
    "pgen": (SNPS, ".pgen", partial(exported, "--make-pgen"), ""),
    "packed-geno": (SNPS, "-packed.geno", partial(converted, "PACKEDANCESTRYMAP"), ""),
    "text-geno": (SNPS, "-text.geno", partial(converted, "EIGENSTRAT"), ""),
    "raw": (SNPS, ".raw", partial(exported, "--export A"), ""),
    "traw": (SNPS, ".traw", partial(exported, "--export A-transpose"), ""),
    "ped": (LABELLED, ".ped", partial(exported, "--export ped"), "plink1.9 --file {stem}"),
    "tped": (LABELLED, ".tped", partial(exported, "--export tped"), "plink1.9 --tfile {stem}"),
    "structure": (LABELLED, ".str", STRUCTURE, ""),
    "genepop": (LABELLED, ".gen", write_genepop, ""),
}


def main() -> None:
    print("| Format | Samples x loci | File | Ours | Peer | Its time | Ratio |\n" + "| --- " * 7 + "|")
    for name in sys.argv[1:] or FORMATS:
        study, suffix, write, peer = FORMATS[name]
        path = made(study, suffix, write)
        ours = function(partial(read_genotypes, path)).seconds
        cells = [name, str(study), f"{Path(path).stat().st_size / 1e6:.0f} MB", f"{ours:.2f} s", "", "", ""]
        if words := [word.format(path, stem=path.removesuffix(suffix)) for word in peer.split()]:
            theirs = plink(*words).seconds
            cells[-3:] = words[0], f"{theirs:.2f} s", f"{theirs / ours:.1f}x"
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
