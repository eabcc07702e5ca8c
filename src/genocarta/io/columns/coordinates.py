"""Reading the coordinate columns of a sample sheet."""

from dataclasses import dataclass

import numpy as np

from genocarta.io.columns.degrees import HEMISPHERES, hemisphere_of, to_degrees
from genocarta.io.tables.numbers import to_numbers, unreadable
from genocarta.io.tables.table import Table, words_of
from genocarta.runtime.phrases import counted

AXIS_NAMES = {
    "longitude": {"longitude", "lon", "long", "lng", "longitud", "decimallongitude", "londd", "longdd"},
    "latitude": {"latitude", "lat", "latitud", "decimallatitude", "latdd"},
    "x": {"x", "easting", "eastings", "xcoord", "utmx", "utme"},
    "y": {"y", "northing", "northings", "ycoord", "utmy", "utmn"},
}
UNIT_WORDS = frozenset(
    "decimal dec degrees degree deg dd dms wgs84 wgs 84 gps in n s e w north south east west "  # noqa: SIM905
    "utm m km metres meters coord coordinate".split()
)


def names_axis(name: str, axis: str) -> bool:
    words = [word for word in words_of(name) if word not in UNIT_WORDS]
    return len(words) == 1 and words[0] in AXIS_NAMES[axis]


@dataclass(frozen=True)
class CoordinateColumns:
    east: int
    north: int | None  #: None on a transect.
    planar: bool

    @property
    def positions(self) -> list[int]:
        return [self.east] if self.north is None else [self.east, self.north]


def out_of_range(degrees: np.ndarray, axis: str) -> np.ndarray:
    return np.abs(degrees) > 90 if axis == "latitude" else (degrees < -180) | (degrees > 360)


def degrees_in(table: Table, column: int, axis: str) -> np.ndarray:
    cells = table.columns[column]
    degrees = to_numbers(cells)
    parsed: dict[str, float] = {}
    for row in unreadable(cells, degrees):
        cell = cells[row]
        if cell not in parsed:
            try:
                parsed[cell] = to_degrees(cell)
            except ValueError as problem:
                raise table.error(
                    f"{axis} {cell!r} {problem}.",
                    hint="write it like -49.81, 49.81S or 49°48'36\"S, or leave it blank if it is unknown.",
                    row=row,
                ) from None
            if hemisphere_of(cell) not in HEMISPHERES[axis]:
                raise table.error(
                    f"{axis} {cell!r} is marked {hemisphere_of(cell)}, which no {axis} can be.",
                    hint="if the columns are swapped, say which is which with --lon-column and --lat-column.",
                    row=row,
                )
        degrees[row] = parsed[cell]
    return degrees


def _signed_by_name(
    table: Table, column: int, axis: str, degrees: np.ndarray
) -> tuple[np.ndarray, list[str]]:
    """Under a name such as ``Longitude (°W)``, numbers without signs lie west."""
    positive, negative = ("north", "south") if axis == "latitude" else ("east", "west")
    words = set(words_of(table.names[column]))
    if not words & {negative, negative[0]} or words & {positive, positive[0]} or not (degrees > 0).any():
        return degrees, []
    if (degrees < 0).any():
        raise table.error(
            f"column {table.title(column)} is named as degrees {negative} but has values of both signs.",
            hint=f"call it {axis}, and make {negative} negative.",
        )
    return -degrees, [f"Read column {table.title(column)} as degrees {negative}, so as negative {axis}s."]


def _require_whole_angle(table: Table, columns: CoordinateColumns, degrees: np.ndarray) -> None:
    """Minutes or hemispheres in columns of their own would be lost without a word."""
    for at in set(table.positions) - set(columns.positions):
        words, cells = set(words_of(table.names[at])), set(table.columns[at]) - {""}
        of_an_axis = words & (AXIS_NAMES["longitude"] | AXIS_NAMES["latitude"])
        minutes = words & {"min", "minutes"} and of_an_axis and not (degrees % 1 > 0).any()
        compass = of_an_axis or words & {"ns", "ew", "n", "e", "hemisphere", "hem"}
        letters = compass and cells <= set("NSEW") and cells & set("SW") and not (degrees < 0).any()
        if minutes or letters:
            raise table.error(
                f"column {table.title(at)} holds a coordinate's {'minutes' if minutes else 'hemisphere'}.",
                hint="put each coordinate in one column, as -49.81 or 49 48.6 S.",
            )


def _require_on_globe(table: Table, columns: CoordinateColumns, degrees: np.ndarray) -> None:
    east, north = columns.positions
    for side, axis, limits in ((1, "latitude", "-90 to 90"), (0, "longitude", "-180 to 360")):
        for row in np.flatnonzero(out_of_range(degrees[:, side], axis))[:1]:
            if not (out_of_range(degrees[:, 0], "latitude") | out_of_range(degrees[:, 1], "longitude")).any():
                hint = (
                    f"all {counted(len(table), 'row')} are valid with the columns swapped; if so, pass "
                    f"--lat-column {table.title(east)} --lon-column {table.title(north)}."
                )
            elif np.nanmedian(np.abs(degrees[:, side])) > 360:
                hint = "values this large may be metres, as in UTM; if so, pass --planar."
            else:
                hint = "correct it, or leave it blank if it is unknown. Its two coordinates may be swapped."
            cell = table.columns[columns.positions[side]][row]
            raise table.error(f"{axis} {cell} is outside {limits}.", hint=hint, row=row)


def _require_pairs(table: Table, columns: CoordinateColumns, points: np.ndarray) -> None:
    unknown = np.isnan(points)
    for row in np.flatnonzero(unknown[:, 0] != unknown[:, 1])[:1]:
        present, absent = columns.positions[:: 1 if unknown[row, 1] else -1]
        raise table.error(
            f"column {table.title(present)} holds {table.columns[present][row]} but column "
            f"{table.title(absent)} has no value.",
            hint="give both coordinates, or neither.",
            row=row,
        )


def read_coordinates(table: Table, columns: CoordinateColumns) -> tuple[np.ndarray, list[str]]:
    """Points of shape (rows, 2), NaN where unknown, and notes on how they were read."""
    source, east = table.body.source, table.title(columns.east)
    if columns.north is None:
        x = table.numbers(columns.east)
        return np.column_stack([x, 0 * np.abs(x)]), [
            f"Read column {east} of {source} as positions on a line."
        ]
    both = f"Read columns {east} and {table.title(columns.north)} of {source} as"
    if columns.planar:
        points = np.column_stack([table.numbers(at) for at in columns.positions])
        _require_pairs(table, columns, points)
        return points, [f"{both} x and y on a plane."]

    sides, notes = [], []
    for at, axis in zip(columns.positions, HEMISPHERES, strict=True):
        degrees, note = _signed_by_name(table, at, axis, degrees_in(table, at, axis))
        sides.append(degrees)
        notes += note
    if not all(
        names_axis(table.names[at], axis) for at, axis in zip(columns.positions, HEMISPHERES, strict=True)
    ):
        notes.append(f"{both} longitude and latitude.")
    points = np.column_stack(sides)
    _require_pairs(table, columns, points)
    _require_on_globe(table, columns, points)
    _require_whole_angle(table, columns, points)
    points[points[:, 0] > 180, 0] -= 360
    return points, notes


def look_like_degrees(points: np.ndarray) -> bool:
    """Whether plane coordinates would all be valid as degrees, and are no lattice of whole numbers."""
    on_globe = not (out_of_range(points[:, 0], "longitude") | out_of_range(points[:, 1], "latitude")).any()
    return on_globe and bool((points % 1 > 0).any())
