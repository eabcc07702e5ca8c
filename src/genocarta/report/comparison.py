"""What a report says of a Procrustes fit."""

import numpy as np

from genocarta.comparison.result import RV, Mantel, Procrustes
from genocarta.figures.palette import group_symbols
from genocarta.figures.scene import scene_of
from genocarta.geography.sphere import longitude_text, position_text
from genocarta.report.methods import POINTS, moved_text, projection_text
from genocarta.report.sections import Panel, Section, Table, figure
from genocarta.runtime.options.groups import DEFAULT_PERMUTATIONS
from genocarta.runtime.phrases import counted, listed, p_text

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


def arrangements_text(test: Procrustes | Mantel, noun: str) -> str:
    tried = f"{'all ' * test.exact}{test.permutations:,} {'random ' * (not test.exact)}arrangements"
    return f"{test.exceedances:,} of {tried} of {moved_text(test, noun)}"


def approximate_sentence(p_approximate: float | None) -> list[str]:
    if p_approximate is None:
        return []
    size = (
        f"about {p_approximate:.0e}" if p_approximate >= _SMALLEST_QUOTED else f"under {_SMALLEST_QUOTED:.0e}"
    )
    return [f"Approximate P, from a curve fitted to those arrangements: {size}."]


def _variant_sentences(fit: Procrustes) -> list[str]:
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
    if len(fit.cuts) > 1:
        cuts = "; ".join(f"{longitude_text(round(cut.longitude, 1))}, t = {cut.t:.3f}" for cut in fit.cuts)
        sentences.append(f"The test allows for keeping the best of these cuts: {cuts}.")
    return sentences


def _fitted_sentence(fit: Procrustes, axes: tuple[str, ...]) -> str:
    noun = POINTS[fit.level]
    fitted = f"Fitted {listed(axes[: fit.dims])} on {counted(fit.n, noun)}"
    if fit.projection:
        fitted += f", in {projection_text(fit)}"
    if fit.permutations:
        within = f", within {fit.strata:,} strata," * (fit.strata > 1)
        fitted += f"; {arrangements_text(fit, noun)}{within} reached t"
    return f"{fitted}."


def _turn_sentence(fit: Procrustes, axes: tuple[str, ...]) -> str:
    turn = (
        "" if fit.rotation_degrees is None else f"turned {fit.rotation_degrees:.3f} degrees counterclockwise"
    )
    mirror = f"reflected ({axes[0]} negated)" if turn else "reflected"
    moves = " and ".join(filter(None, (mirror if fit.reflection else "not reflected", turn)))
    centre = (
        f", about {position_text((fit.centroid.longitude, fit.centroid.latitude))}" if fit.centroid else ""
    )
    return f"The map is {moves}{centre}."


def _residual_table(fit: Procrustes) -> Table:
    columns = fit.alignment.columns()
    in_km = "residual_km" in columns
    residuals = np.asarray(columns["residual_km" if in_km else "residual"], float)
    fitted = np.flatnonzero((fit.alignment.unit >= 0) & np.isfinite(residuals))
    worst = fitted[np.argsort(-residuals[fitted])][:_RESIDUALS_SHOWN]
    decimals = ",.0f" if residuals[worst].min(initial=np.inf) >= 100 else ".4g"
    median = (
        f"; the median is {np.median(residuals[fitted]):{decimals}}{' km' * in_km}" if len(fitted) else ""
    )
    return Table(
        f"The samples fitted farthest from their target positions{median}",
        {
            "Sample": [fit.alignment.ids[row] for row in worst],
            "Distance (km)" if in_km else "Distance": [format(residuals[row], decimals) for row in worst],
            "Bearing (degrees)": [f"{columns['residual_bearing'][row]:.0f}" for row in worst],
        },
    )


def colour_note(groups: tuple[str, ...] | None) -> str:
    """For the caption of a map whose points have no group symbols, and so are coloured by position."""
    return "" if group_symbols(groups or ()) else " Colours change smoothly with the true position."


def _aligned_caption(fit: Procrustes, target: str) -> str:
    place = "site" if target == "geography" else "target position"
    place = "group's centre" if fit.level == "group" else place
    if scene_of(fit.alignment).on_line:
        return (
            f"The fitted position along the line against the true one. Each {place} lies on the diagonal, "
            "and its arrow runs to the mean of its samples."
        )
    ground = f", in {projection_text(fit)}" if fit.projection else ""
    projection = fit.alignment.projection
    beyond = bool(projection and np.isnan(projection.inverse(fit.alignment.fitted[:, :2])).any())
    return (
        f"The map aligned to {target}{ground}. "
        f"Each arrow runs from a {place} to the mean fitted position of its samples."
        + " Points on the blank ground are fitted beyond the edge of the world, and have no residual in km."
        * beyond
    )


def _meaning(fit: Procrustes, target: str) -> list[str]:
    meaning = [
        "The similarity t runs from 0, for no resemblance, to 1, for the same shape once the map is shifted, "
        f"turned, mirrored and scaled. Here the map accounts for {fit.t**2:.0%} of the variation in "
        f"{'position' if target == 'geography' else target} (t squared). RV is a second measure from 0 to 1."
    ]
    if target == "geography":
        meaning.append(
            "Any decay of similarity with distance gives a small P, so P says nothing of history. "
            "A fitted position is not an estimate of where a sample came from."
        )
    return meaning


def fit_section(fit: Procrustes, rv: RV, axes: tuple[str, ...], target: str, *, caveat: bool) -> Section:
    """With `caveat`, it warns that agreement is not shared history."""
    draw = figure("aligned", "aligned_map", fit.alignment)
    panels = [
        Panel("aligned", _aligned_caption(fit, target) + colour_note(fit.alignment.groups), draw, leads=True)
    ]
    if fit.permutations:
        caption = "The similarity t under rearranged pairings, with the observed value marked."
        panels.append(Panel("permutations", caption, figure("permutations", "permutation_histogram", fit)))
    approximate = approximate_sentence(fit.p_approximate)
    # Beside P < 0.0001 a smaller figure changes no conclusion, so the short summary does without it.
    few = fit.permutations < DEFAULT_PERMUTATIONS
    sentences = [
        _fitted_sentence(fit, axes),
        *approximate * few,
        *_variant_sentences(fit),
        *[_turn_sentence(fit, axes)] * (not fit.projected),
        with_p(f"RV = {rv.coefficient:.3f}", rv.p_value) + ".",
        *[NOT_SHARED_HISTORY] * caveat,
    ]
    return Section(
        f"The match with {target}",
        sentences,
        panels,
        [_residual_table(fit)],
        details=[*approximate * (not few), *_meaning(fit, target)],
    )
