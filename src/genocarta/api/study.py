"""Reading genotypes together with their sample sheet."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from genocarta.api.roster import Roster, read_roster
from genocarta.data.genotypes import Genotypes
from genocarta.io.genotypes import read_genotypes
from genocarta.io.sheet import read_sheet
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.groups import Studying


@dataclass(frozen=True, eq=False)
class Study:
    genotypes: Genotypes
    roster: Roster

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.genotypes.warnings + self.roster.warnings

    @property
    def notes(self) -> tuple[str, ...]:
        return self.genotypes.notes + self.roster.notes


def _sheet_ids(options: Studying) -> tuple[str, ...] | None:
    """None if the sheet cannot be read yet; reading it beside the genotypes' IDs will say why."""
    if options.samples is not None:
        with suppress(InputError):
            return read_sheet(options.samples, id_column=options.id_column, need_coordinates=False).ids
    return None


def read_study(options: Studying, *, need_coordinates: bool) -> Study:
    genotypes = read_genotypes(
        options.genotypes,
        ids=partial(_sheet_ids, options),
        kind=options.kind,
        ploidy=options.ploidy,
        orientation=options.orientation,
        missing_code=options.missing_code,
        layout=options.layout,
    )
    roster = read_roster(
        options, genotypes.ids, genotypes.families, genotypes.source, need_coordinates=need_coordinates
    )
    return Study(genotypes, roster)
