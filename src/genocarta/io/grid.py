"""Text into rows of cells, whatever separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

from genocarta.runtime.errors import InputError

#: Lines enough to tell a file's layout from.
SAMPLED_LINES = 60
SAMPLED_CELLS = 200
COMMENT = re.compile(r'\s*"?#(?:[#\s]|eigvals|[^\t,;\s]*$)|"?sep=.\W*$|```')
_FILLED = re.compile(r'[^\s,;|"\x1a]')
DECIMAL_COMMA = re.compile(r'"?[-−+]?\d+,\d+(?:[eE][-+]?\d+)?"?')


@dataclass(frozen=True, kw_only=True, eq=False)
class Grid:
    """The rows that hold anything. They are split on request, since a matrix may have millions of cells."""

    source: str
    records: Sequence[str]  #: One per row, without quotes.
    lines: Sequence[int]  #: The line on which each record starts.
    separator: str | None  #: Between the cells of a record; None for any run of white space.
    delimiter: str | None  #: The same, as the file had it.
    comments: Sequence[str] = ()  #: Those above the first row.
    unit: str = "line"  #: What `lines` count.

    def __len__(self) -> int:
        return len(self.records)

    def cells(self, row: int) -> list[str]:
        return self.split(self.records[row])

    def split(self, record: str) -> list[str]:
        cells = record.split(self.separator)
        padded = self.separator and (" " in record or not record.isascii() or self.separator != "\t")
        return list(map(str.strip, cells)) if padded else cells

    def rows(self) -> Iterator[list[str]]:
        return map(self.split, self.records)

    def head(self) -> list[list[str]]:
        """The first cells of the first rows, without trailing empty ones."""
        starts = (record.split(self.separator, SAMPLED_CELLS) for record in self.records[:SAMPLED_LINES])
        return [trimmed([cell.strip() for cell in cells[:SAMPLED_CELLS]]) for cells in starts]

    def below(self, rows: int) -> Self:
        return replace(self, records=self.records[rows:], lines=self.lines[rows:])

    def with_rows(self, rows: Sequence[int]) -> Self:
        return replace(
            self, records=[self.records[row] for row in rows], lines=[self.lines[row] for row in rows]
        )

    def with_records(self, records: Sequence[str]) -> Self:
        return replace(self, records=records)

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def error(self, cause: str, *, hint: str, row: int | None = None, sample: str = "") -> InputError:
        place = None if row is None else self.place(row) + (f" (sample {sample})" if sample else "")
        return InputError(cause, hint=hint, file=self.source, place=place)


def no_data(source: str) -> InputError:
    return InputError("holds no data.", file=source, hint="check that this is the one you meant.")


def trimmed(cells: list[str]) -> list[str]:
    end = len(cells)
    while end and not cells[end - 1]:
        end -= 1
    return cells[:end]


def commonest(widths: Sequence[int]) -> int:
    """The most frequent width; the widest among equals."""
    return max(Counter(widths).items(), key=lambda item: (item[1], item[0]))[0]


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


def parse_grid(text: str, source: str, delimiter: str | None = None) -> Grid:
    """Cut text into records, finding the delimiter unless it is given."""
    lines = text.split("\n")
    filled = [row for row, line in enumerate(lines) if _FILLED.search(line)]
    remarks = {row for row in filled if COMMENT.match(lines[row])}
    kept = [row for row in filled if row not in remarks]
    if not kept:
        raise no_data(source)
    comments = [lines[row].strip() for row in sorted(remarks) if row < kept[0]]
    for row in remarks:
        lines[row] = ""
    separator = delimiter = delimiter or _find_delimiter([lines[row][:4000] for row in kept[:SAMPLED_LINES]])
    if '"' in text:
        if all(_quotes_are_idle(line, delimiter) for line in lines):
            lines = [line.replace('"', "") for line in lines]
        else:
            lines, separator = _unquoted(lines, delimiter, source), "\t"
        kept = [row for row in kept if lines[row].strip()]
    return Grid(
        source=source,
        records=[lines[row] for row in kept],
        lines=[row + 1 for row in kept],
        separator=separator,
        delimiter=delimiter,
        comments=comments,
    )


def plain_grid(text: str, source: str) -> Grid:
    """The lines of a format that knows no quotes, with white space between their cells."""
    rows = {
        number: line for number, line in enumerate(text.split("\n"), 1) if line.lstrip()[:1] not in "#\x1a"
    }
    if not rows:
        raise no_data(source)
    return Grid(source=source, records=list(rows.values()), lines=list(rows), separator=None, delimiter=None)
