"""Loci listed one to a line, as in a .bim, .pvar, .map, .snp or the first columns of a VCF."""

import math
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from genocarta.data.loci import UNKNOWN_ALLELE, UNKNOWN_ALLELES, Listing, Loci, Locus
from genocarta.io.files.text import COPY_AGAIN, read_text
from genocarta.kernels.fields import NOT_A_POSITION, index_lines
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted

PASSING_FILTERS = ("PASS", ".", "")
_BLANK = "".join(map(chr, range(33)))
_REMARKS = re.compile(r"(?:(?:#.*)?\n)++")


@dataclass(frozen=True, kw_only=True)
class Fields:
    """How many fields a line has, and which holds what. Saved analyses store these names."""

    width: int
    chromosome: int = 0
    name: int = 1
    position: int
    counted: int | None = None  #: May list further alleles after commas.
    other: int | None = None
    filter: int | None = None
    unknown: str = UNKNOWN_ALLELE  #: How the format writes an allele that it does not know.

    def split(self, line: str) -> list[str]:
        if len(cells := line.split()) == self.width:
            return cells
        cells = line.strip(" \n").split("\t")  # Between tabs, a field may be empty or hold spaces.
        return [cell.strip() for cell in cells] if len(cells) == self.width else re.findall("[^\0- ]+", line)


def _position(cell: str) -> int | None:
    """Also as R writes it (1e+05). None if it is no number."""
    try:
        value = 0 if cell in (".", "NA") else float(cell)
    except ValueError:
        return None
    return int(value) if math.isfinite(value) and abs(value) < 2**62 else None


def _details(lines: bytes, fields: Fields, positions: np.ndarray) -> list[Locus]:
    known: dict[tuple[str, str], tuple[str, ...]] = {}

    def alleles(row: list[str]) -> tuple[str, ...]:
        if fields.counted is None or fields.other is None:
            return UNKNOWN_ALLELES
        if (pair := (row[fields.counted], row[fields.other])) not in known:
            first, *further = pair[0].split(",")
            listed = (first, pair[1], *further)
            known[pair] = tuple(UNKNOWN_ALLELE if each == fields.unknown else each for each in listed)
        return known[pair]

    rows = (fields.split(line) for line in lines.decode(errors="replace").split("\n") if line.strip(_BLANK))
    return [
        Locus(row[fields.name], at, alleles(row)) for row, at in zip(rows, positions.tolist(), strict=True)
    ]


def list_loci(lines: bytes, fields: Fields, path: Path, first_line: int = 1) -> Loci:
    """Check every line. Only the unusual ones, and one for each distinct value, pass through Python."""
    keyed = [at for at in (fields.chromosome, fields.filter) if at is not None]
    starts, widths, positions, keys = index_lines(lines, fields.position, keyed)

    def row_at(line: int) -> list[str]:
        return fields.split(lines[starts[line] : starts[line + 1]].decode(errors="replace"))

    filled = np.flatnonzero(widths)
    for line in filled[((widths != fields.width) | (positions == NOT_A_POSITION))[filled]].tolist():
        row, error = row_at(line), partial(InputError, file=path, place=f"line {first_line + line}")
        if len(row) != fields.width:
            raise error(f"found {counted(len(row), 'field')} where {fields.width} belong.", hint=COPY_AGAIN)
        if (position := _position(row[fields.position])) is None:
            raise error(f"the position {row[fields.position][:40]!r} is not a number.", hint=COPY_AGAIN)
        positions[line] = position
        keys[:, line] = [hash(row[at]) % 2**64 for at in keyed]
    if not len(filled):
        raise InputError("it lists no loci.", file=path, hint="check the filter that made it.")

    def values(field: int | None) -> tuple[list[str], np.ndarray]:
        """The distinct values of a field in order of appearance, and which each locus has."""
        if field is None:
            return [""], np.zeros(len(filled), np.intp)
        column = keys[keyed.index(field), filled]
        runs = np.flatnonzero(np.r_[True, column[1:] != column[:-1]])
        _, first, which = np.unique(column[runs], return_index=True, return_inverse=True)
        which = np.argsort(np.argsort(first))[which].repeat(np.diff(runs, append=len(column)))
        return [row_at(line)[field] for line in filled[runs[np.sort(first)]].tolist()], which

    filters, filter_of = values(fields.filter)
    failed = np.array([name not in PASSING_FILTERS for name in filters])[filter_of]
    details = partial(_details, lines, fields, positions[filled])
    loci = Loci.on(*values(fields.chromosome), details, failed, positions[filled])
    return replace(loci, listing=Listing(lines, asdict(fields)))


def read_loci(path: Path, layouts: Sequence[Fields]) -> Loci:
    """A file whose layout is one of `layouts`, told apart by their widths, or is given by a #CHROM line."""
    text = read_text(path).replace('"', "").rstrip(_BLANK) + "\n"
    remarks = _REMARKS.match(text)
    header, body = (remarks[0], text[remarks.end() :]) if remarks else ("", text)
    if named := re.search(r"^#CHROM\b.*", header, re.MULTILINE):
        layouts = [_named_fields(named[0].split(), path)]
    head = body[:10_000].split("\n")[:20]
    fields = max(layouts, key=lambda layout: sum(len(layout.split(line)) == layout.width for line in head))
    return list_loci(body.encode() or b"\n", fields, path, header.count("\n") + 1)


def _named_fields(names: list[str], path: Path) -> Fields:
    at = {name: field for field, name in enumerate(names)}
    if absent := [name for name in ("POS", "REF", "ALT") if name not in at]:
        raise InputError(f"its #CHROM line names no {absent[0]} column.", file=path, hint=COPY_AGAIN)
    return Fields(
        width=len(names),
        name=at.get("ID", at["POS"]),
        position=at["POS"],
        counted=at["ALT"],
        other=at["REF"],
        filter=at.get("FILTER"),
    )
