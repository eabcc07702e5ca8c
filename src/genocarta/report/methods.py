"""Sentences for the methods paragraph, from the settings that a result was really made with."""

from collections.abc import Mapping, Sequence
from typing import Any

from genocarta.comparison.result import Mantel, Procrustes
from genocarta.geography.sites import SITE_SHARE
from genocarta.geography.sphere import longitude_text
from genocarta.ordination.result import Ordination
from genocarta.quality.ledger import LocusLedger, SampleLedger
from genocarta.report.ledger import used_text
from genocarta.runtime.phrases import counted, listed

POINTS = {"site": "site", "group": "group", "individual": "sample"}
METRIC_NAMES = {
    "allele-sharing": "allele-sharing distances",
    "euclidean": "Euclidean distances",
    "jaccard": "Jaccard distances",
    "nei": "Nei's standard distances",
    "fst": "Hudson's Fst",
}
_METRIC_CITATIONS = {"nei": " (Nei 1972)", "fst": " (Hudson et al. 1992)"}
_CORRECTIONS = {"lingoes": "Lingoes 1971", "cailliez": "Cailliez 1983"}
_PROJECTIONS = {
    "lambert-azimuthal": "Lambert's azimuthal equal-area projection",
    "gall-peters": "the Gall-Peters projection",
    "none": "unprojected degrees",
}
_SCALINGS = {
    "binomial": "scaled by its binomial standard deviation",
    "patterson": "divided by √(p(1 − p)) (Patterson et al. 2006)",
    "unit": "scaled to unit variance",
    "none": "left unscaled",
}
_MISSING = {
    "pairwise": "each pair was compared on the loci called in both",
    "mean": "missing calls were set to the mean",
}


def projection_text(fit: Procrustes) -> str:
    cut = "" if fit.cut_longitude is None else f" cut at {longitude_text(round(fit.cut_longitude, 1))}"
    return _PROJECTIONS.get(str(fit.projection), f"the projection {fit.projection}") + cut


def metric_text(metric: str | None) -> str:
    return METRIC_NAMES.get(str(metric), "the given distances") + _METRIC_CITATIONS.get(str(metric), "")


def data_methods(samples: SampleLedger, loci: LocusLedger | None, options: Mapping[str, Any]) -> list[str]:
    used = used_text(samples, loci)
    sentences = [f"We used {used}."]
    if loci and loci.min_maf and "MAF" not in used:
        sentences.append(f"Every allele used had a frequency of at least {loci.min_maf:g}.")
    if options.get("unit") == "population":
        sentences.append("Samples were pooled into the allele frequencies of their populations.")
    return sentences


def ordination_methods(ordination: Ordination) -> list[str]:
    axes = len(ordination.map.axes)
    if ordination.method == "pca" and ordination.scale is None:
        return []  # A model's axes, which its section describes.
    if ordination.method == "pca":
        sentences = [
            f"We computed {counted(axes, 'principal component')}, with each locus centred and "
            f"{_SCALINGS[str(ordination.scale)]}; {_MISSING[str(ordination.missing)]}."
        ]
        tested = "Axes were tested against the Tracy-Widom distribution (Patterson et al. 2006)."
        return sentences + [tested] * bool(ordination.tracy_widom)
    corrected = ""
    if ordination.correction:
        corrected = (
            f", with a constant of {ordination.correction_constant:.4g} to remove any negative eigenvalues "
            f"({_CORRECTIONS[ordination.correction]})"
        )
    return [
        f"We computed {counted(axes, 'axis', 'axes')} by classical multidimensional scaling (Gower 1966) of "
        f"{metric_text(ordination.metric)}{corrected}."
    ]


def requested_methods(options: Mapping[str, Any]) -> list[str]:
    """For a result that made many maps and kept no ordination."""
    if options["method"] == "mds":
        corrected = (
            f", corrected ({_CORRECTIONS[options['correction']]})" if options["correction"] != "none" else ""
        )
        return [
            "Maps were made by classical multidimensional scaling (Gower 1966) of "
            f"{metric_text(options['metric'])}{corrected}."
        ]
    scaling = _SCALINGS.get(options["scale"], "given genocarta's default scaling for its kind of marker")
    return [f"Maps were made by PCA, with each locus centred and {scaling}; {_MISSING[options['missing']]}."]


def moved_text(test: Procrustes | Mantel, noun: str) -> str:
    """What traded places, where `noun` is what one point is."""
    if test.permuted < test.n:
        return counted(test.permuted, "whole site or group", "whole sites or groups")
    return counted(test.permuted, noun)


def permutations_text(test: Procrustes | Mantel, moved: str) -> str:
    """Such as "10,000 random permutations of 91 sites, with ..."."""
    if test.exact:
        return f"all {test.permutations:,} permutations of {moved}"
    return (
        f"{test.permutations:,} random permutations of {moved}, counting the observed arrangement as one more"
    )


def fit_methods(fit: Procrustes, axes: Sequence[str], target: str, options: Mapping[str, Any]) -> list[str]:
    noun = POINTS[fit.level]
    points = counted(fit.n, noun)
    if fit.level != "individual":
        points = f"the centroids of {points}"
    if fit.level == "site":
        points += f" (samples within {SITE_SHARE:.1%} of the study's diameter formed a site)"
    elif fit.level == "group" and options.get("group_by"):
        points += f" (defined by {options['group_by']})"
    names = " and ".join(axes[: fit.dims]) if fit.dims <= 2 else listed(axes[: fit.dims])
    onto = "the sampling locations" if target == "geography" else "a second map"
    ground = f", in {projection_text(fit)}," if fit.projection else ""
    sentences = [
        f"We fitted {names} to {onto}{ground} by Procrustes analysis of {points}, and measured similarity as "
        "t = √(1 − D) (Wang et al. 2010) and by the RV coefficient (Escoufier 1973)."
    ]
    if out := int((fit.alignment.unit < 0).sum()):
        sentences.append(f"The fit left out {counted(out, 'sample')}.")
    if fit.projected:
        sentences.append(
            f"The {fit.dims} axes were first projected onto the {fit.target_dims} that fitted best."
        )
    elif fit.dims != fit.target_dims:
        sentences.append("The map with fewer axes was padded with zeros.")
    if fit.robust:
        sentences.append("Fitted positions are from a robust, reweighted fit; t is from the unweighted one.")
    if len(fit.cuts) > 1:
        sentences.append(f"The cut was the best of {len(fit.cuts)}, chosen anew in any permutation.")
    if fit.permutations:
        moved = moved_text(fit, noun) + f" within {fit.strata:,} strata" * (fit.strata > 1)
        sentences.append(f"P-values are from {permutations_text(fit, moved)}.")
    return sentences
