"""Keeping a PCA and its fit to geography, for `place`."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from genocarta.api.ordinate import Analysis
from genocarta.api.result import Result
from genocarta.comparison.result import Procrustes
from genocarta.data.genotypes import Genotypes
from genocarta.data.groups import NO_GROUP
from genocarta.geography.projections import Azimuthal, Cylindrical, Projection, candidate_projections
from genocarta.io.saved import Saved
from genocarta.ordination.loadings import Loadings
from genocarta.ordination.result import Ordination

_PROJECTIONS: dict[str, Any] = {"azimuthal": Azimuthal, "cylindrical": Cylindrical}


def _described(projection: Projection) -> dict[str, Any]:
    for family, kind in _PROJECTIONS.items():
        if isinstance(projection, kind):
            return {"family": family, **asdict(projection)}
    return {"family": "proj", "definition": projection.name}


def projection_of(geography: Mapping[str, Any], sites: np.ndarray) -> Projection | None:
    if geography["projection"] is None:
        return None
    settings = dict(geography["projection"])
    if (family := settings.pop("family")) == "proj":
        return candidate_projections(sites, settings["definition"], None)[0]
    return _PROJECTIONS[family](**settings)


def loadings_of(saved: Saved) -> Loadings:
    return Loadings(**{each.name: saved.arrays[each.name] for each in fields(Loadings)})


def _fit(fit: Procrustes, axes: int) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    alignment, matrix = fit.alignment, np.zeros((axes, 2))
    matrix[: fit.dims] = fit.transform.scale * fit.transform.rotation[: fit.dims, :2]
    projection, locations = alignment.projection, alignment.locations
    on_plane = np.linalg.norm((alignment.fitted - alignment.target)[:, :2], axis=1)
    misfit = np.asarray(alignment.columns()["residual_km"]) if projection else on_plane
    rows = (alignment.unit != NO_GROUP) & np.isfinite(misfit)
    geography = {
        "projection": projection and _described(projection),
        "unit": float(misfit[rows].sum() / on_plane[rows].sum()) if on_plane[rows].any() else 1,
    }
    sites = locations if projection and locations is not None else alignment.target[:, :2]
    offset = fit.transform.translation[:2]
    return geography, {"matrix": matrix, "offset": offset, "sites": sites[rows], "misfit": misfit[rows]}


@dataclass(frozen=True, eq=False)
class Saver:
    """One of a result's `writers`. It does no work until it is asked."""

    ordination: Ordination
    used: Genotypes
    kind: str
    fit: Procrustes | None

    def saved(self) -> Saved:
        points, loadings = self.ordination.map, self.ordination.loadings
        assert loadings is not None
        geography, arrays = _fit(self.fit, len(points.axes)) if self.fit else (None, {})
        arrays |= vars(loadings()) | {"scores": points.coordinates[points.rows_of(self.used.ids)]}
        return Saved(
            kind=self.kind, ids=self.used.ids, loci=self.used.loci, arrays=arrays, geography=geography
        )

    def __call__(self, folder: Path) -> None:
        self.saved().write(folder)


def with_saving(result: Result, analysis: Analysis) -> Result:
    """So that its output folder holds the analysis, if that is a PCA."""
    if result.ordination is None or result.ordination.loadings is None:
        return result
    saver = Saver(result.ordination, analysis.screened.used, analysis.study.genotypes.kind, result.procrustes)
    return result.adding(writers=(*result.writers, saver))
