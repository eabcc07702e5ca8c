"""A simulated study, and its way into the product."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from genocarta import Genotypes, SampleSheet
from genocarta.data.dense import dense_blocks
from genocarta.data.loci import Loci, Locus
from genocarta.data.packed import pack, packed_blocks


@dataclass(frozen=True, eq=False)
class Study:
    calls: np.ndarray  #: (loci, samples): 0, 1 or 2 copies, or -1 for missing.
    places: np.ndarray  #: (samples, 2) on a plane.
    kind: str = "snp"
    #: For markers with many alleles, how many SNPs in a row make the haplotypes of one.
    joined: int = 1
    migrants: tuple[int, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)  #: What the analysis needs besides the defaults.

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(f"s{number:06d}" for number in range(len(self.places)))

    def genotypes(self) -> Genotypes:
        n_loci, n = len(self.calls) // self.joined, len(self.places)
        loci = Loci.from_runs(
            ["1"], [n_loci], lambda: [Locus(f"m{row}", 1000 * (row + 1), ("G", "A")) for row in range(n_loci)]
        )
        if self.joined == 1:
            blocks = packed_blocks(pack(self.calls), n, np.arange(n_loci))
            return Genotypes(ids=self.ids, kind=self.kind, loci=loci, blocks=tuple(blocks))
        calls = self.calls[: n_loci * self.joined].reshape(n_loci, self.joined, n)
        phase = np.random.default_rng(0).integers(2, size=calls.shape)
        bits, alleles = 2 ** np.arange(self.joined)[:, None], np.arange(2**self.joined)[:, None]
        haplotypes = [(((calls + side) // 2) * bits).sum(axis=1)[:, None] for side in (phase, 1 - phase)]
        copies = sum((each == alleles).astype(np.uint8) for each in haplotypes).reshape(-1, n)
        locus, ploidy = np.arange(n_loci).repeat(len(alleles)), np.full((n_loci, n), 2, np.uint8)
        blocks = dense_blocks(copies, ploidy, locus, np.arange(n_loci))
        return Genotypes(ids=self.ids, kind="multiallelic", loci=loci, blocks=tuple(blocks))

    def sheet(self) -> SampleSheet:
        """With a column "site" that is the same for samples at one place."""
        sites = tuple(f"{x:g}_{y:g}" for x, y in self.places)
        return SampleSheet(ids=self.ids, coordinates=self.places, planar=True, columns={"site": sites})
