"""STRUCTURE files. Alleles are labels, never amounts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import Populations, numbered_ids
from genocarta.data.loci import Loci
from genocarta.io.calls.alleles import labelled_calls, refuse_doubtful_zero
from genocarta.io.calls.call_cells import CallCells, canonical, is_absent
from genocarta.io.columns.id_column import is_unique, names_ids, plain_name
from genocarta.io.files.filesets import STRUCTURE_SUFFIXES, suffix_of
from genocarta.io.formats.structure_layout import Layout, find_layout, run_lengths
from genocarta.io.tables.grid import Grid, commonest
from genocarta.io.tables.numbers import WHOLE_NUMBER, is_fraction, is_number
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.reading import Reading
from genocarta.runtime.phrases import counted, loci

_SAMPLED_ROWS, _SAMPLED_CELLS = 30, 500


def _from_stacks(grid: Grid) -> bool:
    return any("stacks" in comment.lower() for comment in grid.comments)


def _spaced(grid: Grid) -> Grid:
    """Any white space divides cells, unless tabs alone do so evenly: then an ID may hold spaces."""
    if grid.delimiter == "\t":
        sampled = [list(filter(None, grid.split(record))) for record in grid.records[-2:]]
        if len(set(map(len, sampled))) > 1 or any(" " in "".join(cells[-1:]) for cells in sampled):
            return replace(grid, separator=None)
    return grid


def looks_like_structure(grid: Grid) -> bool:
    """Whether these are rows of a STRUCTURE file rather than of a plain table."""
    by_suffix = suffix_of(Path(grid.source)) in STRUCTURE_SUFFIXES
    if len(grid) < 3:
        return by_suffix
    grid = _spaced(grid)
    if not (by_suffix or _from_stacks(grid)) and list(filter(None, grid.head()[0]))[:2] == ["FID", "IID"]:
        return False
    top = list(grid.sampled(_SAMPLED_ROWS))
    first, *rows = (list(filter(None, cells)) for cells in top)
    width = commonest([len(cells) for cells in rows])
    rows = [cells for cells in rows if len(cells) == width]
    values = {cell for cells in rows for cell in cells[min(6, max(width // 2, 1)) : _SAMPLED_CELLS]}
    values = set(map(canonical, values)) if by_suffix else values
    if not values or not all(WHOLE_NUMBER.fullmatch(cell) or cell == "NA" for cell in values):
        return by_suffix and not any("/" in cell or is_fraction(cell) for cell in values)
    if by_suffix or _from_stacks(grid):
        return True
    names = [cells[0] for cells in rows]
    in_pairs = commonest(run_lengths(names)[1:-1] or run_lengths(names)) > 1
    if len(first) == width and not is_number(first[-1]):  # A name above every column.
        by_id = names_ids(first[0]) or plain_name(first[0]) == "label"
        return in_pairs and by_id and is_unique([name for name, _ in groupby(names)])
    if any(not is_number(cells[-1]) and cells[-1] != "NA" for cells in rows):  # A header under a title.
        return False
    counts = values <= {"0", "1", "2", "9", "-9", "-1", "NA"} and "0" in {*values, *first}
    blanks = any("" in cells[1:-1] for cells in top[1:])
    return not blanks and (in_pairs or 1 < len(first) < width - 1 or (len(first) == width and not counts))


def _locus_names(names: Sequence[str], n_loci: int, shape: Layout) -> Sequence[str]:
    if len(names) >= n_loci * shape.across:
        return names[-n_loci * shape.across :: shape.across]
    return names[-n_loci:] if len(names) >= n_loci else [f"locus{locus + 1}" for locus in range(n_loci)]


def read_structure(grid: Grid, options: Reading) -> Genotypes:
    shape, header, body, table = find_layout(_spaced(grid), options.layout or "")
    chosen = table.calls(range(shape.labels, len(table)))
    codes = chosen.codes.reshape(len(body) // shape.rows, shape.rows, -1, shape.across)
    n_samples, _, n_loci, _ = codes.shape
    ids = table[0][:: shape.rows] if shape.labels else numbered_ids(n_samples)
    names = _locus_names(header, n_loci, shape)

    def error_at(locus: int, sample: int, cause: str, hint: str) -> InputError:
        cause = f"at locus {names[locus]}, {cause}"
        return body.error(cause, hint=hint, row=sample * shape.rows, sample=ids[sample])

    by_locus = codes.transpose(2, 0, 1, 3).reshape(n_loci, n_samples, shape.ploidy)
    cells = CallCells(by_locus, chosen.distinct, error_at, grid.source)
    missing = options.missing_code or ("0" if _from_stacks(grid) else "-9")
    meanings = [["" if is_absent(cell, missing) else canonical(cell)] for cell in cells.distinct]
    cells.refuse(
        [bool(allele) and not allele.isdecimal() for (allele,) in meanings],
        "{!r} is not an allele, which is a whole number from 0 up.",
        "if it marks a missing call, pass --missing-code {}; if it is a label, count its column in "
        "--layout labels=N.",
    )
    if options.missing_code is None:
        refuse_doubtful_zero(cells, meanings, "-9")
    calls, alleles = labelled_calls(cells, meanings, options.kind)
    return calls.genotypes(
        ids,
        Loci.named(names, alleles),
        f"Read {grid.source} as STRUCTURE: {counted(shape.rows, 'row')} per individual, "
        f"{counted(shape.labels, 'column')} of labels, then {loci(n_loci)} (--layout {shape}), "
        f"with {missing} for missing.",
        families=Populations(table[1][:: shape.rows]) if shape.labels > 1 else None,
        source=grid.source,
    )
