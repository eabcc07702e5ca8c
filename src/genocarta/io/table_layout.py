"""Which way a table of genotypes runs, and which of its columns are not calls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from genocarta.io.coordinates import names_coordinate
from genocarta.io.grid import Grid
from genocarta.io.id_column import (
    choose_ids,
    count_matches,
    group_column,
    is_unique,
    names_groups,
    names_ids,
    plain_name,
    require_filled,
)
from genocarta.io.numbers import is_fraction, is_missing, is_number, mostly_numbers
from genocarta.io.table import Table, to_table
from genocarta.runtime.phrases import listed

ORIENTATIONS = ("samples-in-rows", "loci-in-rows")
RAW_COLUMNS = ("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")
TRAW_COLUMNS = ("CHR", "SNP", "(C)M", "POS", "COUNTED", "ALT")
SHEET_NAMES = frozenset(
    {
        "pat",
        "mat",
        "sex",
        "phenotype",
        "region",
        "country",
        "species",
        "group",
        "ecotype",
        "elevation",
        "year",
    }
)
LOCUS_NAMES = frozenset({"snp", "snpid", "rsid", "rs", "locus", "loci", "marker", "variant", "band"})
CHROMOSOME_NAMES = frozenset({"chr", "chrom", "chromosome", "scaffold", "contig"})
POSITION_NAMES = frozenset({"pos", "position", "bp"})
ANNOTATIONS = (
    LOCUS_NAMES | CHROMOSOME_NAMES | POSITION_NAMES | {"id", "cm", "counted", "ref", "alt", "alleles"}
)
ALLELE_LIST = re.compile(r"[\w.*?-]+(?:\s*[/|]\s*[\w.*?-]+)+|[ACGTN]{1,2}")


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout:
    table: Table
    calls: Sequence[int]  #: The columns that hold them.
    loci_in_rows: bool
    ids: Sequence[str]
    families: tuple[str, ...] | None
    locus_names: Sequence[str]
    chromosomes: Sequence[str] | None = None
    positions: Sequence[str] | None = None
    alleles: Sequence[tuple[str, ...]] | None = None  #: The counted one first. Only PLINK says.
    notes: tuple[str, ...] = ()

    def stop_at(self, locus: int, sample: int, cause: str, hint: str) -> NoReturn:
        raise self.table.body.error(
            f"at locus {self.locus_names[locus]}, {cause}",
            hint=hint,
            row=locus if self.loci_in_rows else sample,
            sample=self.ids[sample],
        )


def _is_call(cell: str) -> bool:
    return is_number(cell) or bool(ALLELE_LIST.fullmatch(cell))


def _holds_calls(cells: Sequence[str]) -> bool:
    filled = [cell for cell in set(cells[:30]) if not is_missing(cell)]
    return 2 * sum(map(_is_call, filled)) >= len(filled)


def _describes_samples(name: str) -> bool:
    return names_ids(name) or names_groups(name) or names_coordinate(name) or plain_name(name) in SHEET_NAMES


def _refuse_other_formats(grid: Grid) -> None:
    head = [[cell.lower() for cell in grid.cells(row)[:40]] for row in range(min(len(grid), 8))]
    found = None
    if any({"alleleid", "cloneid"} & set(cells) for cells in head):
        found = "a DArT report", "export the genotypes as VCF or PLINK, for example with dartR."
    elif head[0][:3] == ["marker", "allele1", "allele2"]:
        found = "a Beagle file of genotype likelihoods", "call genotypes first, or give expected dosages."
    elif all(map(str.isdecimal, head[0][:3])) and any(
        cells[1:2] in (["pop"], ["site"]) for cells in head[1:3]
    ):
        found = "a GenAlEx sheet", "export it from GenAlEx in STRUCTURE format."
    if found:
        raise grid.error(f"is {found[0]}, which is not read.", hint=found[1])


def _labels_first(table: Table) -> bool:
    cells, name = table.columns[0], table.names[0]
    if not _holds_calls(cells) or (not name and any(table.names)) or _describes_samples(name):
        return True
    if plain_name(name) in ANNOTATIONS:
        return True
    distinct = is_unique(cells) and len(cells) > 3 and not any(map(is_fraction, cells))
    return distinct and (mostly_numbers(cells) or not any("/" in cell or "|" in cell for cell in cells))


def _loci_in_rows(table: Table, ids: Sequence[str] | None) -> bool:
    leading = [plain_name(name) for name in table.names[:6]]
    if not any(table.names) or table.names[:6] == RAW_COLUMNS:
        return False
    if table.names[:6] == TRAW_COLUMNS:
        return True
    labels = [at for at in table.positions[:6] if names_ids(table.names[at]) or names_groups(table.names[at])]
    down = max(
        (count_matches(table.columns[at], ids) for at in labels + [0] * _labels_first(table)), default=0
    )
    across = count_matches(table.names, ids)
    # Numbered loci match numbered samples, so one side must clearly win.
    if max(down, across) > 2 * min(down, across):
        return across > down
    if any(name in ANNOTATIONS - {"id"} for name in leading[:2]):
        return True
    if labels or (table.body.unit == "row" and not across):
        return False
    raise table.error(
        f"either its rows ({listed(table.columns[0], 3)}) or its columns ({listed(table.names[1:], 3)}) "
        "could be the samples.",
        hint="pass --orientation samples-in-rows or --orientation loci-in-rows.",
    )


def _require_calls(table: Table, calls: Sequence[int]) -> None:
    if not calls:
        raise table.error("has no columns of genotypes.", hint="check that this is the file you meant.")
    names = [table.names[at] for at in calls]
    first, second = names[::2], names[1::2]
    halves = all(
        a[-1:] + b[-1:] in ("12", "ab", "AB") and a[:-1] == b[:-1] and a[-2:-1] in "._-"
        for a, b in zip(first, second, strict=False)
    )
    if (
        len(names) > 3
        and all(first)
        and (first == second or not any(second) or (halves and len(first) == len(second)))
    ):
        raise table.error(
            f"has two columns for each locus ({first[0]}, {second[0] or 'blank'}).",
            hint="join each pair into one cell, as in 120/124, or save the table in STRUCTURE format.",
        )
    for at in calls:
        if not _holds_calls(table.columns[at]):
            raise table.error(
                f"column {table.title(at)} holds text ({listed(dict.fromkeys(table.columns[at]), 3)}), not calls.",
                hint="move it to the sample sheet. Calls are numbers, or pairs such as A/G.",
            )


def _set_aside(table: Table, columns: Sequence[int]) -> tuple[str, ...]:
    note = f"Did not read these columns of {table.body.source} as calls: {table.titles(columns)}."
    return (note,) if columns else ()


def _by_samples(table: Table, ids: Sequence[str] | None) -> Layout:
    raw = table.names[:6] == RAW_COLUMNS
    labels = list(range(6)) if raw else [at for at in table.positions if _describes_samples(table.names[at])]
    if 0 not in labels and _labels_first(table):
        labels.insert(0, 0)
    if not any(table.names) and len(table.names) > 2 and not _holds_calls(table.columns[1]):
        labels.append(1)
    key = choose_ids(
        table, [at for at in labels if not names_coordinate(table.names[at]) or not at], ids, "remove one."
    )
    if key is None and table.body.unit != "row":
        raise table.error(
            "has no column of IDs.", hint="put each sample's ID in a first column called sample."
        )
    if key:
        require_filled(table, key)
    # PLINK's --recode AD adds a column that marks heterozygotes.
    skipped = set(labels) | {at for at in table.positions if raw and table.names[at].endswith("_HET")}
    calls = [at for at in table.positions if at not in skipped]
    _require_calls(table, calls)

    names, alleles = [table.names[at] or f"locus{locus + 1}" for locus, at in enumerate(calls)], None
    if raw:
        parts = [name.rpartition("_") for name in names]
        names = [stem or end for stem, _, end in parts]
        alleles = [(*end.removesuffix(")").split("(/"), ".")[:2] for _, _, end in parts]
    group = group_column([name if at in labels else "" for at, name in enumerate(table.names)])
    unused = [
        at for at in sorted(skipped) if at not in (key and key.position, group) and not (raw and at < 6)
    ]
    doubled = (
        (f"IIDs repeat in {table.body.source}, so IDs are FID_IID.",)
        if key and key.title == "FID_IID"
        else ()
    )
    return Layout(
        table=table,
        calls=calls,
        loci_in_rows=False,
        ids=key.cells if key else [str(row) for row in range(len(table))],
        families=None if group is None else table.columns[group],
        locus_names=names,
        alleles=alleles,
        notes=_set_aside(table, unused) + doubled,
    )


def _split_plink_names(
    names: Sequence[str], ids: Sequence[str] | None
) -> tuple[Sequence[str], tuple[str, ...] | None]:
    """IIDs and FIDs from FID_IID, if it is clear where each name divides and no IID repeats."""
    known, pairs = set(ids or ()), []
    if known.intersection(names):
        return names, None
    for name in names:
        cuts = [(name[:at], name[at + 1 :]) for at, letter in enumerate(name) if letter == "_"]
        likely = [(fid, iid) for fid, iid in cuts if iid in known or fid in (iid, "0")] or cuts
        if len(likely) != 1 and not (likely and likely[0][1] in known):
            return names, None
        pairs.append(likely[0])
    families, iids = zip(*pairs, strict=True)
    return (iids, families) if is_unique(iids) else (names, families)


def _by_loci(table: Table, ids: Sequence[str] | None) -> Layout:
    traw = table.names[:6] == TRAW_COLUMNS
    plain = [plain_name(name) for name in table.names]
    labels = list(range(6)) if traw else [at for at in table.positions if plain[at] in ANNOTATIONS]
    if 0 not in labels and _labels_first(table):
        labels.insert(0, 0)
    calls = [at for at in table.positions if at not in labels]
    names: Sequence[str] = [table.names[at] for at in calls]
    if not all(names):
        raise table.error("a column has no sample ID above it.", hint="name every sample in the first line.")
    _require_calls(table, calls)

    def column(known: frozenset[str]) -> tuple[str, ...] | None:
        return next((table.columns[at] for at in labels if plain[at] in known), None)

    families = None
    if traw:
        names, families = _split_plink_names(names, ids)
    first = table.columns[0] if 0 in labels and plain[0] not in ANNOTATIONS else None
    return Layout(
        table=table,
        calls=calls,
        loci_in_rows=True,
        ids=names,
        families=families,
        locus_names=column(LOCUS_NAMES | {"id"}) or first or [f"locus{row + 1}" for row in range(len(table))],
        chromosomes=column(CHROMOSOME_NAMES),
        positions=column(POSITION_NAMES),
        alleles=list(zip(*table.columns[4:6], strict=True)) if traw else None,
    )


def find_layout(grid: Grid, ids: Sequence[str] | None, orientation: str | None) -> Layout:
    _refuse_other_formats(grid)
    table = to_table(grid, lambda name: _describes_samples(name) or plain_name(name) in ANNOTATIONS, _is_call)
    by_loci = _loci_in_rows(table, ids) if orientation is None else orientation == "loci-in-rows"
    return _by_loci(table, ids) if by_loci else _by_samples(table, ids)
