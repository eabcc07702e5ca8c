"""Several files of loci, such as one per chromosome, as one data set."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from genocarta.data.block import Block
from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import NO_MATCH, InventedIds, join_ids
from genocarta.data.loci import Loci
from genocarta.data.packed import PackedBlock, pack, packed_blocks
from genocarta.io.calls.gathering import marker_kind
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, listed


def _arranged(block: Any, columns: np.ndarray, offset: int) -> Sequence[Block]:
    """The block with these samples, of which NO_MATCH has no calls, and with its loci renumbered."""
    block = replace(block, loci=block.loci + offset)
    present = columns != NO_MATCH
    if present.all():
        return [block.subset(samples=columns)]
    dense = block.to_dense().subset(samples=columns)
    copies, ploidy = dense.copies * present, dense.ploidy * present
    if isinstance(block, PackedBlock):
        return packed_blocks(pack(copies[::2].astype(np.int8) - (ploidy == 0)), len(columns), block.loci)
    return [replace(dense, copies=copies, ploidy=ploidy)]


def _refuse_mismatch(parts: Sequence[Genotypes]) -> None:
    first = parts[0]
    for part in parts[1:]:
        if part.kind != first.kind and not {part.kind, first.kind} <= {"snp", "multiallelic"}:
            raise InputError(
                f"it was read as {part.kind}, but {first.source} as {first.kind}.",
                file=part.source,
                hint="if they hold the same kind of marker, name it with --kind.",
            )
        if set(part.ids).isdisjoint(first.ids) or (
            isinstance(part.ids, InventedIds) and part.ids != first.ids
        ):
            raise InputError(
                f"its samples ({listed(part.ids, 3)}) are not those of {first.source} "
                f"({listed(first.ids, 3)}).",
                file=part.source,
                hint="several files must hold different loci of the same samples. A sample sheet goes after "
                "--samples, and files of different samples need merging first, as by bcftools merge.",
            )


def merge_loci(parts: Sequence[Genotypes]) -> Genotypes:
    """Samples are joined by ID. One that a file lacks has no calls at that file's loci."""
    if len(parts) == 1:
        return parts[0]
    _refuse_mismatch(parts)
    first = parts[0]
    ids, matches = list(first.ids), []
    for part in parts:
        matches.append(join_ids(ids, part.ids, first.source, part.source).rows)
        further = np.setdiff1d(np.arange(len(part.ids)), matches[-1])
        matches[-1] = np.r_[matches[-1], further]
        ids += [part.ids[sample] for sample in further]

    blocks: list[Block] = []
    offset, warnings = 0, [warning for part in parts for warning in part.warnings]
    for part, rows in zip(parts, matches, strict=True):
        columns = np.r_[rows, np.full(len(ids) - len(rows), NO_MATCH)]
        blocks += [arranged for block in part.blocks for arranged in _arranged(block, columns, offset)]
        offset += len(part.loci)
        if absent := [ids[sample] for sample in np.flatnonzero(columns == NO_MATCH)]:
            warnings.append(
                f"{part.source} lacks {counted(len(absent), 'sample')}, whose calls there count as missing: "
                f"{listed(absent)}."
            )
    families = first.families and type(first.families)([*first.families, *[""] * (len(ids) - len(first.ids))])
    return Genotypes(
        ids=type(first.ids)(ids),
        kind=marker_kind(blocks) if len({part.kind for part in parts}) > 1 else first.kind,
        loci=Loci.joined([part.loci for part in parts]),
        blocks=tuple(blocks),
        families=families,
        joined_ids=first.joined_ids,
        source=f"{first.source} and {counted(len(parts) - 1, 'other file')}",
        notes=tuple(dict.fromkeys(note for part in parts for note in part.notes)),
        warnings=tuple(warnings),
    )
