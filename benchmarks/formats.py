"""Ten PCs from each format, at three sizes, beside the fastest way that other programs have.

Each file is made for its row and then deleted: the large ones take gigabytes.
"""

import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import files
from inputs import FOLDER, Study
from peers import READ_STRUCTURE, Made, Peer, adegenet, plink2, scikit_allel, via_convertf
from timing import both, row, same_map


def sized(*shapes: tuple[int, int], missing: float = 0.01) -> dict[str, Study]:
    return {
        size: Study(*shape, missing, shape="wild")
        for size, shape in zip(("small", "usual", "large"), shapes, strict=False)
    }


@dataclass(frozen=True)
class Format:
    title: str
    suffix: str
    write: Callable[[Study, Path], None]
    peer: Peer
    sizes: dict[str, Study]
    snps_per_locus: int = 1


def by_plink2(title: str, suffix: str, export: str, peer: Peer | str) -> Format:
    peer = partial(plink2, peer) if isinstance(peer, str) else peer
    return Format(title, suffix, partial(files.exported, export), peer, SNPS)


SNPS = sized((100, 10_000), (1000, 100_000), (1000, 1_000_000))
#: For formats that take four or five bytes a call, and are seldom used for more.
WORDY = sized((100, 10_000), (1000, 50_000), (1000, 500_000))
RADSEQ = sized((50, 5000), (400, 50_000), (400, 500_000), missing=0.2)
TRAW = "--import-dosage {} skip0=1 skip1=2 id-delim=_ chr-col-num=1 pos-col-num=4 ref-first --fam {study}.fam"
READ_VCF, READ_GENEPOP = partial(plink2, "--vcf {}"), "read.genepop(path, %d, quiet = TRUE)"
FORMATS = {
    "bed": by_plink2("`.bed`", ".bed", "--make-bed", "--bfile {stem}"),
    "pgen": by_plink2("`.pgen`", ".pgen", "--make-pgen", "--pfile {stem}"),
    "vcf": by_plink2("`.vcf`", ".vcf", "--export vcf id-paste=iid", READ_VCF),
    "bgzf": by_plink2("`.vcf.gz`", ".vcf.gz", "--export vcf bgz id-paste=iid", READ_VCF),
    "bcf": by_plink2("`.bcf`", ".bcf", "--export bcf id-paste=iid", "--bcf {}"),
    "traw": by_plink2("`.traw`", ".traw", "--export A-transpose", TRAW),
    "raw": by_plink2(
        "`.raw`", ".raw", "--export A spaces", adegenet("read.PLINK(path, quiet = TRUE, parallel = FALSE)")
    ),
    "ped": Format(
        "`.ped`", ".ped", partial(files.exported, "--export ped"), partial(plink2, "--pedmap {stem}"), WORDY
    ),
    "tped": Format(
        "`.tped`", ".tped", partial(files.exported, "--export tped"), partial(plink2, "--tfile {stem}"), WORDY
    ),
    "eigenstrat": Format("EIGENSTRAT", ".geno", partial(files.converted, "EIGENSTRAT"), via_convertf, WORDY),
    "packed-geno": Format(
        "packed EIGENSTRAT", ".geno", partial(files.converted, "PACKEDANCESTRYMAP"), via_convertf, WORDY
    ),
    "structure": Format("STRUCTURE", ".str", files.write_structure, adegenet(READ_STRUCTURE), WORDY),
    "genepop": Format("GENEPOP", ".gen", files.write_genepop, adegenet(READ_GENEPOP % 2), WORDY),
    "radseq": Format("a RADseq `.vcf.gz`", ".vcf.gz", files.write_radseq, READ_VCF, RADSEQ),
    "multiallelic": Format(
        "a `.vcf.gz`, 1% multi-allelic", ".vcf.gz", files.write_multiallelic, READ_VCF, WORDY
    ),
    "tetraploid": Format(
        "tetraploids",
        ".vcf.gz",
        files.write_tetraploids,
        scikit_allel,
        sized((50, 10_000), (500, 100_000), (500, 1_000_000)),
        2,
    ),
    "microsatellites": Format(
        "microsatellites",
        ".gen",
        files.write_microsatellites,
        adegenet(READ_GENEPOP % 3, scale=False),
        sized((100, 60), (1000, 2100), (10_000, 2100)),
        3,
    ),
}


def pca(kind: Format, study: Study, target: str) -> None:
    with tempfile.TemporaryDirectory(dir=FOLDER) as folder:
        path = Path(folder, f"calls{kind.suffix}")
        kind.write(study, path)
        whole, in_process = both("pca", path)
        made = Made(study, path, whole.seconds)
        name, theirs, points = kind.peer(made)
    if points is None and kind.snps_per_locus == 1:  # The peer was stopped, so plink2 gives the answer.
        points = plink2("--bfile {study}", made)[2]
    agreement = points and same_map(points, scale_axes=points.endswith(".eigenvec"))
    job = f"10 PCs from {kind.title}, {study.samples:,} x {study.loci // kind.snps_per_locus:,}"
    row(job, whole, in_process, name, theirs, target, agreement)


JOBS = {
    "pca-vcf": partial(pca, FORMATS["bgzf"], Study(2504, 100_000, 0.002), "2.5x"),
    **{
        f"format-{name}-{size}": partial(pca, kind, study, "2x" * (size != "small"))
        for name, kind in FORMATS.items()
        for size, study in kind.sizes.items()
    },
}
