"""Reading genotypes together with their sample sheet."""

from dataclasses import dataclass
from functools import partial

from genocarta.api.roster import Roster, read_roster, sheet_ids
from genocarta.data.genotypes import Genotypes
from genocarta.io.genotypes import read_as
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


def read_study(options: Studying, *, need_coordinates: bool) -> Study:
    genotypes = read_as(options, partial(sheet_ids, options))
    roster = read_roster(
        options, genotypes.ids, genotypes.families, genotypes.source, need_coordinates=need_coordinates
    )
    return Study(genotypes, roster)
