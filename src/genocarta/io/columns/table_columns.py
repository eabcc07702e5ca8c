"""What the names and cells of a table of genotypes say about its columns."""

import re

from genocarta.io.columns.coordinate_columns import names_coordinate
from genocarta.io.columns.id_column import is_unique, names_groups, names_ids, plain_name
from genocarta.io.tables.grid import Grid
from genocarta.io.tables.numbers import is_fraction, is_missing, is_number, mostly_numbers
from genocarta.io.tables.table import Table

RAW_COLUMNS = ("FID", "IID", "PAT", "MAT", "SEX", "PHENOTYPE")
TRAW_COLUMNS = ("CHR", "SNP", "(C)M", "POS", "COUNTED", "ALT")
SHEET_NAMES = frozenset(
    "pat mat sex phenotype region country species group ecotype elevation altitude year date "  # noqa: SIM905
    "note notes remark remarks comment comments".split()
)
LOCUS_NAMES = frozenset({"snp", "snpid", "rsid", "rs", "locus", "loci", "marker", "variant", "band"})
CHROMOSOME_NAMES = frozenset({"chr", "chrom", "chromosome", "scaffold", "contig"})
POSITION_NAMES = frozenset({"pos", "position", "bp"})
ANNOTATIONS = (
    LOCUS_NAMES | CHROMOSOME_NAMES | POSITION_NAMES | {"id", "cm", "counted", "ref", "alt", "alleles"}
)
ALLELE_LIST = re.compile(r"[\w.*?-]++(?:\s*+[/|]\s*+[\w.*?-]++)+|[ACGTN]{1,2}|[AB]{2}")
TRUTH_VALUES = {"TRUE": 1, "True": 1, "FALSE": 0, "False": 0}


def starts_with(table: Table, names: tuple[str, ...]) -> bool:
    return tuple(name.upper() for name in table.names[: len(names)]) == names


def is_call(cell: str) -> bool:
    return is_number(cell) or bool(ALLELE_LIST.fullmatch(cell)) or cell in TRUTH_VALUES


def holds_calls(cells: tuple[str, ...]) -> bool:
    filled = [cell for cell in set(cells[:30]) if not is_missing(cell)]
    return 2 * sum(map(is_call, filled)) >= len(filled)


def describes_samples(name: str) -> bool:
    return names_ids(name) or names_groups(name) or names_coordinate(name) or plain_name(name) in SHEET_NAMES


def is_known_name(name: str) -> bool:
    return describes_samples(name) or plain_name(name) in ANNOTATIONS


def starts_with_labels(table: Table) -> bool:
    """Whether the first column names the rows."""
    cells, name = table.columns[0], table.names[0]
    if not holds_calls(cells) or (not name and any(table.names)) or is_known_name(name):
        return True
    distinct = is_unique(cells) and len(cells) > 3 and not any(map(is_fraction, cells))
    return distinct and (mostly_numbers(cells) or not any("/" in cell or "|" in cell for cell in cells))


def refuse_other_formats(grid: Grid) -> None:
    head = [[cell.lower() for cell in cells] for cells in grid.head()[:8]]
    found = None
    if any({"alleleid", "cloneid"} & set(cells) for cells in head):
        found = "a DArT report", "export the genotypes as VCF or PLINK, for example with dartR."
    elif head[0][:3] == ["marker", "allele1", "allele2"]:
        found = "a Beagle file of genotype likelihoods", "call genotypes first, or give expected dosages."
    elif all(map(str.isdecimal, head[0][:3])) and any(
        cells[1:2] in (["pop"], ["site"]) for cells in head[1:3]
    ):
        found = "a GenAlEx sheet", "export it from GenAlEx in GENEPOP or STRUCTURE format."
    if found:
        raise grid.error(f"is {found[0]}, which is not read.", hint=found[1])


def refuse_split_loci(table: Table, names: list[str]) -> None:
    """Two columns of alleles for each locus would pass for twice as many loci."""
    first, second = names[::2], names[1::2]
    halves = len(first) == len(second) and all(
        (a[-1:] + b[-1:] in ("12", "ab", "AB") and a[:-1] == b[:-1] and a[-2:-1] in "._-") or b == f"{a}.1"
        for a, b in zip(first, second, strict=True)
    )
    if len(names) > 3 and all(first) and (first == second or not any(second) or halves):
        raise table.error(
            f"has two columns for each locus ({first[0]}, {second[0] or 'blank'}).",
            hint="join each pair into one cell, as in 120/124, or read it as STRUCTURE with "
            "--layout header=1,labels=N, where N columns come before the first allele.",
        )
