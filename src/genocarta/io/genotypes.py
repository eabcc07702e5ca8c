"""Recognising a genotype file, by its content first and its name second."""

import os
from pathlib import Path
from typing import Any

from genocarta.data.genotypes import Genotypes
from genocarta.io import plink
from genocarta.io.text import read_bytes
from genocarta.io.vcf import is_vcf, read_vcf
from genocarta.runtime.errors import InputError

_FORMATS = "give a PLINK .bed with its .bim and .fam, or a VCF."
#: Formats that have no reader: how they start, what they are called, and a command that converts them.
_FOREIGN = (
    (b"BCF", (".bcf",), "BCF", "bcftools view {file} -Oz -o NEW.vcf.gz"),
    (
        b"\x6c\x1b",
        (".pgen", ".pvar", ".psam"),
        "PLINK 2",
        "plink2 --pfile {prefix} --export vcf bgz --out NEW",
    ),
    ((), (".ped", ".map"), "PLINK text", "plink --file {prefix} --make-bed --out NEW"),
    ((), (".tped", ".tfam"), "transposed PLINK text", "plink --tfile {prefix} --make-bed --out NEW"),
    ((b"GENO", b"TGENO"), (".geno", ".snp", ".ind"), "EIGENSTRAT", "convertf, with outputformat: PACKEDPED"),
)


def _read_file(path: Path) -> Genotypes:
    if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises on some names)
        if any(plink.find_member(path, suffix) for suffix in plink.SUFFIXES):
            return plink.read_plink(path)
        cause = "it is a folder or a pipe, not a file." if os.path.exists(path) else "there is no such file."  # noqa: PTH110
        raise InputError(cause, file=path, hint=_FORMATS)
    start = read_bytes(path, 1024)
    name = path.with_suffix("") if path.suffix == ".gz" else path
    prefix, suffix = name.with_suffix(""), name.suffix.lower()
    if is_vcf(start) and suffix != ".pvar":
        return read_vcf(path)
    if start.startswith(plink.MAGIC) or suffix == ".bed":
        return plink.read_plink(prefix, bed=path)
    if suffix in plink.SUFFIXES:
        return plink.read_plink(prefix)
    for magic, suffixes, format_name, command in _FOREIGN:
        if start.startswith(magic) or suffix in suffixes:
            raise InputError(
                f"this is {format_name}, which genocarta does not read.",
                file=path,
                hint=f"convert it with: {command.format(file=path, prefix=prefix)}",
            )
    raise InputError(
        "it is not a genotype file." if start else "the file is empty.", file=path, hint=_FORMATS
    )


def read_genotypes(source: Any) -> Genotypes:
    """Read genotypes from a file of any supported format. `Genotypes` are returned as they are."""
    if isinstance(source, Genotypes):
        return source
    if not isinstance(source, str | os.PathLike):
        raise InputError(f"a {type(source).__name__} is not genotypes.", hint=_FORMATS)
    return _read_file(Path(source))
