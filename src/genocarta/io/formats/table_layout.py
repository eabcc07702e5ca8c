"""Which way a table of genotypes runs, and which of its columns are not calls."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile

from genocarta.data.ids import numbered_ids
from genocarta.data.loci import UNKNOWN_ALLELE
from genocarta.io.columns import table_columns as columns
from genocarta.io.columns.coordinate_columns import names_coordinate
from genocarta.io.columns.id_column import (
    choose_ids,
    count_matches,
    families_in,
    group_column,
    is_unique,
    names_groups,
    names_ids,
    plain_name,
    require_filled,
)
from genocarta.io.tables.table import Table
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import listed

#: In a wide table, only this many columns at either end may describe the samples.
EDGE_COLUMNS = 100


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout:
    table: Table
    calls: list[int]  #: The columns that hold them.
    loci_in_rows: bool
    ids: Sequence[str]
    families: tuple[str, ...] | None
    joined_ids: bool  #: Whether the IDs are FID_IID.
    locus_names: Sequence[str]
    chromosomes: Sequence[str] | None = None
    positions: Sequence[str] | None = None
    alleles: list[tuple[str, ...]] | None = None  #: The counted one first. Only PLINK says.
    notes: tuple[str, ...] = ()

    def error_at(self, locus: int, sample: int, cause: str, hint: str) -> InputError:
        row = locus if self.loci_in_rows else sample
        cause = f"at locus {self.locus_names[locus]}, {cause}"
        return self.table.body.error(cause, hint=hint, row=row, sample=self.ids[sample])


def _loci_last(table: Table) -> bool:
    return plain_name(table.names[-1]) in columns.LOCUS_NAMES and not columns.holds_calls(table.columns[-1])


def _loci_in_rows(table: Table, ids: Sequence[str] | None) -> bool:
    if not any(table.names) or columns.starts_with(table, columns.RAW_COLUMNS):
        return False
    if columns.starts_with(table, columns.TRAW_COLUMNS):
        return True
    labels = [
        at
        for at in {*table.positions[:6], *table.positions[-6:]}
        if names_ids(table.names[at]) or names_groups(table.names[at])
    ]
    sides = labels + [0] * columns.starts_with_labels(table)
    down = max((count_matches(table.columns[at], ids) for at in sides), default=0)
    # A clear match one way spares the slow search for loose matches among the names of many loci.
    across = count_matches(table.names, ids, loosely=not down)
    if max(down, across) > 2 * min(down, across):  # Numbered loci match numbered samples.
        return across > down
    if any(plain_name(name) in columns.ANNOTATIONS - {"id"} for name in table.names[:2]) or _loci_last(table):
        return True
    if labels or (table.from_frame and not across):
        return False
    raise table.error(
        f"either its rows ({listed(table.columns[0], 3)}) or its columns ({listed(table.names[1:], 3)}) "
        "could be the samples.",
        hint="pass --orientation samples-in-rows or --orientation loci-in-rows.",
    )


def _calls_beside(table: Table, labels: set[int]) -> list[int]:
    calls = [at for at in table.positions if at not in labels]
    if not calls:
        raise table.error("has no columns of genotypes.", hint="check that this is the file you meant.")
    columns.refuse_split_loci(table, [table.names[at] for at in calls])
    return calls


def _sample_columns(table: Table) -> list[int]:
    edges = {*table.positions[:EDGE_COLUMNS], *table.positions[-EDGE_COLUMNS:]}
    labels = {at for at in edges if columns.describes_samples(table.names[at])}
    if columns.starts_with_labels(table):
        labels.add(0)
    if not any(table.names) and len(table.names) > 2 and not columns.holds_calls(table.columns[1]):
        labels.add(1)
    return sorted(labels)


@lru_cache(1024)
def _raw_alleles(ending: str) -> tuple[str, ...]:
    """From the end of a column's name in a .raw: A, or A(/G)."""
    return (*ending.removesuffix(")").split("(/"), UNKNOWN_ALLELE)[:2]


def _by_samples(table: Table, ids: Sequence[str] | None) -> Layout:
    raw = columns.starts_with(table, columns.RAW_COLUMNS)
    labels = list(range(6)) if raw else _sample_columns(table)
    candidates = [at for at in labels if not names_coordinate(table.names[at]) or not at]
    if key := choose_ids(table, candidates, ids, "remove one."):
        require_filled(table, key)
    if key and key.cells[0] == "0" and key.counts_rows() and table.is_unnamed(key.position):
        key = replace(key, cells=numbered_ids(len(table), 0))  # As vcftools and pandas number rows.
    # PLINK's --recode AD adds a column that marks heterozygotes.
    markers = [at for at in table.positions if table.names[at].endswith("_HET")] if raw else []
    calls = _calls_beside(table, {*labels, *markers})

    names = [table.names[at] or f"locus{locus + 1}" for locus, at in enumerate(calls)]
    alleles: list[tuple[str, ...]] | None = None
    if raw:
        alleles = [_raw_alleles(name.rpartition("_")[2]) for name in names]
        names = [name.rpartition("_")[0] or name.removeprefix("_") for name in names]
    group = group_column({at: table.names[at] for at in labels})
    notes = []
    if unused := markers if raw else [at for at in labels if at not in (key and key.position, group)]:
        notes.append(f"Did not read these columns of {table.body.source} as calls: {table.titles(unused)}.")
    if (joined := key is not None and key.title == "FID_IID") and key:
        notes.append(f"Samples in {table.body.source} are named FID_IID, as in {key.cells[0]}.")
    return Layout(
        table=table,
        calls=calls,
        loci_in_rows=False,
        ids=key.cells if key else numbered_ids(len(table), int(not table.from_frame)),
        families=None if group is None else families_in(table, group),
        joined_ids=joined,
        locus_names=names,
        alleles=alleles,
        notes=tuple(notes),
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
    """Only leading columns describe the loci: further along, BP or REF is a sample."""
    plain, first = (
        [plain_name(name) for name in table.names[:EDGE_COLUMNS]],
        columns.starts_with_labels(table),
    )
    traw = columns.starts_with(table, columns.TRAW_COLUMNS)
    labels = range(
        6 if traw else first + len(list(takewhile(columns.ANNOTATIONS.__contains__, plain[first:])))
    )
    last = table.positions[-1:] if _loci_last(table) else ()
    calls = _calls_beside(table, {*labels, *last})
    names: Sequence[str] = [table.names[at] for at in calls]
    if not all(names):
        raise table.error("a column has no sample ID above it.", hint="name every sample in the first line.")

    def column(known: frozenset[str]) -> tuple[str, ...] | None:
        return next((table.columns[at] for at in labels if plain[at] in known), None)

    names, families = _split_plink_names(names, ids) if traw else (names, None)
    row_names = (
        table.columns[0] if first and plain[0] not in columns.ANNOTATIONS else last and table.columns[-1]
    )
    numbered = (f"locus{row + 1}" for row in range(len(table)))
    return Layout(
        table=table,
        calls=calls,
        loci_in_rows=True,
        ids=names,
        families=families,
        joined_ids=families is not None and names[0] == table.names[calls[0]],
        locus_names=column(columns.LOCUS_NAMES | {"id"}) or row_names or list(numbered),
        chromosomes=column(columns.CHROMOSOME_NAMES),
        positions=column(columns.POSITION_NAMES),
        alleles=list(zip(*table.columns[4:6], strict=True)) if traw else None,
    )


def find_layout(table: Table, ids: Sequence[str] | None, orientation: str | None) -> Layout:
    by_loci = _loci_in_rows(table, ids) if orientation is None else orientation == "loci-in-rows"
    return _by_loci(table, ids) if by_loci else _by_samples(table, ids)
