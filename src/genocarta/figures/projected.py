"""Lines and areas of the globe as they appear in one view of a projection: clipped, and never torn.

Lines are (n, 2) arrays in which a row of NaN lifts the pen. A window is a Bbox of longitude and latitude.
"""

from itertools import pairwise

import numpy as np
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from genocarta.figures.extent import grid_over
from genocarta.geography import sphere
from genocarta.geography.projections import Projection

PEN_UP = np.full((1, 2), np.nan)
#: Detail finer than this share of the view's width cannot be seen in print.
_RESOLUTION = 1 / 2000
#: An island or a lake that spans fewer cells of that size is only a speck.
_SMALLEST_CELLS = 1.5
#: Where a projection tears, this many degrees on either side may be left blank.
_NARROWEST_PIECE = 0.75
_INSIDE_THE_CUT = 1e-7


class View:
    """The part of the globe that `extent` shows on the plane of `projection`."""

    def __init__(self, projection: Projection, extent: Bbox, resolution: float = _RESOLUTION) -> None:
        self._resolution = resolution
        self.projection = projection
        self.extent = extent
        self.window = self._window()
        self._pieces = [piece for part in self._either_side_of_cut() for piece in self._untorn(part)]

    def line(self, lines: np.ndarray) -> Path:
        """The visible stretches of lines of longitude and latitude."""
        lines = _densified(lines, 0.5)
        plane = self.projection.forward(lines)
        low, high = np.minimum(plane[:-1], plane[1:]), np.maximum(plane[:-1], plane[1:])
        starts = np.flatnonzero(((high >= self.extent.min) & (low <= self.extent.max)).all(axis=1))
        starts = starts[self._unbroken(lines[starts], lines[starts + 1])]
        reached = np.zeros(len(plane), bool)
        reached[starts + 1] = True
        kept = np.union1d(starts, starts + 1)
        return self._thinned(plane[kept], ~reached[kept])

    def area(self, rings: np.ndarray) -> Path:
        """The visible parts of closed rings, whose longitudes may run past 180."""
        outlines = np.split(rings, np.flatnonzero(np.isnan(rings[:, 0]))[:-1] + 1)
        starts = np.cumsum([0, *map(len, outlines[:-1])])
        low, high = np.fmin.reduceat(rings, starts), np.fmax.reduceat(rings, starts)
        parts = []
        for piece in self._pieces:
            for turn in (-720, -360, 0, 360, 720):
                window = piece.translated(turn, 0)
                for ring in np.flatnonzero(((high > window.min) & (low < window.max)).all(axis=1)):
                    outline = outlines[ring][:-1]
                    if (low[ring] < window.min).any() or (high[ring] > window.max).any():
                        outline = _clipped(outline, window)
                    parts.append(outline)
        return self._filled(parts)

    def globe(self) -> Path:
        """The area that is on the map at all."""
        return self._filled([piece.corners()[[0, 1, 3, 2, 0]] for piece in self._pieces])

    def _filled(self, rings: list[np.ndarray]) -> Path:
        lines = np.vstack([PEN_UP, *(part for ring in rings for part in (ring, PEN_UP))])
        lines = _densified(lines, 0.5)
        drawn = np.flatnonzero(~np.isnan(lines[:, 0]))
        plane, first = self.projection.forward(lines[drawn]), np.isnan(lines[drawn - 1, 0])
        # Thinning would pull apart the edges that neighbouring pieces share.
        return self._thinned(plane, first) if len(self._pieces) == 1 else _path(plane, first)

    def _thinned(self, plane: np.ndarray, first: np.ndarray) -> Path:
        cells = np.floor(plane / (self.extent.width * self._resolution))
        kept = first | np.roll(first, -1) | (cells != np.roll(cells, 1, axis=0)).any(axis=1)
        plane, first = plane[kept], first[kept]
        if not len(plane):
            return _path(plane, first)
        starts = np.flatnonzero(first)
        sizes = (np.maximum.reduceat(plane, starts) - np.minimum.reduceat(plane, starts)).max(axis=1)
        seen = (sizes > _SMALLEST_CELLS * self.extent.width * self._resolution)[np.cumsum(first) - 1]
        return _path(plane[seen], first[seen])

    def _window(self) -> Bbox:
        """Longitudes and latitudes that cover the extent, with a little to spare."""
        seen = self.projection.inverse(grid_over(self.extent.expanded(1.04, 1.04), 41).reshape(-1, 2))
        if np.isnan(seen).any():
            return Bbox([[-180, -90], [180, 90]])
        south, north = seen[:, 1].min(), seen[:, 1].max()
        poles = self.projection.forward(np.array([[0.0, -90], [0, 90]]))
        south = -90 if self.extent.contains(*poles[0]) else south
        north = 90 if self.extent.contains(*poles[1]) else north
        west, east = sphere.longitude_span(seen[:, 0])
        if east - west > 315:
            west, east = -180, 180
        return Bbox([[west, south], [east, north]])

    def _either_side_of_cut(self) -> list[Bbox]:
        (west, south), (east, north) = self.window.get_points()
        edges = [west, east]
        if self.projection.cut_longitude is not None:
            cut = float(sphere.wrap_longitude(np.array(self.projection.cut_longitude), west))
            edges = [cut, cut + 360] if east - west == 360 else [west, min(cut, east), east]
        return [
            Bbox([[start + _INSIDE_THE_CUT, south], [stop - _INSIDE_THE_CUT, north]])
            for start, stop in pairwise(edges)
            if stop - start > 2 * _INSIDE_THE_CUT
        ]

    def _untorn(self, window: Bbox) -> list[Bbox]:
        """`window` halved again and again around tears, since PROJ does not say where it makes them."""
        grid = grid_over(window, 9)
        starts = np.vstack([*grid[:-1], *grid[:, :-1]])
        ends = np.vstack([*grid[1:], *grid[:, 1:]])
        unbroken = self._unbroken(starts, ends)
        if unbroken.all():
            return [window]
        if not unbroken.any() or max(window.size) < _NARROWEST_PIECE:
            return []
        halves = window.splitx(0.5) if window.width > window.height else window.splity(0.5)
        return [piece for half in halves for piece in self._untorn(half)]

    def _unbroken(self, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
        """Whether each segment stays in one piece: across a tear, its middle lands beside one end."""
        middles = (starts + ends) / 2
        start, middle, end = np.split(self.projection.forward(np.vstack([starts, middles, ends])), 3)
        bend = np.linalg.norm(middle - (start + end) / 2, axis=1)
        straight = bend <= 0.35 * np.linalg.norm(end - start, axis=1) + self.extent.width * _RESOLUTION
        # Far from where they are meant to be used, some projections fold back over themselves.
        return straight & (sphere.great_circle_km(self.projection.inverse(middle), middles) < 50)


def _path(vertices: np.ndarray, first: np.ndarray) -> Path:
    return Path(vertices, np.where(first, Path.MOVETO, Path.LINETO))


def _densified(lines: np.ndarray, step: float) -> np.ndarray:
    """With vertices added so that long edges bend with the projection."""
    moves = np.nan_to_num(np.diff(lines, axis=0, append=PEN_UP))
    parts = np.maximum(np.ceil(np.abs(moves).max(axis=1) / step), 1).astype(int)
    source = np.repeat(np.arange(len(lines)), parts)
    taken = np.arange(len(source)) - (np.cumsum(parts) - parts)[source]
    return lines[source] + moves[source] * (taken / parts[source])[:, None]


def _clipped(ring: np.ndarray, window: Bbox) -> np.ndarray:
    """Sutherland and Hodgman's clipping of a closed ring."""
    for axis in (0, 1):
        for limit, sign in ((window.min[axis], 1), (window.max[axis], -1)):
            depth = sign * (ring[:, axis] - limit)
            inside = depth >= 0
            edges = np.flatnonzero(inside[:-1] != inside[1:])
            share = depth[edges] / (depth[edges] - depth[edges + 1])
            crossings = ring[edges] + share[:, None] * (ring[edges + 1] - ring[edges])
            ring = np.insert(ring, edges + 1, crossings, axis=0)[np.insert(inside, edges + 1, True)]
            ring = np.vstack([ring, ring[:1]])
    return ring
