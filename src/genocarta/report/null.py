"""What a report says of the spatial null."""

from dataclasses import replace

import numpy as np

from genocarta.ordination.result import Ordination
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime.parallel import spans
from genocarta.runtime.phrases import counted, listed
from genocarta.spatial.layout import Layout
from genocarta.spatial.null.draws import DRAWS
from genocarta.spatial.null.excess import DEPARTURE
from genocarta.spatial.null.result import (
    CONSISTENT,
    FEW_SAMPLES,
    NOISE,
    NOT_SPATIAL,
    REGION,
    SPATIAL_BREAK,
    Component,
    ExpectedT,
    Region,
    SpatialNull,
)
from genocarta.spatial.pc_maps import over_sites

_HINTS = {
    REGION: "comes mostly from one genomic region, as with an inversion or a sweep",
    FEW_SAMPLES: "comes mostly from a few {noun}s, as with {causes}",
    SPATIAL_BREAK: "is shared by neighbours, as with a barrier, a regional group or an expansion",
    NOT_SPATIAL: "is not shared by neighbours, as with a batch effect or groups that live side by side",
}
_FEW_CAUSES = {"sample": "migrants, relatives or poor DNA", "population": "isolation or a migration"}
#: A lesser ratio is often fitted to habitats that are the same in all directions.
_NOTABLE_RATIO = 1.3
_ABREAST = 5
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


def _culprits(component: Component) -> str:
    return _region_text(component.region) if component.region else listed(component.samples)


def _names(components: list[Component]) -> str:
    *rest, last = (f"PC{each.pc}" for each in components)
    return f"{', '.join(rest)} and {last}" if rest else last


def _answer(null: SpatialNull) -> str:
    if null.withheld:
        return f"No verdict on which PCs are more than distance: {null.withheld}."
    first = f"the first {len(null.components)} PCs" if len(null.components) > 1 else "the first PC"
    departing = [each for each in null.components if each.departs]
    if not departing:
        return (
            f"Nothing in {first} is more than distance decay could give, "
            "which does not show that nothing else happened."
        )
    low, high = (excess_text(pick(each.excess or 0 for each in departing)) for pick in (min, max))
    verb = "are" if len(departing) > 1 else "is"
    excess = low if low == high else f"{low} to {high}"
    return f"{_names(departing)} {verb} more than distance decay alone would give (excess {excess})."


def _verdict_sentences(null: SpatialNull, noun: str) -> list[str]:
    alike: dict[tuple[str, str], list[Component]] = {}
    for each in null.components:
        if each.hint:
            alike.setdefault((each.hint, _culprits(each)), []).append(each)
    sentences = [
        f"The excess of {_names(group)} ({', '.join(excess_text(each.excess) for each in group)}) "
        f"{_HINTS[hint].format(noun=noun, causes=_FEW_CAUSES[noun])}{': ' * bool(culprits)}{culprits}."
        for (hint, culprits), group in alike.items()
    ]
    if sentences:
        sentences.append("These hints describe patterns; they do not establish causes.")
    for verdict, text in ((CONSISTENT, "Consistent with distance decay"), (NOISE, "No larger than noise")):
        if group := [each for each in null.components if each.verdict == verdict]:
            sentences.append(f"{text}: {_names(group)}.")
    return sentences


def range_text(t: ExpectedT) -> str:
    return f"{t.range[0]:.3f} to {t.range[1]:.3f}"


def _side(t: ExpectedT) -> str:
    return "below" if t.observed < t.range[0] else "above" if t.observed > t.range[1] else "within"


def _t_sentence(t: ExpectedT) -> str:
    return (
        f"Distance decay alone would give t = {range_text(t)} at these sites; "
        f"the observed {t.observed:.3f} is {_side(t)} that range."
    )


def _model_sentences(null: SpatialNull, noun: str, planar: bool) -> list[str]:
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


def _methods(null: SpatialNull, noun: str) -> list[str]:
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


def _columns(null: SpatialNull) -> dict[str, object]:
    parts = null.components
    low, high = np.array([each.eigenvalue_range for each in parts]).T
    return {
        "axis": [f"PC{each.pc}" for each in parts],
        "excess": np.array([each.excess for each in parts], float),
        "verdict": [each.verdict or "NA" for each in parts],
        "hint": [each.hint or "NA" for each in parts],
        "points_to": [_culprits(each) or "NA" for each in parts],
        "eigenvalue": np.array([each.eigenvalue for each in parts]),
        "expected_low": low,
        "expected_high": high,
    }


def _table(null: SpatialNull) -> Table:
    parts = null.components
    return Table(
        "The excess is how many times larger the fitted spatial covariance must be to account for a PC",
        {
            "Axis": [f"PC{each.pc}" for each in parts],
            "Excess": [excess_text(each.excess) for each in parts],
            "Verdict": [each.verdict or "" for each in parts],
            "Hint": [": ".join(filter(None, (each.hint, _culprits(each)))) for each in parts],
        },
    )


def _map_panels(null: SpatialNull, ordination: Ordination, layout: Layout) -> list[Panel]:
    observed, expected = over_sites(ordination.map, layout), over_sites(null.expected, layout)
    titles = tuple(
        f"PC{each.pc}" + f": excess {excess_text(each.excess)}" * (not null.withheld) + " *" * each.departs
        for each in null.components
    )
    panels = []
    for name, span in zip(("null_maps", "null_maps_later"), spans(len(titles), _ABREAST), strict=False):
        rows = (
            replace(observed, title="Observed", axes=titles[span], values=observed.values[:, span]),
            replace(expected, title="Expected", axes=expected.axes[span], values=expected.values[:, span]),
        )
        caption = (
            f"{_names(list(null.components[span]))}, over the patterns that distance decay alone would give. "
            "A star marks a departure. Where expected PCs are nearly tied, the mixture of them that is most "
            "like the observed PC is drawn."
        )
        dull = span.start > 0 and not any(each.departs for each in null.components[span])
        panels.append(
            Panel(name, caption, figure("pc_maps", "pc_maps", *rows, count=_ABREAST), on_request=dull)
        )
    return panels


def null_section(null: SpatialNull, ordination: Ordination, layout: Layout, noun: str) -> Section:
    panels = [
        *_map_panels(null, ordination, layout),
        Panel(
            "null_scree",
            "Each eigenvalue against the middle 95% of draws from the null. The verdicts also weigh how "
            "abrupt a PC is and allow for the model's own error, so the band alone does not decide them.",
            figure("null", "scree_with_band", null.components),
        ),
        Panel(
            "null_t",
            "The similarity with geography in maps drawn from the null, with the observed value marked.",
            figure("null", "t_histogram", null.expected_t, "Maps from the null (%)"),
        ),
    ]
    return Section(
        "More than distance?",
        [_answer(null), _t_sentence(null.expected_t)],
        panels,
        [] if null.withheld else [_table(null)],
        details=[*_verdict_sentences(null, noun), *_model_sentences(null, noun, layout.projection is None)],
        methods=_methods(null, noun),
        headline=[_answer(null)],
        files={"null": _columns(null), "expected": null.expected.columns()},
    )
