"""STRUCTURE files, whose layout has to be worked out from their shape."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby, takewhile
from pathlib import Path

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.loci import Loci, Locus
from genocarta.io.calls import UNCALLED, allele_blocks, canonical, encode, ordered_labels, zero_may_be_missing
from genocarta.io.grid import SAMPLED_LINES, Grid, commonest, peek_grid, read_grid, uncompressed_name
from genocarta.io.id_column import is_unique, names_groups, names_ids, plain_name
from genocarta.io.numbers import WHOLE_NUMBER, is_fraction, is_missing, is_number, mostly_numbers
from genocarta.io.table import wrong_width
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted, loci

SUFFIXES = (".str", ".stru", ".struct", ".structure")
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


def _from_stacks(grid: Grid) -> bool:
    return any("stacks" in comment.lower() for comment in grid.comments)


def _split(grid: Grid) -> list[list[str]]:
    """Any white space divides cells, unless tabs alone do so evenly: then an ID may hold spaces."""
    sampled = [[cell for cell in cells if cell] for cells in grid.head()[-SAMPLED_LINES // 2 :]][-2:]
    tabs_suffice = len(set(map(len, sampled))) == 1 and not any(" " in cells[-1] for cells in sampled)
    if grid.delimiter is None or (grid.delimiter == "\t" and not tabs_suffice):
        return [record.split() for record in grid.records]
    return [list(filter(None, cells)) for cells in grid.rows()]


def looks_like_structure(path: str | Path) -> bool:
    """Whether a file is in STRUCTURE format rather than a plain table, judged from its first lines."""
    grid = peek_grid(Path(path))
    by_suffix = uncompressed_name(path).suffix.lower() in SUFFIXES
    if grid is None or len(grid) < 3:
        return by_suffix
    first, *rows = _split(replace(grid, records=grid.records[:SAMPLED_LINES]))
    width = commonest([len(cells) for cells in rows])
    rows = [cells for cells in rows if len(cells) == width]
    values = {cell for cells in rows for cell in cells[min(6, max(width // 2, 1)) :]}
    if not values or not all(WHOLE_NUMBER.fullmatch(cell) or cell == "NA" for cell in values):
        return by_suffix and not any("/" in cell or is_fraction(cell) for cell in values)
    names = [cells[0] for cells in rows]
    in_pairs = commonest(_run_lengths(names)[1:-1] or _run_lengths(names)) > 1
    if by_suffix or _from_stacks(grid):
        return True
    if len(first) == width and not is_number(first[-1]):  # A name above every column.
        return (
            in_pairs
            and is_unique([name for name, _ in groupby(names)])
            and (names_ids(first[0]) or plain_name(first[0]) == "label")
        )
    counts = values <= {"0", "1", "2", "9", "-9", "-1", "NA"} and "0" in {*values, *first}
    titled = any(len(cells) == width and not is_number(cells[-1]) for cells in rows)
    return not titled and (in_pairs or 1 < len(first) < width - 1 or (len(first) == width and not counts))


def read_structure(
    path: str | Path,
    *,
    layout: str | None = None,
    missing_code: str | int | None = None,
    ids: Sequence[str] | None = None,
) -> Genotypes:
    """Read a STRUCTURE file. Alleles are labels, never amounts.

    Parameters
    ----------
    path : path
    layout : str, optional
        Any of the settings in ``ploidy=2,rows=2,labels=2,header=1,phase=0``; the rest are worked out.
        They count alleles per genotype, rows per individual, columns before the first allele, lines
        above the first individual, and lines to skip after each.
    missing_code : str or int, optional
        By default -9, or 0 in a file from Stacks.
    ids : sequence of str, optional
        The samples, in order, of a file without IDs (``labels=0``).
    """
    given = _parse_layout(layout or "")
    grid = read_grid(path, "the genotypes")
    rows = _split(grid)
    header = given["header"] if "header" in given else _count_header(grid, rows)
    names, rows, body = rows[0] if header else [], rows[header:], grid.below(header)
    if not rows:
        raise grid.error("has no individuals.", hint="check the file, and header= in --layout.")
    if phase := given.get("phase", 0):
        per_individual = given.get("rows", given.get("ploidy", 2))
        kept = [row for row in range(len(rows)) if row % (per_individual + phase) < per_individual]
        rows, body = [rows[row] for row in kept], body.with_rows(kept)
    _require_even_width(body, rows)

    codes, cells = encode(rows)
    shape = _infer_layout(body, rows, codes, names, given | {"header": header, "phase": phase})
    missing = (
        canonical(str(missing_code)) if missing_code is not None else "0" if _from_stacks(grid) else "-9"
    )
    alleles, labels = _alleles(body, codes, cells, shape, missing)
    if missing_code is None and zero_may_be_missing(alleles, labels):
        raise body.error(
            "0 may be an allele or the code for a missing call.",
            hint="pass --missing-code 0 if it marks missing calls, or --missing-code -9 if it is an allele.",
            row=int(
                (codes[:, shape.labels :] == [canonical(c) for c in cells].index("0")).any(axis=1).argmax()
            ),
        )
    blocks, seen = allele_blocks(alleles, labels)

    firsts = rows[:: shape.rows]
    samples, unnamed = [cells[0] for cells in firsts], []
    if not shape.labels:
        if ids is None or len(ids) != len(firsts):
            raise grid.error(
                f"has no IDs, so its {counted(len(firsts), 'individual')} need a sample sheet of as many rows.",
                hint="give one, in the same order, or add a first column of IDs.",
            )
        samples, unnamed = list(ids), [f"{grid.source} has no IDs, so it was paired with the sheet in order."]
    return Genotypes(
        ids=tuple(samples),
        kind="snp" if max(map(len, seen)) <= 2 else "multiallelic",
        loci=Loci.unplaced(list(map(Locus, _locus_names(names, len(seen), shape), [0] * len(seen), seen))),
        blocks=tuple(blocks),
        families=tuple(cells[1] for cells in firsts) if shape.labels > 1 else None,
        source=grid.source,
        notes=(
            f"Read {grid.source} as STRUCTURE: {counted(shape.rows, 'row')} per individual, "
            f"{counted(shape.labels, 'column')} of labels, then {loci(len(seen))} (--layout {shape}), "
            f"with {missing} for missing.",
            *unnamed,
        ),
    )


def _parse_layout(text: str) -> dict[str, int]:
    given = {}
    for setting in filter(None, text.replace(" ", "").split(",")):
        match = re.fullmatch(r"(\w+)=(\d+)", setting)
        if not match or match[1] not in SETTINGS or int(match[2]) < SETTINGS[match[1]]:
            raise InputError(
                f"--layout cannot hold {setting!r}.",
                hint="give any of ploidy=2,rows=2,labels=2,header=1,phase=0: alleles per genotype, rows per "
                "individual, columns before the first allele, lines above the data, lines after each individual.",
            )
        given[match[1]] = int(match[2])
    return given


def _run_lengths(cells: Sequence[str]) -> list[int]:
    return [len(list(run)) for _, run in groupby(cells)]


def _names_label(name: str) -> bool:
    return names_ids(name) or names_groups(name) or plain_name(name) in LABEL_NAMES


def _count_header(grid: Grid, rows: list[list[str]]) -> int:
    width = commonest([len(cells) for cells in rows[:SAMPLED_LINES]])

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


def _require_even_width(body: Grid, rows: list[list[str]]) -> None:
    widths = [len(cells) for cells in rows]
    width = commonest(widths)
    odd = [row for row, found in enumerate(widths) if found != width]
    if len(odd) > 1 and odd == list(range(odd[0], len(rows), odd[0] + 1)):
        raise body.error(
            "a row of another length follows each individual.",
            hint=f"if these rows hold phase information, pass --layout rows={odd[0]},phase=1.",
            row=odd[0],
        )
    if odd:
        raise wrong_width(body, odd[0], widths[odd[0]], width, rows[odd[0]][0])


def _rows_per_individual(body: Grid, rows: list[list[str]], given: dict[str, int]) -> int:
    runs = _run_lengths([cells[0] for cells in rows])
    if given.get("labels") == 0 or ("rows" in given and max(runs) == 1):  # No IDs, or one for every copy.
        usual = given.get("rows", given.get("ploidy", 2))
        runs = [usual] * (len(rows) // usual) + [len(rows) % usual] * (len(rows) % usual > 0)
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
                sample=rows[start][0],
            )
        start += run
    return usual


def _infer_layout(
    body: Grid, rows: list[list[str]], codes: np.ndarray, names: list[str], given: dict[str, int]
) -> Layout:
    per_individual, width = _rows_per_individual(body, rows, given), codes.shape[1]
    ploidy = given.get("ploidy", max(per_individual, 2))
    if per_individual not in (1, ploidy):
        raise body.error(
            f"has {per_individual} rows per individual, which does not fit a ploidy of {ploidy}.",
            hint="correct ploidy= or rows= in --layout.",
        )
    shape = Layout(ploidy=ploidy, rows=per_individual, labels=0, header=given["header"], phase=given["phase"])
    if "labels" in given:
        labels = given["labels"]
    elif names:
        labels = _labels_from_names(body, names, width, shape)
    else:
        labels = _labels_from_content(body, rows, codes, shape)
    if labels >= width or (width - labels) % shape.across:
        raise body.error(
            f"its {counted(width, 'column')} are not {counted(labels, 'label')} and then "
            f"{counted(shape.across, 'column')} for each locus.",
            hint="correct labels= or ploidy= in --layout.",
        )
    return replace(shape, labels=labels)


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
            readings = f"ploidy=1 if it is haploid, or labels={spare} if each allele's column has a name"
        raise body.error(
            f"its {counted(len(markers), 'marker name')} do not fit {counted(width, 'column')} with an ID and "
            f"{counted(shape.across, 'column')} for each locus.",
            hint=f"pass --layout {readings}.",
        )
    return labels


def _labels_from_content(body: Grid, rows: list[list[str]], codes: np.ndarray, shape: Layout) -> int:
    """Past the columns of text, a label is a number that is the same throughout a run of individuals."""
    width = codes.shape[1]
    columns = [[cells[at] for cells in rows] for at in range(min(width - 1, 12))]
    least = 1 + max(
        (at for at, cells in enumerate(columns) if not mostly_numbers(cells) and "NA" not in cells), default=0
    )

    def never_heterozygous(at: int) -> bool:
        copies = codes[:, at].reshape(-1, shape.rows)
        return bool((copies == copies[:, :1]).all())

    def in_runs(at: int) -> bool:
        runs = _run_lengths(columns[at])
        return never_heterozygous(at) and len(runs) == len(set(columns[at])) < len(rows) // shape.rows

    labels = least + len(list(takewhile(in_runs, range(least, len(columns)))))
    if labels - (width - labels) % shape.across >= least:
        labels -= (width - labels) % shape.across
    if shape.rows > 1:
        settled = not never_heterozygous(labels)
    else:
        first_locus = codes[:, labels : labels + shape.across]
        shares_alleles = shape.across == 1 or np.isin(first_locus[:, 0], first_locus[:, 1:]).any()
        settled = shape.across > 1 and (width - labels) % shape.across == 0 and bool(shares_alleles)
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


def _alleles(
    body: Grid, codes: np.ndarray, cells: list[str], shape: Layout, missing: str
) -> tuple[np.ndarray, list[str]]:
    """An array (loci, individuals, copies) of positions in the list of labels that comes with it."""
    calls = codes[:, shape.labels :]
    used = np.flatnonzero(np.bincount(calls.ravel())).tolist()
    spelled = {code: canonical(cells[code]) for code in used if not is_missing(cells[code])}
    spelled = {code: label for code, label in spelled.items() if label != missing}
    for code, label in spelled.items():
        if not label.isdecimal():
            row, column = np.argwhere(calls == code)[0]
            raise body.error(
                f"{cells[code]!r} in column {column + shape.labels + 1} is not an allele, which is a whole number "
                "from 0 up.",
                hint=f"if it marks a missing call, pass --missing-code {cells[code]}; if it is a label, pass "
                f"--layout labels={column + shape.labels + 1}.",
                row=row,
                sample=cells[codes[row, 0]] if shape.labels else "",
            )
    labels = ordered_labels(spelled.values())
    position = {label: at for at, label in enumerate(labels)}
    lookup = np.full(len(cells), UNCALLED, np.int32)
    lookup[list(spelled)] = [position[label] for label in spelled.values()]
    alleles = lookup[calls].reshape(len(calls) // shape.rows, shape.rows, -1, shape.across)
    return alleles.transpose(2, 0, 1, 3).reshape(alleles.shape[2], len(alleles), shape.ploidy), labels


def _locus_names(names: list[str], n_loci: int, shape: Layout) -> list[str]:
    if len(names) >= n_loci * shape.across:
        return names[-n_loci * shape.across :: shape.across]
    return names[-n_loci:] if len(names) >= n_loci else [f"locus{locus + 1}" for locus in range(n_loci)]
