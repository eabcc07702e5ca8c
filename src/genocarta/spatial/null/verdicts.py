"""Steps 6 and 7 for every PC, or the reason why no verdict can be trusted."""

from dataclasses import replace

import numpy as np

from genocarta.runtime import phrases
from genocarta.spatial.null.effective_loci import noise_edge, too_linked
from genocarta.spatial.null.excess import Yardstick, noise_band, noise_shares, verdict
from genocarta.spatial.null.hints import hints_for
from genocarta.spatial.null.markers import Markers
from genocarta.spatial.null.model import Model
from genocarta.spatial.null.result import Component
from genocarta.spatial.null.space import Space

#: With fewer sites the model can fit nearly any pattern among them.
MIN_SITES = 6
MIN_EFFECTIVE_LOCI = 20


def reason_to_withhold(space: Space, markers: Markers, pilot: Model, loci: float) -> str | None:
    if space.n_sites < MIN_SITES:
        return (
            f"distance decay can be made to fit nearly any pattern among {space.n_sites} sites; "
            f"it takes {MIN_SITES} or more"
        )
    if loci < MIN_EFFECTIVE_LOCI:
        return f"the loci are worth only about {loci:.0f} independent ones, and it takes {MIN_EFFECTIVE_LOCI}"
    if too_linked(markers, pilot, loci):
        return (
            f"linkage leaves the {phrases.loci(markers.genotypes.n_loci)} worth only about {loci:,.0f} "
            "independent ones, so a linked block could pass for a departure; thin them with --ld prune"
        )
    return None


def with_verdicts(
    components: list[Component],
    scores: np.ndarray,
    draws: list[tuple[np.ndarray, np.ndarray]],
    model: Model,
    loci: float,
    markers: Markers,
) -> list[Component]:
    """`draws` are pairs of eigenvalues and scores. All scores have a row for each member of the panel."""
    edge = noise_edge(len(markers.calls), loci)
    yardstick, nugget = Yardstick.of(model, edge, len(markers.calls)), model.nugget * model.family.noise
    shares = noise_shares(scores, nugget, np.array([each.eigenvalue for each in components]))
    scores = yardstick.without_nugget(scores, shares)
    drawn = (yardstick.without_nugget(each, noise_shares(each, nugget, values)) for values, each in draws)
    by_chance = np.array([yardstick.sizes(each) for each in drawn])
    noisiness = shares * edge
    excesses = yardstick.excess(scores, noise_band(by_chance), noisiness).tolist()
    judged = [
        replace(component, excess=excess, verdict=verdict(excess, noisy))
        for component, excess, noisy in zip(components, excesses, noisiness, strict=True)
    ]
    if departing := [axis for axis, component in enumerate(judged) if component.departs]:
        surpluses = (yardstick.sizes(scores) - by_chance.mean(axis=0))[departing]
        hints = hints_for(scores[:, departing], surpluses, model.precision(yardstick.kept), markers)
        for axis, hint in zip(departing, hints, strict=True):
            samples = tuple(model.family.space.ids[row] for row in hint.rows)
            judged[axis] = replace(judged[axis], hint=hint.kind, samples=samples, region=hint.region)
    return judged
