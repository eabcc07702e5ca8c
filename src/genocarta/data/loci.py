"""The table of loci behind a set of genotypes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Locus:
    name: str
    position: int
    alleles: tuple[str, ...]  #: The counted allele first.


@dataclass(frozen=True, kw_only=True, eq=False)
class Loci:
    """Every locus read, in file order."""

    chromosome_names: tuple[str, ...]
    chromosome: np.ndarray = field(repr=False)  #: Each locus's index into `chromosome_names`.
    failed_filter: np.ndarray = field(repr=False)  #: True where the file itself marks the locus as failed.
    #: Names, positions and alleles. Parsed on request, since a map needs none of them.
    details: Callable[[], list[Locus]] = field(repr=False)

    def __len__(self) -> int:
        return len(self.chromosome)

    @cached_property
    def positions(self) -> np.ndarray:
        """In base pairs; 0 where the file gives none."""
        return np.array([locus.position for locus in self.details()], float)

    def genome_order(self) -> np.ndarray:
        """The loci by chromosome and position, with ties as in the file."""
        names = sorted(self.chromosome_names, key=lambda name: (len(name), name))
        rank = {name: place for place, name in enumerate(names)}
        chromosome = np.array([rank[name] for name in self.chromosome_names])[self.chromosome]
        return np.lexsort((self.positions, chromosome))

    @classmethod
    def from_runs(
        cls,
        names: Sequence[str],
        lengths: Sequence[int] | np.ndarray,
        details: Callable[[], list[Locus]],
        failed_filter: np.ndarray | None = None,
    ) -> Self:
        """Loci given as consecutive runs on one chromosome; a name may come back."""
        index = {name: code for code, name in enumerate(dict.fromkeys(names))}
        chromosome = np.repeat(np.array([index[name] for name in names], np.intp), lengths)
        return cls(
            chromosome_names=tuple(index),
            chromosome=chromosome,
            failed_filter=np.zeros(len(chromosome), bool) if failed_filter is None else failed_filter,
            details=details,
        )

    @classmethod
    def unplaced(cls, loci: Sequence[Locus]) -> Self:
        """Loci from a format that names no chromosome."""
        return cls.from_runs(["0"], [len(loci)], partial(list, loci))
