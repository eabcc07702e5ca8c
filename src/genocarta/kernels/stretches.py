"""The run of neighbouring loci that stands out most on each axis."""

import numpy as np

from genocarta.kernels.compile import kernel


@kernel
def _best_stretches(
    values: np.ndarray,
    scale: np.ndarray,
    bar: np.ndarray,
    chromosome: np.ndarray,
    sums: np.ndarray,
    ends: np.ndarray,
) -> None:
    running, best = sums[0], sums[1]
    opened, first, stop = ends[0], ends[1], ends[2]
    for locus in range(len(values)):
        carried = locus > 0 and chromosome[locus] == chromosome[locus - 1]
        for axis in range(len(scale)):
            goes_on = carried & (running[axis] > 0)
            excess = values[locus, axis] * values[locus, axis] * scale[axis] - bar[locus]
            running[axis] = running[axis] * goes_on + excess
            opened[axis] = locus + (opened[axis] - locus) * goes_on  # Arithmetic: a branch would mispredict.
            if running[axis] > best[axis]:
                best[axis], first[axis], stop[axis] = running[axis], opened[axis], locus + 1


def best_stretches(
    values: np.ndarray, scale: np.ndarray, bar: np.ndarray, chromosome: np.ndarray
) -> list[tuple[float, int, int]]:
    """For each axis, the largest sum of values^2 x scale - bar along one chromosome, its start and its stop.

    `values` is (loci, axes), and `scale` has an entry for each of the leading axes that are wanted.
    """
    sums, ends = np.zeros((2, len(scale))), np.zeros((3, len(scale)), np.intp)
    _best_stretches(values, scale, bar, chromosome, sums, ends)
    return list(zip(sums[1].tolist(), ends[1].tolist(), ends[2].tolist(), strict=True))
