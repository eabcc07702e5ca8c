"""How much each allele weighs in a PCA."""

import numpy as np

from genocarta.data.block import Block, Columns
from genocarta.data.genotypes import MarkerKind
from genocarta.quality.filters import AlleleRule


def resolve_scale(scale: str, kind: MarkerKind) -> str:
    return {"snp": "binomial", "bands": "unit"}.get(kind, "none") if scale == "auto" else scale


def centres_and_weights(block: Block, scale: str, rule: AlleleRule) -> tuple[np.ndarray, np.ndarray]:
    """Each allele's frequency, and the weight of its squared deviations in share.

    The weights of a biallelic locus add up to the usual term in g, the diploid count: (g - 2p)^2 over
    2p(1 - p) for binomial, p(1 - p) for Patterson's, the variance of g for unit, and 1 for none.
    """
    counts = block.counts()
    frequency, variance = counts.frequency, counts.variance
    spread = variance if scale == "unit" else 1 if scale == "none" else frequency
    top, weighs = {"patterson": 4, "unit": 1 / 2}.get(scale, 2), rule.keeps(counts) & (variance > 0)
    return frequency, np.divide(top, spread, out=np.zeros_like(frequency), where=weighs)


def standardise(block: Block, scale: str, rule: AlleleRule) -> Columns:
    return block.standardised(*centres_and_weights(block, scale, rule))
