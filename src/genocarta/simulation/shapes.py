"""The shapes of habitats. Each starts with one migration rate, 4Nm, between all neighbours."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from genocarta.geography import coastlines, sphere
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted
from genocarta.simulation.habitat import Habitat

MAX_DEMES = 250_000
KM_PER_DEGREE = sphere.EARTH_RADIUS_KM * np.pi / 180
#: West, south, east and north.
Region = tuple[float, float, float, float]


def _require_size(demes: float, fewest: int = 2) -> None:
    demes = min(demes, 1e18)
    if not fewest <= demes <= MAX_DEMES:
        raise InputError(
            f"a habitat cannot have {counted(round(demes), 'deme')}.",
            hint=f"choose a size or a --spacing that gives from {fewest} to {MAX_DEMES:,}.",
        )


def _chain(demes: np.ndarray) -> np.ndarray:
    """Edges between successive entries along the last axis."""
    return np.column_stack([demes[..., :-1].ravel(), demes[..., 1:].ravel()])


def lattice(columns: int, rows: int, migration: float = 1) -> Habitat:
    """Demes at x = 1..columns and y = 1..rows, numbered along the rows, with up to four neighbours."""
    _require_size(columns * rows)
    demes = np.arange(columns * rows).reshape(rows, columns)
    edges = np.vstack([_chain(demes), _chain(demes.T)])
    return Habitat(
        positions=np.column_stack([demes.ravel() % columns, demes.ravel() // columns]) + 1.0,
        edges=edges,
        rates=np.full(len(edges), float(migration)),
        name=f"a {columns} x {rows} lattice",
    )


def line(demes: int, migration: float = 1) -> Habitat:
    return replace(lattice(demes, 1, migration), name="a line")


def ring(demes: int, migration: float = 1) -> Habitat:
    """Demes one unit apart around the origin, anticlockwise from the positive x axis."""
    _require_size(demes, 3)
    places = np.exp(2j * np.pi * np.arange(demes) / demes) / (2 * np.sin(np.pi / demes))
    return Habitat(
        positions=np.column_stack([places.real, places.imag]).round(9),
        edges=_chain(np.arange(demes + 1) % demes),
        rates=np.full(demes, float(migration)),
        name="a ring",
    )


def region_size(region: Region, planar: bool) -> tuple[float, float]:
    """Its mean width and its height; in km on the Earth."""
    west, south, east, north = region
    if planar:
        return east - west, north - south
    narrowing = np.cos(np.radians(np.linspace(south, north, 50))).mean()
    return float((east - west) * narrowing * KM_PER_DEGREE), (north - south) * KM_PER_DEGREE


def _centres(low: float, high: float, count: float) -> np.ndarray:
    count = max(1, round(count))
    return low + (high - low) * (np.arange(count) + 0.5) / count


def plane_lattice(region: Region, spacing: float, migration: float = 1) -> Habitat:
    """A square lattice that covers a rectangle of the plane."""
    counts = np.maximum(np.ceil(np.divide(region_size(region, True), spacing)), 1)
    _require_size(counts.prod())
    habitat = lattice(int(counts[0]), int(counts[1]), migration)
    middle = np.reshape(region, (2, 2)).mean(axis=0)
    return replace(
        habitat, positions=middle + (habitat.positions - (counts + 1) / 2) * spacing, spacing=spacing
    )


def earth_lattice(region: Region, spacing: float, migration: float = 1) -> Habitat:
    """Demes of equal area, about `spacing` km apart, between two meridians and two parallels.

    Rows follow parallels, so those nearer a pole have fewer demes. A deme's neighbours are those beside
    it and the nearest in the rows above and below. East may exceed 180; a whole turn closes on itself.
    """
    west, south, east, north = region
    width, height = region_size(region, False)
    _require_size(max(1, width / spacing) * max(1, height / spacing))
    latitudes = _centres(south, north, height / spacing)
    counts = (east - west) * KM_PER_DEGREE * np.cos(np.radians(latitudes)) / spacing
    longitudes = [_centres(west, east, count) for count in counts]
    sizes = [len(row) for row in longitudes]
    rows = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
    along = [
        _chain(np.append(row, row[0]) if np.isclose(east - west, 360) and len(row) > 2 else row)
        for row in rows
    ]
    across = [
        np.column_stack(
            [longer, shorter[(2 * np.arange(len(longer)) + 1) * len(shorter) // (2 * len(longer))]]
        )
        for shorter, longer in (sorted(pair, key=len) for pair in pairwise(rows))
    ]
    edges = np.vstack(along + across)
    return Habitat(
        positions=np.column_stack([np.concatenate(longitudes), np.repeat(latitudes, sizes)]),
        edges=edges,
        rates=np.full(len(edges), float(migration)),
        name=f"a lattice at {spacing:,.4g} km spacing",
        planar=False,
        spacing=spacing,
    )


def on_land(habitat: Habitat) -> Habitat:
    """Without the demes at sea. Islands become separate pieces."""
    if habitat.planar:
        raise InputError(
            f"--land needs longitudes and latitudes, and {habitat.name} lies on a plane.",
            hint="give --region WEST,SOUTH,EAST,NORTH, or a sheet in degrees.",
        )
    return replace(habitat.only(coastlines.is_land(habitat.positions)), name=f"{habitat.name}, on land")


def within(habitat: Habitat, polygon: np.ndarray) -> Habitat:
    """Without the demes outside a polygon of (n, 2) corners."""
    from matplotlib.path import Path

    inside = Path(habitat.unwrapped(polygon)).contains_points(habitat.positions)
    return replace(habitat.only(inside), name=f"{habitat.name}, within a polygon")


def region_around(points: np.ndarray, planar: bool) -> Region:
    """A rectangle that holds (n, 2) points, with a margin of a tenth of its longer side."""
    (west, south), (east, north) = points.min(axis=0), points.max(axis=0)
    if not planar:
        west, east = sphere.longitude_span(points[:, 0])
    margin = max(region_size((west, south, east, north), planar)) / 10
    if margin < 1e-9:
        raise InputError(
            "the samples all come from one site.",
            hint="give two or more, or choose a habitat with --lattice or --region.",
        )
    if planar:
        return west - margin, south - margin, east + margin, north + margin
    margin /= KM_PER_DEGREE
    south, north = max(south - margin, -90), min(north + margin, 90)
    sideways = margin / np.cos(np.radians(south + north) / 2)
    if east - west > 180 or east - west + 2 * sideways >= 360:  # Some sites are nearer the other way round.
        return np.round(west), south, np.round(west) + 360, north
    return west - sideways, south, east + sideways, north
