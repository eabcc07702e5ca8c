"""Calls written as one run of digits, as in GENEPOP and FSTAT: 120124 is alleles 120 and 124."""

from collections.abc import Sequence

import numpy as np

from genocarta.io.calls.call_cells import CallCells, is_absent
from genocarta.io.tables.grid import Grid
from genocarta.io.tables.splitting import split_cells
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, loci


def digit_cells(
    body: Grid, ids: Sequence[str], locus_names: Sequence[str], missing_code: str | None
) -> CallCells:
    """From a record of calls per individual. Missing ones, all zero among them, are made blank."""
    cells, widths = split_cells(body, 0)
    for row in np.flatnonzero(widths != len(locus_names))[:1]:
        raise body.error(
            f"found {counted(widths[row], 'genotype')} for {loci(len(locus_names))}.",
            hint="give every individual a genotype at each locus that is named above, with 0000 for missing.",
            row=row,
            sample=ids[row],
        )

    def error_at(locus: int, sample: int, cause: str, hint: str) -> InputError:
        return body.error(
            f"at locus {locus_names[locus]}, {cause}", hint=hint, row=sample, sample=ids[sample]
        )

    distinct = [
        "" if not cell.strip("0") or is_absent(cell, missing_code) else cell for cell in cells.distinct
    ]
    calls = CallCells(cells.codes.T[:, :, None], distinct, error_at, body.source)
    calls.refuse(
        [bool(cell) and not (cell.isascii() and cell.isdecimal()) for cell in distinct],
        "{!r} is not a genotype.",
        "write alleles as digits, as in 0102 or 120124. If it marks a missing call, pass --missing-code {}.",
    )
    return calls


def split_digits(cell: str, digits: int) -> list[str]:
    """The alleles, without their leading zeros. An allele of zeros alone is missing."""
    return [cell[at : at + digits].lstrip("0") for at in range(0, len(cell), digits)] or [""]
