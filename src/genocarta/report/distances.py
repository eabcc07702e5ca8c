"""What a report says of distances and of their correlation."""

from genocarta.comparison.result import Mantel
from genocarta.data.distances import DistanceMatrix
from genocarta.ordination.distances import Distance
from genocarta.report.comparison import approximate_sentence, arrangements_text, with_p
from genocarta.report.methods import METRIC_NAMES, metric_text, moved_text, permutations_text
from genocarta.report.sections import Panel, Section, figure
from genocarta.runtime.phrases import counted


def distance_section(distances: DistanceMatrix, chosen: Distance) -> Section:
    n, values, name = len(distances.ids), distances.values, METRIC_NAMES[chosen.metric]
    noun = "population" if chosen.sampled else "sample"
    answer = (
        f"Computed {name} among {counted(n, noun)}: mean {values.sum() / (n * n - n):.4g}, "
        f"largest {values.max():.4g}."
    )
    sentences = []
    if chosen.metric == "fst" and not chosen.sampled:
        sentences.append("A table of frequencies gives no sample sizes, so Fst is not corrected for them.")
    caption = f"The {name} between every two {noun}s, with similar ones side by side."
    panel = Panel("distances", caption, figure("distances", "distance_heat_map", distances, name))
    method = (
        f"We computed {metric_text(chosen.metric)} between {noun}s, on the loci called in both of a pair."
    )
    return Section("Genetic distances", sentences, [panel], headline=[answer], methods=[method])


def mantel_section(test: Mantel, first: str, second: str, *, headline: bool) -> Section:
    kind = "Mantel r" + " (Spearman)" * (test.correlation == "spearman")
    answer = f"{with_p(f'{kind} = {test.r:.3f}', test.p_value)}, for {first} against {second}."
    pairs = f"r is over the pairs among {counted(test.n, 'point')}"
    subset = ", a random part of the study," if test.subset else ""
    method = (
        f"We correlated {first} with {second} among {counted(test.n, 'point')}{subset} "
        f"by {test.correlation.capitalize()}'s r (Mantel 1967)"
    )
    if test.subset:
        pairs += ", a random part of the study (the mantel command takes them all)"
    if test.permutations:
        method += f", with a one-sided P from {permutations_text(test, moved_text(test, 'point'))}"
        pairs += f"; {arrangements_text(test, 'point')} reached it"
    panels = [
        Panel(
            "mantel",
            f"Each pair of points: {first} against {second}. The line joins the means of bins.",
            figure("distances", "distance_scatter", test, first, second),
        )
    ]
    how = [f"{pairs}.", *approximate_sentence(test.p_approximate) * headline]
    told = headline or bool(test.subset)
    return Section(
        "Distance against distance",
        [answer, *how * told],
        panels,
        details=how * (not told),
        headline=[answer] * headline,
        methods=[f"{method}."],
    )
