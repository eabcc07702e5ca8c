"""Points and lines as GeoJSON (RFC 7946), from (n, 2) longitudes and latitudes."""

import json
import math
from pathlib import Path
from typing import Any

import numpy as np

from genocarta.io.writers.tables import Columns

Geometry = dict[str, Any] | None
_DECIMALS = 6


def _positions(places: np.ndarray) -> list[list[float]]:
    return np.column_stack([(places[:, 0] + 180) % 360 - 180, places[:, 1]]).round(_DECIMALS).tolist()


def points(places: np.ndarray) -> list[Geometry]:
    return [
        None if math.isnan(sum(place)) else {"type": "Point", "coordinates": place}
        for place in _positions(places)
    ]


def _line(start: list[float], end: list[float]) -> Geometry:
    if math.isnan(sum(start + end)):
        return None
    if abs(end[0] - start[0]) <= 180:
        return {"type": "LineString", "coordinates": [start, end]}
    # The short way crosses the antimeridian. Uncut, a GIS would draw it the long way round.
    edge = math.copysign(180, start[0])
    share = (edge - start[0]) / (end[0] + 2 * edge - start[0] or 1)
    latitude = round(start[1] + share * (end[1] - start[1]), _DECIMALS)
    return {"type": "MultiLineString", "coordinates": [[start, [edge, latitude]], [[-edge, latitude], end]]}


def lines(starts: np.ndarray, ends: np.ndarray) -> list[Geometry]:
    return list(map(_line, _positions(starts), _positions(ends)))


def _cells(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return [None if value != value else value for value in values.round(_DECIMALS).tolist()]
    return values


def collection(geometries: list[Geometry], properties: Columns) -> dict[str, Any]:
    rows = zip(geometries, *map(_cells, properties.values()), strict=True)
    features = [
        {"type": "Feature", "geometry": geometry, "properties": dict(zip(properties, cells, strict=True))}
        for geometry, *cells in rows
    ]
    return {"type": "FeatureCollection", "features": features}


def write_geojson(path: Path, features: dict[str, Any]) -> None:
    path.write_text(json.dumps(features, allow_nan=False, separators=(",", ":")) + "\n", encoding="utf-8")
