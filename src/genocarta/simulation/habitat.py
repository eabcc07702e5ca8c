"""A habitat: demes of equal size, and the rates at which pairs of them swap migrants."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from genocarta.geography import sphere
from genocarta.geography.distances import as_vectors, distance_between
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed

#: A place belongs to the nearest deme if that is within this many spacings, which allows for coasts.
REACH = 1.5
MIN_RATE, MAX_RATE = 1e-12, 1e9


@dataclass(frozen=True, kw_only=True, eq=False)
class Habitat:
    """Make one with a function of `shapes`, and change its rates with those of `migration`."""

    positions: np.ndarray = field(repr=False)  #: (demes, 2): x and y, or longitude and latitude.
    edges: np.ndarray = field(repr=False)  #: (edges, 2): the demes that swap migrants.
    rates: np.ndarray = field(repr=False)  #: 4Nm along each edge, the same both ways.
    name: str  #: Such as "a 31 x 31 lattice".
    planar: bool = True
    spacing: float = 1  #: Between neighbours; in km on the Earth.

    def __post_init__(self) -> None:
        wrong = ~((self.rates >= MIN_RATE) & (self.rates <= MAX_RATE))
        if wrong.any():
            raise InputError(
                f"a migration rate cannot be {self.rates[wrong][0]:g}.",
                hint=f"keep 4Nm from {MIN_RATE:g} to {MAX_RATE:g}; without migration, lineages never meet.",
            )

    def __len__(self) -> int:
        return len(self.positions)

    def laplacian(self) -> np.ndarray:
        matrix = np.zeros((len(self), len(self)))
        np.subtract.at(matrix, tuple(self.edges.T), self.rates)
        matrix += matrix.T
        return matrix - np.diag(matrix.sum(axis=1))

    def pieces(self) -> np.ndarray:
        """A label for each deme, shared by those that migration joins."""
        graph = coo_array((np.ones(len(self.edges)), self.edges.T), shape=(len(self), len(self)))
        return connected_components(graph, directed=False)[1]

    def require_connected(self) -> None:
        pieces = self.pieces()
        if pieces.max() > 0:
            x, y = self.positions[pieces == np.bincount(pieces).argmin()][0]
            raise InputError(
                f"the habitat falls into {pieces.max() + 1:,} pieces that swap no migrants, so their "
                f"lineages never meet. The smallest is at {x:g}, {y:g}.",
                hint="join them with --link, or use a finer lattice or a wider polygon.",
            )

    def only(self, kept: np.ndarray) -> Self:
        """With only the demes where the mask is true."""
        if np.count_nonzero(kept) < 2:
            raise InputError(
                f"the mask leaves {counted(int(kept.sum()), 'deme')}, and a habitat needs two.",
                hint="check that the land or the polygon lies within the lattice; longitude comes first.",
            )
        whole = kept[self.edges].all(axis=1)
        edges = (np.cumsum(kept) - 1)[self.edges[whole]]
        return replace(self, positions=self.positions[kept], edges=edges, rates=self.rates[whole])

    def unwrapped(self, points: np.ndarray) -> np.ndarray:
        """(n, 2) points with their longitudes on the same turn of the Earth as the demes'."""
        points = np.array(points, float).reshape(-1, 2)
        if not self.planar:
            middle = (self.positions[:, 0].min() + self.positions[:, 0].max()) / 2
            points[:, 0] = sphere.wrap_longitude(points[:, 0], middle - 180)
        return points

    def distances(self, points: np.ndarray) -> np.ndarray:
        """From one point, or from one for each deme, to every deme; in km on the Earth."""
        return distance_between(self.positions, points, self.planar)

    def nearest(self, points: np.ndarray) -> np.ndarray:
        """The deme nearest to each of (n, 2) points, however far that is."""
        from scipy.spatial import KDTree

        return KDTree(as_vectors(self.positions, self.planar)).query(as_vectors(points, self.planar))[1]

    def demes_at(self, points: np.ndarray, names: tuple[str, ...], source: str | None = None) -> np.ndarray:
        """The deme of each of (n, 2) points. Messages call the points `names`, from the file `source`."""
        demes = self.nearest(points)
        gaps = distance_between(self.positions[demes], points, self.planar)
        if len(outside := np.flatnonzero(gaps > REACH * self.spacing)):
            (x, y), unit = points[outside[0]], "" if self.planar else " km"
            raise InputError(
                f"{listed(names[row] for row in outside)} {'lie' if len(outside) > 1 else 'lies'} outside "
                f"the habitat ({self.name}): {x:g}, {y:g} is {gaps[outside[0]]:,.5g}{unit} "
                "from the nearest deme.",
                file=source,
                hint="check the coordinates, or widen the habitat."
                + " With --land, an island needs a --link to the mainland." * (not self.planar),
            )
        return demes
