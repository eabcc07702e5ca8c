"""Fitting a map to its target, and testing the fit."""

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.comparison.permutation import permute_pairing, rv_coefficient
from genocarta.comparison.procrustes import Fit, fit_procrustes, padded
from genocarta.comparison.result import RV, Cut, Position, Procrustes
from genocarta.comparison.target import Target
from genocarta.data.groups import NO_GROUP
from genocarta.data.map import Map
from genocarta.runtime.errors import InputError


def _require_spread(points: np.ndarray, source: str) -> None:
    if np.ptp(points, axis=0).max() <= 1e-12 * np.abs(points).max():
        raise InputError(
            "every point to be fitted is at the same position.",
            file=source,
            hint="check the axes and the groups.",
        )


def fit_each_plane(source: Map, target: Target) -> list[Fit]:
    """The fit of `source`, which has the target's IDs, under each way to cut the world."""
    points, planes = target.points(source.coordinates), [target.points(plane) for plane in target.planes]
    _require_spread(points, source.source)
    _require_spread(planes[0], "the target")
    return [fit_procrustes(points, plane) for plane in planes]


def align(source: Map, target: Target, plane: int, fit: Fit, groups: tuple[str, ...] | None) -> Alignment:
    fitted = fit.transform(source.coordinates)
    dims = max(2, fitted.shape[1])
    positions = padded(target.planes[plane], dims)
    positions[np.isnan(positions[:, 0])] = np.nan
    return Alignment(
        ids=source.ids,
        fitted=padded(fitted, dims),
        target=positions,
        unit=target.point
        if target.level == "group"
        else np.where(target.point == NO_GROUP, NO_GROUP, target.unit[target.point]),
        reasons=target.reasons,
        groups=groups,
        projection=target.projections[plane] if target.projections else None,
        locations=target.locations if target.projections else None,
        target_axes=target.axes,
    )


def compare_with(
    source: Map, target: Target, *, permutations: int, seed: int, groups: tuple[str, ...] | None = None
) -> tuple[Procrustes, RV]:
    """Fit every axis of `source`, keep the best cut, and take the same best in each permutation."""
    fits = fit_each_plane(source, target)
    best = int(np.argmax([fit.t for fit in fits]))
    fit, projections = fits[best], target.projections or []
    points, planes = target.points(source.coordinates), [target.points(plane) for plane in target.planes]
    strata = np.zeros(target.unit.max() + 1, int)
    t_null, rv_null = permute_pairing(points, planes, target.unit, strata, permutations, seed)

    projection = projections[best] if projections else None
    centre = planes[best].mean(axis=0, keepdims=True)
    procrustes = Procrustes(
        t=fit.t,
        D=fit.D,
        p_value=t_null.p_value,
        permutations=len(t_null.distribution),
        exceedances=t_null.exceedances,
        exact=t_null.exact,
        permuted=len(strata),
        level=target.level,
        n=len(points),
        dims=len(source.axes),
        scale=fit.transform.scale,
        rotation_degrees=fit.transform.rotation_degrees,
        reflection=fit.transform.reflection,
        projection=projection.name if projection else None,
        cut_longitude=projection.cut_longitude if projection else None,
        cuts=tuple(
            Cut(each.cut_longitude, tried.t)
            for each, tried in zip(projections, fits, strict=False)
            if each.cut_longitude is not None
        ),
        centroid=Position(*projection.inverse(centre)[0].tolist()) if projection else None,
        transform=fit.transform,
        null_distribution=t_null.distribution,
        alignment=align(source, target, best, fit, groups),
    )
    coefficient = max(rv_coefficient(points, plane) for plane in planes)
    return procrustes, RV(coefficient=coefficient, p_value=rv_null.p_value)
