"""Calls that are amounts: counts or dosages of an allele, frequencies, bands or copy numbers."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from genocarta.data.loci import UNKNOWN_ALLELES
from genocarta.io.calls.alleles import BAND_ALLELES
from genocarta.io.calls.call_cells import CallCells
from genocarta.io.calls.gathering import Calls
from genocarta.io.calls.rows import dosage_rows, numbered_rows
from genocarta.kernels.calls import UNCALLED
from genocarta.runtime.options.reading import Reading

COPY_NUMBER_ALLELES = ("deletion", "normal", "duplication")
#: The two of those, numbered 1, 0 and 2, behind 0, 1, 2, 3 and 4 or more copies, and behind no call.
_COPY_NUMBER_PAIRS = np.array([[1, 1], [1, 0], [0, 0], [0, 2], [2, 2], [UNCALLED, UNCALLED]], np.int8)
_IF_MISSING = "if it marks a missing call, pass --missing-code {}"


@dataclass(frozen=True, eq=False)
class Amounts:
    calls: Calls
    alleles: tuple[str, ...]  #: The same at every locus.
    description: str


def _copy_numbers(cells: CallCells, values: np.ndarray, options: Reading) -> Amounts:
    cells.refuse(values % 1 > 0, "{} is not a whole number of copies.", "round the copy numbers to calls.")
    if options.missing_code is None and 8 not in values:
        hint = f"{_IF_MISSING}; if not, --missing-code NA."
        cells.refuse(values == 9, "9 may be nine copies or no call.", hint)
    pairs = _COPY_NUMBER_PAIRS[np.nan_to_num(np.minimum(values, 4), nan=-1).astype(int)]
    calls = cells.calls(lambda _, codes: numbered_rows(pairs[codes[:, :, 0]]), "copy-number")
    return Amounts(calls, COPY_NUMBER_ALLELES, "copy numbers")


def _refuse_out_of_range(cells: CallCells, values: np.ndarray, kind: str, limit: int, assumed: bool) -> None:
    largest = np.nanmax(values)
    if (
        assumed
        and kind != "bands"
        and 10 < largest <= 100
        and (kind == "frequencies" or np.sum(values > 10) > 2)
    ):
        cells.refuse(
            values == largest,
            "{} is neither a count of alleles nor a frequency, and may be a percentage.",
            "divide percentages by 100. Write allele sizes in pairs, as in 120/124.",
        )
    cells.refuse(
        values > limit,
        f"{{}} is more than {limit}, the most that {'a count of alleles' if kind == 'snp' else kind} can be.",
        f"{_IF_MISSING}. Otherwise give --ploidy or --kind copy-number, or write alleles in pairs: 120/124.",
    )
    if kind == "bands":
        cells.refuse(values % 1 > 0, "{} is neither 0 nor 1.", "for frequencies, pass --kind frequencies.")


def read_amounts(cells: CallCells, values: np.ndarray, kind: Any, options: Reading) -> Amounts:
    """`values` holds the number in each distinct cell, or NaN. Without a `kind`, they decide it."""
    if np.isnan(values).all():
        raise cells.error_at(
            0, 0, "as everywhere, there is no call.", "check that this is the file you meant."
        )
    cells.refuse(values < 0, "{} is below zero.", f"{_IF_MISSING}. A count of alleles starts at 0.")
    cells.refuse(np.isinf(values), "{} is not a call.", "write NaN where there is none.")
    if kind == "copy-number":
        return _copy_numbers(cells, values, options)
    fractional, guessed = bool((values % 1 > 0).any()), kind is None and options.ploidy is None
    if guessed and np.nanmax(values) <= 1:
        kind = "frequencies" if fractional else "bands"
    kind = kind or "snp"
    limit = options.ploidy or 2 if kind == "snp" else 1
    _refuse_out_of_range(cells, values, kind, limit, options.ploidy is None)

    dosages = np.nan_to_num(values, nan=-1).astype(np.float32 if fractional else np.int8)
    description = {
        "bands": "bands, present (1) or absent (0)",
        "frequencies": "allele frequencies",
        "snp": f"{'dosages' if fractional else 'counts'} of one allele at ploidy {limit}",
    }[kind]
    return Amounts(
        cells.calls(lambda _, codes: dosage_rows(codes[:, :, 0], dosages, limit), kind),
        BAND_ALLELES if kind == "bands" else UNKNOWN_ALLELES,
        description + "; --kind and --ploidy say otherwise" * guessed,
    )
