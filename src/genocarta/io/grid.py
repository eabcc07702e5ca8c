"""Text into rows of cells, whatever separates them."""

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeAlias

from genocarta.io.text import decode, read_bytes
from genocarta.runtime.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

TableSource: TypeAlias = "str | PathLike[str] | pd.DataFrame"

#: Lines enough to tell a file's layout from.
SAMPLED_LINES = 60
PEEKED_BYTES = 1 << 20
WORKBOOK_MAGIC = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # xlsx and ods; xls.
COMMENT = re.compile(r'\s*"?#(?:[#\s]|eigvals|[^\t,;\s]*$)|"?sep=.\W*$')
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
        """The first rows, without their trailing empty cells."""
        return [trimmed(self.split(record)) for record in self.records[:SAMPLED_LINES]]

    def below(self, rows: int) -> Self:
        return replace(self, records=self.records[rows:], lines=self.lines[rows:])

    def with_rows(self, rows: Sequence[int]) -> Self:
        return replace(
            self, records=[self.records[row] for row in rows], lines=[self.lines[row] for row in rows]
        )

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def error(self, cause: str, *, hint: str, row: int | None = None, sample: str = "") -> InputError:
        place = None if row is None else self.place(row) + (f" (sample {sample})" if sample else "")
        return InputError(cause, hint=hint, file=self.source, place=place)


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
    filled = [row for row, line in enumerate(lines) if line.strip(' \t,;"\xa0\x1a')]
    remarks = {row for row in filled if COMMENT.match(lines[row])}
    kept = [row for row in filled if row not in remarks]
    if not kept:
        raise InputError("holds no data.", file=source, hint="check that this is the file you meant.")
    comments = [lines[row].strip() for row in sorted(remarks) if row < kept[0]]
    for row in remarks:
        lines[row] = ""
    separator = delimiter = delimiter or _find_delimiter([lines[row][:4000] for row in kept[:SAMPLED_LINES]])
    if '"' in text:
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


def is_frame(source: object) -> bool:
    """Whether this is a pandas DataFrame, without the cost of importing pandas."""
    return hasattr(source, "columns") and hasattr(source, "iloc")


def has_own_index(frame: "pd.DataFrame") -> bool:
    return any(frame.index.names) or frame.index.tolist() != list(range(len(frame)))


def _frame_grid(frame: "pd.DataFrame", source: str) -> Grid:
    if frame.empty:
        raise InputError("holds no data.", file=source, hint="check that this is the table you meant.")
    text = frame.set_axis([str(name) for name in frame.columns], axis=1).to_csv(
        sep="\t",
        index=has_own_index(frame),
        lineterminator="\n",
        # One gap turns a column of whole numbers into floats, and the ID 101 into 101.0.
        float_format=lambda number: str(number).removesuffix(".0"),
    )
    grid = parse_grid(text, source, "\t")
    return replace(grid, lines=[line - 1 for line in grid.lines], unit="row")


def read_grid(source: TableSource, description: str) -> Grid:
    """The rows of a file or of a DataFrame, which messages then call by `description`."""
    if not isinstance(source, str | PathLike):
        if is_frame(source):
            return _frame_grid(source, description)
        raise InputError(
            f"a {type(source).__name__} cannot be read as {description}.", hint="give a path or a DataFrame."
        )
    path = Path(source)
    content = read_bytes(path)
    if content.startswith(WORKBOOK_MAGIC):
        raise InputError(
            "is a workbook (xlsx, xls or ods) or a zip archive, not a text table.",
            file=path,
            hint="open it and save as CSV.",
        )
    return parse_grid(decode(content, path), str(path))


def peek_grid(path: Path) -> Grid | None:
    """The whole lines at the start of a file, or None if it is not a text table."""
    content = read_bytes(path, PEEKED_BYTES)
    if len(content) == PEEKED_BYTES:
        content = content.rpartition(b"\n")[0]
    try:
        return parse_grid(decode(content, path), str(path))
    except InputError:
        return None


def uncompressed_name(path: str | PathLike[str]) -> Path:
    """The path without a closing .gz, to tell its suffix and its companions by."""
    path = Path(path)
    return path.with_suffix("") if path.suffix.lower() in (".gz", ".bgz") else path
