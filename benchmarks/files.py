"""A study's calls, written in each format by a program that is not genocarta."""

import subprocess
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from inputs import Study


def exported(options: str, study: Study, path: Path) -> None:
    out = path.parent / path.name.split(".")[0]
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


def _write_vcf(study: Study, path: Path, keys: str, rows: Iterable[tuple[str, np.ndarray]]) -> None:
    """`rows` gives each locus's ALT and cells. There is a contig for every few loci, as in RADseq."""
    with (
        path.open("wb") as out,
        subprocess.Popen(["bgzip", "-l1", "-@2"], stdin=subprocess.PIPE, stdout=out) as bgzip,
    ):
        names = "\t".join(f"s{sample}" for sample in range(study.samples))
        bgzip.stdin.write(b'##fileformat=VCFv4.2\n##FORMAT=<ID=GT,Number=1,Type=String,Description="Call">\n')
        bgzip.stdin.write(f"#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\t{names}\n".encode())
        for locus, (alternates, cells) in enumerate(rows):
            fixed = f"tag{locus // 10}\t{10 * (locus % 10 + 1)}\t.\tT\t{alternates}\t.\tPASS\t.\t{keys}"
            bgzip.stdin.write(("\t".join([fixed, *cells.tolist()]) + "\n").encode())


def write_radseq(study: Study, path: Path) -> None:
    """As Stacks writes it, with depths and likelihoods in every call."""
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
    rows = (("C", cells[row, rng.integers(5000, size=len(row))]) for row in study.copies())
    _write_vcf(study, path, "GT:DP:AD:GQ:GL", rows)


def write_multiallelic(study: Study, path: Path) -> None:
    """At one locus in a hundred, every third sample carries a third allele."""
    cells = np.array([["0/0", "0/1", "1/1", "./."], ["0/0", "0/2", "1/2", "./."]], object)
    third = (np.arange(study.samples) % 3 == 0).astype(int)
    rows = (
        ("C", cells[0, row]) if locus % 100 else ("C,G", cells[third, row])
        for locus, row in enumerate(study.copies())
    )
    _write_vcf(study, path, "GT", rows)


def write_tetraploids(study: Study, path: Path) -> None:
    """Each locus joins two of the study's."""
    halves = ("0/0", "0/1", "1/1", "./.")
    cells = np.array([["./././." if "." in a + b else f"{a}/{b}" for a in halves] for b in halves], object)
    calls = study.copies()
    _write_vcf(study, path, "GT", (("C", cells[a, b]) for a, b in zip(calls[::2], calls[1::2], strict=True)))


def _write_rows(path: Path, head: str, label: str, cells: Iterable[str], codes: np.ndarray) -> None:
    """A line for each column of `codes`, which pick among `cells` of one length."""
    spelled = np.array([f" {cell}" for cell in cells], "S")
    with path.open("wb") as stream:
        stream.write(f"{head}\n".encode())
        for sample, row in enumerate(codes.T):
            stream.write(label.format(sample).encode() + spelled[row].tobytes() + b"\n")


def _names(count: int, separator: str) -> str:
    return separator.join(f"L{locus}" for locus in range(count))


def write_structure(study: Study, path: Path) -> None:
    _write_rows(path, _names(study.loci, " "), "s{} 1", ("11 11", "11 12", "12 12", "-9 -9"), study.copies())


def write_genepop(study: Study, path: Path) -> None:
    head = f"Simulated\n{_names(study.loci, ',')}\nPop"
    _write_rows(path, head, "s{},", ("0101", "0102", "0202", "0000"), study.copies())


def write_microsatellites(study: Study, path: Path) -> None:
    """Each locus has eight alleles, which three of the study's SNPs spell out in binary."""
    calls = study.copies().reshape(-1, 3, study.samples)
    carried = np.random.default_rng(1).integers(2, size=calls.shape, dtype=np.uint8)
    first, second = (
        np.einsum("lbs,b->ls", (calls + each) // 2 % 2, [1, 2, 4]) for each in (carried, 1 - carried)
    )
    cells = [f"{150 + 2 * a}{150 + 2 * b}" for a in range(8) for b in range(8)] + ["000000"]
    codes = np.where((calls == 3).any(axis=1), 64, 8 * first + second)
    _write_rows(path, f"Simulated\n{_names(len(codes), ',')}\nPop", "s{},", cells, codes)
