"""The matrix that PCA decomposes: Z Z', with each entry divided by the loci behind it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from operator import methodcaller

import numpy as np

from genocarta.data.block import Columns
from genocarta.data.genotypes import Genotypes
from genocarta.ordination.pairwise import Reciprocals
from genocarta.quality.overlap import joint_calls, thin_limit
from genocarta.runtime.parallel import spans, sum_blocks

_CELLS_AT_ONCE = 1 << 21


def column_spans(columns: Columns, n_samples: int) -> list[slice]:
    """Slices that are long enough for BLAS and small enough to expand."""
    return spans(len(columns), int(np.clip(_CELLS_AT_ONCE // n_samples, 256, 4096)))


def gram(columns: Columns, n_samples: int) -> np.ndarray:
    """Z Z' for one block."""
    total = np.zeros((n_samples, n_samples), np.float32)
    for span in column_spans(columns, n_samples):
        rows = columns.to_array(span)
        total += rows.T @ rows
    return total


def whole_gram(blocks: Sequence[Columns], n_samples: int) -> np.ndarray:
    return sum_blocks(partial(gram, n_samples=n_samples), blocks, "Comparing samples")


def covariance_matrix(
    genotypes: Genotypes, columns: Sequence[Columns], missing: str, *, complete: bool = False
) -> np.ndarray:
    """The whole matrix, from the standardised blocks. `complete` says that no call is missing."""
    everyone = np.arange(len(genotypes.ids))
    divisor: np.ndarray | int = genotypes.n_loci
    if not complete:
        joint = joint_calls(genotypes, everyone)
        limit = thin_limit(genotypes, joint, everyone)
        if missing == "pairwise":
            divisor = np.maximum(joint, limit, out=joint)  # Shrinks a thin pair towards zero.
    return whole_gram(columns, len(everyone)) / divisor


@dataclass(frozen=True, eq=False)
class ImplicitCovariance:
    """The matrix as a product with vectors, at one sweep of the genotypes for each rank of `reciprocals`."""

    blocks: Sequence[Columns]
    reciprocals: Reciprocals
    mend: np.ndarray  #: What the diagonal needs added to be exact.

    def times(self, vectors: np.ndarray) -> np.ndarray:
        product = self.mend[:, None] * vectors
        for factor, strength in zip(self.reciprocals.factors.T, self.reciprocals.strengths, strict=True):
            weighted = np.ascontiguousarray(factor[:, None] * vectors, np.float32)
            product += (
                strength * factor[:, None] * sum_blocks(methodcaller("gram_times", weighted), self.blocks)
            )
        return product
