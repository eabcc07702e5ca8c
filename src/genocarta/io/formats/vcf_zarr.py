"""VCF Zarr stores and sgkit datasets, which give their arrays the same names."""

from pathlib import Path
from typing import Any

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci, counted_first
from genocarta.io.files.extras import require
from genocarta.io.formats.arrays import numbered_calls
from genocarta.runtime.errors import InputError

REQUIRED = ("call_genotype", "sample_id", "variant_allele", "variant_contig", "variant_position")


def _text(array: Any) -> list[Any]:
    values = np.asarray(array[...])
    return (np.char.decode(values) if values.dtype.kind == "S" else values).tolist()


def _failed_filter(store: Any) -> np.ndarray | None:
    if "variant_filter" not in store or "filter_id" not in store:
        return None
    failing = np.array(_text(store["filter_id"])) != "PASS"
    return np.asarray(store["variant_filter"][...]) @ failing


def read_dataset(store: Any, source: str = "the dataset") -> Genotypes:
    """Genotypes that count the first ALT, from a Zarr group or an xarray dataset."""
    if absent := [name for name in REQUIRED if name not in store]:
        raise InputError(
            f"it has no array {absent[0]}.", file=source, hint="give VCF Zarr or an sgkit dataset with calls."
        )
    ids, calls = tuple(map(str, _text(store["sample_id"]))), store["call_genotype"]
    listed = [[allele for allele in row if allele] for row in _text(store["variant_allele"])]
    if calls.shape[:2] != (len(listed), len(ids)):
        raise InputError(
            f"call_genotype has shape {calls.shape}, for {len(listed):,} loci and {len(ids):,} samples.",
            file=source,
            hint="write the store again.",
        )
    contig = np.asarray(store["variant_contig"][...]).tolist()
    contigs = _text(store["contig_id"]) if "contig_id" in store else store.attrs.get("contigs")
    loci = Loci.named(
        _text(store["variant_id"]) if "variant_id" in store else None,
        list(map(counted_first, listed)),
        [str(contigs[code] if contigs else code) for code in contig],
        np.asarray(store["variant_position"][...]),
        _failed_filter(store),
    )
    return numbered_calls(calls, source, np.array([len(row) for row in listed])).genotypes(
        ids, loci, source=source
    )


def read_vcf_zarr(path: Path) -> Genotypes:
    zarr = require("zarr", path)
    try:
        return read_dataset(zarr.open_group(str(path), mode="r"), str(path))
    except InputError:
        raise
    except (OSError, RuntimeError, ValueError, IndexError) as error:
        raise InputError(
            f"zarr cannot decode it ({error}).", file=path, hint="write the store again."
        ) from error
