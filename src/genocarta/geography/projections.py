"""Map projections: longitude and latitude onto the plane where the fit is made, and back."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from genocarta.geography import sphere
from genocarta.geography.sphere import EARTH_RADIUS_KM
from genocarta.runtime.errors import InputError

#: Sites within this many degrees of their centre get an azimuthal projection.
AZIMUTHAL_REACH_DEGREES = 60
#: Besides the widest, every empty band of longitude this wide is tried as the edge of the map.
CUT_BAND_DEGREES = 30


class Projection(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def cut_longitude(self) -> float | None:
        """The meridian at which a cylindrical map is cut open."""

    def forward(self, points: np.ndarray) -> np.ndarray:
        """(n, 2) longitude and latitude to x and y."""

    def inverse(self, points: np.ndarray) -> np.ndarray:
        """(n, 2) x and y to longitude and latitude. Beyond the edge of the world, NaN or the nearest pole."""


@dataclass(frozen=True)
class Azimuthal:
    """Lambert's azimuthal equal-area projection, in km from its centre."""

    longitude: float
    latitude: float
    name = "lambert-azimuthal"
    cut_longitude = None

    def _axes(self) -> np.ndarray:
        return sphere.local_axes(np.array([self.longitude, self.latitude]))

    def forward(self, points: np.ndarray) -> np.ndarray:
        local = sphere.unit_vectors(points) @ self._axes().T
        return EARTH_RADIUS_KM * local[:, :2] * np.sqrt(2 / np.maximum(1 + local[:, 2:], 1e-12))

    def inverse(self, points: np.ndarray) -> np.ndarray:
        plane = points / EARTH_RADIUS_KM
        squared = np.square(plane).sum(axis=1, keepdims=True)
        squared[squared > 4] = np.nan
        return sphere.from_vectors(
            np.hstack([plane * np.sqrt(1 - squared / 4), 1 - squared / 2]) @ self._axes()
        )


@dataclass(frozen=True)
class Cylindrical:
    """Gall-Peters in km, or plain degrees, with longitudes running from `west` to `west` + 360."""

    name: str
    west: float

    @property
    def cut_longitude(self) -> float:
        return float(sphere.wrap_longitude(np.array(self.west)))

    def forward(self, points: np.ndarray) -> np.ndarray:
        longitude, latitude = sphere.wrap_longitude(points[:, 0], self.west), points[:, 1]
        if self.name == "none":
            return np.column_stack([longitude, latitude])
        plane = np.column_stack([np.radians(longitude) / 2, np.sin(np.radians(latitude))])
        return EARTH_RADIUS_KM * np.sqrt(2) * plane

    def inverse(self, points: np.ndarray) -> np.ndarray:
        if self.name == "none":
            longitude, latitude = points[:, 0], np.clip(points[:, 1], -90, 90)
        else:
            x, y = points.T / (EARTH_RADIUS_KM * np.sqrt(2))
            longitude, latitude = np.degrees(2 * x), np.degrees(np.arcsin(np.clip(y, -1, 1)))
        # The top and bottom edges are the poles, so a point past one is nearest to that pole.
        return np.column_stack([sphere.wrap_longitude(longitude), latitude])


@dataclass(frozen=True)
class Defined:
    """Any projection that PROJ knows, in km."""

    name: str
    transformer: Any
    km_per_unit: float
    cut_longitude = None

    def forward(self, points: np.ndarray) -> np.ndarray:
        return self._transformed(points, "FORWARD") * self.km_per_unit

    def inverse(self, points: np.ndarray) -> np.ndarray:
        return self._transformed(points / self.km_per_unit, "INVERSE")

    def _transformed(self, points: np.ndarray, direction: str) -> np.ndarray:
        result = np.column_stack(self.transformer.transform(*points.T.tolist(), direction=direction))
        return np.where(np.isfinite(result), result, np.nan)


def _defined(definition: str, sites: np.ndarray) -> Defined:
    import pyproj

    try:
        system = pyproj.CRS.from_user_input(definition)
    except pyproj.exceptions.CRSError:
        system = None
    if system is None or not system.is_projected:
        raise InputError(
            f"--projection {definition!r} is not a map projection.",
            hint="use auto, gall-peters, none (plain degrees), an EPSG code such as EPSG:3035, "
            "or a PROJ string.",
        )
    transformer = pyproj.Transformer.from_crs(system.geodetic_crs, system, always_xy=True)
    projection = Defined(definition, transformer, system.axis_info[0].unit_conversion_factor / 1000)
    if np.isnan(projection.forward(sites)).any() or _tears(projection, sites):
        raise InputError(
            f"--projection {definition!r} does not show all the sites in one piece.",
            hint="use auto, or a projection centred on the sites.",
        )
    return projection


def _tears(projection: Projection, sites: np.ndarray) -> bool:
    """Whether the map's edge runs between sites that are closer the other way round."""
    west, east = sphere.longitude_span(sites[:, 0])
    if east - west > 180:  # A worldwide study has to be cut somewhere, and the user chose where.
        return False
    longitudes = sphere.wrap_longitude(np.linspace(west, east, 1000))
    parallel = projection.forward(np.column_stack([longitudes, np.full(1000, np.median(sites[:, 1]))]))
    steps = np.linalg.norm(np.diff(parallel, axis=0), axis=1)
    return bool(steps.max() > 100 * np.median(steps) + 1e-6)


def _cylindrical(name: str, cut: float, sites: np.ndarray) -> Cylindrical:
    # Whole turns are free, so choose those that keep most longitudes as the sheet gives them.
    middle = np.median(sphere.wrap_longitude(sites[:, 0], cut))
    return Cylindrical(name, float(cut + sphere.wrap_longitude(middle) - middle))


def candidate_projections(sites: np.ndarray, choice: str, cut_longitude: float | None) -> list[Projection]:
    """The projection for these sites: one, or one for each place where the world could be cut."""
    name = choice.casefold()
    if name == "auto" and cut_longitude is None:
        centre = sphere.from_vectors(sphere.unit_vectors(sites).mean(axis=0))
        if (
            np.degrees(sphere.great_circle_km(sites, centre).max() / EARTH_RADIUS_KM)
            <= AZIMUTHAL_REACH_DEGREES
        ):
            return [Azimuthal(*centre.tolist())]
    if name not in ("auto", "gall-peters", "none"):
        if cut_longitude is not None:
            raise InputError(
                f"--cut-longitude does not apply to --projection {choice!r}.",
                hint="leave it out, and set the projection's own central meridian (+lon_0).",
            )
        return [_defined(choice, sites)]
    middles, widths = sphere.empty_bands(sites[:, 0])
    wide = np.count_nonzero(widths >= CUT_BAND_DEGREES - 1e-9)
    cuts = middles[: max(1, wide)].tolist() if cut_longitude is None else [cut_longitude]
    return [_cylindrical("none" if name == "none" else "gall-peters", cut, sites) for cut in cuts]
