"""Adding a tested fit to a result that has a map."""

from dataclasses import replace

import numpy as np

from genocarta.api.ordinate import Analysis
from genocarta.api.result import Result
from genocarta.api.roster import Roster
from genocarta.comparison.compare import compare_with
from genocarta.comparison.geographic_target import geographic_target
from genocarta.comparison.target import Target
from genocarta.runtime.options.groups import Fitting


def geography_of(roster: Roster, ids: tuple[str, ...], left_out: dict[str, str], options: Fitting) -> Target:
    return geographic_target(
        roster.sheet_for(ids),
        groups=roster.groups(ids),
        left_out=left_out,
        level=options.level,
        trust_coordinates=options.trust_coordinates,
        projection=options.projection,
        cut_longitude=options.cut_longitude,
    )


def sites_of(analysis: Analysis, options: Fitting) -> Target:
    """Geography for the points of an analysis. Samples placed afterwards stay out of the fit."""
    assert analysis.result.map is not None
    patchy = analysis.screened.patchy
    placed = dict.fromkeys(patchy.ids if patchy else (), "its position is rough")
    return geography_of(analysis.roster, analysis.result.map.ids, placed, options)


def _is_line(points: np.ndarray) -> bool:
    spreads = np.linalg.svd(points - points.mean(axis=0), compute_uv=False)
    return bool(spreads[1] < 0.02 * spreads[0])


def with_fit(result: Result, target: Target, options: Fitting) -> Result:
    assert result.map is not None and result.samples is not None
    source = result.map.leading(options.dims)
    procrustes, rv = compare_with(
        source, target, permutations=options.permutations, seed=options.seed, groups=result.groups
    )
    warnings = list(target.warnings)
    if target.locations is not None and procrustes.dims > 1 and _is_line(target.points(target.planes[0])):
        warnings.append(
            "The sites lie on a line, so further axes can only lower t; --dims 1 fits the first alone."
        )
    if procrustes.exact and procrustes.permutations < 20:
        warnings.append(f"With only {procrustes.permuted} places to trade, P cannot fall below 0.05.")
    out_of_fit = {
        name: f"out of the fit: {why}" for name, why in zip(target.ids, target.reasons, strict=True) if why
    }
    return replace(
        result,
        procrustes=procrustes,
        rv=rv,
        samples=result.samples.noting(out_of_fit),
        warnings=(*result.warnings, *warnings),
        notes=result.notes + target.notes,
    )
