"""GENEPOP files."""

import re
from dataclasses import dataclass, field

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import Populations, numbered_within
from genocarta.data.loci import Loci
from genocarta.io.alleles import labelled_calls
from genocarta.io.call_cells import CallCells
from genocarta.io.digit_calls import digit_cells, split_digits
from genocarta.io.grid import Grid
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.reading import Reading
from genocarta.runtime.phrases import counted

POP_LINE = re.compile(r"\n[ \t]*+[Pp][Oo][Pp][ \t]*+(?=\n)")
#: Digits per allele in a call of each width.
_DIGITS = {2: 2, 3: 3, 4: 2, 6: 3}
_ZERO_LOST = "a spreadsheet may have dropped a leading zero; restore it, or export the file again."


@dataclass
class _Individuals:
    ids: list[str] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    records: list[list[str]] = field(default_factory=list)


def _individuals(lines: list[str], first_line: int, n_loci: int, source: str) -> _Individuals:
    found, group, wanted = _Individuals(), 0, 0
    for number, line in enumerate(lines, first_line):
        name, comma, calls = line.partition(",")
        if comma:
            found.ids.append(name.strip())
            found.groups.append(group)
            found.lines.append(number)
            found.records.append([calls])
            wanted = n_loci
        elif len(line) < 100 and line.strip().lower() == "pop":
            group, wanted = group + 1, 0
        elif line.strip():
            if wanted and (wanted := wanted - len(found.records[-1][-1].split())) > 0:
                found.records[-1].append(line)  # The genotypes go on from the line before.
                continue
            raise InputError(
                f"{line.strip()[:30]!r} has no comma.",
                file=source,
                place=f"line {number}",
                hint="write an individual as its ID, a comma and its genotypes, and Pop on a line of "
                "its own.",
            )
    return found


def _refuse_odd_widths(cells: CallCells, options: Reading) -> None:
    widths = np.array([min(len(cell), 99) for cell in cells.distinct], np.uint8)
    cells.refuse(~np.isin(widths, [0, *_DIGITS]), "{} does not have 2, 3, 4 or 6 digits.", _ZERO_LOST)
    if len(set(widths.tolist()) - {0}) > 1:
        found = widths[cells.codes[:, :, 0]]
        widest = found.max(axis=1, keepdims=True)
        for locus, sample in np.argwhere((found < widest) & (found > 0))[:1]:
            cause = f"{cells.distinct[cells.codes[locus, sample, 0]]} is shorter than the other genotypes."
            raise cells.error_at(locus, sample, cause, _ZERO_LOST)
    if options.ploidy is None and all(re.fullmatch("|[1-9]00?[1-9]", cell) for cell in cells.distinct):
        cells.refuse(
            widths > 0,
            "{} and all the other genotypes look as if they had begun with a zero.",
            f"{_ZERO_LOST} If they are right, say so with --ploidy.",
        )


def read_genepop(text: str, source: str, options: Reading) -> Genotypes:
    if not (first_pop := POP_LINE.search(text)):
        raise InputError(
            "it has no line that holds just Pop, as a GENEPOP file does.",
            file=source,
            hint="put one above each population. An Oxford .gen is not read; convert that with plink2.",
        )
    head = text[: first_pop.start()]
    names = [name.strip() for name in re.split("[,\t\n]", head.partition("\n")[2]) if name.strip()]
    found = _individuals(text[first_pop.start() + 1 :].split("\n"), head.count("\n") + 2, len(names), source)
    if not names or not found.ids:
        raise InputError(
            f"it names no {'individuals' if names else 'loci'}.",
            file=source,
            hint="a GENEPOP file has a title line, the names of the loci, and then Pop above each "
            "population.",
        )
    records = [" ".join(parts) for parts in found.records]
    body = Grid(source=source, records=records, lines=found.lines, separator=None, delimiter=None)
    cells = digit_cells(body, found.ids, names, options.missing_code)
    _refuse_odd_widths(cells, options)
    meanings = [split_digits(cell, _DIGITS.get(len(cell), 1)) for cell in cells.distinct]
    calls, alleles = labelled_calls(cells, meanings, options.kind)

    name_of = dict(zip(found.groups, found.ids, strict=True))  # By convention, the last ID of each.
    if len(set(name_of.values()) - {""}) < len(name_of):
        name_of = {group: str(number) for number, group in enumerate(name_of, 1)}
    groups = Populations(map(name_of.__getitem__, found.groups))
    ids, notes = tuple(found.ids), [f"Read {source} as GENEPOP, with {counted(len(name_of), 'population')}."]
    if len(set(ids) - {""}) < len(ids):
        ids = numbered_within(groups)
        notes.append(
            f"Its IDs repeat or are blank, so individuals are numbered by population, as in {ids[0]}."
        )
    return calls.genotypes(ids, Loci.named(names, alleles), *notes, families=groups, source=source)
