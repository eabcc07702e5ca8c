"""FSTAT files."""

import re
from dataclasses import replace

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import Populations, numbered_within
from genocarta.data.loci import Loci
from genocarta.io.calls.alleles import labelled_calls
from genocarta.io.calls.digit_calls import digit_cells, split_digits
from genocarta.io.files.lines import Lines
from genocarta.io.tables.dialect import plain_grid
from genocarta.io.tables.grid import SAMPLED_LINES, Grid
from genocarta.runtime.options.reading import Reading
from genocarta.runtime.phrases import counted, loci

#: Populations, loci, highest allele and digits per allele; then a line with one name, not a row of numbers.
_COUNTS_LINE = re.compile(
    r"\s*+(\d{1,9})[ \t]++(\d{1,9})[ \t]++\d{1,9}[ \t]++([123])[ \t]*+\n\s*+(?![\d.-]++[ \t]++[\d.N-])",
    re.ASCII,
)


def starts_like_fstat(lines: Lines) -> bool:
    return bool(_COUNTS_LINE.match("\n".join(lines[:SAMPLED_LINES].clipped(1000))))


def _individuals(body: Grid, n_populations: int) -> tuple[Populations, Grid]:
    numbers, skipped = [], []
    for row, record in enumerate(body.records):
        number = record.split(None, 1)[0]
        if not re.fullmatch("[0-9]{1,9}", number) or not 1 <= int(number) <= n_populations:
            raise body.error(
                f"{number[:30]!r} is not the number of one of its {counted(n_populations, 'population')}.",
                hint="check the counts of populations and of loci in the first line.",
                row=row,
            )
        numbers.append(str(int(number)))
        skipped.append(len(record[: record.index(number)].encode()) + len(number))
    calls = body.records.between(body.records.starts + skipped, body.records.stops)
    return Populations(numbers), replace(body, records=calls)


def read_fstat(lines: Lines, source: str, options: Reading) -> Genotypes:
    """Individuals have no IDs, and are numbered within their populations."""
    grid = plain_grid(lines, source)
    n_populations, n_loci, _, digits = map(int, grid.cells(0))
    if not 0 < n_loci < len(grid) - 1:
        raise grid.error(
            f"it claims {loci(n_loci)}, but only {counted(len(grid) - 1, 'line')} follow.",
            hint="an FSTAT file names each locus on a line, and then has a line for each individual.",
            row=0,
        )
    names = [record.strip() for record in grid.records[1 : 1 + n_loci]]
    populations, body = _individuals(grid.below(1 + n_loci), n_populations)
    ids = numbered_within(populations)
    cells = digit_cells(body, ids, names, options.missing_code)
    # FSTAT reads a genotype as a number, so its leading zeros are optional.
    numbers = [cell.lstrip("0") for cell in cells.distinct]
    ploidy = 1 if max(map(len, numbers)) <= digits else 2
    cells.refuse(
        [len(number) > 2 * digits for number in numbers],
        f"{{}} is more than two alleles of {counted(digits, 'digit')}.",
        "correct it, or the number of digits that ends the first line.",
    )
    meanings = [split_digits(number.zfill(ploidy * digits), digits) for number in numbers]
    # As with a table of 0 and 1, two states and no heterozygotes are taken for AFLP.
    like_bands = options.kind is None and set(numbers) <= {"", "1", "2"}
    calls, alleles = labelled_calls(cells, meanings, "bands" if like_bands else options.kind)

    note = f"Read {source} as {'haploid' if ploidy == 1 else 'diploid'} FSTAT."
    if like_bands:
        note += " Its only alleles are 1 and 2, so they count as bands; --kind snp says otherwise."
    found = len(set(populations))
    warning = (
        f"{source} claims {counted(n_populations, 'population')} but holds {found:,}; it may be cut short."
    )
    return calls.genotypes(
        ids,
        Loci.named(names, alleles),
        note,
        families=populations,
        source=source,
        warnings=(warning,) * (found < n_populations),
    )
