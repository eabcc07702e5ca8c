"""GENEPOP files."""

import re
from dataclasses import dataclass, field

import numpy as np

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import Populations, numbered_within
from genocarta.data.loci import Loci
from genocarta.io.calls.alleles import labelled_calls
from genocarta.io.calls.call_cells import CallCells
from genocarta.io.calls.digit_calls import digit_cells, split_digits
from genocarta.io.files.lines import Lines
from genocarta.io.tables.grid import Grid
from genocarta.kernels.calls import look_up
from genocarta.runtime.errors import InputError
from genocarta.runtime.options.reading import Reading
from genocarta.runtime.phrases import counted

#: So much of a line is enough to tell what it is, if it holds a comma.
_OPENING_BYTES = 100
#: Digits per allele in a call of each width.
_DIGITS = {2: 2, 3: 3, 4: 2, 6: 3}
_ZERO_LOST = "a spreadsheet may have dropped a leading zero; restore it, or export the file again."


@dataclass
class _Individuals:
    ids: list[str] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)  #: Where in the text their genotypes lie.
    stops: list[int] = field(default_factory=list)


def first_pop_line(lines: Lines) -> int | None:
    """Its position. The first line is a title, whatever it says."""
    possible = (lines.lengths >= 3) & (lines.starting_with(b"Pp \t") | (lines.openings == b""))
    rows = 1 + np.flatnonzero(possible[1:])
    openings = zip(rows.tolist(), lines[rows].clipped(_OPENING_BYTES), strict=True)
    return next((row for row, start in openings if _is_pop(start) and _is_pop(lines[row])), None)


def _is_pop(line: str) -> bool:
    return line.strip(" \t").lower() == "pop"


def _individuals(lines: Lines, first: int, n_loci: int, source: str) -> _Individuals:
    found, group, wanted, above = _Individuals(), 0, 0, first
    for row, line in enumerate(lines[first:].clipped(_OPENING_BYTES), first):
        name, comma, _ = (line := line if "," in line else lines[row]).partition(",")
        if comma:
            found.ids.append(name.strip())
            found.groups.append(group)
            found.lines.append(row + 1)
            found.starts.append(lines.starts[row] + len(name.encode()) + 1)
            found.stops.append(lines.stops[row])
            wanted, above = n_loci, row
        elif len(line) < 100 and line.strip().lower() == "pop":
            group, wanted = group + 1, 0
        elif line.strip():
            if wanted and (wanted := wanted - len(lines[above].split(",", 1)[-1].split())) > 0:
                found.stops[-1], above = lines.stops[row], row  # The genotypes go on from the line before.
                continue
            raise InputError(
                f"{line.strip()[:30]!r} has no comma.",
                file=source,
                place=f"line {row + 1}",
                hint="write an individual as its ID, a comma and its genotypes, and Pop on a line of "
                "its own.",
            )
    return found


def _refuse_odd_widths(cells: CallCells, options: Reading) -> None:
    widths = np.array([min(len(cell), 99) for cell in cells.distinct], np.uint8)
    cells.refuse(~np.isin(widths, [0, *_DIGITS]), "{} does not have 2, 3, 4 or 6 digits.", _ZERO_LOST)

    def refuse_short(span: slice, codes: np.ndarray) -> None:
        found = look_up(codes, widths[None])[:, 0]
        widest = found.max(axis=1, keepdims=True)
        for locus, sample in np.argwhere((found < widest) & (found > 0))[:1]:
            cause = f"{cells.distinct[codes[locus, sample, 0]]} is shorter than the other genotypes."
            raise cells.error_at(span.start + locus, sample, cause, _ZERO_LOST)

    if len(set(widths.tolist()) - {0}) > 1:
        list(cells.map(refuse_short))
    if options.ploidy is None and all(re.fullmatch("|[1-9]00?[1-9]", cell) for cell in cells.distinct):
        cells.refuse(
            widths > 0,
            "{} and all the other genotypes look as if they had begun with a zero.",
            f"{_ZERO_LOST} If they are right, say so with --ploidy.",
        )


def read_genepop(lines: Lines, source: str, options: Reading) -> Genotypes:
    if not (first_pop := first_pop_line(lines)):
        raise InputError(
            "it has no line that holds just Pop, as a GENEPOP file does.",
            file=source,
            hint="put one above each population. An Oxford .gen is not read; convert that with plink2.",
        )
    names = [name.strip() for name in re.split("[,\t\n]", "\n".join(lines[1:first_pop])) if name.strip()]
    found = _individuals(lines, first_pop, len(names), source)
    if not names or not found.ids:
        raise InputError(
            f"it names no {'individuals' if names else 'loci'}.",
            file=source,
            hint="a GENEPOP file has a title line, the names of the loci, and then Pop above each "
            "population.",
        )
    records = lines.between(found.starts, found.stops)
    body = Grid(source=source, records=records, lines=np.array(found.lines), separator=None, delimiter=None)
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
