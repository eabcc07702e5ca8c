"""Sample sheets."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from genocarta.data.sheet import SampleSheet
from genocarta.io.columns.coordinate_columns import find_coordinates, names_coordinate
from genocarta.io.columns.coordinates import look_like_degrees, read_coordinates
from genocarta.io.columns.degrees import is_angle
from genocarta.io.columns.family_rows import expanded, family_column
from genocarta.io.columns.id_column import (
    IdColumn,
    choose_ids,
    group_column,
    is_unique,
    names_groups,
    names_ids,
    require_filled,
)
from genocarta.io.tables.cells import Cells
from genocarta.io.tables.table import Table, TableSource, read_table, table_in_memory
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

IN_MEMORY = "the sample sheet"
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
DATE = re.compile(rf"\d\d?-{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d(?: [\d:]+)?|\d\d?/\d\d?/\d{{4}}")


def read_sheet(
    source: "TableSource | np.ndarray | SampleSheet",
    *,
    ids: Sequence[str] | None = None,
    families: Sequence[str] | None = None,
    id_column: str | int | None = None,
    lon_column: str | int | None = None,
    lat_column: str | int | None = None,
    planar: bool = False,
    by_family: bool = False,
    need_coordinates: bool = True,
    worksheet: str | None = None,
) -> SampleSheet:
    """Read where each sample came from.

    Parameters
    ----------
    source : path, DataFrame, array or SampleSheet
        A table with a row per sample, or per population. An array holds longitude and latitude, or x
        and y, in the order of `ids`.
    ids, families : sequence of str, optional
        The samples that the sheet will be joined to, and their groups. They help to find the ID column.
    id_column, lon_column, lat_column : str or int, optional
        A column's name, or its number from 1. By default columns are found by their names.
    planar : bool
        The coordinates are x and y on a plane, not degrees.
    by_family : bool
        The sheet has a row per family; give each of `ids` its family's row.
    need_coordinates : bool
        If false, a sheet without coordinate columns is read, with every place unknown.
    worksheet : str, optional
        Which sheet of a workbook to read, if several could be meant.
    """
    if isinstance(source, SampleSheet):
        return source
    if isinstance(source, np.ndarray):
        table = _array_table(source, planar)
    else:
        table = read_table(source, IN_MEMORY, _is_known_name, is_angle, worksheet)
    if by_family and (ids is None or families is None):
        raise table.error(
            "--by-family needs samples that carry family or population labels, and these have none.",
            hint="give a sheet with one row per sample, and leave the option out.",
        )
    asked = None if id_column is None else table.find(id_column, "--id-column")
    found = find_coordinates(
        table, (lon_column, lat_column), id_column=asked, planar=planar, required=need_coordinates
    )
    places = found.positions if found else []
    others = [at for at in table.positions if at not in places]
    key = None if asked is None else IdColumn.at(table, asked)
    if key is None and not by_family:
        key = choose_ids(table, others, ids, "choose one with --id-column.")
    per_family = None
    if ids is not None and families is not None:
        per_family = family_column(table, key, others if asked is None else [asked], ids, families, by_family)
    key = per_family or key

    notes, warnings = list(table.notes), []
    if key is None:
        names, warning = _ids_by_position(table, ids)
        table = replace(table, ids=names)
        warnings.append(warning)
    else:
        evident = key.named and sum(map(names_ids, table.names)) == 1 and key.title != "FID_IID"
        if asked is None and not (evident or per_family):
            notes.append(f"Took the IDs of {table.body.source} from column {key.title}.")
        table = _identified(table, key, places)
        _refuse_dates(table, families if per_family else ids)

    points = np.full((len(table), 2), np.nan)
    if found:
        points, how = read_coordinates(table, found)
        notes += how
        if found.planar and not planar and found.north is not None and look_like_degrees(points):
            x, y = map(table.title, places)
            warnings.append(
                f"Columns {x} and {y} of {table.body.source} were read as a plane, but look like degrees. "
                f"If they are, pass --lon-column {x} --lat-column {y}."
            )
    _refuse_repeats(table, points)
    # Populations are better known by their names than by the codes that joined them.
    codes = per_family.position if per_family else None
    group = group_column({at: name for at, name in enumerate(table.names) if at != codes})
    if per_family and (group is None or not is_unique(table.columns[group])):
        group = codes if codes in table.positions else group
    sheet = SampleSheet(
        ids=tuple(table.ids),
        coordinates=points,
        planar=found.planar if found else planar,
        columns={table.title(at): table.columns[at] for at in table.positions},
        population_column=None if group is None else table.title(group),
        source=table.body.source,
        notes=tuple(notes),
        warnings=tuple(warnings),
    )
    if per_family and ids is not None and families is not None:
        return expanded(sheet, ids, families, per_family)
    return sheet


def _array_table(places: np.ndarray, planar: bool) -> Table:
    if places.ndim != 2 or places.shape[1] != 2 or places.dtype.kind not in "iuf" or not places.size:
        raise InputError(
            f"an array of {places.dtype} with shape {places.shape} is not a sample sheet.",
            hint="give a row of longitude and latitude for each sample, or a DataFrame.",
        )
    cells = Cells.of([list(map(repr, column)) for column in places.T.tolist()])
    return table_in_memory(("x", "y") if planar else ("longitude", "latitude"), cells, IN_MEMORY)


def _is_known_name(name: str) -> bool:
    return names_ids(name) or names_groups(name) or names_coordinate(name)


def _ids_by_position(table: Table, ids: Sequence[str] | None) -> tuple[Sequence[str], str]:
    source = table.body.source
    if ids is None:
        return [
            str(row + 1) for row in range(len(table))
        ], f"{source} has no IDs; its rows are numbered from 1."
    if len(ids) != len(table):
        raise table.error(
            f"has no IDs, and its {counted(len(table), 'row')} cannot be paired in order with "
            f"{counted(len(ids), 'sample')}.",
            hint="add a column of sample IDs.",
        )
    return (
        ids,
        f"{source} has no IDs, so its {counted(len(ids), 'row')} were paired with the samples in order.",
    )


def _identified(table: Table, key: IdColumn, places: Sequence[int]) -> Table:
    """The table with its IDs, less any rows of remarks, which have neither an ID nor a place."""
    if "" in key.cells:
        rows = [
            row for row, name in enumerate(key.cells) if name or any(table.columns[at][row] for at in places)
        ]
        table, key = table.with_rows(rows), replace(key, cells=tuple(key.cells[row] for row in rows))
        require_filled(table, key)
    return replace(table, ids=key.cells)


def _refuse_dates(table: Table, ids: Sequence[str] | None) -> None:
    if ids is None or not (absent := set(ids).difference(table.ids)):
        return
    known = set(ids)
    for row, name in enumerate(table.ids):
        if name not in known and DATE.fullmatch(name):
            raise table.error(
                f"the ID {name!r} is a date and matches no sample, "
                f"while {listed(sorted(absent), 3)} found no row.",
                hint="a spreadsheet may have converted it; format the column as text and type the ID again.",
                row=row,
            )


def _refuse_repeats(table: Table, points: np.ndarray) -> None:
    if is_unique(table.ids):
        return
    first_rows: dict[str, int] = {}
    for row, name in enumerate(table.ids):
        if (first := first_rows.setdefault(name, row)) != row:
            same = np.array_equal(points[first], points[row], equal_nan=True)
            raise table.error(
                f"the ID {name!r} is repeated from {table.body.place(first)}"
                + ("." if same else ", where it has another place."),
                hint="keep one row per ID, or name another column of IDs with --id-column.",
                row=row,
            )
