"""Rows of cells into named columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

import numpy as np

from genocarta.io.files.lines import Lines, read_lines
from genocarta.io.files.text import read_bytes
from genocarta.io.tables.cells import BLANK, Cells, row_pieces
from genocarta.io.tables.dialect import parse_grid
from genocarta.io.tables.frames import frame_cells, is_frame
from genocarta.io.tables.grid import Grid, commonest, no_data
from genocarta.io.tables.header import find_header
from genocarta.io.tables.numbers import is_number, to_numbers, unreadable
from genocarta.io.tables.splitting import require_room_for_texts, split_cells, wrong_width
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | PathLike[str] | pd.DataFrame"

WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls.
MAYBE_THOUSANDS = re.compile(r"[-−+]?[1-9]\d{0,2},\d{3}")
SUMMARY_ROW = re.compile(r"\s*((?:grand )?totals?|average):?\s*[\t,;| ]\s*[-\d\t,;|]", re.IGNORECASE)
PLACEHOLDER_NAME = re.compile(r"|[VX]?\d+|Unnamed: \d+")


@lru_cache(1024)
def words_of(name: str) -> tuple[str, ...]:
    """``decimalLatitude (°N)`` is decimal, latitude, n."""
    return tuple(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|º", " ", name).lower()))


@dataclass(frozen=True, kw_only=True, eq=False)
class Table:
    names: tuple[str, ...]  #: Empty for a column that has none.
    columns: Cells
    body: Grid  #: The rows under the header, for messages.
    notes: tuple[str, ...] = ()
    ids: Sequence[str] = ()  #: What messages call each row, once that is known.
    from_frame: bool = False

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
        return listed([*map(self.title, columns[:12]), *columns[12:]], 12)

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
            columns=self.columns.with_rows(rows),
            body=self.body.with_rows(rows),
        )


def _extents(cells: Cells) -> tuple[np.ndarray, np.ndarray]:
    """The cells of each row up to its last that is filled, and whether each column has any filled."""
    widths, highest = np.full(len(cells.codes), len(cells)), np.zeros(len(cells), cells.codes.dtype)
    for span, codes in row_pieces(cells.codes):
        if not highest.all():
            np.maximum(highest, codes.max(axis=0), out=highest)
        if not codes[:, -1].all():
            filled = codes != BLANK
            widths[span] = np.where(filled.any(axis=1), len(cells) - filled[:, ::-1].argmax(axis=1), 0)
    return widths, highest != BLANK


def to_table(
    grid: Grid, is_known: Callable[[str], bool], is_value: Callable[[str], bool], *, even: bool = False
) -> Table:
    """Line the rows up under the header: a row with names that are known, or at least with no values."""
    header, first = find_header(grid, is_known, is_value)
    titles = max(first - bool(header), 0)
    notes = [f"Skipped {counted(titles, 'line')} above the table in {grid.source}."] if titles else []
    body = grid.below(first)
    if header and first:  # Files joined end to end repeat it.
        alike = np.flatnonzero(body.records.lengths == grid.records.lengths[first - 1]).tolist()
        repeats = [row for row in alike if body.records[row] == grid.records[first - 1]]
        body = body.with_rows(np.delete(np.arange(len(body)), repeats))
    if len(body) > 2 and (summary := SUMMARY_ROW.match(body.records[-1])):
        notes.append(f"Skipped the last row of {grid.source}, {summary[1]}, which sums up the others.")
        body = body.with_rows(range(len(body) - 1))
    if not len(body):
        raise grid.error("has a header and no rows.", hint="check that this is the file you meant.")

    require_room_for_texts(len(header), grid)
    cells, lengths = split_cells(body)
    widths, is_filled = _extents(cells)
    width = max(len(header), commonest(widths.tolist()))
    above = len(grid.cells(max(first - 1, 0)))
    if header and width == len(header) + 1 and above < lengths[0]:
        header = ["", *header]  # R writes no name above its row names.
    elif header and first:
        width = above
    elif not header and grid.delimiter:
        width = commonest(lengths.tolist())
    # A sheet's rows may end early, but a row of calls that does has lost some.
    least = width if grid.delimiter is None else max(len(header), commonest(widths.tolist())) * even
    for row in np.flatnonzero((widths > width) | (lengths < least))[:1]:
        raise wrong_width(
            body, row, lengths[row] if lengths[row] < least else widths[row], width, cells[0][row]
        )

    names = [header[0].lstrip("# ") or header[0], *header[1:]] if header else []
    names += [""] * (width - len(names))
    named = np.array(list(map(bool, names[:width])), bool)
    used = np.flatnonzero(np.r_[is_filled, np.zeros(width, bool)][:width] | named)
    if not len(used):
        raise no_data(grid.source)
    names = [names[at] for at in used.tolist()]
    return Table(names=tuple(names), columns=cells.with_columns(used), body=body, notes=tuple(notes))


def frame_table(frame: "pd.DataFrame", description: str) -> Table:
    if frame.empty:
        raise no_data(description)
    return table_in_memory(*frame_cells(frame), description)


def table_in_memory(names: Sequence[str], cells: Cells, description: str) -> Table:
    rows = np.arange(1, len(cells.codes) + 1)
    body = Grid(
        source=description,
        records=Lines.of([""] * len(rows)),
        lines=rows,
        separator="\t",
        delimiter="\t",
        unit="row",
    )
    return Table(names=tuple(names), columns=cells, body=body, from_frame=True)


def is_workbook(path: Path) -> bool:
    return read_bytes(path, 4) in WORKBOOK_MAGIC


def read_grid(path: Path, worksheet: str | None = None, suits: Callable[[Grid], bool] | None = None) -> Grid:
    """The rows of a text file, or of the worksheet that is named or `suits`."""
    if is_workbook(path):
        from genocarta.io.tables.workbook import read_workbook

        return read_workbook(path, worksheet, suits)
    return parse_grid(read_lines(path), str(path))


def read_table(
    source: TableSource,
    description: str,
    is_known: Callable[[str], bool],
    is_value: Callable[[str], bool] = is_number,
    worksheet: str | None = None,
) -> Table:
    """A file, or a DataFrame, which messages then call by `description`."""
    if is_frame(source):
        return frame_table(source, description)
    if not isinstance(source, str | PathLike):
        raise InputError(
            f"a {type(source).__name__} cannot be read as {description}.", hint="give a path or a DataFrame."
        )
    grid = read_grid(
        Path(source), worksheet, lambda grid: any(sum(map(is_known, set(row))) > 2 for row in grid.head())
    )
    return to_table(grid, is_known, is_value)
