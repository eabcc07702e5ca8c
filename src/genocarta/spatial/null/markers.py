"""The PCA's own matrix for some of its samples, from all of its loci or from a part."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from genocarta.data.block import Block, Columns
from genocarta.data.genotypes import Genotypes
from genocarta.ordination.covariance import covariance_matrix
from genocarta.ordination.scaling import centres_and_weights
from genocarta.quality.filters import AlleleRule
from genocarta.runtime.parallel import map_blocks

#: Runs of neighbouring loci, taken to be long enough that linkage between them hardly matters.
SEGMENTS = 100


@dataclass(frozen=True, eq=False)
class Part:
    """Some loci of the chosen samples, standardised as the PCA did: by the frequencies in everyone."""

    genotypes: Genotypes
    columns: Sequence[Columns]

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        blocks = tuple(block for part in parts for block in part.genotypes.blocks)
        return cls(
            replace(parts[0].genotypes, blocks=blocks), [each for part in parts for each in part.columns]
        )


@dataclass(frozen=True, kw_only=True, eq=False)
class Markers:
    genotypes: Genotypes  #: Every sample and locus that shaped the axes.
    calls: np.ndarray  #: Each sample's number of calls.
    scale: str
    missing: str
    rule: AlleleRule
    rows: np.ndarray  #: The chosen samples.

    def part(self, loci: Genotypes) -> Part:
        """`loci` is `genotypes` with some of its loci."""
        chosen = loci.with_samples(self.rows)
        pairs = zip(chosen.blocks, loci.blocks, strict=True)
        return Part(chosen, [block.standardised(*self.scaling(whole)) for block, whole in pairs])

    def scaling(self, block: Block) -> tuple[np.ndarray, np.ndarray]:
        return centres_and_weights(block, self.scale, self.rule)

    @cached_property
    def segments(self) -> list[Part]:
        """In genome order."""
        return list(map_blocks(self.part, self.genotypes.segments(SEGMENTS)))

    def matrix(self, *parts: Part) -> np.ndarray:
        whole = Part.joined(parts)
        complete = bool(self.calls[self.rows].min() == self.genotypes.n_loci)
        return covariance_matrix(whole.genotypes, whole.columns, self.missing, complete=complete)
