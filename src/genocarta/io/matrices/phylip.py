"""PHYLIP distance matrices: a count, then named rows that may be wrapped."""

import re

import numpy as np

from genocarta.io.matrices.matrix_text import WrittenMatrix, first_and_rest, numbers_in
from genocarta.io.tables.grid import Grid, trimmed
from genocarta.io.tables.numbers import is_number

PHYLIP_NAME_WIDTH = 10


def is_phylip(grid: Grid) -> bool:
    """Whether the first line is a count, and not the tip of a triangle of whole numbers."""
    if len(grid) < 3 or len(first := trimmed(grid.cells(0))) != 1 or not re.fullmatch("[0-9]{1,9}", first[0]):
        return False
    second = trimmed(grid.cells(1))
    return 1 < int(first[0]) < len(grid) and (len(second) != 2 or not is_number(second[0]))


def _phylip_rows(grid: Grid, lengths: range | list[int], fixed_names: bool) -> WrittenMatrix | None:
    """Rows of these lengths, each wrapped over any number of lines, if the file fits them."""
    records, names, rows = iter(grid.records[1:]), [], []
    for length in lengths:
        if (record := next(records, None)) is None:
            return None
        name, text = first_and_rest(grid, record)
        if fixed_names:
            name, text = record[:PHYLIP_NAME_WIDTH].strip(), record[PHYLIP_NAME_WIDTH:]
        row, word = numbers_in(grid, text)
        parts = [row]
        missing = length - len(row)
        while missing > 0 and not word and (record := next(records, None)):
            row, word = numbers_in(grid, record)
            parts.append(row)
            missing -= len(row)
        if missing or word:
            return None
        names.append(name)
        rows.append(np.concatenate(parts))
    if next(records, None):
        return None
    full_width = any(len(name) == PHYLIP_NAME_WIDTH for name in names)
    return WrittenMatrix(rows=rows, row_labels=names, truncated_labels=full_width)


def read_phylip(grid: Grid) -> WrittenMatrix:
    n = int(grid.cells(0)[0])
    readings = []
    # Of a triangle with its diagonal, last: the 1 of a name such as "Pop 1" could pass for a value.
    for lengths in ([n] * n, range(n), range(n - 1, -1, -1), range(1, n + 1)):
        for fixed_names in (False, True):
            if reading := _phylip_rows(grid, lengths, fixed_names):
                if len(set(reading.row_labels or ())) == n:
                    return reading
                readings.append(reading)
    if not readings:
        raise grid.error(
            f"announces a PHYLIP matrix of {n} names, but no square or triangle of that size follows.",
            hint="check the count, and that every row has a name and all its distances.",
            row=0,
        )
    return readings[0]
