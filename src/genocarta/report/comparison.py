"""What a report says of a Procrustes fit."""

import numpy as np

from genocarta.comparison.result import RV, Procrustes
from genocarta.geography.sphere import longitude_text, position_text
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime.phrases import counted, listed, p_text

_POINTS = {"site": "site", "group": "group", "individual": "sample"}
_PROJECTIONS = {
    "lambert-azimuthal": "Lambert's azimuthal equal-area projection, centred on the sites",
    "gall-peters": "the Gall-Peters projection",
    "none": "unprojected degrees",
}
_RESIDUALS_SHOWN = 10


def with_p(statistic: str, p_value: float | None) -> str:
    return statistic if p_value is None else f"{statistic}, {p_text(p_value)}"


def verdict_sentence(fit: Procrustes, subject: str, target: str) -> str:
    similarity = with_p(f"t = {fit.t:.3f}", fit.p_value)
    if fit.p_value is not None and fit.p_value > 0.05:
        return f"{subject} matches {target} with {similarity}, which chance could give."
    return f"{subject} matches {target} with {similarity}."


def fit_sentences(fit: Procrustes, axes: tuple[str, ...]) -> list[str]:
    noun = _POINTS[fit.level]
    fitted = f"Fitted {listed(axes[: fit.dims])} on {counted(fit.n, noun)}"
    if fit.permutations:
        moved = counted(fit.permuted, noun if fit.permuted == fit.n else "whole site")
        tried = f"{'all ' * fit.exact}{fit.permutations:,} {'random ' * (not fit.exact)}arrangements"
        fitted += f"; {fit.exceedances:,} of {tried} of {moved} reached t"
    turn = (
        "" if fit.rotation_degrees is None else f"turned {fit.rotation_degrees:.3f} degrees counterclockwise"
    )
    mirror = f"reflected ({axes[0]} negated)" if turn else "reflected"
    moves = " and ".join(filter(None, (mirror if fit.reflection else "not reflected", turn)))
    centre = (
        f", about {position_text((fit.centroid.longitude, fit.centroid.latitude))}" if fit.centroid else ""
    )
    sentences = [f"{fitted}.", f"The map is {moves}{centre}."]
    if fit.projection:
        cut = "" if fit.cut_longitude is None else f", cut at {longitude_text(round(fit.cut_longitude, 1))}"
        sentences.append(f"Geography is in {_PROJECTIONS.get(fit.projection, fit.projection)}{cut}.")
    if len(fit.cuts) > 1:
        cuts = "; ".join(f"{longitude_text(round(cut.longitude, 1))}, t = {cut.t:.3f}" for cut in fit.cuts)
        sentences.append(f"The test allows for keeping the best of these cuts: {cuts}.")
    return sentences


def rv_sentence(rv: RV) -> str:
    return with_p(f"RV = {rv.coefficient:.3f}", rv.p_value) + "."


def _residual_table(fit: Procrustes) -> Table:
    columns = fit.alignment.columns()
    in_km = "residual_km" in columns
    residuals = np.asarray(columns["residual_km" if in_km else "residual"], float)
    fitted = np.flatnonzero((fit.alignment.unit >= 0) & np.isfinite(residuals))
    worst = fitted[np.argsort(-residuals[fitted])][:_RESIDUALS_SHOWN]
    decimals = ",.0f" if residuals[worst].min(initial=0) >= 100 else ".4g"
    return Table(
        "The samples fitted farthest from their target positions",
        {
            "Sample": [fit.alignment.ids[row] for row in worst],
            "Distance (km)" if in_km else "Distance": [format(residuals[row], decimals) for row in worst],
            "Bearing (degrees)": [f"{columns['residual_bearing'][row]:.0f}" for row in worst],
        },
    )


def fit_section(fit: Procrustes, target: str, sentences: list[str]) -> Section:
    panels = [
        Panel(
            "aligned",
            f"The map aligned to {target}. Each arrow runs from a target position to the fitted one.",
            figure("aligned", "aligned_map", fit.alignment),
        )
    ]
    if fit.permutations:
        caption = "The similarity t under rearranged pairings, with the observed value marked."
        panels.append(Panel("permutations", caption, figure("permutations", "permutation_histogram", fit)))
    return Section(f"The match with {target}", sentences, panels, [_residual_table(fit)])
