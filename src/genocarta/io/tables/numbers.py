"""Cells into numbers."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

MISSING_CELLS = frozenset(
    {"", "na", "n/a", "n.a.", "#n/a", "<na>", "nan", "null", "none", ".", "..", "-", "–", "—", "?"}
)
PLAIN_SIGNS = str.maketrans("−–‐‑,", "----.")
NUMBER = re.compile(r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?", re.ASCII)
WHOLE_NUMBER = re.compile(r"[-+−]?\d+", re.ASCII)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING_CELLS


def to_number(cell: str) -> float:
    """The number, with a point or a comma for its decimals, or NaN."""
    plain = cell.translate(PLAIN_SIGNS)
    return float(plain) if NUMBER.fullmatch(plain) else np.nan


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell.translate(PLAIN_SIGNS)))


def is_fraction(cell: str) -> bool:
    """Whether this is written as a measurement, and not as an ID or a code might be."""
    return is_number(cell) and ("." in cell or "," in cell or "e-" in cell.lower())


def to_numbers(cells: Sequence[str]) -> np.ndarray:
    """`to_number` of every cell."""
    text = "\n".join(cells)
    if "_" not in text:  # Python would read 1_2 as 12.
        plain = text.translate(PLAIN_SIGNS).split("\n")[: len(cells)]
        plain = [cell if cell and cell != "NA" else "nan" for cell in plain]
        with suppress(ValueError):
            numbers = np.array(plain, float)
            return np.where(np.isfinite(numbers), numbers, np.nan)
    distinct = {cell: to_number(cell) for cell in set(cells)}
    return np.fromiter(map(distinct.__getitem__, cells), float, len(cells))


def unreadable(cells: Sequence[str], numbers: np.ndarray) -> list[int]:
    """Where a cell gave no number and does not say that it is missing."""
    return [at for at in np.flatnonzero(np.isnan(numbers)).tolist() if not is_missing(cells[at])]


def mostly_numbers(cells: Sequence[str]) -> bool:
    """Whether these are numbers, give or take gaps and typing errors."""
    filled = [cell for cell in cells[:200] if not is_missing(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)
