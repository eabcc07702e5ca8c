"""The steps of the spatial null, in order."""

import numpy as np

from genocarta.comparison.target import Target
from genocarta.data.ids import rows_among
from genocarta.data.map import Map
from genocarta.ordination.result import Ordination
from genocarta.quality.filters import Screened
from genocarta.runtime.errors import InputError
from genocarta.spatial.null.draws import Draw, Sampler
from genocarta.spatial.null.effective_loci import effective_loci, noise_edge
from genocarta.spatial.null.fit import final_fit, pilot_fit
from genocarta.spatial.null.markers import Markers
from genocarta.spatial.null.misplaced import screen_samples
from genocarta.spatial.null.model import Family, noise_by_site
from genocarta.spatial.null.panel import MAX_PANEL, choose_panel
from genocarta.spatial.null.result import Component, SpatialNull
from genocarta.spatial.null.similarity import TIED_RANKS, expected_similarities, facing, middle_range
from genocarta.spatial.null.space import Space, anisotropy_of
from genocarta.spatial.null.stored import FittedNull
from genocarta.spatial.null.verdicts import reason_to_withhold, with_verdicts

MAX_PCS = 10
MIN_SAMPLES, MIN_LOCI = 10, 10


class TooLittleData(InputError):
    """The data are sound, but too few to fit the null."""


def _require_enough(n_samples: int, n_loci: int) -> None:
    if n_samples < MIN_SAMPLES or n_loci < MIN_LOCI:
        raise TooLittleData(
            f"fitting distance decay needs {MIN_SAMPLES} points with coordinates and {MIN_LOCI} loci, "
            f"and there are {n_samples:,} and {n_loci:,}.",
            hint="use `genocarta run`, which gives the map and its match with geography without the null.",
        )


def _unjudged(eigenvalues: np.ndarray, draws: list[Draw]) -> list[Component]:
    ranges = [middle_range(values) for values in np.array([draw.eigenvalues for draw in draws]).T]
    return [
        Component(pc=axis + 1, excess=None, verdict=None, eigenvalue=value, eigenvalue_range=ranges[axis])
        for axis, value in enumerate(eigenvalues.tolist())
    ]


def judge(
    screened: Screened,
    ordination: Ordination,
    target: Target,
    space: Space,
    *,
    dims: int,
    seed: int,
    distances: str | None = None,
) -> SpatialNull:
    """Judge the leading PCs of `ordination` at the samples in `space`, which are those in the fit."""
    _require_enough(len(space.ids), screened.used.n_loci)
    on_map, used = rows_among(space.ids, ordination.map.ids), rows_among(space.ids, screened.used.ids)
    scores = ordination.map.coordinates[on_map]
    panel = choose_panel(space, scores[:, :MAX_PCS], MAX_PANEL)
    pcs, dims = (min(wanted, scores.shape[1], len(panel.rows) - 1) for wanted in (MAX_PCS, dims))
    markers = Markers(
        genotypes=screened.used,
        calls=screened.calls,
        scale=str(ordination.scale),
        missing=str(ordination.missing),
        rule=screened.rule,
        rows=used[panel.rows],
    )
    matrix = markers.matrix(*markers.segments)

    places = space.with_samples(panel.rows)
    noise = noise_by_site(matrix, places.site) if screened.sizes is None else 1 / screened.sizes[markers.rows]
    pilot = pilot_fit(Family.at(places, noise), matrix)
    loci = effective_loci(markers, pilot)
    model = final_fit(pilot, matrix, noise_edge(len(matrix), loci))

    sampler = Sampler.of(model, panel.stand_in, loci)
    draws = sampler.draws(max(pcs, dims), np.random.SeedSequence(seed))
    components = _unjudged(ordination.eigenvalues[:pcs], draws)
    withheld = reason_to_withhold(space, markers, pilot, loci)
    if not withheld:
        own = [(draw.eigenvalues[:pcs], sampler.scores(draw, pcs, panel.rows)) for draw in draws]
        components = with_verdicts(components, scores[panel.rows, :pcs], own, model, loci, markers)

    expected = sampler.expected()[:, : max(dims, pcs + TIED_RANKS)][panel.stand_in]
    maps = (sampler.scores(draw, dims) for draw in draws)
    with_geography, with_expected = expected_similarities(
        target, on_map, scores[:, :dims], expected[:, :dims], maps
    )
    faced = facing(expected, scores[:, :pcs], float(sampler.nugget.min()))
    screen = screen_samples(matrix, model, loci, markers, space, panel, used)
    return SpatialNull(
        effective_loci=loci,
        components=tuple(components),
        misplaced=screen.misplaced(),
        withheld=withheld,
        anisotropy=anisotropy_of(model.stretch) if model.family.space.has_directions else None,
        expected_t=with_geography,
        t_with_expected_map=with_expected,
        samples=len(space.ids),
        fitted_on=len(matrix),
        distances=distances,
        expected=Map(ids=space.ids, axes=ordination.map.axes[:pcs], coordinates=faced),
        screen=screen,
        fitted=FittedNull.of(space, sampler),
    )
