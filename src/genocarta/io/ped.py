"""PLINK's text formats: a .ped with its .map, and a .tped with its .tfam. Alleles are labels."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci
from genocarta.io.alleles import labelled_calls
from genocarta.io.call_cells import CallCells, is_absent
from genocarta.io.cells import Cells, split_cells
from genocarta.io.filesets import companion
from genocarta.io.grid import Grid, commonest, plain_grid
from genocarta.io.locus_lines import Fields, list_loci, read_loci
from genocarta.io.plink_samples import FAM_WIDTH, Samples, named_samples, read_samples
from genocarta.io.text import COPY_AGAIN, read_text
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.reading import Reading

#: With and without centimorgans.
MAP = (Fields(width=4, position=3), Fields(width=3, position=2))


def _calls(grid: Grid, leading: int, count: int, counted: str) -> tuple[Cells, np.ndarray]:
    """The cells, and those of `count` calls in each row: two alleles apart, or run together as in AG."""
    cells, widths = split_cells(grid)
    joined = commonest(widths.tolist()) == leading + count and all(
        len(cell) == 2 or cell == "0" for cell in grid.cells(0)[leading:]
    )
    expected = leading + count * (1 if joined else 2)
    for row in np.flatnonzero(widths != expected)[:1]:
        raise grid.error(
            f"found {phrases.counted(widths[row], 'field')}, but {counted} need {expected:,}.",
            hint=COPY_AGAIN,
            row=row,
        )
    return cells, cells.codes[:, leading:].reshape(len(grid), count, -1)


def _genotypes(
    grid: Grid,
    codes: np.ndarray,
    distinct: Sequence[str],
    row_of: Callable[[int, int], int],
    samples: Samples,
    loci: Loci,
    options: Reading,
) -> Genotypes:
    def error_at(locus: int, sample: int, cause: str, hint: str) -> InputError:
        cause = f"at locus {loci.details()[locus].name}, {cause}"
        return grid.error(cause, hint=hint, row=row_of(locus, sample), sample=samples.ids[sample])

    cells = CallCells.among(codes, distinct, error_at)
    missing = {"0", "N", "-9", options.missing_code}
    meanings = [
        ["" if allele in missing or is_absent(allele, None) else allele for allele in call or [""]]
        for call in (list(cell) if codes.shape[2] == 1 else [cell] for cell in cells.distinct)
    ]
    calls, alleles = labelled_calls(cells, meanings)
    return samples.with_calls(calls, loci.with_alleles(alleles), grid.source)


def read_ped(path: Path, options: Reading) -> Genotypes:
    listing = companion(path, ".map")
    loci, grid = read_loci(listing, MAP), plain_grid(read_text(path), str(path))
    cells, codes = _calls(grid, FAM_WIDTH, len(loci), f"the {phrases.loci(len(loci))} of {listing.name}")
    samples = named_samples(cells[0], cells[1], str(path))
    return _genotypes(
        grid, codes.transpose(1, 0, 2), cells.distinct, lambda _, row: row, samples, loci, options
    )


def read_tped(path: Path, options: Reading) -> Genotypes:
    listing = companion(path, ".tfam", ".fam")
    samples, grid = read_samples(listing), plain_grid(read_text(path), str(path))
    # Loci are set apart first, as their many names would slow the splitting of the calls.
    rows = [record.split(None, MAP[0].width) for record in grid.records]
    loci = list_loci("".join(" ".join(row[:4]) + "\n" for row in rows).encode(), MAP[0], path)
    grid = grid.with_records(["".join(row[4:]) for row in rows])
    counted = f"after the first four the {phrases.counted(len(samples.ids), 'sample')} of {listing.name}"
    cells, codes = _calls(grid, 0, len(samples.ids), counted)
    return _genotypes(grid, codes, cells.distinct, lambda row, _: row, samples, loci, options)
