"""What each allele says of a sample's position: enough to place a newcomer without the reference calls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from genocarta.data.block import BLOCK_VECTORS, Block, Columns
from genocarta.data.genotypes import Genotypes
from genocarta.runtime.parallel import map_blocks, spans

#: The fields of `Loadings` that have an entry for each row.
PER_ROW = ("locus", "allele", "centre", "factor", "variance", "values")


@dataclass(frozen=True, kw_only=True, eq=False)
class Loadings:
    """A row for each column of the PCA: (share - centre) * factor is about `values` times the scores."""

    locus: np.ndarray  #: Its place among all the loci read.
    allele: np.ndarray  #: Its place among that locus's alleles.
    centre: np.ndarray
    factor: np.ndarray
    variance: np.ndarray  #: The column's sum of squares over the number of samples.
    values: np.ndarray  #: (rows, axes)
    #: For each axis, the share of its true score that plain least squares gives a newcomer.
    shrinkage: np.ndarray
    #: The same for a reference sample, which does share its own noise. It is 1 if few calls are missing.
    own_shrinkage: np.ndarray
    #: For each axis, a column's variance about the axes, over the variance of the scores.
    noise: np.ndarray

    def with_rows(self, rows: np.ndarray) -> Self:
        return replace(self, **{name: getattr(self, name)[rows] for name in PER_ROW})


def trailing_mean(values: np.ndarray, trace: float, n_samples: int) -> float:
    """The mean eigenvalue after `values`: about what a sample's own noise adds to each."""
    trailing = n_samples - 1 - len(values)
    return max(0, trace - values.sum()) / trailing if trailing > 0 else values[-1]


def _signal(values: np.ndarray, noise: float, samples_per_column: float) -> np.ndarray:
    """The part of each eigenvalue that a newcomer shares, as it does not share the reference's own noise.

    In a spiked covariance model, the eigenvalue is (signal + noise)(1 + samples_per_column noise / signal).
    """
    least = noise * np.sqrt(samples_per_column)  # An axis with less is all noise.
    half = np.maximum((values - noise * (1 + samples_per_column)) / 2, least)
    return half + np.sqrt(half**2 - least**2)


def _of_block(vectors: np.ndarray, part: tuple[Block, Columns]) -> tuple[dict[str, np.ndarray], int]:
    """A block's rows, and how many of them are free to vary."""
    block, columns = part
    counts = block.counts()
    own, (n, axes) = slice(len(columns)), vectors.shape
    padded = np.pad(vectors, ((0, 0), (0, -axes % BLOCK_VECTORS)))
    products = [columns.transposed_times(padded[:, span]) for span in spans(padded.shape[1], BLOCK_VECTORS)]
    locus, call_rate = counts.locus[own], (counts.called[own] / n).astype(np.float32)
    variance = counts.variance[own] * np.square(columns.factor) * call_rate
    per_locus = np.bincount(locus)
    rows = {
        "locus": block.loci[locus].astype(np.int64),
        "allele": (np.arange(len(locus)) - (per_locus.cumsum() - per_locus)[locus]).astype(np.int32),
        "centre": counts.frequency[own].astype(np.float32),
        "factor": columns.factor.astype(np.float32),
        "variance": variance.astype(np.float32),
        "values": np.hstack(products)[:, :axes] / call_rate[:, None],
    }
    varying = variance > 0
    free = np.maximum(np.bincount(locus, varying) - 1, 1).sum()
    return (rows if varying.all() else {name: each[varying] for name, each in rows.items()}), int(free)


def find_loadings(
    genotypes: Genotypes,
    columns: Sequence[Columns],
    calls: np.ndarray,
    scores: np.ndarray,
    trace: float,
) -> Loadings:
    """Regress each column on the `scores` of the samples that are called in it."""
    n, squares = len(scores), np.square(scores)
    vectors = (scores / (calls / calls.mean() @ squares)).astype(np.float32)
    blocks = list(zip(genotypes.blocks, columns, strict=True))
    whole: dict[str, np.ndarray] = {}
    most, filled, free = sum(map(len, columns)), 0, 0
    # Copied into place as they come: with few samples, these are the largest arrays of all.
    for rows, varying in map_blocks(partial(_of_block, vectors), blocks, "Finding loadings"):
        whole = whole or {name: np.empty((most, *each.shape[1:]), each.dtype) for name, each in rows.items()}
        for name, each in rows.items():
            whole[name][filled : filled + len(each)] = each
        filled, free = filled + len(rows["locus"]), free + varying
    values = squares.sum(axis=0)
    noise = trailing_mean(values, trace, n)
    signal = _signal(values, noise, n / free)
    in_loadings = signal + noise * genotypes.n_loci / calls.mean()  # Gaps make the loadings noisier.
    return Loadings(
        **{name: each[:filled] for name, each in whole.items()},
        shrinkage=signal / in_loadings,
        own_shrinkage=np.ones(len(values)),
        noise=noise * genotypes.n_loci / free / (values / n),
    )
