"""Step 1: how far apart the samples are."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from genocarta.data.groups import id_ranks
from genocarta.geography import sphere
from genocarta.geography.sites import find_sites
from genocarta.spatial.layout import principal_directions
from genocarta.spatial.null.result import Anisotropy

#: Distance may count at most this many times more in one direction than across it.
MAX_RATIO = 4
NO_STRETCH = np.zeros(2)
#: Sites whose spread across their main line is under this share of that along it have no second direction.
_THINNEST = 0.02


@dataclass(frozen=True, kw_only=True, eq=False)
class Space:
    """Where samples are. Arrays have a row for each."""

    ids: tuple[str, ...]
    locations: np.ndarray  #: As the sheet gives them.
    planar: bool
    site: np.ndarray  #: Equal for samples from one place.
    points: np.ndarray  #: x and y; on the Earth, unit vectors along east, north and up at the centroid.
    given: np.ndarray | None = None  #: The user's own distances, which replace those between `points`.
    given_row: np.ndarray  #: Each sample's row in them; the samples of a group may share one.

    @classmethod
    def of(cls, ids: tuple[str, ...], locations: np.ndarray, *, planar: bool) -> Self:
        points = locations - locations.mean(axis=0)
        if not planar:
            vectors = sphere.unit_vectors(locations)
            points = vectors @ sphere.local_axes(sphere.from_vectors(vectors.mean(axis=0))).T
        site = find_sites(locations, planar, id_ranks(ids))
        return cls(ids=ids, locations=locations, planar=planar, site=site, points=points, given_row=site)

    def with_samples(self, rows: np.ndarray) -> Self:
        return replace(
            self,
            ids=tuple(self.ids[row] for row in rows),
            locations=self.locations[rows],
            site=self.site[rows],
            points=self.points[rows],
            given_row=self.given_row[rows],
        )

    @property
    def n_sites(self) -> int:
        return len(np.unique(self.site))

    @property
    def has_directions(self) -> bool:
        """Whether distance can be said to count more in one direction than in another."""
        spreads = principal_directions(self.points[:, :2])[0]
        return self.given is None and bool(spreads[1] > _THINNEST * spreads[0])

    def distances(
        self, columns: np.ndarray | slice = slice(None), stretch: np.ndarray = NO_STRETCH
    ) -> np.ndarray:
        """From every sample to those in `columns`: straight lines, which on the Earth are chords."""
        if self.given is not None:
            return self.given[np.ix_(self.given_row, self.given_row[columns])]
        axes = np.column_stack([self.points[:, :2] @ _stretching(stretch), self.points[:, 2:]]).T
        return np.sqrt(sum(np.square(axis[:, None] - axis[columns]) for axis in axes))


def _stretching(stretch: np.ndarray) -> np.ndarray:
    """The matrix exponential of [[e1, e2], [e2, -e1]], which changes shapes and keeps areas."""
    size, (first, second) = np.hypot(*stretch), stretch
    generator = np.array([[first, second], [second, -first]])
    return np.cosh(size) * np.eye(2) + np.sinh(size) / (size or 1) * generator


def no_longer_than(vector: np.ndarray, length: float) -> np.ndarray:
    return vector * length / max(length, float(np.linalg.norm(vector)))


def allowed(stretch: np.ndarray) -> np.ndarray:
    return no_longer_than(stretch, np.log(MAX_RATIO) / 2)


def anisotropy_of(stretch: np.ndarray) -> Anisotropy:
    # Similarity reaches farthest at right angles to the direction that is stretched.
    stretched = np.degrees(np.arctan2(stretch[1], stretch[0])) / 2
    return Anisotropy(axis_degrees=float(-stretched % 180), ratio=float(np.exp(2 * np.hypot(*stretch))))
