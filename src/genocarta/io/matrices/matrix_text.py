"""The layouts in which a matrix is written as text: squares and triangles, with or without labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from genocarta.data.distances import require_room
from genocarta.io.tables.grid import Grid, trimmed
from genocarta.io.tables.numbers import (
    WHOLE_NUMBER,
    is_fraction,
    is_missing,
    is_number,
    to_number,
    to_numbers,
    unreadable,
)
from genocarta.kernels.decimals import parse_decimals
from genocarta.runtime.errors import InputError

#: A matrix with shorter rows is read before a kernel would be loaded.
KERNEL_CHARACTERS = 1000
#: Rows and columns enough to tell distances from genotypes.
CORNER = 12


@dataclass(frozen=True, kw_only=True, eq=False)
class WrittenMatrix:
    rows: list[np.ndarray]  #: Each up to its last cell that is filled, with NaN for gaps.
    row_labels: Sequence[str] | None = None
    column_labels: Sequence[str] | None = None
    truncated_labels: bool = False

    @property
    def lengths(self) -> np.ndarray:
        return np.array([len(row) for row in self.rows])


def _is_word(cell: str) -> bool:
    return not is_number(cell) and not is_missing(cell)


def numbers_in(grid: Grid, text: str) -> tuple[np.ndarray, str | None]:
    """The numbers in part of a record, and the first cell that is neither a number nor a gap."""
    text = text.rstrip(f" {grid.separator or ''}")
    if not text.strip():
        return np.empty(0), None
    if len(text) > KERNEL_CHARACTERS and (plain := parse_decimals(text, grid.separator)) is not None:
        return plain, None
    cells = grid.split(text)
    numbers = to_numbers(cells)
    return numbers, next((cells[at] for at in unreadable(cells, numbers)), None)


def first_and_rest(grid: Grid, record: str) -> tuple[str, str]:
    first, *rest = record.split(grid.separator, 1)
    return first.strip(), "".join(rest)


def _holds_no_distances(cells: list[str]) -> bool:
    rest = [cell for cell in cells[1:] if cell]
    words = sum(map(_is_word, rest))
    if not rest:
        return _is_word(cells[0])
    return 2 * words > len(rest) or (words > 0 and not any(map(is_fraction, rest)))


def _below_titles(grid: Grid) -> tuple[Grid, bool]:
    """The grid from its header or its first row on, and whether words show that it has a header."""
    head = [trimmed(grid.cells(row)) for row in range(min(len(grid), 8))]
    first = next((row for row, cells in enumerate(head) if not _holds_no_distances(cells)), len(head))
    if first == len(head):
        raise grid.error("holds no distances.", hint="give a square or a triangle of numbers.")
    below_one_name = (
        first and len(head[first - 1]) == 1 and len(head[first]) == 2 and _is_word(head[first][0])
    )
    if below_one_name and any(to_number(cells[-1]) != 0 for cells in head[first:]):
        first -= 1  # The first row of a triangle without its diagonal is just a name.
    above = head[first - 1] if first else []
    fits = abs(len(above) - (len(grid) - first)) <= 1 or head[first][0] in above
    numbered = first < len(head) - 1 and not any(map(is_fraction, head[first])) and not head[first][0]
    has_header = len(above) > 1 and (fits or grid.delimiter is not None) and not (numbered and not fits)
    return grid.below(first - has_header), has_header


def _could_number_samples(cells: Sequence[str]) -> bool:
    return len(set(cells)) == len(cells) > 1 and all(map(WHOLE_NUMBER.fullmatch, cells))


def _find_labels(grid: Grid, has_header: bool) -> tuple[bool, bool]:
    """Whether the first row and the first column are labels, which may themselves be numbers."""
    top, last = trimmed(grid.cells(0)), trimmed(grid.cells(len(grid) - 1))
    side = [first_and_rest(grid, record)[0] for record in grid.records]
    inner = (cell for row in range(1, min(len(grid), 4)) for cell in grid.cells(row)[1:50])
    fractions = any(map(is_fraction, inner))
    has_side = 2 * sum(map(_is_word, side[1:])) > len(side[1:])
    mirrored = len(set(side[1:])) == len(side) - 1 > 1 and "" not in side[1:]
    mirrored = mirrored and not (is_missing(top[0]) and top[0] and is_missing(last[-1]))  # A dashed diagonal.
    if mirrored and (set(top) == set(side[1:]) or (set(top[1:]) == set(side[1:]) and not is_number(top[0]))):
        return True, True
    if not has_header and len(top) > 2 and _could_number_samples(top[1:]):
        has_header = fractions or (len(top) == len(last) == len(grid) - 1 and not has_side)
    if not has_side and not any(map(is_fraction, side)) and len(set(side[1:])) == len(side) - 1 > 1:
        has_side = fractions or any(map(_is_word, side[1:])) or len(top) == len(last) == len(grid) + 1
    return has_header, has_side


def parse_matrix(grid: Grid) -> WrittenMatrix:
    grid, has_header = _below_titles(grid)
    require_room(len(grid) - has_header, grid.source)
    has_header, has_side = _find_labels(grid, has_header)
    body = grid.below(has_header)
    names, rows = [], []
    for row, record in enumerate(body.records):
        name, text = first_and_rest(grid, record) if has_side else ("", record)
        numbers, word = numbers_in(grid, text)
        if word is not None:
            raise body.error(
                f"{word!r} is not a number.",
                hint="write each distance as a plain number, and put quotes around names with spaces.",
                row=row,
                sample=name,
            )
        if has_side and not name:
            raise body.error("the row has no label.", hint="label every row, or none.", row=row)
        names.append(name)
        rows.append(numbers)

    header = trimmed(grid.cells(0)) if has_header else None
    if header and has_side and header[0] not in names:
        # R writes no corner; its first name may be altered, or have no row in a triangle.
        header = header if header[0] and len(header) == len(rows[-1]) == len(rows) else header[1:]
    elif header and len(header) == len(rows) + 1 and (not header[0] or header[0] in header[1:]):
        header = header[1:]
    return WrittenMatrix(rows=rows, row_labels=names if has_side else None, column_labels=header)


def slope(lengths: Sequence[int] | np.ndarray) -> int:
    """1 for a lower triangle, -1 for an upper one pushed to the left, 0 for anything else."""
    steps = {int(b - a) for a, b in pairwise(lengths)}
    return steps.pop() if steps in ({1}, {-1}) else 0


def not_genotypes(source: str) -> InputError:
    return InputError(
        "is a matrix of distances, not genotypes.",
        file=source,
        hint="give it to `genocarta mds` or `genocarta mantel`. If it does hold genotypes, pass --kind.",
    )


def starts_like_matrix(grid: Grid) -> bool:
    """Whether the first rows, which may be all there is to see, are those of a matrix of distances."""
    head = list(map(trimmed, grid.sampled(CORNER)))
    if len(head) > 2 and len(head[0]) == 1 and head[0][0].isdecimal() and len(head[2]) > 1:
        return True
    for top in range(min(4, len(head) - 2)):
        rows = head[top:]
        labels = {cells[0] for cells in rows[1:]}
        if slope([len(cells) for cells in rows]) and all(is_number(cells[-1]) for cells in rows[1:-1]):
            return True
        if len(labels) == len(rows) - 1 and all(map(_is_word, labels)) and labels <= set(rows[0]):
            return True
        if _is_matrix_corner(rows) or _is_matrix_corner([cells[1:] for cells in rows]):
            return True
    return False


def is_matrix_in_memory(values: Any) -> bool:
    """The same for an array or a DataFrame, which may have a first column of IDs."""
    if values.ndim != 2 or len(values) < 3 or (labels := values.shape[1] - len(values)) not in (0, 1):
        return False
    corner = np.asarray(getattr(values, "iloc", values)[:CORNER, labels : labels + CORNER])
    return _is_matrix_corner([list(map(str, row)) for row in corner.tolist()])


def _is_matrix_corner(rows: list[list[str]]) -> bool:
    size = len(rows)
    if not size - 1 <= max(map(len, rows)) or any(_is_word(cell) for cells in rows for cell in cells[:size]):
        return False
    corner = np.nan_to_num([to_numbers((cells + [""] * size)[:size]) for cells in rows])
    upper, lower = (half[np.triu_indices(size, 1)] for half in (corner, corner.T))
    # Genotypes at rare variants are nearly all zero, and so nearly symmetric.
    if corner.diagonal().any() or np.mean((upper != 0) | (lower != 0)) < 0.8:
        return False
    return bool(np.allclose(upper, lower) or not upper.any() or not lower.any() or (corner % 1).any())
