"""Finding the header of a table, under any titles."""

from collections.abc import Callable

from genocarta.io.tables.grid import SAMPLED_CELLS, Grid, commonest, trimmed
from genocarta.io.tables.numbers import is_fraction, is_missing, is_number


def _is_title(cells: list[str], width: int, padded_width: int) -> bool:
    filled = [cell for cell in cells if cell]
    if len(filled) == 1 and width > 1:
        return not is_number(filled[0]) and (width > 2 or len(cells) == 1)
    return not width - 1 <= len(cells) <= max(width, padded_width) and not any(map(is_fraction, filled))


def _has_corner(grid: Grid, row: int, is_known: Callable[[str], bool]) -> bool:
    """Whether a row is a header by its first cell alone: blank, absent or a name unlike the cells below."""
    cells, *below = map(grid.split, grid.records[row : row + 4])
    if not below or any(map(is_fraction, cells[:SAMPLED_CELLS])) or not all(other[0] for other in below):
        return False
    if not cells[0] or all(len(other) == len(trimmed(other)) == len(cells) + 1 > 2 for other in below):
        return len(set(cells)) == len(cells)
    return is_known(cells[0]) and not any(is_known(other[0]) for other in below)


def find_header(
    grid: Grid, is_known: Callable[[str], bool], is_value: Callable[[str], bool]
) -> tuple[list[str], int]:
    """The column names, if there are any, and the first row of data."""
    head = grid.head()

    def known_names(cells: list[str]) -> int:
        known = sum(map(is_known, set(cells)))
        return 0 if any(map(is_fraction, cells)) or (known < 2 and any(map(is_number, cells))) else known

    width = commonest([len(cells) for cells in head])
    padded_width = commonest(
        [len(record.split(grid.separator, SAMPLED_CELLS - 1)) for record in grid.records[:9]]
    )
    first = next((row for row, cells in enumerate(head) if not _is_title(cells, width, padded_width)), 0)
    scores = [known_names(cells) for cells in head]
    if max(scores) > 1:
        first = scores.index(max(scores))
    cells = head[first]
    has_values = any(is_value(cell) or (cell and is_missing(cell)) for cell in cells)
    if scores[first] or not has_values or _has_corner(grid, first, is_known):
        return trimmed(grid.cells(first)), first + 1
    if grid.comments and not first:  # NumPy writes its header as a comment.
        cells = trimmed([cell.strip() for cell in grid.comments[-1].lstrip("# ").split(grid.delimiter)])
        if len(cells) == width and known_names(cells) > 1:
            return cells, 0
    return [], first
