"""Adding a tested fit to a result that has a map."""

from dataclasses import replace
from typing import Any

import numpy as np

from genocarta.api.ordinate import Analysis
from genocarta.api.result import Result
from genocarta.api.targets import geography_of
from genocarta.comparison.compare import compare_with
from genocarta.comparison.target import Target
from genocarta.data.map import Map
from genocarta.io.maps import read_map
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import Aligning, Fitting
from genocarta.spatial.layout import THIN, principal_directions


def map_from(source: Any, *, scale_axes: bool = False, **options: Any) -> Map:
    """A map as `read_map` reads it, or a result's. `scale_axes` spares a map that is not eigenvectors."""
    if isinstance(source, Result) and (source := source.map) is None:
        raise InputError(
            "this result holds no map.", hint="for a matrix of distances, use mantel, or mds for their map."
        )
    try:
        return read_map(source, scale_axes=scale_axes, **options)
    except InputError:
        plain = read_map(source, **options)
        if np.allclose(np.linalg.norm(plain.coordinates, axis=0), 1, atol=1e-3):
            raise
        return replace(
            plain, notes=(*plain.notes, f"{plain.source} has no eigenvalues, and is used as given.")
        )


def tested_note(name: str, reported: float, tested: float | None) -> tuple[str, ...]:
    if tested is None or abs(tested - reported) < 0.005:
        return ()
    return (
        f"P is for {name} = {tested:.3f}, the value with each unit that is permuted at its mean position.",
    )


def sites_of(analysis: Analysis, options: Aligning) -> Target:
    """Geography for the points of an analysis. Samples placed afterwards stay out of the fit."""
    assert analysis.result.map is not None
    patchy = analysis.screened.patchy
    placed = dict.fromkeys(patchy.ids if patchy else (), "its position is rough")
    return geography_of(analysis.roster, analysis.result.map.ids, placed, options)


def _is_line(sites: np.ndarray) -> bool:
    along, across = principal_directions(sites)[0]
    return bool(across <= THIN * along)


def with_fit(
    result: Result, target: Target, options: Fitting, *, project: bool = False, robust: bool = False
) -> Result:
    assert result.map is not None and result.samples is not None
    source = result.map.leading(options.dims)
    procrustes, rv = compare_with(
        source,
        target,
        permutations=options.permutations,
        seed=options.seed,
        groups=result.groups,
        project=project,
        robust=robust,
    )
    warnings = list(target.warnings)
    if target.locations is not None and procrustes.dims > 1 and _is_line(target.points(target.planes[0])):
        warnings.append(
            "The sites lie on a line, so further axes can only lower t; --dims 1 fits the first alone."
        )
    if procrustes.exact and procrustes.permutations < 20:
        warnings.append(
            f"With only {procrustes.permutations} arrangements possible, P cannot fall below 0.05."
        )
    out_of_fit = {name: f"out of the fit: {why}" for name, why in target.left_out().items()}
    return result.adding(
        procrustes=procrustes,
        rv=rv,
        samples=result.samples.noting(out_of_fit),
        warnings=warnings,
        notes=target.notes + tested_note("t", procrustes.t, procrustes.tested_t),
    )
