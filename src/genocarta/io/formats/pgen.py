"""PLINK 2 files: .pgen, .pvar and .psam, decoded by pgenlib."""

import os
import struct
from pathlib import Path
from typing import Any

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci
from genocarta.io.calls.gathering import gather
from genocarta.io.calls.rows import CHUNK_CELLS, numbered_rows, packed_rows
from genocarta.io.files.extras import require
from genocarta.io.files.text import COPY_AGAIN, read_bytes
from genocarta.io.formats.locus_lines import read_loci
from genocarta.io.formats.plink import BIM, companions
from genocarta.io.formats.plink_samples import read_samples
from genocarta.kernels.calls import UNCALLED, Rows
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.parallel import spans
from genocarta.runtime.progress import track

_HEADER = struct.Struct("<2xBII")
MODES, EXTERNAL_INDEX_MODES = (0x02, 0x03, 0x04, 0x10, 0x11), (0x20, 0x21)
#: What each byte from pgenlib means.
_COPIES = np.r_[0:3, [UNCALLED] * 253]


def _conversion(path: Path) -> str:
    return f"plink2 --pfile {path.with_suffix('')} --make-pgen erase-dosage erase-phase --out NEW"


def _check_header(path: Path, n_loci: int, n_samples: int, pvar: Path, psam: Path) -> None:
    start = read_bytes(path, _HEADER.size)
    mode = int.from_bytes(start[2:3])
    if mode in EXTERNAL_INDEX_MODES:
        start = read_bytes(path.with_name(path.name + ".pgi"), _HEADER.size)
    elif mode not in MODES:
        raise InputError(
            f"its storage mode, {mode:#04x}, is not one that is read.",
            file=path,
            hint=f"convert it with: {_conversion(path)}",
        )
    _, loci, samples = _HEADER.unpack(start.ljust(_HEADER.size, b"\0"))
    if (loci, samples) != (n_loci, n_samples):
        raise InputError(
            f"its header claims {phrases.loci(loci)} and {phrases.counted(samples, 'sample')}, but "
            f"{pvar.name} lists {n_loci:,} and {psam.name} lists {n_samples:,}.",
            file=path,
            hint="the three files do not belong together, or one was edited; copy or export them again.",
        )


def _allele_counts(loci: Loci) -> np.ndarray:
    if loci.listing and b"," not in loci.listing.lines:  # Spares parsing every line.
        return np.full(len(loci), 2)
    return np.array([len(locus.alleles) for locus in loci.details()])


def _rows(reader: Any, span: slice, n_samples: int, multiallelic: bool) -> Rows:
    shape = (span.stop - span.start, n_samples)
    if multiallelic:
        alleles = np.empty((*shape, 2), np.int32)
        reader.read_alleles_range(span.start, span.stop, alleles.reshape(shape[0], -1))
        return numbered_rows(np.maximum(alleles, UNCALLED))
    counts = np.empty(shape, np.int8)
    reader.read_range(span.start, span.stop, counts)
    return packed_rows(counts.view(np.uint8), _COPIES)


def read_pgen(path: Path) -> Genotypes:
    """Hard calls, counting ALT."""
    pvar, psam = companions(path)
    samples, loci = read_samples(psam), read_loci(pvar, BIM)
    n_samples = len(samples.ids)
    _check_header(path, len(loci), n_samples, pvar, psam)
    alleles = _allele_counts(loci)
    offsets = np.r_[0, np.cumsum(alleles)].astype(np.uintp) if alleles.max() > 2 else None
    chunks = spans(len(loci), max(1, CHUNK_CELLS // n_samples))
    try:
        with require("pgenlib", path).PgenReader(os.fsencode(path), allele_idx_offsets=offsets) as reader:
            rows = (
                _rows(reader, span, n_samples, alleles[span].max() > 2)
                for span in track(chunks, f"Reading {path.name}", len(chunks))
            )
            calls = gather(rows, len(loci), n_samples, str(path))
    except RuntimeError as error:
        raise InputError(
            f"pgenlib cannot decode it ({str(error).strip()}).",
            file=path,
            hint=f"{COPY_AGAIN} If plink2 reads it, convert it with: {_conversion(path)}",
        ) from error
    note = f"Used the hard calls of {path}, not any dosages that it may hold."
    return samples.with_calls(calls, loci, str(path), note)
