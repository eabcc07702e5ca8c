"""Where the points of a fit stand on the page. The figure, its caption and the interactive map share it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.data.groups import NO_GROUP, group_means
from genocarta.geography.projections import Projection
from genocarta.spatial.layout import principal_directions

#: Points whose spread across their main line is under this share of that along it are a transect.
_THINNEST_MAP = 0.02


@dataclass(frozen=True, kw_only=True, eq=False)
class Scene:
    fitted: np.ndarray  #: (ids, 2)
    sampled: np.ndarray  #: The same shape; NaN for an ID that is out of the fit.
    site: np.ndarray  #: For each ID, its row of `sites`, or NO_GROUP.
    projection: Projection | None
    axis_names: tuple[str, ...]
    #: Whether all lie on one line, so that the fitted position along it is plotted against the true one.
    on_line: bool = False

    @property
    def in_fit(self) -> np.ndarray:
        return self.site != NO_GROUP

    @property
    def sites(self) -> np.ndarray:
        return group_means(self.sampled, self.site)

    def by_site(self, texts: Sequence[str]) -> list[list[str]]:
        """The texts, one for each ID, gathered by site."""
        gathered: list[list[str]] = [[] for _ in range(self.site.max() + 1)]
        for row in np.flatnonzero(self.in_fit).tolist():
            gathered[self.site[row]].append(texts[row])
        return gathered


def flat_scene(alignment: Alignment) -> Scene:
    """On the first two axes of the target."""
    in_fit = alignment.unit >= 0
    site = np.full(len(in_fit), NO_GROUP)
    site[in_fit] = np.unique(alignment.unit[in_fit], return_inverse=True)[1]
    return Scene(
        fitted=alignment.fitted[:, :2],
        sampled=np.where(in_fit[:, None], alignment.target[:, :2], np.nan),
        site=site,
        projection=alignment.projection,
        axis_names=alignment.target_axes,
    )


def scene_of(alignment: Alignment) -> Scene:
    """The flat scene, unless it is one line, on which the arrows would cover each other."""
    scene = flat_scene(alignment)
    spread, directions = principal_directions(np.vstack([scene.sites, scene.fitted[scene.in_fit]]))
    return scene if spread[1] > _THINNEST_MAP * spread[0] else _along_line(scene, directions[0])


def distance_unit(projection: Projection | None) -> str:
    """What follows the name of a length on the projection's plane."""
    return "" if projection is None else " (degrees)" if projection.name == "none" else " (km)"


def _along_line(scene: Scene, direction: np.ndarray) -> Scene:
    true, fitted = scene.sites @ direction, scene.fitted @ direction
    if scene.projection is None and direction.max() > 1 - 1e-9:
        name = scene.axis_names[int(np.argmax(direction))]
    else:
        true, fitted = true - true.min(), fitted - true.min()
        name = f"position{distance_unit(scene.projection)}"
    # Samples out of the fit have no true position to trust, so they stand in the left margin.
    across = np.where(scene.in_fit, true[scene.site], true.min() - 0.06 * np.ptp(true))
    return replace(
        scene,
        fitted=np.column_stack([across, fitted]),
        sampled=np.where(scene.in_fit[:, None], np.column_stack([across, across]), np.nan),
        projection=None,
        axis_names=(f"True {name}", f"Fitted {name}"),
        on_line=True,
    )
