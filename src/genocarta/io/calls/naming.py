"""Giving the sample sheet's IDs to samples that came without any."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import InventedIds, Populations
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted

#: Reads the IDs of the sample sheet, in its order; None if there is no sheet.
SheetIds = Callable[[], Sequence[str] | None]


def with_sheet_ids(genotypes: Genotypes, sheet_ids: SheetIds, requested: bool, in_memory: bool) -> Genotypes:
    """A file is paired with the sheet only on request, since it may merely have lost its list of samples."""
    own, source = genotypes.ids, genotypes.source
    if not isinstance(own, InventedIds):
        return genotypes
    if (ids := sheet_ids()) is None:
        note = f"{source} has no IDs of its own; its samples are called {own[0]} to {own[-1]}."
        return replace(genotypes, notes=tuple(dict.fromkeys((*genotypes.notes, note))))
    if not requested:
        by_population = isinstance(genotypes.families, Populations) and (
            len(ids) != len(own) or len(set(genotypes.families)) == len(own)
        )
        # Numbers from 1 could match a sheet's IDs by chance; those from 0, or within populations, hardly.
        if by_population or (own[0] != "1" and set(ids) <= set(own)):
            return genotypes
        if not in_memory:
            raise InputError(
                "its samples have no IDs by which to find them in the sheet.",
                file=source,
                hint="if the sheet lists them in the same order, pass --sheet-order.",
            )
    if len(ids) != len(own):
        raise InputError(
            f"its {counted(len(own), 'sample')} have no IDs, and cannot be paired in order with the "
            f"{counted(len(ids), 'row')} of the sheet.",
            file=source,
            hint="give the sheet exactly one row for each sample; for a table, check --orientation.",
        )
    said = (
        f"{source} has no IDs, so its {counted(len(ids), 'sample')} were paired with the sheet in order.",
    )
    return replace(
        genotypes,
        ids=tuple(ids),
        notes=genotypes.notes + said * requested,
        warnings=genotypes.warnings + said * (not requested),
    )
