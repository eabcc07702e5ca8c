"""Plain tables of genotypes, allele frequencies, bands or copy numbers."""

import re
from collections.abc import Sequence

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci
from genocarta.io.calls.alleles import labelled_calls, refuse_doubtful_zero
from genocarta.io.calls.amounts import read_amounts
from genocarta.io.calls.call_cells import CallCells, canonical, is_absent
from genocarta.io.calls.gathering import Calls
from genocarta.io.columns.table_columns import ALLELE_LIST, TRUTH_VALUES
from genocarta.io.formats.table_layout import Layout, find_layout
from genocarta.io.tables.numbers import to_number, to_numbers
from genocarta.io.tables.table import Table
from genocarta.runtime.options.reading import Reading
from genocarta.runtime.phrases import listed

#: Cells of a column, or of the table, that show what it holds.
_SAMPLED = 30


def _refuse_text_columns(
    layout: Layout, codes: np.ndarray, is_text: np.ndarray, is_filled: np.ndarray
) -> None:
    if not is_text.any():
        return
    table = layout.table
    top = codes[:_SAMPLED]
    for at in np.array(layout.calls)[2 * is_text[top].sum(axis=0) > is_filled[top].sum(axis=0)][:1]:
        raise table.error(
            f"column {table.title(at)} holds text ({listed(dict.fromkeys(table.columns[at]), 3)}), "
            "not calls.",
            hint="move it to the sample sheet. Calls are numbers, or pairs such as A/G.",
        )


def _alleles_of(cell: str, missing_code: str | None) -> list[str]:
    parts = list(cell) if re.fullmatch("[ACGTN]{2}|[AB]{2}", cell) else re.split(r"\s*[/|]\s*", cell)
    return ["" if part == "N" or is_absent(part, missing_code) else canonical(part) for part in parts]


def _read_alleles(
    cells: CallCells, table: Table, options: Reading
) -> tuple[Calls, Sequence[tuple[str, ...]]]:
    if options.kind not in (None, "snp", "multiallelic"):
        raise table.error(f"holds alleles, not {options.kind}.", hint="leave out --kind.")
    meanings = [_alleles_of(cell, options.missing_code) for cell in cells.distinct]
    if options.ploidy != 1:
        cells.refuse(
            [len(call) == 1 and call[0] not in ("", *"ACGT") for call in meanings],
            "{!r} is not a pair of alleles.",
            "write it like A/G or 120/124. For haploid calls pass --ploidy 1; for no call, "
            "--missing-code {}.",
        )
    cells.refuse(
        [any(allele.startswith("-") for allele in call) for call in meanings],
        "{} has an allele below zero.",
        "if that marks a missing call, name it with --missing-code.",
    )
    if options.missing_code is None:
        refuse_doubtful_zero(cells, meanings, "NA")
    return labelled_calls(cells, meanings)


def read_genotype_table(table: Table, options: Reading, ids: Sequence[str] | None) -> Genotypes:
    """Read one cell per sample and locus. `ids`, those of the sample sheet, tell which way the table runs."""
    layout = find_layout(table, ids, options.orientation)
    chosen = table.columns.calls(layout.calls)
    codes = chosen.codes if layout.loci_in_rows else chosen.codes.T
    cells = CallCells(codes[:, :, None], chosen.distinct, layout.error_at, table.body.source)
    values = to_numbers(cells.distinct)
    is_list, is_text = np.zeros((2, len(values)), bool)
    for at in np.flatnonzero(np.isnan(values)).tolist():
        if not is_absent(cell := cells.distinct[at], options.missing_code):
            values[at] = TRUTH_VALUES.get(cell, np.nan)
            is_list[at] = bool(ALLELE_LIST.fullmatch(cell))
            is_text[at] = not is_list[at] and cell not in TRUTH_VALUES
    values[values == to_number(options.missing_code or "")] = np.nan
    is_filled = is_list | is_text | ~np.isnan(values)
    if options.kind != "multiallelic":
        _refuse_text_columns(layout, chosen.codes, is_text, is_filled)

    if options.kind == "multiallelic" or (
        is_list.any() and 2 * cells.count(is_list) > cells.count(is_filled)
    ):
        calls, alleles = _read_alleles(cells, table, options)
        description = "lists of alleles"
    else:
        cells.refuse(
            is_list | is_text,
            "{!r} is not a number, as the other calls are.",
            "correct it; if it marks a missing call, pass --missing-code {}.",
        )
        amounts = read_amounts(cells, values, options.kind or ("snp" if layout.alleles else None), options)
        calls, description = amounts.calls, amounts.description
        alleles = layout.alleles or [amounts.alleles] * len(cells.codes)

    positions = None
    if layout.positions:
        positions = np.nan_to_num(to_numbers(layout.positions)).clip(0, 2**53).astype(int)
    return calls.genotypes(
        layout.ids,
        Loci.named(layout.locus_names, alleles, layout.chromosomes, positions),
        *table.notes,
        *layout.notes,
        f"Read {table.body.source}, one row per {'locus' if layout.loci_in_rows else 'sample'}, as "
        f"{description}.",
        families=layout.families,
        joined_ids=layout.joined_ids,
        source=table.body.source,
    )
