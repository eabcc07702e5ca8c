"""Biallelic genotypes as PLINK, VCF or a plain table. Each writer returns the file that readers take."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from genocarta.data.dense import BLOCK_CELLS, DenseBlock
from genocarta.data.genotypes import Genotypes
from genocarta.data.packed import pack
from genocarta.io.formats.plink import MAGIC
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import map_blocks, spans

_VCF_COLUMNS = ("#CHROM", "POS", "ID", "REF", "ALT", "QUAL", "FILTER", "INFO", "FORMAT")
_VCF_CALLS = np.array([b"\t0/0", b"\t0/1", b"\t1/1", b"\t./."])


def _dense_parts(genotypes: Genotypes) -> Iterator[DenseBlock]:
    step = max(1, BLOCK_CELLS // len(genotypes.ids))
    parts = [
        block.subset(loci=np.arange(span.start, span.stop))
        for block in genotypes.blocks
        for span in spans(len(block.loci), step)
    ]
    return map_blocks(lambda part: part.to_dense(), parts, "Writing genotypes")


def _calls(part: DenseBlock) -> np.ndarray:
    """Copies of the counted allele in diploids, with -1 for no call."""
    return np.where(part.ploidy > 0, part.copies[::2].astype(np.int8), np.int8(-1))


def _descriptions(genotypes: Genotypes, template: str) -> list[str]:
    table = genotypes.loci
    return [
        template.format(table.chromosome_names[chromosome], locus.position, locus.name, *locus.alleles)
        for chromosome, locus in zip(table.chromosome.tolist(), table.details(), strict=True)
    ]


def _require_plain_ids(genotypes: Genotypes) -> None:
    for name in genotypes.ids:
        if re.search(r"[\t\r\n]", name):
            raise InputError(
                f"the ID {name!r} holds a tab or a line break.", hint="rename it, or use --format table."
            )


def write_plink(prefix: Path, genotypes: Genotypes) -> Path:
    _require_plain_ids(genotypes)
    bed, bim, fam = (Path(f"{prefix}.{suffix}") for suffix in ("bed", "bim", "fam"))
    families = [re.sub(r"\s+", "_", name) or "0" for name in genotypes.families or genotypes.ids]
    people = (
        f"{family}\t{name}\t0\t0\t0\t-9\n" for family, name in zip(families, genotypes.ids, strict=True)
    )
    fam.write_bytes("".join(people).encode())
    lines = _descriptions(genotypes, "{0}\t{2}\t0\t{1}\t{3}\t{4}\n")
    with bed.open("wb") as calls, bim.open("wb") as loci:
        calls.write(MAGIC)
        for part in _dense_parts(genotypes):
            calls.write(pack(_calls(part)).tobytes())
            loci.write("".join(lines[locus] for locus in part.loci).encode())
    return bed


def write_vcf(prefix: Path, genotypes: Genotypes) -> Path:
    """The counted allele is ALT."""
    _require_plain_ids(genotypes)
    path = Path(f"{prefix}.vcf")
    header = [
        "##fileformat=VCFv4.2",
        *(f"##contig=<ID={name}>" for name in genotypes.loci.chromosome_names),
        '##FORMAT=<ID=GT,Number=1,Type=String,Description="Genotype">',
        "\t".join([*_VCF_COLUMNS, *genotypes.ids]),
    ]
    starts = _descriptions(genotypes, "{0}\t{1}\t{2}\t{4}\t{3}\t.\t.\t.\tGT")
    with path.open("wb") as stream:
        stream.write("\n".join([*header, ""]).encode())
        for part in _dense_parts(genotypes):
            for locus, row in zip(part.loci, _VCF_CALLS[_calls(part)], strict=True):
                stream.write(starts[locus].encode() + row.tobytes() + b"\n")
    return path


def write_genotype_table(prefix: Path, genotypes: Genotypes) -> Path:
    """A row for each locus: counts of a SNP's allele, or else frequencies, which for bands are 0 or 1."""
    path, names = Path(f"{prefix}.tsv"), _descriptions(genotypes, "{2}")
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter="\t", lineterminator="\n")
        writer.writerow(["locus", *genotypes.ids])
        for part in _dense_parts(genotypes):
            values = (part.copies if genotypes.kind == "snp" else part.shares())[::2]
            distinct, which = np.unique(np.where(part.ploidy > 0, values, -1.0), return_inverse=True)
            cells = np.array(["NA" if value < 0 else f"{value:.6g}" for value in distinct], object)[which]
            writer.writerows([names[locus], *row] for locus, row in zip(part.loci, cells, strict=True))
    return path
