"""Very weak differentiation, where the coalescent is slow and allele frequencies are nearly Gaussian."""

import numpy as np

from genocarta.runtime.parallel import spans
from genocarta.simulation.habitat import Habitat


def drift_covariance(habitat: Habitat, fst: float) -> np.ndarray:
    """Between demes, in units of p(1 - p). With much migration it is the inverse of the Laplacian."""
    covariance = np.linalg.inv(habitat.laplacian() + 1 / len(habitat)) - 1 / len(habitat)
    return covariance * fst / covariance.diagonal().mean()


def gaussian_calls(
    covariance: np.ndarray, demes: np.ndarray, loci: int, rng: np.random.Generator
) -> np.ndarray:
    """Unlinked SNPs in one diploid from each entry of `demes`; shape (loci, demes)."""
    distinct, deme = np.unique(demes, return_inverse=True)
    values, vectors = np.linalg.eigh(covariance[np.ix_(distinct, distinct)])
    root = (vectors * np.sqrt(np.maximum(values, 0))).T.astype(np.float32)
    calls = np.zeros((loci, len(demes)), np.int8)
    for span in spans(loci, 2000):
        means = rng.uniform(0.1, 0.9, (len(calls[span]), 1)).astype(np.float32)
        drift = rng.standard_normal((len(means), len(root)), np.float32) @ root
        frequencies = (means + np.sqrt(means * (1 - means)) * drift)[:, deme]
        for _ in range(2):
            calls[span] += rng.random(frequencies.shape, np.float32) < frequencies
    return calls
