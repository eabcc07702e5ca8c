"""Plain tables of genotypes, allele frequencies, bands or copy numbers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import get_args

import numpy as np

from genocarta.data.block import Block
from genocarta.data.genotypes import Genotypes, MarkerKind
from genocarta.data.loci import Loci, Locus
from genocarta.io.calls import (
    NO_COPY,
    UNCALLED,
    allele_blocks,
    canonical,
    dosage_blocks,
    encode,
    ordered_labels,
    zero_may_be_missing,
)
from genocarta.io.grid import TableSource, read_grid
from genocarta.io.numbers import is_missing, is_number, to_numbers, unreadable
from genocarta.io.table_layout import ALLELE_LIST, ORIENTATIONS, Layout, find_layout
from genocarta.runtime.errors import InputError

COPY_NUMBER_ALLELES = ("deletion", "normal", "duplication")
#: The two of those alleles behind 0, 1, 2, 3 and 4 or more copies, and behind no call.
COPY_NUMBER_PAIRS = np.array([[0, 0], [0, 1], [1, 1], [1, 2], [2, 2], [UNCALLED, UNCALLED]], np.int8)
MAX_PLOIDY = 100


@dataclass(frozen=True, eq=False)
class Cells:
    layout: Layout
    codes: np.ndarray  #: Shape (loci, samples): positions in `distinct`.
    distinct: list[str]  #: Empty for every way of writing a missing call.

    def refuse(self, wrong: Sequence[bool] | np.ndarray, cause: str, hint: str) -> None:
        """Stop at the first cell that is `wrong`, a mask over `distinct`. Messages show it for {}."""
        if np.any(wrong):
            locus, sample = np.unravel_index(np.asarray(wrong)[self.codes].argmax(), self.codes.shape)
            cell = self.distinct[self.codes[locus, sample]]
            self.layout.stop_at(int(locus), int(sample), cause.format(cell), hint.format(cell))


@dataclass(frozen=True, eq=False)
class Reading:
    kind: MarkerKind
    blocks: Sequence[Block]
    alleles: Sequence[tuple[str, ...]]
    description: str


def read_genotype_table(
    source: TableSource,
    *,
    kind: MarkerKind | None = None,
    ploidy: int | None = None,
    ids: Sequence[str] | None = None,
    orientation: str | None = None,
    missing_code: str | int | None = None,
) -> Genotypes:
    """Read a table with one cell per sample and locus, PLINK's .raw and .traw among them.

    Parameters
    ----------
    source : path or DataFrame
    kind : {"snp", "multiallelic", "bands", "frequencies", "copy-number"}, optional
        By default 0 and 1 alone are bands, fractions up to 1 are frequencies, and other numbers count
        an allele of a SNP.
    ploidy : int, optional
        The most copies that a count can be; 2 by default.
    ids : sequence of str, optional
        The IDs of the sample sheet. They tell which way the table runs.
    orientation : {"samples-in-rows", "loci-in-rows"}, optional
    missing_code : str or int, optional
        What stands for no call, besides a blank, NA, NaN and a dot.
    """
    for option, value, choices in (
        ("--kind", kind, get_args(MarkerKind)),
        ("--orientation", orientation, ORIENTATIONS),
    ):
        if value is not None and value not in choices:
            raise InputError(f"{option} cannot be {value!r}.", hint=f"choose one of {', '.join(choices)}.")
    if ploidy is not None and not 1 <= ploidy <= MAX_PLOIDY:
        raise InputError(f"--ploidy cannot be {ploidy}.", hint=f"give a number from 1 to {MAX_PLOIDY}.")

    layout = find_layout(read_grid(source, "the genotypes"), ids, orientation)
    table = layout.table
    codes, distinct = encode([table.columns[at] for at in layout.calls])
    declared = None if missing_code is None else canonical(str(missing_code))
    distinct = ["" if _is_absent(cell, declared) else cell for cell in distinct]
    cells = Cells(layout, np.ascontiguousarray(codes.T) if layout.loci_in_rows else codes, distinct)
    if not any(distinct):
        raise table.error(
            "has no calls: every cell is missing.", hint="check that this is the file you meant."
        )

    listing = np.array([bool(ALLELE_LIST.fullmatch(cell)) and not is_number(cell) for cell in distinct])
    mostly_lists = listing.any() and 2 * listing[codes].sum() > np.array(distinct, bool)[codes].sum()
    if mostly_lists or kind == "multiallelic":
        reading = _read_alleles(cells, kind, ploidy, declared)
    else:
        reading = _read_numbers(cells, kind or ("snp" if layout.alleles else None), ploidy, declared)

    runs = [
        (name, len(list(run))) for name, run in groupby(layout.chromosomes or ["0"] * len(layout.locus_names))
    ]
    details = partial(_details, layout.locus_names, layout.positions, layout.alleles or reading.alleles)
    rows = "locus" if layout.loci_in_rows else "sample"
    return Genotypes(
        ids=tuple(layout.ids),
        kind=reading.kind,
        loci=Loci.from_runs([name for name, _ in runs], [length for _, length in runs], details),
        blocks=tuple(reading.blocks),
        families=layout.families,
        source=table.body.source,
        notes=(
            *table.notes,
            *layout.notes,
            f"Read {table.body.source}, one row per {rows}, as {reading.description}.",
        ),
    )


def _details(
    names: Sequence[str], positions: Sequence[str] | None, alleles: Sequence[tuple[str, ...]]
) -> list[Locus]:
    places = np.nan_to_num(to_numbers(positions)).astype(int).tolist() if positions else [0] * len(names)
    return list(map(Locus, names, places, alleles))


def _is_absent(cell: str, declared: str | None) -> bool:
    return (
        is_missing(cell)
        or cell in ("./.", ".|.", "--")
        or (declared is not None and canonical(cell) == declared)
    )


def _read_numbers(cells: Cells, kind: MarkerKind | None, ploidy: int | None, declared: str | None) -> Reading:
    values = to_numbers(cells.distinct)
    cells.refuse(
        np.isin(np.arange(len(values)), unreadable(cells.distinct, values)),
        "{!r} is not a number, as the other calls are.",
        "correct it; if it marks a missing call, pass --missing-code {}.",
    )
    if_missing = "if it marks a missing call, pass --missing-code {}"
    cells.refuse(values < 0, "{} is below zero.", f"{if_missing}. A count of alleles starts at 0.")
    largest, fractional = np.nanmax(values), values % 1 > 0
    n_loci, assumed = len(cells.codes), kind is None and ploidy is None

    if kind == "copy-number":
        cells.refuse(fractional, "{} is not a whole number of copies.", "round the copy numbers to calls.")
        if declared is None and 8 not in values:
            cells.refuse(
                values == 9, "9 may be nine copies or no call.", f"{if_missing}; if not, --missing-code NA."
            )
        pairs = COPY_NUMBER_PAIRS[np.where(np.isnan(values), -1, np.minimum(values, 4)).astype(int)]
        return Reading(kind, *allele_blocks(pairs[cells.codes], COPY_NUMBER_ALLELES), "copy numbers")
    if assumed and largest <= 1:
        kind = "frequencies" if fractional.any() else "bands"
    limit = 1 if kind in ("bands", "frequencies") else ploidy or 2
    if (
        kind != "bands"
        and ploidy is None
        and 10 < largest <= 100
        and (kind == "frequencies" or np.sum(values > 10) > 2)
    ):
        cells.refuse(
            values == largest,
            "{} is neither a count of alleles nor a frequency, and may be a percentage.",
            "divide percentages by 100. Write allele sizes in pairs, as in 120/124.",
        )
    what = "a count of alleles" if kind in (None, "snp") else kind
    cells.refuse(
        values > limit,
        f"{{}} is more than {limit}, the most that {what} can be.",
        f"{if_missing}. Otherwise give --ploidy or --kind copy-number, or write alleles in pairs, as in 120/124.",
    )
    if kind == "bands":
        cells.refuse(fractional, "{} is neither 0 nor 1.", "for frequencies, pass --kind frequencies.")
        description = "bands, present (1) or absent (0)"
    elif kind == "frequencies":
        description = "allele frequencies"
    else:
        description = f"{'dosages' if fractional.any() else 'counts'} of one allele at ploidy {limit}"
    if assumed:
        description += "; --kind and --ploidy say otherwise"
    blocks = dosage_blocks(values.astype(np.float32)[cells.codes], limit)
    return Reading(
        kind or "snp",
        blocks,
        [("present", "absent") if kind == "bands" else ("1", "0")] * n_loci,
        description,
    )


def _alleles_of(cell: str, declared: str | None) -> list[str]:
    """The alleles of one call, with an empty one for each that is missing."""
    parts = list(cell) if re.fullmatch("[ACGTN]{2}", cell) else re.split(r"\s*[/|]\s*", cell)
    return ["" if part == "N" or _is_absent(part, declared) else canonical(part) for part in parts]


def _read_alleles(cells: Cells, kind: MarkerKind | None, ploidy: int | None, declared: str | None) -> Reading:
    if kind not in (None, "snp", "multiallelic"):
        raise cells.layout.table.error(f"holds alleles, not {kind}.", hint="leave out --kind.")
    calls = [_alleles_of(cell, declared) for cell in cells.distinct]
    if ploidy != 1:
        cells.refuse(
            [len(call) == 1 and call[0] not in ("", *"ACGT") for call in calls],
            "{!r} is not a pair of alleles.",
            "write it like A/G or 120/124. For haploid calls pass --ploidy 1; for no call, --missing-code {}.",
        )
    cells.refuse(
        [any(allele.startswith("-") for allele in call) for call in calls],
        "{} has an allele below zero.",
        "if that marks a missing call, name it with --missing-code.",
    )
    labels = ordered_labels(allele for call in calls for allele in call if allele)
    code_of = {label: code for code, label in enumerate(labels)} | {"": UNCALLED}
    coded = np.full((len(calls), max(map(len, calls))), NO_COPY, np.int32)
    for row, call in zip(coded, calls, strict=True):
        row[: len(call)] = [code_of[allele] for allele in call]
    alleles = coded[cells.codes]
    if declared is None and zero_may_be_missing(alleles, labels):
        cells.refuse(
            ["0" in call for call in calls],
            "the 0 in {} may be an allele or no call.",
            "pass --missing-code 0 if it marks a missing call, or --missing-code NA if it is an allele.",
        )
    blocks, seen = allele_blocks(alleles, labels)
    return Reading(
        kind or ("snp" if max(map(len, seen)) <= 2 else "multiallelic"), blocks, seen, "lists of alleles"
    )
