"""Exact mean coalescence times of pairs of lineages."""

import numpy as np
from scipy.sparse.linalg import LinearOperator, cg

from genocarta.runtime.errors import InputError
from genocarta.simulation.habitat import Habitat

MAX_EXACT_DEMES = 3000


def coalescence_times(habitat: Habitat) -> np.ndarray:
    """T[i, j], in units of 4N generations, for two gene copies from demes i and j.

    With L the Laplacian of the migration rates, T solves L T + T L + 2 diag(T) = 1. In the eigenvectors
    of L the first two terms are a plain product, which leaves only the diagonal of T to iterate on.
    """
    if (demes := len(habitat)) > MAX_EXACT_DEMES:
        raise InputError(
            f"exact coalescence times for {demes:,} demes would take too long.",
            hint=f"use at most {MAX_EXACT_DEMES:,}: a smaller lattice or a wider --spacing.",
        )
    habitat.require_connected()
    values, vectors = np.linalg.eigh(habitat.laplacian())
    if values[1] < 1e-11 * values[-1]:
        raise InputError(
            "the migration rates differ too much for coalescence times to be computed.",
            hint="keep the strongest barrier within a million times the highest rate.",
        )
    sums = values[:, None] + values
    sums[0, 0] = np.inf  # The mean of T, which the sum of the equations fixes instead.

    def spread(within: np.ndarray) -> np.ndarray:
        """Times `vectors.T`, this solves L X + X L = 2 diag(within), up to a constant."""
        return vectors @ (2 * (vectors.T * within) @ vectors / sums)

    system = LinearOperator(
        (demes, demes), lambda x: x + np.einsum("ij,ij->i", spread(x), vectors), dtype=float
    )
    within = cg(system, np.ones(demes), rtol=1e-9)[0]
    # Whatever the rates, two copies from one deme take demes / 2 on average.
    return (1 - spread(within) @ vectors.T) * demes / 2 / within.mean()
