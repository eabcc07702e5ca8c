"""Telling apart the genotype formats that are only rows of cells: GENEPOP, FSTAT, STRUCTURE and tables."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from genocarta.data.genotypes import Genotypes
from genocarta.io.calls.naming import SheetIds
from genocarta.io.columns import table_columns
from genocarta.io.files.filesets import GENEPOP_SUFFIXES, suffix_of
from genocarta.io.files.lines import read_lines
from genocarta.io.formats.fstat import read_fstat, starts_like_fstat
from genocarta.io.formats.genepop import first_pop_line, read_genepop
from genocarta.io.formats.genotype_table import read_genotype_table
from genocarta.io.formats.structure import looks_like_structure, read_structure
from genocarta.io.matrices.matrix_text import is_matrix_in_memory, not_genotypes, starts_like_matrix
from genocarta.io.tables.dialect import parse_grid
from genocarta.io.tables.frames import is_frame
from genocarta.io.tables.table import frame_table, is_workbook, read_grid, to_table
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.reading import Reading


def _hinted(ids: SheetIds) -> Sequence[str] | None:
    """A sheet that cannot be read by itself may yet be, beside the table's IDs."""
    try:
        return ids()
    except InputError:
        return None


def read_text_format(source: Any, options: Reading, ids: SheetIds) -> Genotypes:
    if is_frame(source):
        if options.kind is None and is_matrix_in_memory(source):
            raise not_genotypes("the DataFrame")
        return read_genotype_table(frame_table(source, "the genotypes"), options, _hinted(ids))
    if not isinstance(source, Path):
        raise InputError(
            f"a {type(source).__name__} is not genotypes.",
            hint="give a path, an array, a DataFrame, an sgkit dataset or a tree sequence.",
        )
    if is_workbook(source):
        grid = read_grid(source)
    else:
        lines = read_lines(source)
        if suffix_of(source) in GENEPOP_SUFFIXES or first_pop_line(lines):
            return read_genepop(lines, str(source), options)
        if starts_like_fstat(lines):
            return read_fstat(lines, str(source), options)
        grid = parse_grid(lines, str(source))
    as_table = options.orientation or options.kind in ("frequencies", "copy-number")
    if options.layout:
        return read_structure(grid, options)
    table_columns.refuse_other_formats(grid)
    if not (as_table or options.kind) and starts_like_matrix(grid):
        raise not_genotypes(grid.source)
    if not as_table and looks_like_structure(grid):
        return read_structure(grid, options)
    table = to_table(grid, table_columns.is_known_name, table_columns.is_call, even=True)
    return read_genotype_table(table, options, _hinted(ids))
