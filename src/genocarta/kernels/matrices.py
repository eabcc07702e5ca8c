"""Loops over square matrices."""

import numpy as np

from genocarta.kernels.compile import kernel

_TILE = 32


@kernel
def add_transpose(matrix: np.ndarray) -> None:
    for top in range(0, len(matrix), _TILE):
        for left in range(top, len(matrix), _TILE):
            for row in range(top, min(top + _TILE, len(matrix))):
                for column in range(max(left, row), min(left + _TILE, len(matrix))):
                    matrix[row, column] = matrix[column, row] = matrix[row, column] + matrix[column, row]


@kernel
def _reorder(matrix: np.ndarray, orders: np.ndarray, first: int, last: int, entries: np.ndarray) -> None:
    for index in range(len(orders)):
        order, at = orders[index], 0
        for row in range(first, last):
            source, target = matrix[order[row]], entries[index, at:]
            for column in range(row + 1):
                target[column] = source[np.uint64(order[column])]
            at += row + 1


def reordered_rows(matrices: list[np.ndarray], orders: np.ndarray, rows: slice) -> np.ndarray:
    """These rows of each reordered matrix, up to the diagonal; shape (matrices x orders, entries)."""
    size = (rows.stop * (rows.stop + 1) - rows.start * (rows.start + 1)) // 2
    entries = np.empty((len(matrices), len(orders), size), np.float32)
    for matrix, target in zip(matrices, entries, strict=True):
        _reorder(matrix, np.ascontiguousarray(orders), rows.start, rows.stop, target)
    return entries.reshape(-1, size)


@kernel
def _format(values: np.ndarray, decimals: int, text: np.ndarray, ends: np.ndarray) -> None:
    ten, at = np.uint64(10), 0
    for row in range(len(values)):
        for value in values[row]:
            text[at], text[at + 1] = 9, 45  # A tab, and a minus that the digits may overwrite.
            number = np.uint64(abs(value) * 10.0**decimals + 0.5)
            at += 2 if value < 0 and number else 1
            digits = decimals + 1
            while number >= ten**digits:
                digits += 1
            point = at + digits - decimals
            for place in range(at + digits, at - 1, -1):
                if place == point:
                    text[place] = 46
                else:
                    text[place], number = np.uint64(48) + number % ten, number // ten
            at += digits + 1
        ends[row] = at


def formatted_rows(values: np.ndarray, decimals: int) -> list[memoryview]:
    """Each row as text, with a tab before each number. The numbers must have under 18 digits."""
    text, ends = np.empty(values.size * 22, np.uint8), np.empty(len(values), np.intp)
    _format(np.ascontiguousarray(values, float), decimals, text, ends)
    return [part.data for part in np.split(text, ends)[:-1]]
