"""The samples of an analysis with their sheet: who they are, in which groups, and who is excluded."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from genocarta.data.ids import Populations
from genocarta.data.sheet import SampleSheet
from genocarta.io.files.text import read_text
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.base import split_commas
from genocarta.runtime.options.reading import Sheet
from genocarta.runtime.phrases import listed

#: EIGENSTRAT's label for a sample that keeps its place in the files but is not to be used.
IGNORED = "Ignore"


@dataclass(frozen=True, kw_only=True, eq=False)
class Roster:
    sheet: SampleSheet | None  #: With a row for each sample read, in that order.
    group_by: str | None
    excluded: dict[str, str]  #: ID to reason.

    @property
    def warnings(self) -> tuple[str, ...]:
        return self.sheet.warnings if self.sheet else ()

    @property
    def notes(self) -> tuple[str, ...]:
        return self.sheet.notes if self.sheet else ()

    def sheet_for(self, ids: tuple[str, ...]) -> SampleSheet:
        if self.sheet is None:
            raise InputError("this command needs a sample sheet.", hint="give one with --samples.")
        return self.sheet if ids == self.sheet.ids else self.sheet.joined_to(ids, "the map")

    def groups(self, ids: tuple[str, ...]) -> tuple[str, ...] | None:
        """The groups that --group-by names."""
        return self.sheet_for(ids).groups(self.group_by) if self.group_by else None

    def labels(self, ids: tuple[str, ...]) -> tuple[str, ...] | None:
        """What to colour by: those groups, or else the sheet's populations."""
        column = self.group_by or (self.sheet and self.sheet.population_column)
        return self.sheet_for(ids).groups(column) if column else None


def _excluded(
    wanted: tuple[str, ...], ids: tuple[str, ...], groupings: list[tuple[str, ...]]
) -> dict[str, str]:
    known = set(ids).union(*groupings)
    names: set[str] = set()
    for entry in wanted:
        if entry in known:
            names.add(entry)
        elif os.path.isfile(entry):  # noqa: PTH113 (Path.is_file raises on some names)
            lines = [line.strip() for line in read_text(Path(entry)).split("\n") if line.strip()]
            # A list made for PLINK has the family before each ID.
            names.update(
                line if line in known or line.split()[-1] not in known else line.split()[-1] for line in lines
            )
        else:
            names.update(split_commas([entry]))
    if unknown := sorted(names - known):
        raise InputError(
            f"--exclude names {listed(map(repr, unknown))}, which is no sample, group or file.",
            hint=f"give IDs such as {listed(ids, 3)}, or groups of the --group-by or population column.",
        )
    groups = names.difference(ids)
    excluded = {name: "excluded" for name in ids if name in names}
    for grouping in groupings:
        excluded |= {
            name: f"excluded with {group}"
            for name, group in zip(ids, grouping, strict=True)
            if group in groups
        }
    return excluded


def sheet_from(options: Sheet, **keywords: Any) -> SampleSheet:
    """The sheet that `options` name, read as they say. `keywords` go to `read_sheet`."""
    from genocarta.io.sheet import read_sheet  # A command without a sheet starts sooner.

    settings = ("id_column", "lon_column", "lat_column", "planar", "worksheet")
    return read_sheet(options.samples, **{name: getattr(options, name) for name in settings}, **keywords)


def sheet_ids(options: Sheet) -> tuple[str, ...] | None:
    """The sheet's IDs in its own order, for genotypes that cannot be read without them."""
    return None if options.samples is None else sheet_from(options, need_coordinates=False).ids


def _own_sheet(ids: tuple[str, ...], families: tuple[str, ...] | None, source: str) -> SampleSheet | None:
    """The populations of a format that has them, so that they can be used with no sheet."""
    if not isinstance(families, Populations) or len(set(families) - {"", IGNORED}) < 2:
        return None
    return SampleSheet(
        ids=ids,
        coordinates=np.full((len(ids), 2), np.nan),
        columns={"population": families},
        population_column="population",
        source=source,
    )


def read_roster(
    options: Sheet,
    ids: tuple[str, ...],
    families: tuple[str, ...] | None,
    source: str,
    *,
    need_coordinates: bool,
) -> Roster:
    """Read the sheet, if there is one, and join it to `ids`, which come from `source`."""
    if options.samples is not None:
        sheet: SampleSheet | None = sheet_from(
            options,
            ids=ids,
            families=families,
            by_family=options.by_family,
            need_coordinates=need_coordinates,
        ).joined_to(ids, source)
    elif not (sheet := None if need_coordinates else _own_sheet(ids, families, source)) and (
        options.group_by or need_coordinates
    ):
        raise InputError(
            f"{'--group-by' if options.group_by else 'this command'} needs a sample sheet.",
            hint="give one with --samples.",
        )
    groupings = [families] if families else []
    if sheet:
        groupings += [
            sheet.groups(column) for column in (options.group_by, sheet.population_column) if column
        ]
        for name in set(split_commas(options.report_columns)) - {"all", "none"}:
            sheet.column(name)  # Refuses a mistyped name before the work.
    excluded = _excluded(options.exclude, ids, groupings)
    if isinstance(families, Populations):
        labelled = zip(ids, families, strict=True)
        excluded |= {name: f"labelled {IGNORED}" for name, label in labelled if label == IGNORED}
    return Roster(sheet=sheet, group_by=options.group_by, excluded=excluded)


def sheet_roster(options: Sheet) -> Roster:
    """The roster of a sheet that has no genotypes to be joined to."""
    sheet = sheet_from(options)
    return read_roster(options, sheet.ids, None, sheet.source, need_coordinates=True)
