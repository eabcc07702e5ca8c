"""Calls whose alleles are labels, never amounts: bases, fragment lengths or codes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from genocarta.data.loci import UNKNOWN_ALLELE
from genocarta.io.calls.call_cells import CallCells
from genocarta.io.calls.gathering import Calls
from genocarta.io.calls.rows import packed_rows
from genocarta.kernels.calls import (
    MAX_ALLELES,
    MAX_PLOIDY,
    NO_COPY,
    UNCALLED,
    Rows,
    TooManyAlleles,
    look_up,
    tally,
)

BAND_ALLELES = ("present", "absent")

#: For each distinct cell, its alleles, with an empty one for each copy that is missing.
Meanings = Sequence[Sequence[str]]


@dataclass(frozen=True, eq=False)
class _Alleles(Sequence[tuple[str, ...]]):
    """Those of each locus, spelled out only on request."""

    labels: list[str]
    seen: np.ndarray  #: Positions in `labels`, locus after locus.
    starts: np.ndarray

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, locus: Any) -> Any:
        return tuple(self.labels[at] for at in self.seen[self.starts[locus] : self.starts[locus + 1]])

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        spelled = tuple(map(self.labels.__getitem__, self.seen.tolist()))
        return (spelled[start:stop] for start, stop in pairwise(self.starts.tolist()))


def refuse_doubtful_zero(cells: CallCells, meanings: Meanings, other_code: str) -> None:
    """Stop if allele 0 could stand for no call, as it cannot beside another code and in heterozygotes."""
    labels = {allele for call in meanings for allele in call}
    if "0" not in labels or labels <= {"", "0", "1"}:
        return
    zero = np.array(["0" in call for call in meanings])
    other = np.array([bool(set(call) - {"", "0"}) for call in meanings])
    uncalled = np.array(["" in call for call in meanings])

    def has_heterozygote(_: slice, codes: np.ndarray) -> bool:
        return bool((look_up(codes, zero[None]).any(axis=1) & look_up(codes, other[None]).any(axis=1)).any())

    if not ("1" in labels and any(cells.map(has_heterozygote)) and cells.count(uncalled)):
        cells.refuse(
            zero,
            "0 may be an allele or the code for a missing call.",
            f"pass --missing-code 0 if it marks missing calls, or --missing-code {other_code} if it "
            "is an allele.",
        )


def _bands(cells: CallCells, meanings: Meanings, labels: list[str]) -> Calls:
    present = "2" if "2" in labels else "1"
    cells.refuse(
        [not set(call) <= {"", str(int(present) - 1), present} for call in meanings],
        "{} is no band, which is written as 0 and 1, or as 1 (absent) and 2 (present).",
        "leave out --kind.",
    )
    states = np.array([[1 + (present in call) if any(call) else 0 for call in meanings]], np.uint8)
    copies = np.array([UNCALLED, 0, 2])
    calls = cells.calls(lambda _, codes: packed_rows(look_up(codes, states).max(axis=1), copies), "bands")
    return Calls("bands", calls.blocks, (f"Took allele {present} as the presence of a band.",))


def labelled_calls(
    cells: CallCells, meanings: Meanings, kind: str | None = None
) -> tuple[Calls, Sequence[tuple[str, ...]]]:
    """The calls, and the alleles seen at each locus, of which the shortest and lowest is counted."""
    n_loci, _, per_call = cells.codes.shape
    labels = sorted({label for call in meanings for label in call} - {""}, key=lambda text: (len(text), text))
    if kind == "bands":
        return _bands(cells, meanings, labels), [BAND_ALLELES] * n_loci
    cells.refuse(
        [len(call) * per_call > MAX_PLOIDY for call in meanings],
        f"{{}} has a ploidy above the limit of {MAX_PLOIDY}.",
        "give pools as a table of frequencies.",
    )
    labels.reverse()  # The highest number is counted.
    number_of = {label: number for number, label in enumerate(labels)} | {"": UNCALLED}
    numbers = np.full(
        (max(map(len, meanings)), len(meanings)), NO_COPY, np.int16 if len(labels) < 2**15 else np.int32
    )
    for code, call in enumerate(meanings):
        numbers[: len(call), code] = [number_of[label] for label in call]

    seen, sizes = {}, np.zeros(n_loci + 1, int)

    def read(span: slice, codes: np.ndarray) -> Rows:
        try:
            rows, seen[span.start] = tally(look_up(codes, numbers), len(labels), as_labels=True)
        except TooManyAlleles as excess:
            cause = f"there are more alleles than the limit of {MAX_ALLELES:,}."
            hint = "remove that locus, or check that it is one."
            raise cells.error_at(span.start + excess.args[0], 0, cause, hint) from None
        sizes[1:][span] = np.maximum(rows.dense_alleles, 2)
        return replace(rows, half_calls=0)

    calls = cells.calls(read)
    in_order = np.concatenate([seen[start] for start in sorted(seen)])
    return calls, _Alleles([*labels, UNKNOWN_ALLELE], in_order, np.cumsum(sizes))
