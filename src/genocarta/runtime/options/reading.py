"""Options that say how to read genotypes and a sample sheet."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genocarta.runtime.options.base import Options, argument, option


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet(Options):
    samples: Any = option(
        None, "Sample sheet: IDs, coordinates and any other columns.", kind=Path, metavar="SHEET"
    )
    group_by: str | None = option(None, "Sheet column that names the groups.", metavar="COLUMN")
    exclude: tuple[str, ...] = option(
        (), "Samples or groups to leave out: names with commas between, or a file of them.", metavar="NAMES"
    )
    id_column: str | None = option(None, "The sheet's ID column, by name or number.", metavar="COLUMN")
    lon_column: str | None = option(None, "The sheet's longitude column.", metavar="COLUMN")
    lat_column: str | None = option(None, "The sheet's latitude column.", metavar="COLUMN")
    worksheet: str | None = option(None, "Which worksheet of a workbook is the sample sheet.", metavar="NAME")
    planar: bool = option(False, "The coordinates are x and y on a plane, not degrees.")
    by_family: bool = option(False, "The sheet has a row per population, named as the file's family IDs are.")
    report_columns: tuple[str, ...] = option(
        (),
        "Sheet columns to embed in the report, or all, or none; by default those with numbers or "
        "repeated values.",
        metavar="COLUMNS",
    )


@dataclass(frozen=True, kw_only=True, eq=False)
class Reading(Options):
    genotypes: Any = argument(
        "A genotype file in any supported format, or one for each chromosome.", many=True
    )
    kind: str | None = option(
        None,
        "What a table's cells hold; by default, judged from their values.",
        choices=("snp", "multiallelic", "bands", "frequencies", "copy-number"),
    )
    ploidy: int | None = option(
        None, "The most copies that a table's count can be.", kind=int, minimum=1, maximum=100
    )
    orientation: str | None = option(
        None, "Which way a table runs.", choices=("samples-in-rows", "loci-in-rows")
    )
    missing_code: str | None = option(None, "What stands for no call in a text file.", metavar="TEXT")
    layout: str | None = option(
        None,
        "The layout of a STRUCTURE file: any of ploidy=2,rows=2,labels=2,header=1,phase=0.",
        metavar="LAYOUT",
    )
    sheet_order: bool = option(
        False, "The genotypes have no IDs, and the sheet lists their samples in order."
    )
