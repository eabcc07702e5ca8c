"""How evenly sites were sampled, and `--balance`. `sites` labels each sample, counting from 0."""

import numpy as np

from genocarta.data.groups import group_sizes


def effective_sites(sites: np.ndarray) -> float:
    """The number of equally sampled sites in which two samples would share a site as often."""
    sizes = group_sizes(sites)
    return float(sizes.sum() ** 2 / (sizes @ sizes))


def quota(sites: np.ndarray) -> int:
    """The most samples that three sites in four can give."""
    sizes = group_sizes(sites)
    return int(np.quantile(sizes[sizes > 0], 0.25, method="lower"))


def surplus(sites: np.ndarray, calls: np.ndarray, ranks: np.ndarray) -> np.ndarray:
    """The samples beyond their site's quota: those with the fewest calls, and then the last in `ranks`."""
    order = np.lexsort((ranks, -calls, sites))
    turn = np.arange(len(order)) - np.searchsorted(sites[order], sites[order])
    return np.sort(order[turn >= quota(sites)])
