"""How much each allele weighs in a PCA."""

import numpy as np

from genocarta.data.block import AlleleCounts, Block, Columns
from genocarta.data.genotypes import MarkerKind
from genocarta.quality.filters import AlleleRule


def resolve_scale(scale: str, kind: MarkerKind) -> str:
    return {"snp": "binomial", "bands": "unit"}.get(kind, "none") if scale == "auto" else scale


def centres_and_weights(block: Block, scale: str, rule: AlleleRule) -> tuple[np.ndarray, np.ndarray]:
    """Each allele's frequency, and the weight of its squared deviations in share.

    The weights of a biallelic locus add up to the usual term in g, the diploid count: (g - 2p)^2 over
    2p(1 - p) for binomial, p(1 - p) for Patterson's, the variance of g for unit, and 1 for none.
    """
    return _centres_and_weights(block.counts(), scale, rule)


def _centres_and_weights(counts: AlleleCounts, scale: str, rule: AlleleRule) -> tuple[np.ndarray, np.ndarray]:
    frequency, variance = counts.frequency, counts.variance
    divisor = {"binomial": frequency / 2, "patterson": frequency / 4, "unit": 2 * variance, "none": 1 / 2}[
        scale
    ]
    return frequency, np.divide(
        1, divisor, out=np.zeros_like(frequency), where=rule.keeps(counts) & (variance > 0)
    )


def standardise(block: Block, scale: str, rule: AlleleRule) -> Columns:
    return counted_and_standardised(block, scale, rule)[1]


def counted_and_standardised(block: Block, scale: str, rule: AlleleRule) -> tuple[AlleleCounts, Columns]:
    counts = block.counts()
    return counts, block.standardised(*_centres_and_weights(counts, scale, rule))
