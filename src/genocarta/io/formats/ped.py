"""PLINK's text formats: a .ped with its .map, and a .tped with its .tfam. Alleles are labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from operator import add
from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Listing, Loci
from genocarta.io.calls.alleles import labelled_calls
from genocarta.io.calls.call_cells import CallCells, is_absent
from genocarta.io.files.filesets import companion
from genocarta.io.files.lines import read_lines
from genocarta.io.files.text import COPY_AGAIN
from genocarta.io.formats.locus_lines import Fields, list_loci, read_loci
from genocarta.io.formats.plink_samples import FAM_WIDTH, Samples, named_samples, read_samples
from genocarta.io.tables.cells import Cells
from genocarta.io.tables.dialect import plain_grid
from genocarta.io.tables.grid import Grid, commonest
from genocarta.io.tables.splitting import split_cells
from genocarta.runtime import phrases
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.reading import Reading

#: With and without centimorgans.
MAP = (Fields(width=4, position=3), Fields(width=3, position=2))
_BLANK = bytes(range(33))


def _calls(
    grid: Grid, cells: Cells, widths: np.ndarray, leading: int, count: int, counted: str, unsaid: int = 0
) -> tuple[np.ndarray, list[str]]:
    """The codes of `count` calls in each row, two alleles apart or run together as in AG, and their text.

    Messages leave the first `unsaid` fields out of their counts.
    """
    joined = commonest(widths.tolist()) == leading + count and all(
        len(cell) == 2 or cell == "0" for cell in grid.cells(0)[leading:]
    )
    expected = leading + count * (1 if joined else 2)
    for row in np.flatnonzero(widths != expected)[:1]:
        found = phrases.counted(max(widths[row] - unsaid, 0), "field")
        raise grid.error(
            f"found {found}, but {counted} need {expected - unsaid:,}.", hint=COPY_AGAIN, row=row
        )
    calls = cells.calls(range(leading, expected))
    return calls.codes.reshape(len(grid), count, -1), calls.distinct


def _with_alleles(loci: Loci, alleles: Sequence[tuple[str, ...]]) -> Loci:
    """Their lines gain the alleles as in a .bim, so that they are saved without being parsed."""
    labelled, each_locus = loci.with_alleles(alleles), list(alleles)
    endings = {own: f"\t{','.join((own[0], *own[2:]))}\t{own[1]}\n".encode() for own in set(each_locus)}
    if loci.listing is None or any("," in allele for own in endings for allele in own):
        return labelled
    lines = filter(None, (line.rstrip(_BLANK) for line in loci.listing.lines.split(b"\n")))
    width = loci.listing.fields["width"]
    fields = loci.listing.fields | {"width": width + 2, "counted": width, "other": width + 1}
    return replace(labelled, listing=Listing(b"".join(map(add, lines, map(endings.get, each_locus))), fields))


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

    cells = CallCells(codes, distinct, error_at, grid.source)
    missing = {"0", "N", "-9", options.missing_code}
    meanings = [
        ["" if allele in missing or is_absent(allele, None) else allele for allele in call or [""]]
        for call in (list(cell) if codes.shape[2] == 1 else [cell] for cell in cells.distinct)
    ]
    calls, alleles = labelled_calls(cells, meanings)
    return samples.with_calls(calls, _with_alleles(loci, alleles), grid.source)


def read_ped(path: Path, options: Reading) -> Genotypes:
    listing = companion(path, ".map")
    loci, grid = read_loci(listing, MAP), plain_grid(read_lines(path), str(path))
    cells, widths = split_cells(grid, FAM_WIDTH)
    counted = f"the {phrases.loci(len(loci))} of {listing.name}"
    codes, distinct = _calls(grid, cells, widths, FAM_WIDTH, len(loci), counted)
    samples = named_samples(cells[0], cells[1], str(path))
    return _genotypes(grid, codes.transpose(1, 0, 2), distinct, lambda _, row: row, samples, loci, options)


def read_tped(path: Path, options: Reading) -> Genotypes:
    listing = companion(path, ".tfam", ".fam")
    samples, grid = read_samples(listing), plain_grid(read_lines(path), str(path))
    leading = MAP[0].width
    cells, widths = split_cells(grid, leading)
    breaks = ["\n" * count for count in np.diff(grid.lines, prepend=1).tolist()]  # Keeps the line numbers.
    lines = map(add, breaks, map(" ".join, zip(*cells[:leading], strict=True)))
    loci = list_loci("".join([*lines, "\n"]).encode(), MAP[0], path)
    counted = f"after the first four the {phrases.counted(len(samples.ids), 'sample')} of {listing.name}"
    codes, distinct = _calls(grid, cells, widths, leading, len(samples.ids), counted, leading)
    return _genotypes(grid, codes, distinct, lambda row, _: row, samples, loci, options)
