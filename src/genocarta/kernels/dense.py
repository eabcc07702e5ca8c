"""Loops over dense blocks: `copies` is (alleles, samples) and `ploidy` is (loci, samples), 0 if missing."""

import numpy as np

from genocarta.kernels.compile import kernel


@kernel
def _standardise(
    copies: np.ndarray,
    ploidy: np.ndarray,
    locus: np.ndarray,
    centre: np.ndarray,
    factor: np.ndarray,
    missing: np.float32,
    dense: np.ndarray,
) -> None:
    for allele in range(len(copies)):
        have, out_of, target = copies[allele], ploidy[locus[allele]], dense[allele]
        mean, scale = centre[allele], factor[allele]
        for sample in range(len(have)):
            value = (np.float32(have[sample]) / np.float32(out_of[sample]) - mean) * scale
            target[sample] = value if out_of[sample] else missing


def standardise(
    copies: np.ndarray,
    ploidy: np.ndarray,
    locus: np.ndarray,
    centre: np.ndarray,
    factor: np.ndarray,
    missing: float,
) -> np.ndarray:
    """(copies / ploidy - centre) * factor for each allele and sample, as float32."""
    dense = np.empty(copies.shape, np.float32)
    _standardise(copies, ploidy, locus, centre, factor, np.float32(missing), dense)
    return dense
