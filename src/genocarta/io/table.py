"""Rows of cells into named columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Self

import numpy as np

from genocarta.io.grid import Grid, commonest, trimmed
from genocarta.io.numbers import is_fraction, is_missing, is_number, to_numbers, unreadable
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

MAYBE_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2},\d{3}")
PLACEHOLDER_NAME = re.compile(r"|[VX]?\d+|Unnamed: \d+")


def words_of(name: str) -> list[str]:
    """``decimalLatitude (°N)`` is decimal, latitude, n."""
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|º", " ", name).lower())


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    names: tuple[str, ...]  #: Empty for a column that has none.
    columns: Sequence[tuple[str, ...]]
    body: Grid  #: The rows under the header, for messages.
    notes: tuple[str, ...] = ()
    ids: Sequence[str] = ()  #: What messages call each row, once that is known.

    def __len__(self) -> int:
        return len(self.body)

    @property
    def positions(self) -> range:
        return range(len(self.names))

    def title(self, column: int) -> str:
        """What messages and options call a column: its name if that is enough, else its number."""
        name = self.names[column]
        return name if name and self.names.count(name) == 1 else str(column + 1)

    def titles(self, columns: Sequence[int]) -> str:
        return listed(map(self.title, columns), 12)

    def is_unnamed(self, column: int) -> bool:
        return bool(PLACEHOLDER_NAME.fullmatch(self.names[column]))

    def error(self, cause: str, *, hint: str, row: int | None = None) -> InputError:
        sample = self.ids[row] if self.ids and row is not None else ""
        return self.body.error(cause, hint=hint, row=row, sample=sample)

    def find(self, asked: str | int, option: str) -> int:
        """The column that the user gave by name, in any letter case, or by its number from 1."""
        asked = str(asked).strip()
        found = [at for at in self.positions if self.names[at] == asked] or [
            at for at in self.positions if self.names[at].casefold() == asked.casefold()
        ]
        if len(found) == 1:
            return found[0]
        if asked.isdecimal() and 1 <= int(asked) <= len(self.names):
            return int(asked) - 1
        raise self.error(
            f"there is {'more than one' if found else 'no'} column {asked!r}.",
            hint=f"give {option} one of {self.titles(self.positions)}, or a column's number.",
        )

    def numbers(self, column: int) -> np.ndarray:
        """A column that must hold numbers, with NaN where it says that one is missing."""
        cells = self.columns[column]
        numbers = to_numbers(cells)
        for row in unreadable(cells, numbers):
            raise self.error(
                f"{cells[row]!r} in column {self.title(column)} is not a number.",
                hint="write plain numbers, without units or thousands separators.",
                row=row,
            )
        with_commas = [cell for cell in cells if "," in cell]
        if with_commas and self.body.delimiter != ";" and all(map(MAYBE_THOUSANDS.fullmatch, with_commas)):
            raise self.error(
                f"the comma in {with_commas[0]!r} in column {self.title(column)} "
                "may mark decimals or thousands.",
                hint="write decimals with a point, and no thousands separators.",
                row=cells.index(with_commas[0]),
            )
        return numbers

    def with_rows(self, rows: Sequence[int]) -> Self:
        return replace(
            self,
            columns=[tuple(column[row] for row in rows) for column in self.columns],
            body=self.body.with_rows(rows),
        )


def _is_title(cells: list[str], width: int, padded_width: int) -> bool:
    filled = [cell for cell in cells if cell]
    if len(filled) == 1 and width > 1:
        return not is_number(filled[0]) and (width > 2 or len(cells) == 1)
    return not width - 1 <= len(cells) <= max(width, padded_width) and not any(map(is_fraction, filled))


def _has_corner(grid: Grid, row: int, is_known: Callable[[str], bool]) -> bool:
    """Whether a row is a header by its first cell alone: blank, absent or a name unlike the cells below."""
    cells, *below = map(grid.split, grid.records[row : row + 4])
    if not below or any(map(is_fraction, cells)) or not all(other[0] for other in below):
        return False
    if not cells[0] or all(len(other) == len(trimmed(other)) == len(cells) + 1 > 2 for other in below):
        return len(set(cells)) == len(cells)
    return is_known(cells[0]) and not any(is_known(other[0]) for other in below)


def _find_header(
    grid: Grid, is_known: Callable[[str], bool], is_value: Callable[[str], bool]
) -> tuple[list[str], int]:
    """The column names, if there are any, and the first row of data."""
    head = grid.head()
    if grid.unit == "row":
        return head[0], 1

    def known_names(cells: list[str]) -> int:
        known = sum(map(is_known, set(cells)))
        return 0 if any(map(is_fraction, cells)) or (known < 2 and any(map(is_number, cells))) else known

    width = commonest([len(cells) for cells in head])
    padded_width = commonest([len(grid.cells(row)) for row in range(len(head))])
    first = next((row for row, cells in enumerate(head) if not _is_title(cells, width, padded_width)), 0)
    scores = [known_names(cells) for cells in head]
    if max(scores) > 1:
        first = scores.index(max(scores))
    cells = head[first]
    has_values = any(is_value(cell) or (cell and is_missing(cell)) for cell in cells)
    if scores[first] or not has_values or _has_corner(grid, first, is_known):
        return cells, first + 1
    if grid.comments and not first:  # NumPy writes its header as a comment.
        cells = trimmed([cell.strip() for cell in grid.comments[-1].lstrip("# ").split(grid.delimiter)])
        if len(cells) == width and known_names(cells) > 1:
            return cells, 0
    return [], first


def wrong_width(grid: Grid, row: int, found: int, expected: int, sample: str = "") -> InputError:
    return grid.error(
        f"there {'is' if found == 1 else 'are'} {counted(found, 'cell')} where {expected:,} are expected.",
        hint="write NA for a missing value, and put quotes around a cell that holds "
        + {None: "a space.", ",": "a comma (a decimal comma too)."}.get(grid.delimiter, "the separator."),
        row=row,
        sample=sample,
    )


def to_table(
    grid: Grid, is_known: Callable[[str], bool], is_value: Callable[[str], bool] = is_number
) -> Table:
    """Line the rows up under the header: a row with names that are known, or at least with no values."""
    header, first = _find_header(grid, is_known, is_value)
    titles = max(first - bool(header), 0)
    notes = [f"Skipped {counted(titles, 'line')} above the table in {grid.source}."] if titles else []
    body = grid.below(first)
    if header and first and grid.records[first - 1] in body.records:  # Files joined end to end.
        body = body.with_rows(
            [row for row, text in enumerate(body.records) if text != grid.records[first - 1]]
        )
    if not len(body):
        raise grid.error("has a header and no rows.", hint="check that this is the file you meant.")

    rows = list(body.rows())
    widths = [len(cells) if cells[-1] else len(trimmed(cells)) for cells in rows]
    width = max(len(header), commonest(widths))
    if header and width == len(header) + 1 and len(grid.cells(max(first - 1, 0))) < len(rows[0]):
        header = ["", *header]  # R writes no name above its row names.
    elif header and first:
        width = len(grid.cells(first - 1))
    elif not header and grid.delimiter:
        width = commonest([len(cells) for cells in rows])
    for row, found in enumerate(widths):
        if found > width or (found < width and grid.delimiter is None):
            raise wrong_width(body, row, found, width, rows[row][0])

    header = [header[0].lstrip("# ") or header[0], *header[1:]] if header else []
    named = zip_longest(header, list(zip_longest(*rows, fillvalue=""))[:width])
    kept = [(name or "", cells or ("",) * len(rows)) for name, cells in named if name or any(cells or ())]
    names, columns = zip(*kept, strict=True)
    return Table(names=names, columns=columns, body=body, notes=tuple(notes))
