"""The layout of a STRUCTURE file, which has to be worked out from its shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, takewhile

import numpy as np

from genocarta.io.columns.id_column import names_groups, names_ids, plain_name
from genocarta.io.tables.cells import BLANK, Cells, respooled, row_pieces
from genocarta.io.tables.grid import SAMPLED_LINES, Grid, commonest
from genocarta.io.tables.numbers import is_missing, is_number, mostly_numbers
from genocarta.io.tables.splitting import split_cells, wrong_width
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, loci

LABEL_NAMES = frozenset({"label", "popdata", "popflag", "locdata", "phenotype"})
MAX_PLOIDY = 12
#: Each setting of --layout, and the least that it can be.
SETTINGS = {"ploidy": 1, "rows": 1, "labels": 0, "header": 0, "phase": 0}


@dataclass(frozen=True, kw_only=True)
class Layout:
    ploidy: int
    rows: int  #: Rows of alleles per individual: 1, or the ploidy.
    labels: int  #: Columns before the first allele, the ID among them.
    header: int  #: Lines above the first individual.
    phase: int  #: Lines to skip after each individual.

    def __str__(self) -> str:
        shown = f"ploidy={self.ploidy},rows={self.rows},labels={self.labels},header={self.header}"
        return shown + (f",phase={self.phase}" if self.phase else "")

    @property
    def across(self) -> int:
        """Columns per locus."""
        return self.ploidy // self.rows


def _parse_layout(text: str) -> dict[str, int]:
    given = {}
    for setting in filter(None, text.replace(" ", "").split(",")):
        match = re.fullmatch(r"(\w+)=([0-9]{1,9})", setting)
        if not match or match[1] not in SETTINGS or int(match[2]) < SETTINGS[match[1]]:
            raise InputError(
                f"--layout cannot hold {setting!r}.",
                hint="give any of ploidy=2,rows=2,labels=2,header=1,phase=0: alleles per genotype, rows per "
                "individual, columns before the first allele, lines above the data and after each "
                "individual.",
            )
        given[match[1]] = int(match[2])
    return given


def run_lengths(cells: Sequence[str]) -> list[int]:
    return [len(list(run)) for _, run in groupby(cells)]


def _names_label(name: str) -> bool:
    return names_ids(name) or names_groups(name) or plain_name(name) in LABEL_NAMES


def _count_header(grid: Grid) -> int:
    rows = [list(filter(None, cells)) for cells in grid.sampled(SAMPLED_LINES // 2)]
    width = commonest([len(cells) for cells in rows])

    def is_header(cells: list[str]) -> bool:
        return len(cells) != width or not (
            mostly_numbers(cells[::-1]) or is_number(cells[-1]) or is_missing(cells[-1])
        )

    above = list(takewhile(is_header, rows))
    if len(above) == len(rows):
        raise grid.error(
            "has no rows of numbered alleles.", hint="in STRUCTURE format every allele is a whole number."
        )
    if len(above) > 1:
        raise grid.error(
            f"{len(above)} lines come before the first individual, where only marker names are expected.",
            hint=f"if the others hold recessive alleles or map distances, pass --layout header={len(above)}.",
            row=1,
        )
    return len(above)


def _even_cells(body: Grid) -> Cells:
    """The cells that are filled, as many in every row."""
    cells, _ = split_cells(body)
    widths, is_filled = np.full(len(body), len(cells)), np.zeros(len(cells), bool)
    for span, codes in row_pieces(cells.codes):
        if codes.min() == BLANK:
            widths[span] = np.count_nonzero(codes, axis=1)
        is_filled |= codes.max(axis=0) != BLANK
    width = commonest(widths.tolist())
    odd = np.flatnonzero(widths != width).tolist()
    if len(odd) > 1 and odd == list(range(odd[0], len(body), odd[0] + 1)):
        raise body.error(
            "a row of another length follows each individual.",
            hint=f"if these rows hold phase information, pass --layout rows={odd[0]},phase=1.",
            row=odd[0],
        )
    if odd:
        raise wrong_width(body, odd[0], widths[odd[0]], width, cells[0][odd[0]])
    if np.count_nonzero(is_filled) == width:
        return cells.with_columns(np.flatnonzero(is_filled))
    cells = cells.numbered()
    return Cells(
        respooled(cells.codes, lambda codes: codes[codes != BLANK].reshape(-1, width)), cells.distinct
    )


def _rows_per_individual(body: Grid, ids: Sequence[str], given: dict[str, int]) -> int:
    runs = run_lengths(ids)
    if given.get("labels") == 0 or ("rows" in given and max(runs) == 1):  # No IDs, or one for every copy.
        usual = given.get("rows", given.get("ploidy", 2))
        runs = [usual] * (len(ids) // usual) + [len(ids) % usual] * (len(ids) % usual > 0)
    else:
        usual = given.get("rows", commonest(runs))
    start = 0
    for run in runs:
        if run != usual or run > MAX_PLOIDY:
            raise body.error(
                f"this ID has {counted(run, 'row')}"
                + (f" where others have {usual}." if run != usual else "."),
                hint="give every individual its own ID and the same number of rows. For a file without IDs, "
                "pass --layout labels=0.",
                row=start,
                sample=ids[start],
            )
        start += run
    return usual


def _labels_from_names(body: Grid, names: list[str], width: int, shape: Layout) -> int:
    named_labels = len(list(takewhile(_names_label, names)))
    if len(names) == width and named_labels:
        return named_labels
    markers = names[named_labels:]
    if shape.across == 2 and markers[::2] == markers[1::2]:
        markers = markers[::2]
    labels = width - shape.across * len(markers)
    if labels < 1:
        readings = f"labels=N, N counting the columns before the first allele (now {max(labels, 0)})"
        if shape.across > 1 and (spare := width - len(markers)) > 0:
            readings = f"ploidy=1 if it is haploid, or labels={spare} if each allele's column is named"
        raise body.error(
            f"its {counted(len(markers), 'marker name')} do not fit {counted(width, 'column')} with "
            f"an ID and {counted(shape.across, 'column')} for each locus.",
            hint=f"pass --layout {readings}.",
        )
    return labels


def _labels_from_content(body: Grid, cells: Cells, shape: Layout) -> int:
    """Past the columns of text, a label is a number that is the same throughout a run of individuals."""
    width = len(cells)
    columns = cells[: min(width - 1, 12)]
    least = 1 + max(
        (at for at, column in enumerate(columns) if not mostly_numbers(column) and "NA" not in column),
        default=0,
    )

    def never_heterozygous(at: int) -> bool:
        copies = np.array(cells[at], object).reshape(-1, shape.rows)
        return bool((copies == copies[:, :1]).all())

    def in_runs(at: int) -> bool:
        runs = run_lengths(columns[at])
        return never_heterozygous(at) and len(runs) == len(set(columns[at])) < len(body) // shape.rows

    labels = least + len(list(takewhile(in_runs, range(least, len(columns)))))
    if labels - (width - labels) % shape.across >= least:
        labels -= (width - labels) % shape.across
    if shape.rows > 1:
        settled = labels < width and not never_heterozygous(labels)
    else:
        first, *others = cells[labels : labels + shape.across] or [()]
        shares_alleles = shape.across == 1 or not set(first).isdisjoint(chain(*others))
        settled = shape.across > 1 and (width - labels) % shape.across == 0 and shares_alleles
    if settled:
        return labels
    options = [
        n for n in range(least, labels + shape.across + 1) if n < width and (width - n) % shape.across == 0
    ]
    readings = [f"labels={n} ({loci((width - n) // shape.across)})" for n in options]
    raise body.error(
        "without a line of marker names, it is not clear which column holds the first allele.",
        hint=f"pass --layout {' or '.join(readings) or 'labels=N'}, counting the ID as a label."
        + (" Add ploidy=1 if it is haploid." if shape.across == 2 else ""),
    )


def find_layout(grid: Grid, settings: str) -> tuple[Layout, list[str], Grid, Cells]:
    """The layout, the first line of a header, the rows of alleles, and their cells."""
    given = _parse_layout(settings)
    header, phase = given["header"] if "header" in given else _count_header(grid), given.get("phase", 0)
    body = grid.below(header)
    if not len(body):
        raise grid.error("has no individuals.", hint="check the file, and header= in --layout.")
    if phase:
        kept = given.get("rows", given.get("ploidy", 2))
        body = body.with_rows([row for row in range(len(body)) if row % (kept + phase) < kept])
    names, cells = list(filter(None, grid.cells(0))) if header else [], _even_cells(body)
    rows, width = _rows_per_individual(body, cells[0], given), len(cells)
    ploidy = given.get("ploidy", max(rows, 2))
    if rows not in (1, ploidy):
        raise body.error(
            f"has {rows} rows per individual, which does not fit a ploidy of {ploidy}.",
            hint="correct ploidy= or rows= in --layout.",
        )
    shape = Layout(ploidy=ploidy, rows=rows, labels=0, header=header, phase=phase)
    if "labels" in given:
        labels = given["labels"]
    else:
        labels = (
            _labels_from_names(body, names, width, shape)
            if names
            else _labels_from_content(body, cells, shape)
        )
    if labels >= width or (width - labels) % shape.across:
        raise body.error(
            f"its {counted(width, 'column')} are not {counted(labels, 'label')} and then "
            f"{counted(shape.across, 'column')} for each locus.",
            hint="correct labels= or ploidy= in --layout.",
        )
    return replace(shape, labels=labels), names, body, cells
