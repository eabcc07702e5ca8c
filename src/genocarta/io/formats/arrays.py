"""NumPy arrays of calls."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import numbered_ids
from genocarta.data.loci import UNKNOWN_ALLELES, Loci
from genocarta.io.calls.amounts import read_amounts
from genocarta.io.calls.call_cells import CallCells
from genocarta.io.calls.gathering import Calls, gather
from genocarta.io.calls.rows import CHUNK_CELLS, READING_CALLS, in_chunks, numbered_rows
from genocarta.io.matrices.matrix_text import is_matrix_in_memory, not_genotypes
from genocarta.io.tables.numbers import to_number
from genocarta.kernels.calls import MAX_ALLELES, MAX_PLOIDY, NO_COPY, UNCALLED, Rows
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.reading import Reading
from genocarta.runtime.parallel import map_blocks, spans

SOURCE = "the array"


def numbered_calls(array: Any, source: str, allele_counts: np.ndarray | None = None) -> Calls:
    """From shape (loci, samples, ploidy), numbered as in a VCF, with -1 for missing and -2 for no copy.

    A chunked array, as of Zarr or Dask, is loaded one chunk of loci at a time.
    """
    if array.ndim != 3 or array.dtype.kind != "i" or 0 in array.shape or array.shape[2] > MAX_PLOIDY:
        raise InputError(
            f"calls of type {array.dtype} and shape {array.shape} are not allele numbers.",
            file=source,
            hint=f"give signed integers of shape (loci, samples, ploidy), with a ploidy up to {MAX_PLOIDY}.",
        )
    n_loci, n_samples, ploidy = array.shape
    limits = np.full(n_loci, MAX_ALLELES) if allele_counts is None else np.minimum(allele_counts, MAX_ALLELES)
    stored = int(np.max((getattr(array, "chunks", None) or [n_loci])[0]))

    def rows(span: slice) -> list[Rows]:
        alleles = np.asarray(array[span])
        flat = alleles.reshape(len(alleles), -1)
        for locus in np.flatnonzero((flat.max(axis=1) >= limits[span]) | (flat.min(axis=1) < NO_COPY))[:1]:
            raise InputError(
                f"a call is neither one of its {limits[span][locus]:,} alleles nor {UNCALLED} for missing.",
                file=source,
                place=f"locus {span.start + locus}",
                hint="number the alleles of each locus from 0.",
            )
        return list(in_chunks(lambda part: numbered_rows(alleles[part]), len(flat), n_samples * ploidy, None))

    chunks = map_blocks(rows, spans(n_loci, stored), READING_CALLS)
    return gather((part for chunk in chunks for part in chunk), n_loci, n_samples, source)


def _coded(array: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The cells as positions in a list of values. Small whole numbers, the usual case, take a byte each."""
    codes, present = np.empty(array.shape, np.uint8), np.zeros(256, bool)
    for span in spans(len(array), max(1, CHUNK_CELLS // array.shape[1])):
        part = array[span]
        with np.errstate(invalid="ignore"):
            small = part.astype(np.int8)
        if (odd := small != part).any():
            if not np.isnan(part[odd]).all():
                return np.arange(array.size).reshape(array.shape), array.astype(np.float32).ravel()
            small[odd] = -128
        codes[span] = small.view(np.uint8)
        present[codes[span]] = True
    values = np.arange(256, dtype=np.uint8).view(np.int8)
    return codes, np.where(present & (values != -128), values, np.nan)


def _read_amounts(array: np.ndarray, options: Reading, ids: Sequence[str] | None) -> Genotypes:
    by_sheet = ids is not None and len(array) != len(ids) == array.shape[1]
    loci_in_rows = by_sheet if options.orientation is None else options.orientation == "loci-in-rows"
    codes, values = _coded(array)
    negative = np.unique(values[values < 0])
    if options.missing_code is not None:
        values[values == to_number(options.missing_code)] = np.nan
    elif len(negative) == 1 and (negative[0] != -1 or np.nanmax(values) > 1):  # Else it may run -1, 0, 1.
        values[values < 0] = np.nan

    def error_at(locus: int, sample: int, cause: str, hint: str) -> InputError:
        return InputError(cause, hint=hint, file=SOURCE, place=f"sample {sample}, locus {locus}")

    cells = CallCells((codes if loci_in_rows else codes.T)[:, :, None], values, error_at, SOURCE)
    if options.kind == "multiallelic":
        raise InputError(
            "a number per call cannot name its alleles.",
            file=SOURCE,
            hint="give shape (loci, samples, ploidy).",
        )
    amounts = read_amounts(cells, values, options.kind, options)
    n_loci, n_samples, _ = cells.codes.shape
    note = f"Read {SOURCE}, one row per {'locus' if loci_in_rows else 'sample'}, as {amounts.description}."
    loci = Loci.named(None, [amounts.alleles] * n_loci)
    return amounts.calls.genotypes(numbered_ids(n_samples, 0), loci, note, source=SOURCE)


def read_array(array: np.ndarray, options: Reading, ids: Sequence[str] | None) -> Genotypes:
    """Amounts of shape (samples, loci), or allele numbers of shape (loci, samples, ploidy)."""
    if array.ndim == 3:
        calls = numbered_calls(np.ma.filled(array, UNCALLED) if array.dtype.kind == "i" else array, SOURCE)
        loci = Loci.named(None, [UNKNOWN_ALLELES] * len(array))
        return calls.genotypes(numbered_ids(array.shape[1], 0), loci, source=SOURCE)
    if array.ndim != 2 or array.dtype.kind not in "biuf" or not array.size:
        raise InputError(
            f"an array of {array.dtype} with shape {array.shape} is not genotypes.",
            hint="give numbers of shape (samples, loci), or allele numbers of shape (loci, samples, ploidy).",
        )
    if options.kind is None and is_matrix_in_memory(array):
        raise not_genotypes(SOURCE)
    if np.ma.is_masked(array):
        array = np.ma.filled(array.astype(np.float32), np.nan)
    return _read_amounts(np.asarray(array), options, ids)
