"""PLINK's lists of samples: a .fam, .tfam or .psam, or the first columns of a .ped."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genocarta.data.genotypes import Genotypes
from genocarta.data.ids import require_unique, with_families
from genocarta.data.loci import Loci
from genocarta.io.calls.gathering import Calls
from genocarta.io.files.text import read_text
from genocarta.runtime.errors import InputError
from genocarta.runtime.phrases import counted

FAM_WIDTH = 6
_SEX = re.compile(r"[012MFU]|-9|NA")


@dataclass(frozen=True)
class Samples:
    ids: tuple[str, ...]
    families: tuple[str, ...] | None
    joined: bool = False  #: Whether the IDs are FID_IID.

    def with_calls(self, calls: Calls, loci: Loci, source: str, *notes: str, **fields: Any) -> Genotypes:
        if self.joined:
            notes = (
                f"IDs repeat across families, so samples are named FID_IID, as in {self.ids[0]}.",
                *notes,
            )
        return calls.genotypes(
            self.ids, loci, *notes, families=self.families, joined_ids=self.joined, source=source, **fields
        )


def named_samples(families: Sequence[str] | None, ids: Sequence[str], source: str) -> Samples:
    """The ID is the IID, unless those repeat across families."""
    if families is None or len(set(ids)) == len(ids) or len(set(families)) == 1:
        require_unique(ids, source)
        return Samples(tuple(ids), None if families is None else tuple(families))
    joined = with_families(families, ids)
    require_unique(joined, source)
    return Samples(joined, tuple(families), joined=True)


def _fields(line: str, width: int) -> list[str]:
    cells = [cell.strip() for cell in line.strip().split("\t")]
    return cells if len(cells) >= width and all(cells) else line.split()  # Between tabs, IDs may hold spaces.


def read_samples(path: Path, least_width: int = FAM_WIDTH - 1) -> Samples:
    """Lines that start with FID and IID, or with the IID alone if a header says so or they hold no more."""
    text = read_text(path).replace('"', "")  # R puts quotes around a list that it has edited.
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    header: list[str] = []
    for number, line in list(lines.items()):
        if line.lstrip("#").upper().split()[:1] in (["FID"], ["IID"]):
            header = _fields(line.lstrip("#").upper(), 2)
        elif not line.startswith(("##", "# ")):
            break
        del lines[number]
    rows = {number: _fields(line, max(len(header) or least_width, 2)) for number, line in lines.items()}
    if not rows:
        raise InputError("it lists no samples.", file=path, hint="copy or export the file again.")
    width = len(header) or max(least_width, Counter(map(len, rows.values())).most_common(1)[0][0])
    for number, row in rows.items():
        # Further phenotypes may follow, but a space in every ID would also move the sex from its column.
        if len(row) != width or (not header and width > FAM_WIDTH and not _SEX.fullmatch(row[4])):
            raise InputError(
                f"found {counted(len(row), 'field')} where {len(header) or min(width, FAM_WIDTH)} belong.",
                file=path,
                place=f"line {number}",
                hint="give every line the same fields, separated by tabs if IDs contain spaces.",
            )
    columns = list(zip(*rows.values(), strict=True))
    if width == 1 or header[:1] == ["IID"]:
        return named_samples(None, columns[0], str(path))
    return named_samples(columns[0], columns[1], str(path))
