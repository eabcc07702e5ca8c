"""The spatial null in plain words that claim no more than it shows."""

import numpy as np

from genocarta.runtime.phrases import counted, listed
from genocarta.spatial.null.draws import DRAWS
from genocarta.spatial.null.excess import DEPARTURE
from genocarta.spatial.null.result import (
    CONSISTENT,
    FEW_SAMPLES,
    MODERATE,
    NOISE,
    NOT_SPATIAL,
    REGION,
    SPATIAL_BREAK,
    STRONG,
    Component,
    ExpectedT,
    Region,
    SpatialNull,
)

_HINTS = {
    REGION: "comes mostly from one genomic region, as with an inversion or a sweep",
    FEW_SAMPLES: "comes mostly from a few {noun}s, as with {causes}",
    SPATIAL_BREAK: "is shared by neighbours, as with a barrier or a regional group",
    NOT_SPATIAL: "is not shared by neighbours, as with a batch effect or groups that live side by side",
}
_FEW_CAUSES = {"sample": "migrants, relatives or poor DNA", "population": "isolation or a migration"}
#: A lesser ratio is often fitted to habitats that are the same in all directions.
_NOTABLE_RATIO = 1.3
_COMPASS = ("north-south", "northeast-southwest", "east-west", "northwest-southeast")


def excess_text(excess: float | None) -> str:
    """The extremes are unstable, so only their side is given."""
    if excess is None:
        return ""
    return "> 100" if excess > 100 else "< 0.3" if excess < 0.3 else f"{np.floor(excess * 10) / 10:.1f}"


def _region_text(region: Region) -> str:
    if region.first_chromosome == "0" or not region.last_position:
        return f"loci {region.first_locus} to {region.last_locus}"
    elsewhere = f"{region.last_chromosome}:" * (region.last_chromosome != region.first_chromosome)
    return f"{region.first_chromosome}:{region.first_position:,} to {elsewhere}{region.last_position:,}"


def pointed_to(component: Component) -> str:
    return _region_text(component.region) if component.region else listed(component.samples)


def pc_names(components: list[Component]) -> str:
    *rest, last = (f"PC{each.pc}" for each in components)
    return f"{', '.join(rest)} and {last}" if rest else last


def _are(components: list[Component]) -> str:
    return "are" if len(components) > 1 else "is"


def _span(components: list[Component]) -> str:
    ends = (excess_text(pick(each.excess or 0 for each in components)) for pick in (min, max))
    return f"excess {' to '.join(dict.fromkeys(ends))}"


def answer(null: SpatialNull) -> str:
    if null.withheld:
        return f"No verdict on which PCs are more than distance: {null.withheld}."
    judged = f"the first {len(null.components)} PCs" if len(null.components) > 1 else "the first PC"
    departing = [each for each in null.components if each.departs]
    if not departing:
        return (
            f"Nothing in {judged} is more than distance decay could give, "
            "which does not show that nothing else happened."
        )
    groups = [[each for each in departing if each.verdict == verdict] for verdict in (STRONG, MODERATE)]
    first, *rest = (group for group in groups if group)
    degree = "far more" if first[0].verdict == STRONG else "more"
    answer = f"{pc_names(first)} {_are(first)} {degree} than distance decay alone would give ({_span(first)})"
    return answer + "".join(f"; {pc_names(it)} {_are(it)} moderately so ({_span(it)})" for it in rest) + "."


def verdict_sentences(null: SpatialNull, noun: str) -> list[str]:
    alike: dict[tuple[str, str], list[Component]] = {}
    for each in null.components:
        if each.hint:
            alike.setdefault((each.hint, pointed_to(each)), []).append(each)
    sentences = [
        f"The excess of {pc_names(group)} ({', '.join(excess_text(each.excess) for each in group)}) "
        f"{_HINTS[hint].format(noun=noun, causes=_FEW_CAUSES[noun])}{': ' * bool(where)}{where}."
        for (hint, where), group in alike.items()
    ]
    if sentences:
        sentences.append("These hints describe patterns; they do not establish causes.")
    for verdict, text in ((CONSISTENT, "Consistent with distance decay"), (NOISE, "No larger than noise")):
        if group := [each for each in null.components if each.verdict == verdict]:
            sentences.append(f"{text}: {pc_names(group)}.")
    return sentences


def range_text(t: ExpectedT) -> str:
    return f"{t.range[0]:.3f} to {t.range[1]:.3f}"


def _side(t: ExpectedT) -> str:
    return "below" if t.observed < t.range[0] else "above" if t.observed > t.range[1] else "within"


def t_sentence(t: ExpectedT) -> str:
    return (
        f"Distance decay alone would give t = {range_text(t)} at these sites; "
        f"the observed {t.observed:.3f} is {_side(t)} that range."
    )


def model_sentences(null: SpatialNull, noun: str, planar: bool) -> list[str]:
    expected = null.t_with_expected_map
    sentences = [
        f"The observed map matches the expected one with t = {expected.observed:.3f}, "
        f"where the null gives {range_text(expected)}."
    ]
    if null.anisotropy and null.anisotropy.ratio >= _NOTABLE_RATIO:
        degrees, ratio = round(null.anisotropy.axis_degrees) % 180, null.anisotropy.ratio
        axis = f"{degrees:.0f} degrees clockwise from {'the y axis' if planar else 'north'}"
        axis = f"along the line {axis}" if planar else f"{_COMPASS[round(degrees / 45) % 4]} ({axis})"
        sentences.append(
            f"Similarity reaches {ratio:.1f} times as far {axis} as across; the null allows for it."
        )
    on = counted(null.fitted_on, noun)
    if null.fitted_on < null.samples:
        on = f"{null.fitted_on:,} of the {counted(null.samples, noun)}, spread evenly over the sites"
    along = f", with the distances in {null.distances}" if null.distances else ""
    worth = float(f"{null.effective_loci:.2g}")
    return [
        *sentences,
        f"The null was fitted on {on}{along}; the loci are worth about {worth:,.0f} independent ones.",
    ]


def method_sentences(null: SpatialNull, noun: str) -> list[str]:
    distance = "the distances supplied" if null.distances else "straight-line distance"
    fitted = (
        "To compare the PCs with what distance decay alone predicts (Novembre & Stephens 2008), a covariance "
        f"that falls with {distance} was fitted to {counted(null.fitted_on, noun)} by Wishart likelihood."
    )
    judged = (
        f"A PC was called a departure if the spatial covariance had to be at least {DEPARTURE} times larger "
        f"to account for it, beyond the noise in {DRAWS} draws of {null.effective_loci:,.0f} effective loci."
    )
    return [fitted] if null.withheld else [fitted, judged]
