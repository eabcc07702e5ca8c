"""Samples from another data set, on the axes of a reference."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci
from genocarta.data.shares import Shares
from genocarta.ordination.loadings import Loadings
from genocarta.ordination.placement import Estimates
from genocarta.runtime.parallel import spans

_ALLELES_COMPARED = 5000


def translated(
    loadings: Loadings, reference: Loci, matches: Mapping[int, tuple[int, Sequence[int]]]
) -> Loadings:
    """The rows that have a match, in genome order, with the loci and alleles of the other data set."""
    rows = np.flatnonzero(np.isin(loadings.locus, list(matches)))
    rows = rows[np.argsort(np.argsort(reference.genome_order())[loadings.locus[rows]], kind="stable")]
    found = loadings.with_rows(rows)
    theirs = [matches[locus] for locus in found.locus.tolist()]
    alleles = [places[allele] for (_, places), allele in zip(theirs, found.allele.tolist(), strict=True)]
    return replace(found, locus=np.array([locus for locus, _ in theirs]), allele=np.array(alleles))


def frequency_slope(genotypes: Genotypes, loadings: Loadings) -> tuple[float, float]:
    """The regression of the samples' allele frequencies on the reference's, and its standard error.

    It is about 1 in any related population, and about 0 if the loci or alleles are not the same ones.
    """
    part = loadings.with_rows(np.arange(0, len(loadings.locus), 1 + len(loadings.locus) // _ALLELES_COMPARED))
    source, sums = Shares(genotypes), np.zeros((2, len(part.locus)))
    for span in spans(len(part.locus), 256):
        shares = source.of(part.locus[span], part.allele[span])
        sums[:, span] = np.nansum(shares, axis=1), np.isfinite(shares).sum(axis=1)
    called = sums[1] > 0
    if called.sum() < 10 or not np.ptp(part.centre[called]):
        return 1, np.inf
    x, y = (each - each.mean() for each in (part.centre[called], sums[0, called] / sums[1, called]))
    slope = x @ y / (x @ x)
    return float(slope), float(np.linalg.norm(x * (y - slope * x)) / (x @ x))


def among_reference(
    found: Estimates, ids: Sequence[str], reference_ids: Sequence[str], scores: np.ndarray
) -> np.ndarray:
    """Which samples shaped the axes themselves: they have a reference sample's ID, and land where it is."""
    row_of = {name: row for row, name in enumerate(reference_ids)}
    rows = np.array([row_of.get(name, -1) for name in ids])
    apart = np.square(found.scores - scores[rows]).sum(axis=1)
    allowed = 3 * np.trace(found.covariances, axis1=1, axis2=2) + 0.2**2 * np.square(scores[rows]).sum(axis=1)
    return (rows >= 0) & (apart < allowed)
