"""Step 4: how many independent loci the data are worth, from how much two halves of them disagree."""

import numpy as np

from genocarta.spatial.null.markers import Markers
from genocarta.spatial.null.model import Model

#: With fewer effective loci than this, linked blocks pass for departures.
FEW_LOCI = 500
#: The median absolute value under a semicircle of radius 1.
_SEMICIRCLE_MEDIAN = 0.404
_GRID = np.linspace(0, 1, 2001)[1:-1]


def noise_edge(n_samples: int, effective_loci: float) -> float:
    """The largest eigenvalue of pure noise of variance 1 (Marchenko and Pastur)."""
    return (1 + np.sqrt((n_samples - 1) / effective_loci)) ** 2


def loci_behind(difference: np.ndarray) -> float:
    """From half the difference between the whitened matrices of two halves.

    Its eigenvalues fill a semicircle whose radius shrinks as loci are added. The two largest are passed
    over, so that one long linked region does not hide itself by making everything look noisy.
    """
    sizes, m = np.sort(np.abs(np.linalg.eigvalsh(difference))), len(difference)
    share_within = 2 / np.pi * (_GRID * np.sqrt(1 - _GRID**2) + np.arcsin(_GRID))
    third_largest = np.interp(1 - 2.5 / m, share_within, _GRID)
    radius = max(np.median(sizes) / _SEMICIRCLE_MEDIAN, sizes[-3] / third_largest)
    # With y = m / loci the radius is the least of y / u + u / (1 - u^2) over 0 < u < 1. That is 2 sqrt(y)
    # for many loci, but unlike it still holds with fewer loci than samples.
    return m / max(np.max(_GRID * (radius - _GRID / (1 - _GRID**2))), 1e-7)


def _between(first: np.ndarray, second: np.ndarray, model: Model) -> float:
    whitening = model.whitening()
    return loci_behind(whitening.T @ (first - second) @ whitening / 2)


def effective_loci(markers: Markers, model: Model) -> float:
    """The halves are alternate tenths of the genome, so that even long linked blocks stay together."""
    parts = markers.segments
    halves = ([part for at, part in enumerate(parts) if at * 10 // len(parts) % 2 == odd] for odd in (0, 1))
    first, second = (markers.matrix(*half) for half in halves)
    genotypes, found = markers.genotypes, _between(first, second, model)
    return min(found, genotypes.n_loci) if genotypes.kind in ("snp", "bands") else found


def too_linked(markers: Markers, model: Model, effective: float) -> bool:
    """Whether the loci are worth few, and under half of what they would be worth unlinked."""
    if effective >= FEW_LOCI:
        return False
    genotypes = markers.genotypes
    order = genotypes.loci.genome_order()
    held = order[np.isin(order, np.concatenate([block.loci for block in genotypes.blocks]))]
    half = np.isin(np.arange(len(order)), held[::2])
    first, second = (markers.matrix(markers.part(genotypes.with_loci(mask))) for mask in (half, ~half))
    return effective < min(_between(first, second, model), genotypes.n_loci) / 2
