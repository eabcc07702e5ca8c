"""Finding the coordinate columns of a sample sheet."""

from collections.abc import Sequence

from genocarta.io.columns.coordinates import (
    AXIS_NAMES,
    CoordinateColumns,
    degrees_in,
    names_axis,
    out_of_range,
)
from genocarta.io.columns.degrees import HEMISPHERES, is_angle
from genocarta.io.columns.id_column import is_unique
from genocarta.io.tables.numbers import is_fraction, is_missing, mostly_numbers
from genocarta.io.tables.table import Table, words_of
from genocarta.runtime.errors import InputError

OPTIONS = ("--lon-column", "--lat-column")
NAME_THEM = "name them with --lon-column and --lat-column, adding --planar if they are x and y on a plane."


def names_coordinate(name: str) -> bool:
    return any(names_axis(name, axis) for axis in AXIS_NAMES)


def _named(table: Table, axis: str, option: str) -> int | None:
    found = [at for at in table.positions if names_axis(table.names[at], axis)]
    if axis in HEMISPHERES:
        found = found or [at for at in table.positions if AXIS_NAMES[axis] & set(words_of(table.names[at]))]
    elif len(found) > 1:  # R calls a column of row names X.
        found = [at for at in found if mostly_numbers(table.columns[at])]
    if len({table.columns[at] for at in found}) > 1:
        raise table.error(
            f"columns {table.titles(found)} could each be the {axis}.", hint=f"choose one with {option}."
        )
    return found[0] if found else None


def _unnamed(table: Table, taken: Sequence[int | None]) -> list[int]:
    """The columns without a name that could be coordinates."""

    def holds_angles(cells: Sequence[str]) -> bool:
        filled = [cell for cell in cells[:200] if not is_missing(cell)]
        return 2 * sum(map(is_angle, filled)) > len(filled)

    free = [at for at in table.positions if table.is_unnamed(at) and at not in taken]
    found = [at for at in free if holds_angles(table.columns[at])]
    if len(found) > 2 and found[0] == 0:
        first = table.columns[0]
        return found[1:] if is_unique(first) and not any(map(is_fraction, first)) else found
    return found


def _in_order(table: Table, first: int, second: int) -> CoordinateColumns:
    """Tell longitude from latitude in two columns without names."""

    def could_be(column: int, axis: str) -> bool:
        try:
            degrees = degrees_in(table, column, axis)
        except InputError:
            return False
        return not out_of_range(degrees, axis).any()

    orders = [
        CoordinateColumns(east, north, planar=False)
        for east, north in ((first, second), (second, first))
        if could_be(east, "longitude") and could_be(north, "latitude")
    ]
    if len(orders) == 2:
        a, b = table.title(first), table.title(second)
        raise table.error(
            f"columns {a} and {b} have no names, and either could be the latitude.",
            hint=f"pass --lon-column {a} --lat-column {b}, or --lon-column {b} --lat-column {a}.",
        )
    return orders[0] if orders else CoordinateColumns(first, second, planar=False)


def find_coordinates(
    table: Table, asked: Sequence[str | int | None], *, id_column: int | None, planar: bool, required: bool
) -> CoordinateColumns | None:
    """The columns that were `asked` for as longitude and latitude, else those whose names say so."""
    given = [
        None if name is None else table.find(name, option)
        for name, option in zip(asked, OPTIONS, strict=True)
    ]

    def pair(*axes: str) -> list[int | None]:
        found = [
            _named(table, axis, option) if at is None else at
            for at, axis, option in zip(given, axes, OPTIONS, strict=True)
        ]
        return [None if at == id_column else at for at in found]

    choices = [("x", "y"), ("longitude", "latitude")]
    preferred, other = choices if planar else choices[::-1]
    east, north = pair(*preferred)
    if [east, north] == given and None in given:
        east, north = pair(*other)
        planar = planar or given == [None, None] != [east, north]
    if east is not None and east == north:
        raise table.error(f"column {table.title(east)} cannot be both coordinates.", hint=NAME_THEM)
    if east is not None and north is not None:
        return CoordinateColumns(east, north, planar)
    if east is not None and planar and not names_axis(table.names[east], "longitude"):
        if mostly_numbers(table.columns[east]):
            return CoordinateColumns(east, None, planar)
        east = None

    unnamed = _unnamed(table, [id_column, east, north])
    if east is None and north is None:
        if planar and len(unnamed) in (1, 2):
            return CoordinateColumns(unnamed[0], unnamed[1] if unnamed[1:] else None, planar)
        if len(unnamed) == 2 and (required or len(table.names) == 2):
            return _in_order(table, *unnamed)
    elif len(unnamed) == 1 and given != [None, None]:
        return CoordinateColumns(
            unnamed[0] if east is None else east, unnamed[0] if north is None else north, planar
        )
    if not required and given == [None, None]:
        return None
    lacking = "longitude and latitude" if east == north else "longitude" if east is None else "latitude"
    raise table.error(
        f"none of its columns ({table.titles(table.positions)}) is named as the {lacking}.", hint=NAME_THEM
    )
