"""Finding coordinates that were probably mistyped."""

from dataclasses import dataclass

import numpy as np

from genocarta.geography import sphere
from genocarta.geography.sites import SITE_SHARE, distinct_points
from genocarta.kernels.neighbours import diameter
from genocarta.runtime.phrases import listed

#: Far sites are lone, and so suspect, while they are one site or no more than this share of all.
LONE_SHARE = 0.05
_MAX_FAR_POINTS = 500
#: In a study wider than this, a changed sign lands among the sites by chance, as Mexico's does in Asia.
_WORLDWIDE_KM = 7000


@dataclass(frozen=True, kw_only=True, eq=False)
class FarSite:
    rows: np.ndarray  #: The samples there.
    point: np.ndarray
    gap_km: float  #: To the nearest of the other sites.
    slip: str | None  #: The mistake that would explain it, if one does.
    lone: bool

    def described(self, names: list[str]) -> str:
        position = sphere.position_text(self.point)
        where = f"{listed(sorted(names), 3)} at {position} is {self.gap_km:,.0f} km from the other sites"
        return f"{where}, and {self.slip}" if self.slip else where

    def left_out(self, names: list[str]) -> str:
        return (
            f"Left out of the fit as probably mistyped: {self.described(names)}. "
            "If it is right, pass --trust-coordinates."
        )


def _central_point(vectors: np.ndarray) -> np.ndarray:
    """Near the geometric median, which far sites cannot drag."""
    centre = vectors.mean(axis=0)
    for _ in range(20):
        weights = 1 / (np.linalg.norm(vectors - centre, axis=1) + 1e-9)
        centre = weights @ vectors / weights.sum()
    return sphere.from_vectors(centre)


def _gap_km(point: np.ndarray, vectors: np.ndarray) -> float:
    return float(sphere.chord_to_km(np.linalg.norm(vectors - sphere.unit_vectors(point), axis=1).min()))


def _slip(point: np.ndarray, rest: np.ndarray, gap: float, span: float) -> str | None:
    x, y = point
    if x == y == 0:
        return "(0, 0) usually stands for an unknown place"
    if span > max(_WORLDWIDE_KM, gap):
        return None
    mended = {
        "the sign of its longitude changed": (-x, y),
        "the sign of its latitude changed": (x, -y),
        "both signs changed": (-x, -y),
    }
    if abs(x) <= 90:
        mended["longitude and latitude swapped"] = (y, x)
    gaps = {mistake: _gap_km(np.array(where), rest) for mistake, where in mended.items()}
    best = min(gaps, key=gaps.__getitem__)
    spacing = span * max(0.15, 1.5 / np.sqrt(len(rest)))
    return f"with {best} it would lie among them" if gaps[best] <= min(spacing, gap / 4) else None


def far_sites(points: np.ndarray) -> list[FarSite]:
    """Locations far from all the rest, each with the slip of the hand that would explain it."""
    rows, position = distinct_points(points, np.arange(len(points)))
    places, vectors = points[rows], sphere.unit_vectors(points[rows])
    if len(places) < 4:
        return []
    radii = sphere.great_circle_km(places, _central_point(vectors))
    order = np.argsort(radii)
    inner = len(places) - min(len(places) // 4, _MAX_FAR_POINTS)
    jumps = np.flatnonzero(radii[order[inner:]] > 1.2 * radii[order[inner - 1 : -1]])

    gaps: dict[int, float] = {}
    for jump in jumps[::-1]:  # From the outside in, so that one far site cannot hide a nearer one.
        core = vectors[order[: inner + jump]]
        core_span = float(sphere.chord_to_km(diameter(core)))
        for place in set(order[inner + jump :].tolist()) - gaps.keys():
            gap = _gap_km(places[place], core)
            if gap > 3 * core_span or gap > max(core_span / 2, 1000):
                gaps[place] = gap
    if not gaps:
        return []

    rest = np.delete(vectors, list(gaps), axis=0)
    span = float(sphere.chord_to_km(diameter(rest)))
    found = []
    for place, gap in gaps.items():
        apart = sphere.great_circle_km(places[list(gaps)], places[place])
        other_sites = np.count_nonzero((apart > SITE_SHARE * span) & (apart < gap / 2))
        found.append(
            FarSite(
                rows=np.flatnonzero(position == place),
                point=places[place],
                gap_km=_gap_km(places[place], rest),
                slip=_slip(places[place], rest, gap, span),
                lone=not places[place].any() or int(other_sites) + 1 <= max(1, LONE_SHARE * len(places)),
            )
        )
    return sorted(found, key=lambda site: -site.gap_km)
