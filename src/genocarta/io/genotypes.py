"""Recognising genotypes, by their content first and their name second.

Readers are imported as they are needed, so that a .bed or a VCF starts at once.
"""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.io.calls.naming import SheetIds, with_sheet_ids
from genocarta.io.files.filesets import (
    GENEPOP_SUFFIXES,
    GENO_SUFFIXES,
    STRUCTURE_SUFFIXES,
    file_of_calls,
    suffix_of,
)
from genocarta.io.files.text import read_bytes
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import flag
from genocarta.runtime.options.reading import Reading

#: Formats that describe themselves: how they start, their suffixes, and their reader.
_FORMATS = (
    (rb"(\xef\xbb\xbf)?\s*(##fileformat=VCF|##\w+=<|#CHROM\tPOS\tID\tREF)", (".vcf",), "vcf.read_vcf"),
    (rb"\x6c\x1b[\x00\x01]", (".bed",), "plink.read_plink"),
    (rb"\x6c\x1b", (), "pgen.read_pgen"),
    (rb"BCF\x02", (), "bcf.read_bcf"),
    (rb"T?GENO +\d+ +\d+ |([0129]{3,}\r?\n){2}|[0129]{500}", GENO_SUFFIXES, "eigenstrat.read_eigenstrat"),
    (rb"\x89KAS", (), "trees.read_trees"),
)
_PLINK_TEXT = {".ped": "ped.read_ped", ".tped": "ped.read_tped"}
_TEXT_OPTIONS = ("ploidy", "orientation", "missing_code", "layout")


def _reader(name: str) -> Callable[..., Genotypes]:
    module, function = name.split(".")
    return getattr(import_module(f"genocarta.io.formats.{module}"), function)


def _in_memory_reader(source: Any) -> str | None:
    """Known by their attributes, since importing tskit or xarray to ask would be slow, or fail."""
    if hasattr(source, "num_sites") and hasattr(source, "variants"):
        return "trees.read_tree_sequence"
    return "vcf_zarr.read_dataset" if hasattr(source, "data_vars") or hasattr(source, "array_keys") else None


def _self_describing(path: Path) -> str | None:
    if path.is_dir():
        return "vcf_zarr.read_vcf_zarr"
    if not (start := read_bytes(path, 1024)):
        raise InputError("the file is empty.", file=path, hint="copy or export it again.")
    by_content = [reader for magic, _, reader in _FORMATS if re.match(magic, start)]
    by_name = [reader for _, suffixes, reader in _FORMATS if suffix_of(path) in suffixes]
    if suffix_of(path) == ".pgen" and not by_content:
        raise InputError("it does not start as a .pgen does.", file=path, hint="copy or export it again.")
    return next(iter(by_content + by_name), None)


def holds_genotypes(source: Any) -> bool:
    """Whether this can only be genotypes. A table, array or DataFrame may as well be a map."""
    if not isinstance(source, str | os.PathLike):
        return isinstance(source, Genotypes) or _in_memory_reader(source) is not None
    try:
        path = file_of_calls(Path(source))
        return suffix_of(path) in (*_PLINK_TEXT, *GENEPOP_SUFFIXES, *STRUCTURE_SUFFIXES) or bool(
            _self_describing(path)
        )
    except InputError:
        return False


def _without_text_options(genotypes: Genotypes, options: Reading) -> Genotypes:
    if given := [flag(name) for name in _TEXT_OPTIONS if getattr(options, name) is not None]:
        warning = f"{genotypes.source} describes its own calls, so {' and '.join(given)} had no effect."
        return replace(genotypes, warnings=(*genotypes.warnings, warning))
    return genotypes


def _read_one(source: Any, options: Reading, ids: SheetIds) -> Genotypes:
    if isinstance(source, Genotypes):
        return source
    if isinstance(source, Path):
        if reader := _self_describing(source):
            return _without_text_options(_reader(reader)(source), options)
        if reader := _PLINK_TEXT.get(suffix_of(source)):
            return _reader(reader)(source, options)
    elif reader := _in_memory_reader(source):
        return _without_text_options(_reader(reader)(source), options)
    elif hasattr(source, "__array__") and not hasattr(source, "columns"):
        return _reader("arrays.read_array")(np.asanyarray(source), options, ids())
    return _reader("text_formats.read_text_format")(source, options, ids)


def _merged(parts: Sequence[Genotypes]) -> Genotypes:
    from genocarta.io.calls.merge import merge_loci

    return merge_loci(parts)


def _as_kind(genotypes: Genotypes, kind: Any) -> Genotypes:
    if kind in (None, genotypes.kind):
        return genotypes
    if not {kind, genotypes.kind} <= {"snp", "multiallelic"}:
        raise InputError(f"holds alleles, not {kind}.", file=genotypes.source, hint="leave out --kind.")
    return replace(genotypes, kind=kind)


def read_as(options: Reading, sheet_ids: SheetIds) -> Genotypes:
    """The genotypes that `options` name. `sheet_ids` is called only for a format that needs them."""
    if not options.genotypes:
        raise InputError("no genotypes were given.", hint="give a file, or one for each chromosome.")
    ids, sources = cache(sheet_ids), {}
    for given in options.genotypes:  # A pattern such as chr*.* names each PLINK data set three times.
        source = file_of_calls(Path(given)) if isinstance(given, str | os.PathLike) else given
        sources[source.resolve() if isinstance(source, Path) else id(source)] = source
    parts = [_read_one(source, options, ids) for source in sources.values()]
    genotypes = parts[0] if len(parts) == 1 else _merged(parts)
    in_memory = not any(isinstance(source, Path | Genotypes) for source in sources.values())
    return with_sheet_ids(_as_kind(genotypes, options.kind), ids, options.sheet_order, in_memory)


def read_genotypes(
    source: Any,
    *,
    ids: Sequence[str] | None = None,
    kind: str | None = None,
    ploidy: int | None = None,
    orientation: str | None = None,
    missing_code: str | int | None = None,
    layout: str | None = None,
) -> Genotypes:
    """Read genotypes in any supported format.

    Parameters
    ----------
    source : path, array, DataFrame, sgkit dataset, tree sequence or Genotypes, or a list of them
        A list holds different loci of the same samples, such as one file per chromosome.
    ids : sequence of str, optional
        The samples. They tell which way a table runs, and name in order those that have no IDs.
    kind : {"snp", "multiallelic", "bands", "frequencies", "copy-number"}, optional
        By default, a table of 0 and 1 alone holds bands, one of fractions up to 1 holds frequencies,
        and other numbers count an allele of a SNP.
    ploidy : int, optional
        The most copies that a table's count can be; 2 by default.
    orientation : {"samples-in-rows", "loci-in-rows"}, optional
    missing_code : str or int, optional
        What stands for no call, besides a blank, NA, NaN and a dot.
    layout : str, optional
        For STRUCTURE, any of ``ploidy=2,rows=2,labels=2,header=1,phase=0``; the rest is worked out.
    """
    code = None if missing_code is None else str(missing_code)
    options = Reading(
        genotypes=source,
        kind=kind,
        ploidy=ploidy,
        orientation=orientation,
        missing_code=code,
        layout=layout,
        sheet_order=ids is not None,
    )
    return read_as(options, lambda: None if ids is None else [str(name) for name in ids])
