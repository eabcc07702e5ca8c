"""Genotypes: sample IDs, a marker kind and blocks of loci."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import methodcaller
from typing import Literal, Self

import numpy as np

from genocarta.data.block import Block
from genocarta.data.groups import label_names
from genocarta.data.ids import require_unique
from genocarta.data.loci import Loci
from genocarta.runtime.parallel import map_blocks

#: The marker kind, never the storage, chooses the statistics.
MarkerKind = Literal["snp", "multiallelic", "bands", "frequencies", "copy-number"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Genotypes:
    """Calls of samples at loci. Read them with `read_genotypes`."""

    ids: tuple[str, ...] = field(repr=False)
    kind: MarkerKind
    loci: Loci = field(repr=False)  #: Every locus read; the blocks of a subset hold only some.
    blocks: tuple[Block, ...] = field(repr=False)
    families: tuple[str, ...] | None = field(default=None, repr=False)  #: The file's own group labels.
    joined_ids: bool = field(default=False, repr=False)  #: Whether each ID is FID_IID, since IIDs repeat.
    source: str = "genotypes"  #: What messages call them, usually the file's name.
    notes: tuple[str, ...] = field(default=(), repr=False)  #: What the reader assumed or tallied.
    warnings: tuple[str, ...] = field(default=(), repr=False)  #: What the user should check.

    def __post_init__(self) -> None:
        require_unique(self.ids, self.source)

    def __repr__(self) -> str:
        return f"Genotypes({len(self.ids):,} samples x {self.n_loci:,} {self.kind} loci from {self.source})"

    @property
    def n_loci(self) -> int:
        return sum(len(block.loci) for block in self.blocks)

    def held(self) -> np.ndarray:
        """A mask over all of `loci` of those that the blocks hold."""
        held = np.zeros(len(self.loci), bool)
        for block in self.blocks:
            held[block.loci] = True
        return held

    def with_samples(self, samples: np.ndarray) -> Self:
        """Only the samples at these positions, in this order."""
        if np.array_equal(samples, np.arange(len(self.ids))):
            return self
        return replace(
            self,
            ids=tuple(self.ids[sample] for sample in samples),
            families=self.families and tuple(self.families[sample] for sample in samples),
            blocks=tuple(block.subset(samples=samples) for block in self.blocks),
        )

    def pooled(self, groups: Sequence[str]) -> Self:
        """The allele frequencies of the groups that each sample is named into, in sorted order."""
        labels, names = label_names(groups)
        # Haploids, bands and inbred lines may be stored as homozygotes, but each call is one draw.
        counts = (block.counts() for block in self.blocks)
        haploid = all(np.array_equal(each.total, each.carriers) for each in counts)
        blocks = map_blocks(methodcaller("pooled", labels, haploid=haploid), self.blocks, "Pooling samples")
        kind: MarkerKind = "frequencies"
        return replace(self, ids=names, families=None, kind=kind, blocks=tuple(blocks))

    def segments(self, count: int) -> list[Self]:
        """At most `count` runs of neighbouring loci, of nearly equal length, in genome order."""
        order = self.loci.genome_order()
        order = order[self.held()[order]]
        count = min(count, len(order))
        segment = np.empty(len(self.loci), np.intp)
        segment[order] = np.arange(len(order)) * count // len(order)
        parts: list[list[Block]] = [[] for _ in range(count)]
        for block in self.blocks:
            rows = np.argsort(segment[block.loci], kind="stable")
            numbers, starts = np.unique(segment[block.loci[rows]], return_index=True)
            for number, chosen in zip(numbers, np.split(rows, starts[1:]), strict=True):
                parts[number].append(block.subset(loci=chosen))
        return [replace(self, blocks=tuple(blocks)) for blocks in parts]

    def with_loci(self, keep: np.ndarray) -> Self:
        """Only the loci where `keep`, a mask over all of `loci`, is true."""
        masks = [keep[block.loci] for block in self.blocks]
        blocks = [
            block if mask.all() else block.subset(loci=np.flatnonzero(mask))
            for block, mask in zip(self.blocks, masks, strict=True)
            if mask.any()
        ]
        return replace(self, blocks=tuple(blocks))
