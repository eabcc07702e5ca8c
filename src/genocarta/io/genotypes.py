"""Recognising a genotype file, by its content first and its name second."""

import os
from collections.abc import Callable, Sequence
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


def _read_table(source: Any, ids: Callable[[], Sequence[str] | None], options: dict[str, Any]) -> Genotypes:
    from genocarta.io.genotype_table import read_genotype_table
    from genocarta.io.structure import looks_like_structure, read_structure

    layout = options.pop("layout")
    if isinstance(source, Path) and (layout or looks_like_structure(source)):
        return read_structure(source, layout=layout, missing_code=options["missing_code"], ids=ids())
    return read_genotype_table(source, ids=ids(), **options)


def _read_file(path: Path) -> Genotypes | None:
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
    return None


def read_genotypes(
    source: Any,
    *,
    ids: Sequence[str] | Callable[[], Sequence[str] | None] | None = None,
    kind: str | None = None,
    ploidy: int | None = None,
    orientation: str | None = None,
    missing_code: str | None = None,
    layout: str | None = None,
) -> Genotypes:
    """Read genotypes from a file of any supported format. `Genotypes` are returned as they are."""
    if isinstance(source, Genotypes):
        return source
    if isinstance(source, str | os.PathLike):
        source = Path(source)
        if found := _read_file(source):
            return found
    options = {"kind": kind, "ploidy": ploidy, "orientation": orientation, "missing_code": missing_code}
    return _read_table(source, ids if callable(ids) else lambda: ids, options | {"layout": layout})
