"""Fitting a map to its target, and testing the fit."""

import numpy as np

from genocarta.comparison.alignment import Alignment
from genocarta.comparison.arrangements import arrange
from genocarta.comparison.permutation import permute_pairing, rv_coefficient
from genocarta.comparison.procrustes import Fit, fit_procrustes, padded
from genocarta.comparison.projected import best_view, fit_projected, unflattened
from genocarta.comparison.result import RV, Cut, Position, Procrustes, Robust
from genocarta.comparison.robust import fit_robustly
from genocarta.comparison.target import Target
from genocarta.comparison.units import strata_of
from genocarta.data.groups import first_members
from genocarta.data.map import Map
from genocarta.runtime.errors import InputError


def require_spread(points: np.ndarray, source: str) -> None:
    if np.ptp(points, axis=0).max() <= 1e-12 * np.abs(points).max():
        raise InputError(
            "every point to be fitted is at the same position.",
            file=source,
            hint="check the axes and the groups.",
        )


def align(source: Map, target: Target, plane: int, fit: Fit, groups: tuple[str, ...] | None) -> Alignment:
    fitted = fit.transform(source.coordinates)
    dims = max(2, fitted.shape[1])
    positions = padded(target.planes[plane], dims)
    positions[np.isnan(positions[:, 0])] = np.nan
    return Alignment(
        ids=source.ids,
        fitted=padded(fitted, dims),
        target=positions,
        unit=target.point if target.level == "group" else target.unit_of_ids(),
        reasons=target.reasons,
        groups=groups,
        projection=target.projections[plane] if target.projections else None,
        locations=target.locations if target.projections else None,
        target_axes=target.axes,
    )


def _robustly(
    points: np.ndarray, plane: np.ndarray, target: Target, project: bool, seed: int
) -> tuple[Fit, Robust]:
    view = best_view(points, plane) if project else np.eye(points.shape[1])
    fit, weights = fit_robustly(points @ view, plane, seed)
    fit = unflattened(fit, view) if project else fit
    wild = np.flatnonzero(target.in_fit & (weights[target.point] == 0))
    return fit, Robust(t=fit.t, outliers=tuple(target.ids[row] for row in wild))


def compare_with(
    source: Map,
    target: Target,
    *,
    permutations: int,
    seed: int,
    groups: tuple[str, ...] | None = None,
    project: bool = False,
    robust: bool = False,
) -> tuple[Procrustes, RV]:
    """Fit every axis of `source`, keep the best cut, and take the same best in each permutation."""
    points, planes = target.points(source.coordinates), [target.points(plane) for plane in target.planes]
    require_spread(points, source.source)
    require_spread(planes[0], "the target")
    project = project and points.shape[1] > planes[0].shape[1]
    fits = [(fit_projected if project else fit_procrustes)(points, plane) for plane in planes]
    best = int(np.argmax([fit.t for fit in fits]))
    tested, projections = fits[best], target.projections or []
    fit, resistance = _robustly(points, planes[best], target, project, seed) if robust else (tested, None)
    strata = strata_of(target.permuted(), target.strata, target.ids)
    units = target.permuted()[first_members(target.point)]
    tried = arrange(strata, permutations, seed)
    t_null, rv_null = permute_pairing(points, planes, units, tried, project=project)

    projection = projections[best] if projections else None
    centre = planes[best].mean(axis=0, keepdims=True)
    procrustes = Procrustes(
        t=tested.t,
        D=tested.D,
        tested_t=t_null.observed,
        p_value=t_null.p_value,
        p_approximate=t_null.approximate_p(power=2),
        permutations=len(t_null.distribution),
        exceedances=t_null.exceedances,
        exact=t_null.exact,
        permuted=len(strata),
        strata=int(strata.max()) + 1,
        level=target.level,
        n=len(points),
        dims=len(source.axes),
        target_dims=planes[0].shape[1],
        projected=project,
        scale=fit.transform.scale,
        rotation_degrees=fit.transform.rotation_degrees,
        reflection=fit.transform.reflection,
        robust=resistance,
        projection=projection.name if projection else None,
        cut_longitude=projection.cut_longitude if projection else None,
        cuts=tuple(
            Cut(each.cut_longitude, cut.t)
            for each, cut in zip(projections, fits, strict=False)
            if each.cut_longitude is not None
        ),
        centroid=Position(*projection.inverse(centre)[0].tolist()) if projection else None,
        transform=fit.transform,
        null_distribution=t_null.distribution,
        alignment=align(source, target, best, fit, groups),
    )
    coefficient = max(rv_coefficient(points, plane) for plane in planes)
    return procrustes, RV(
        coefficient=coefficient, p_value=rv_null.p_value, p_approximate=rv_null.approximate_p()
    )
