"""What the interactive map needs, as values for JSON. Its script is in templates/.

Positions are in a frame `WIDTH` wide, with y running down as it does on a screen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from genocarta.comparison.alignment import Alignment
from genocarta.data.groups import NO_GROUP
from genocarta.data.map import Map
from genocarta.figures import basemap, palette
from genocarta.figures.aligned import colours_by_site
from genocarta.figures.extent import extent_around
from genocarta.figures.graticule import GRID, graticule
from genocarta.figures.projected import View
from genocarta.figures.scene import Scene, scene_of
from genocarta.report.sheet_columns import Embedded, as_numbers
from genocarta.runtime.phrases import counted, listed

WIDTH = 20_000
MOST_AXES = 10
_GROUND_RESOLUTION = 1 / 4000
#: Whole numbers with no more values than this, such as batches, are coloured as categories.
_MOST_CODES = 12
_FIT_COLUMNS = {"residual_km": "Residual (km)", "residual": "Residual", "residual_bearing": "Bearing (°)"}


@dataclass(frozen=True)
class Explorer:
    data: dict[str, Any]
    notice: str  #: What a reader who passes the page on should know that it holds.
    bare_notice: str  #: The same for a copy without the sheet's columns.


def _numbers(values: np.ndarray) -> list[float | None]:
    return [float(f"{value:.5g}") if abs(value) < np.inf else None for value in values.tolist()]


def _packed(colours: np.ndarray) -> list[int]:
    """Rows of RGB as 0xRRGGBB."""
    return (np.rint(255 * colours[:, :3]).astype(int) @ [1 << 16, 1 << 8, 1]).tolist()


def _categories(name: str, cells: Sequence[str], role: str) -> dict[str, Any]:
    levels = palette.legend_order(cells)
    code = {level: number for number, level in enumerate(levels)}
    return {"name": name, "role": role, "levels": levels, "values": [code.get(cell) for cell in cells]}


def _sheet_column(name: str, cells: tuple[str, ...], groups: tuple[str, ...] | None) -> dict[str, Any]:
    numbers = None if cells == groups else as_numbers(cells)
    if numbers is not None:
        values = np.unique(numbers[np.isfinite(numbers)])
        if len(values) > _MOST_CODES or (values % 1).any():
            exact = [value if abs(value) < np.inf else None for value in numbers.tolist()]
            return {"name": name, "role": "sheet", "values": exact}
    return _categories(name, cells, "sheet") | {
        "groups": cells == groups and bool(palette.group_symbols(cells))
    }


def _fit_columns(alignment: Alignment) -> list[dict[str, Any]]:
    table = alignment.columns()
    columns = [
        {"name": name, "role": "fit", "values": _numbers(np.asarray(table[key]))}
        for key, name in _FIT_COLUMNS.items()
        if key in table
    ]
    return columns + [_categories("Out of the fit", alignment.reasons, "fit")] * any(alignment.reasons)


def _framed(points: np.ndarray, extent: Bbox) -> np.ndarray:
    return (points - [extent.x0, extent.y1]) * [1, -1] * (WIDTH / extent.width)


def _positions(points: np.ndarray, extent: Bbox) -> list[list[float | None]]:
    return [[None if x != x else x for x in axis] for axis in _framed(points, extent).round(1).T.tolist()]


def _path_text(path: Path, extent: Bbox) -> str:
    """In SVG's notation, as steps from each vertex to the next."""
    vertices = np.rint(_framed(np.asarray(path.vertices), extent)).astype(int)
    steps = np.diff(vertices, axis=0, prepend=[[0, 0]]).tolist()
    lifts = (np.asarray(path.codes) == Path.MOVETO).tolist()
    return "".join(f"{'m' if lift else ' '}{x} {y}" for lift, (x, y) in zip(lifts, steps, strict=True))


def _ground(scene: Scene, extent: Bbox) -> dict[str, Any]:
    if scene.projection is None:
        axes = {"names": [*scene.axis_names, ""][:2], "origin": [extent.x0, extent.y1]}
        return {"layers": [], "axes": axes | {"unit": extent.width / WIDTH}}
    view = View(scene.projection, extent, _GROUND_RESOLUTION)
    lines = Path.make_compound_path(*graticule(view))
    layers = [*basemap.ground_layers(view), basemap.Layer("graticule", lines, GRID, filled=False)]
    scale = basemap.uniform_scale(scene.projection, extent)
    return {
        "layers": [
            {"path": _path_text(layer.path, extent), "colour": layer.colour, "filled": layer.filled}
            for layer in layers
            if len(layer.path)
        ],
        "km": scale and scale * extent.width / WIDTH,
    }


def _notice(embedded: Embedded, located: bool) -> str:
    holds = f"This page holds each sample's ID{', where it was taken' * located} and its scores"
    if not embedded.columns:
        return f"{holds}. The map has no column of a sample sheet, but figures and tables may name groups."
    rest = f" It leaves out {counted(embedded.left_out, 'other column')}." * bool(embedded.left_out)
    names = listed(embedded.columns, len(embedded.columns))
    return f"{holds}, and from the sample sheet: {names}.{rest} Choose them with --report-columns."


def explorer(
    points: Map, alignment: Alignment | None, groups: tuple[str, ...] | None, embedded: Embedded, target: str
) -> Explorer:
    """The fit if there is one, or else the first two axes of `points`."""
    scene = (
        scene_of(alignment)
        if alignment
        else Scene(
            fitted=points.coordinates[:, :2],
            sampled=np.full((len(points.ids), 2), np.nan),
            site=np.full(len(points.ids), NO_GROUP),
            projection=None,
            axis_names=points.axes,
        )
    )
    extent = extent_around(np.vstack([scene.fitted, scene.sampled]), flattest=0.52, tallest=0.75)
    columns = [_sheet_column(name, cells, groups) for name, cells in embedded.columns.items()]
    columns += _fit_columns(alignment) if alignment else []
    columns += [
        {"name": name, "role": "axis", "values": _numbers(values)}
        for name, values in zip(points.axes[:MOST_AXES], points.coordinates.T, strict=False)
    ]
    located = alignment is not None and target == "geography"
    data = {
        "ids": points.ids,
        "size": [WIDTH, WIDTH * extent.height / extent.width],
        "fitted": _positions(scene.fitted, extent),
        "sampled": alignment and _positions(scene.sampled, extent),
        "siteColours": alignment and _packed(colours_by_site(scene)),
        "ends": ["Sampled", "Genetic"] if located else ["Target", "Fitted"],
        "columns": columns,
        "ground": _ground(scene, extent),
        "palette": {
            "colours": palette.COLOURS,
            "markers": palette.MARKERS,
            "missing": palette.UNGROUPED.colour,
            "ramp": _packed(colormaps["viridis"](np.linspace(0, 0.95, 48))),
        },
    }
    return Explorer(data, _notice(embedded, located), _notice(Embedded({}), located))
