"""The table of loci behind a set of genotypes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple, Self

import numpy as np

UNKNOWN_ALLELE = "."
UNKNOWN_ALLELES = (UNKNOWN_ALLELE, UNKNOWN_ALLELE)


def counted_first(alleles: list[str]) -> tuple[str, ...]:
    """From REF, ALT and any further ALT."""
    reference, first, *further = alleles + [UNKNOWN_ALLELE] * (2 - len(alleles))
    return (first, reference, *further)


class Locus(NamedTuple):
    name: str
    position: int
    #: At least two, in the order of the blocks: the counted one first. UNKNOWN_ALLELE if the file is silent.
    alleles: tuple[str, ...]


class Listing(NamedTuple):
    """A file's own lines about its loci, from which they can be saved without being parsed."""

    lines: bytes
    fields: dict[str, Any]  #: Which field of a line holds what.


@dataclass(frozen=True, kw_only=True, eq=False)
class Loci:
    """Every locus read, in file order."""

    chromosome_names: tuple[str, ...]
    chromosome: np.ndarray = field(repr=False)  #: Each locus's index into `chromosome_names`.
    failed_filter: np.ndarray = field(repr=False)  #: True where the file itself marks the locus as failed.
    #: Names, positions and alleles. Parsed on request, since a map needs no names or alleles.
    details: Callable[[], list[Locus]] = field(repr=False)
    read_positions: np.ndarray | None = field(default=None, repr=False)  #: If known without `details`.
    listing: Listing | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.chromosome)

    @cached_property
    def positions(self) -> np.ndarray:
        """In base pairs; 0 where the file gives none."""
        known = self.read_positions
        return np.array([locus.position for locus in self.details()] if known is None else known, float)

    def genome_order(self) -> np.ndarray:
        """The loci by chromosome and position, with ties as in the file."""
        names = sorted(self.chromosome_names, key=lambda name: (len(name), name))
        rank = {name: place for place, name in enumerate(names)}
        chromosome = np.array([rank[name] for name in self.chromosome_names])[self.chromosome]
        steps = np.diff(chromosome)
        if ((steps > 0) | (steps == 0) & (self.positions[1:] >= self.positions[:-1])).all():
            return np.arange(len(self))  # As in most files, and ten times quicker to see than to sort.
        return np.lexsort((self.positions, chromosome))

    def with_alleles(self, alleles: Sequence[tuple[str, ...]]) -> Self:
        return replace(self, details=partial(_with_alleles, self.details, alleles), listing=None)

    @classmethod
    def on(
        cls,
        names: Sequence[str],
        which: np.ndarray,
        details: Callable[[], list[Locus]],
        failed_filter: np.ndarray | None = None,
        positions: np.ndarray | None = None,
    ) -> Self:
        """Loci on the chromosomes `names[which]`; a name may be listed more than once."""
        index = {name: code for code, name in enumerate(dict.fromkeys(names))}
        return cls(
            chromosome_names=tuple(index),
            chromosome=np.array([index[name] for name in names], np.intp)[which],
            failed_filter=np.zeros(len(which), bool) if failed_filter is None else failed_filter,
            details=details,
            read_positions=positions,
        )

    @classmethod
    def from_runs(
        cls, names: Sequence[str], lengths: Sequence[int] | np.ndarray, details: Callable[[], list[Locus]]
    ) -> Self:
        """Loci given as consecutive runs on one chromosome."""
        return cls.on(names, np.repeat(np.arange(len(names)), lengths), details)

    @classmethod
    def unplaced(cls, loci: Sequence[Locus]) -> Self:
        """Loci from a format that names no chromosome."""
        return cls.from_runs(["0"], [len(loci)], partial(list, loci))

    @classmethod
    def named(
        cls,
        names: Sequence[str] | None,
        alleles: Sequence[tuple[str, ...]],
        chromosomes: Sequence[str] | None = None,
        positions: np.ndarray | None = None,
        failed_filter: np.ndarray | None = None,
    ) -> Self:
        """Loci from a sequence for each thing that is known of them. Without `names` they are numbered."""
        positions = np.zeros(len(alleles), int) if positions is None else positions
        which = np.arange(len(alleles)) * (chromosomes is not None)
        details = partial(_assembled, names, positions, alleles)
        return cls.on(chromosomes or ["0"], which, details, failed_filter, positions)

    @classmethod
    def joined(cls, parts: Sequence["Loci"]) -> Self:
        """The loci of each part in turn."""
        offsets = np.cumsum([0, *(len(part.chromosome_names) for part in parts)])
        listings = [part.listing for part in parts if part.listing]
        alike = len(listings) == len(parts) and all(each.fields == listings[0].fields for each in listings)
        whole = cls.on(
            [name for part in parts for name in part.chromosome_names],
            np.concatenate([part.chromosome + offset for part, offset in zip(parts, offsets, strict=False)]),
            partial(_chained, [part.details for part in parts]),
            np.concatenate([part.failed_filter for part in parts]),
            np.concatenate([part.positions for part in parts]),
        )
        lines = b"".join(each.lines for each in listings)
        return replace(whole, listing=Listing(lines, listings[0].fields)) if alike else whole


def _assembled(
    names: Sequence[str] | None, positions: np.ndarray, alleles: Sequence[tuple[str, ...]]
) -> list[Locus]:
    names = names or [f"locus{number + 1}" for number in range(len(alleles))]
    return list(map(Locus, names, positions.tolist(), alleles))


def _with_alleles(details: Callable[[], list[Locus]], alleles: Sequence[tuple[str, ...]]) -> list[Locus]:
    return [Locus(locus.name, locus.position, own) for locus, own in zip(details(), alleles, strict=True)]


def _chained(parts: Sequence[Callable[[], list[Locus]]]) -> list[Locus]:
    return [locus for details in parts for locus in details()]
