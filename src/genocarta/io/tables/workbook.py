"""Excel and OpenDocument workbooks, read by python-calamine."""

import datetime
import io
from collections.abc import Callable
from pathlib import Path

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported, SheetVisibleEnum

from genocarta.io.files.lines import Lines
from genocarta.io.files.text import read_bytes
from genocarta.io.tables.grid import COMMENT, Grid
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed


def _text(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")  # The ID 101 is stored as 101.0.
    if isinstance(value, datetime.timedelta):  # What 49:48:36 becomes when it is typed into a cell.
        minutes, seconds = divmod(abs(value.total_seconds()), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60:.0f}:{minutes % 60:.0f}:{seconds:g}"
    return str(value).replace("\t", " ").replace("\n", " ").strip()


def _grid(book: CalamineWorkbook, name: str, source: str) -> Grid:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # OpenDocument.
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    rows, (top, left) = sheet.to_python(), sheet.start or (0, 0)
    for (first, column), (last, _) in merged:  # A site written once, in a cell that spans its samples.
        if first >= top and 0 <= column - left < sheet.width:
            for cells in rows[first - top + 1 : last - top + 1]:
                cells[column - left] = rows[first - top][column - left]
    records = {number: "\t".join(map(_text, cells)) for number, cells in enumerate(rows, top + 1)}
    kept = {number: text for number, text in records.items() if text.strip() and not COMMENT.match(text)}
    return Grid(
        source=source,
        records=Lines.of(kept.values()),
        lines=np.array(list(kept), int),
        separator="\t",
        delimiter="\t",
        unit="row",
    )


def read_workbook(path: Path, worksheet: str | None, suits: Callable[[Grid], bool] | None) -> Grid:
    """The worksheet that is named, else the only visible one that holds anything, or that `suits`."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        if worksheet is None:
            names = [
                sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
            ]
        else:
            names = [name for name in book.sheet_names if name.casefold() == worksheet.casefold()]
        grids = {name: grid for name in names if len(grid := _grid(book, name, str(path)))}
    except CalamineError as error:
        raise InputError(
            f"is a zip archive, or a workbook that is damaged or locked ({error}).",
            file=path,
            hint="unpack an archive first; open a workbook and save it again, or save it as CSV.",
        ) from error
    if not grids:
        raise InputError(
            "holds no data." if worksheet is None else f"has no worksheet {worksheet!r} with data.",
            file=path,
            hint=f"its worksheets are {listed(book.sheet_names, 12)}.",
        )
    candidates = [name for name in grids if suits and suits(grids[name])] or list(grids)
    if len(candidates) > 1:
        raise InputError(
            f"worksheets {listed(candidates)} could each be the one.",
            file=path,
            hint="choose a sample sheet with --worksheet; save any other table as a file of its own.",
        )
    return grids[candidates[0]]
