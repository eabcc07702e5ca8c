"""Finding the rows among lines of text, and what separates and quotes their cells."""

import csv
import re
import string
from collections.abc import Container, Iterator, Sequence

import numpy as np

from genocarta.io.files.lines import Lines
from genocarta.io.tables.grid import COMMENT, SAMPLED_LINES, Grid, no_data
from genocarta.runtime.errors import InputError
from genocarta.runtime.resources import require_memory

_ALPHANUMERIC = (string.ascii_letters + string.digits).encode()
_FILLED = re.compile(r'[^\s,;|"\x1a]')
DECIMAL_COMMA = re.compile(r'"?[-−+]?\d+,\d+(?:[eE][-+]?\d+)?"?')


def _find_delimiter(lines: Sequence[str]) -> str | None:
    """`csv.Sniffer` is misled by titles, triangles and decimal commas, so count the lines that hold each."""
    lines = [re.sub(r'(?<![^\s,;|])"[^"]*"', "q", line) for line in lines]
    words = [line.split() for line in lines]
    for delimiter in "\t;,|":
        holders = sum(delimiter in line.strip(" ") for line in lines)
        rivals = max(sum(rival in line for line in lines) for rival in ",;")
        if 2 * holders < len(lines) or (delimiter == ";" and holders < rivals and ";" not in lines[0]):
            continue
        spaced_evenly = len({len(row) for row in words}) == 1 and len(words[0]) > 1
        if delimiter == "\t" and spaced_evenly and len({line.count("\t") for line in lines}) > 1:
            return None  # Lined up by eye, with as many tabs as that took.
        if delimiter == "|" and any(
            "|" in word and len(row) > 1 < len(word) for row in words for word in row
        ):
            return None  # Phased genotypes, or part of an ID.
        if delimiter == "," and len(words[-1]) > 1:
            with_commas = (word for row in words for word in row if "," in word)
            if all(map(DECIMAL_COMMA.fullmatch, with_commas)):
                return None
        return delimiter
    return None


def _quotes_are_idle(line: str, delimiter: str | None) -> bool:
    """Whether they only enclose plain words, as R's do, so that the slow csv module is not needed."""
    parts, edge = line.split('"'), delimiter or " \t"
    quoted, between = "".join(parts[1::2]), parts[2:-1:2]
    return (
        len(parts) % 2 == 1
        and not any(mark in quoted for mark in edge)
        and bool(delimiter or all(parts[1::2]))
        and all(part and part[0] in edge and part[-1] in edge for part in between)
        and (len(parts) == 1 or (parts[0][-1:] in edge and parts[-1][:1] in edge))
    )


def _unquoted(lines: list[str], delimiter: str | None, source: str) -> list[str]:
    """The same lines, tab-separated and without quotes. A cell of several lines moves up to its first."""
    if delimiter is None:
        lines = [line.replace("\t", " ").strip() for line in lines]
    reader = csv.reader((line + " " for line in lines), delimiter=delimiter or " ", skipinitialspace=True)
    records, start = [""] * len(lines), 0
    try:
        for cells in reader:
            runs_on = reader.line_num > start + 1
            if runs_on and sum(line.count('"') for line in lines[start : reader.line_num]) % 2:
                raise csv.Error
            record = "\t".join([cell.replace("\t", " ").strip() for cell in cells])
            records[start], start = record if delimiter else record.removesuffix("\t"), reader.line_num
    except csv.Error:
        raise InputError(
            "a quotation mark opens a cell and is never closed.",
            file=source,
            place=f"line {start + 1}",
            hint="close it or remove it.",
        ) from None
    return records


def _without_quotes(
    lines: Lines, remarks: Container[int], delimiter: str | None, source: str
) -> tuple[Lines, str | None]:
    """As many lines, with the remarks blank, and what now separates their cells."""

    def texts() -> Iterator[str]:
        return ("" if row in remarks else line for row, line in enumerate(lines))

    if all(_quotes_are_idle(line, delimiter) for line in texts()):
        return Lines.of(line.replace('"', "") for line in texts()), delimiter
    require_memory(3 * lines.lengths.sum(), "reading its quoted cells", "write it without quotes.", source)
    return Lines.of(_unquoted(list(texts()), delimiter, source)), "\t"


def _doubtful(lines: Lines) -> Iterator[tuple[int, str]]:
    """Each line that does not plainly start with a cell, and its position."""
    rows = np.flatnonzero(~lines.starting_with(_ALPHANUMERIC) | (lines.openings == b"se"))  # As in sep=,
    return zip(rows.tolist(), lines[rows], strict=True)


def _all_but(rows: list[int], lines: Lines, source: str) -> np.ndarray:
    if len(rows) == len(lines):
        raise no_data(source)
    return np.delete(np.arange(len(lines)), rows)


def parse_grid(lines: Lines, source: str) -> Grid:
    """Find the records among the lines, and their delimiter."""
    blank, remarks = [], {}
    for row, line in _doubtful(lines):
        if not _FILLED.search(line):
            blank.append(row)
        elif COMMENT.match(line):
            remarks[row] = line.strip()
    kept = _all_but([*blank, *remarks], lines, source)
    comments = [remark for row, remark in remarks.items() if row < kept[0]]
    separator = delimiter = _find_delimiter(list(lines[kept[:SAMPLED_LINES]].clipped(4000)))
    if lines.has_quotes:
        lines, separator = _without_quotes(lines, remarks, delimiter, source)
        kept = np.delete(kept, [row for row, line in _doubtful(lines[kept]) if not line.strip()])
    return Grid(
        source=source,
        records=lines[kept],
        lines=kept + 1,
        separator=separator,
        delimiter=delimiter,
        comments=comments,
    )


def plain_grid(lines: Lines, source: str) -> Grid:
    """The lines of a format that knows no quotes, with white space between their cells."""
    kept = _all_but([row for row, line in _doubtful(lines) if line.lstrip()[:1] in "#\x1a"], lines, source)
    return Grid(source=source, records=lines[kept], lines=kept + 1, separator=None, delimiter=None)
