"""What a report says of a Procrustes fit."""

import numpy as np

from genocarta.comparison.result import RV, Mantel, Procrustes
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
#: The fitted curve cannot be trusted for the size of a P below this.
_SMALLEST_QUOTED = 1e-12
NOT_SHARED_HISTORY = (
    "Agreement is not shared history: two unrelated species sampled at the same sites usually agree, "
    "because both follow distance."
)


def with_p(statistic: str, p_value: float | None) -> str:
    return statistic if p_value is None else f"{statistic}, {p_text(p_value)}"


def verdict_sentence(fit: Procrustes, subject: str, target: str) -> str:
    similarity = with_p(f"t = {fit.t:.3f}", fit.p_value)
    if fit.p_value is not None and fit.p_value > 0.05:
        return f"{subject} matches {target} with {similarity}, which chance could give."
    return f"{subject} matches {target} with {similarity}."


def arrangements_text(test: Procrustes | Mantel, noun: str, whole_sites: bool) -> str:
    moved = (
        counted(test.permuted, "whole site or group", "whole sites or groups")
        if whole_sites
        else counted(test.permuted, noun)
    )
    tried = f"{'all ' * test.exact}{test.permutations:,} {'random ' * (not test.exact)}arrangements"
    return f"{test.exceedances:,} of {tried} of {moved}"


def approximate_sentence(p_approximate: float | None) -> list[str]:
    if p_approximate is None:
        return []
    size = (
        f"about {p_approximate:.0e}" if p_approximate >= _SMALLEST_QUOTED else f"under {_SMALLEST_QUOTED:.0e}"
    )
    return [f"Approximate P, from a curve fitted to those arrangements: {size}."]


def _method_sentences(fit: Procrustes) -> list[str]:
    sentences = []
    if fit.projected:
        sentences.append(f"The {fit.dims} axes were projected onto the {fit.target_dims} that fit best.")
    elif fit.dims != fit.target_dims:
        flatter = "target" if fit.dims > fit.target_dims else "map"
        sentences.append(f"The {flatter} has fewer axes, so it was padded with zeros.")
    if fit.robust:
        wild = fit.robust.outliers
        ignored = f"{counted(len(wild), 'point')}{f' ({listed(wild)})' * bool(wild)}"
        sentences.append(
            f"The robust fit gave no weight to {ignored}, and has a weighted t of {fit.robust.t:.3f}. "
            "The positions and the turn are from it; the tested t is from all points alike."
        )
    return sentences


def fit_sentences(fit: Procrustes, axes: tuple[str, ...]) -> list[str]:
    noun = _POINTS[fit.level]
    fitted = f"Fitted {listed(axes[: fit.dims])} on {counted(fit.n, noun)}"
    if fit.permutations:
        within = f", within {fit.strata:,} strata," * (fit.strata > 1)
        fitted += f"; {arrangements_text(fit, noun, fit.permuted < fit.n)}{within} reached t"
    turn = (
        "" if fit.rotation_degrees is None else f"turned {fit.rotation_degrees:.3f} degrees counterclockwise"
    )
    mirror = f"reflected ({axes[0]} negated)" if turn else "reflected"
    moves = " and ".join(filter(None, (mirror if fit.reflection else "not reflected", turn)))
    centre = (
        f", about {position_text((fit.centroid.longitude, fit.centroid.latitude))}" if fit.centroid else ""
    )
    sentences = [f"{fitted}.", *approximate_sentence(fit.p_approximate), *_method_sentences(fit)]
    sentences += [f"The map is {moves}{centre}."] * (not fit.projected)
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
